"""How a result is put into words, the same in every view."""

from ruleout.result import Candidate, Evidence, Result

_DOUBTS = {
    "close_call": "it is a close call",
    "no_evidence": "the documents do not back any answer",
    "check_failed": "a check failed",
    "budget_spent": "the call budget is spent",
}


def headline(result: Result) -> str:
    """The status first. A guess is never worded as the answer."""
    if result.status == "error":
        return f"Error: {result.error}"
    if result.status == "answered":
        return f"Answer: {_answer(result)}"
    doubt = f"Unsure: {_DOUBTS[result.unsure_reason]}." if result.unsure_reason else "No candidate survives."
    return f"{doubt} Best guess: {_answer(result)}" if result.answer else doubt


def confidence(result: Result) -> str:
    if result.confidence is None:
        return ""
    return f"Confidence {percent(result.confidence)}{'' if result.calibrated else ' (uncalibrated)'}"


def outcome(candidate: Candidate) -> str:
    return f"ruled out: {candidate.reason}" if candidate.outcome == "ruled_out" else candidate.outcome


def place(evidence: Evidence) -> str:
    return evidence.source if evidence.page is None else f"{evidence.source}, page {evidence.page}"


def percent(probability: float) -> str:
    """Never rounded to certainty."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def _answer(result: Result) -> str:
    return f"{('-' if result.kind == 'order' else ', ').join(result.answer)}. {result.answer_text}"
