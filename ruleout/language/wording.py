"""How a result is put into words, the same in every view."""

from ruleout.language.sentences import one_line
from ruleout.result import Candidate, Evidence, Result

_DOUBTS = {
    "close_call": "it is a close call",
    "no_evidence": "the documents do not back any answer",
    "needs_info": "a fact is missing",
    "check_failed": "a check failed",
    "budget_spent": "the call budget is spent",
}
_MOST_LISTED = 12
_QUOTED_FOR = {"chosen": "entailed", "open": "entailed", "ruled_out": "contradicted"}


def headline(result: Result) -> str:
    """The status first. A guess is never worded as the answer."""
    guesses = result.status in ("unsure", "none_survives") and result.answer
    return f"{_status(result)} Best guess: {_answer(result)}" if guesses else _status(result)


def reply(result: Result) -> str:
    """For a chat or an agent. It leaves the guess out, because whoever passes it on may drop the doubt."""
    likeliest = sorted(result.candidates, key=lambda candidate: -candidate.probability)[:_MOST_LISTED]
    lines = [_listed(candidate) for candidate in result.candidates if candidate in likeliest]
    if more := len(result.candidates) - len(likeliest):
        lines.append(f"- and {more} more")
    notes = [f"{confidence(result)}."] if result.status == "answered" and result.confidence is not None else []
    notes += [one_line(warning) for warning in result.warnings if warning != result.error]
    return "\n\n".join(filter(None, [one_line(_status(result)), "\n".join(lines), " ".join(notes)]))


def confidence(result: Result) -> str:
    if result.confidence is None:
        return ""
    return f"Confidence {percent(result.confidence)}{'' if result.calibrated else ' (uncalibrated)'}"


def outcome(candidate: Candidate) -> str:
    """Only a reviewer's veto rules a candidate out without a reason."""
    return f"ruled out: {candidate.reason or 'vetoed'}" if candidate.outcome == "ruled_out" else candidate.outcome


def place(evidence: Evidence) -> str:
    return evidence.source if evidence.page is None else f"{evidence.source}, page {evidence.page}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def percent(probability: float) -> str:
    """Never rounded to certainty."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def _status(result: Result) -> str:
    if result.status == "error":
        return f"{'' if result.set_aside else 'Error: '}{result.error}"
    if result.status == "answered":
        return f"Answer: {_answer(result)}"
    return f"Unsure: {_DOUBTS[result.unsure_reason]}." if result.unsure_reason else "No candidate survives."


def _listed(candidate: Candidate) -> str:
    premises = [premise for premise in candidate.premises if premise.verdict == _QUOTED_FOR[candidate.outcome]]
    quotes = [f" “{evidence.quote}” ({place(evidence)})" for premise in premises for evidence in premise.evidence]
    return one_line(f"- {candidate.label}. {candidate.text} ({outcome(candidate)}){''.join(quotes[:1])}")


def _answer(result: Result) -> str:
    return f"{('-' if result.kind == 'order' else ', ').join(result.answer)}. {result.answer_text}"
