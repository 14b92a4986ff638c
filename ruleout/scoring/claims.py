"""A claim while it is checked, and how the judge's odds and what code found become its verdict."""

from typing import NotRequired, TypedDict

from ruleout.language.quotes import Quote
from ruleout.result import Verdict
from ruleout.scoring.calibration import ClaimWeights
from ruleout.scoring.candidates import CandidateState, Judgement
from ruleout.scoring.odds import from_log_odds, log_odds

_DENIED: dict[Verdict, Verdict] = {"entailed": "contradicted", "contradicted": "entailed", "unknown": "unknown"}
"""The reply "No" is judged as its question's statement, and then turned round."""


class Findings(TypedDict):
    """What code found on comparing a claim with the passages."""

    quotes: list[Quote]
    """The sentences chosen for the judge, best first. Empty where the judge cites its own."""
    known_words: int
    new_words: int
    """How many of its words the passages or the question have, and how many they do not."""
    missing: list[str]
    """Its numbers, dates and names that they do not have."""
    settled: str | None
    """Why no judge was needed, if none was."""


class ClaimState(CandidateState):
    """A candidate with one premise, which is the claim."""

    readings: list[str]
    findings: NotRequired[Findings]


def quotes_of(claim: ClaimState) -> list[Quote]:
    judgement = claim["premises"][0]["judgement"] if claim["premises"] else None
    return (claim["findings"]["quotes"] or judgement["quotes"]) if judgement and "findings" in claim else []


def weigh(claim: ClaimState, weights: ClaimWeights) -> tuple[Verdict, float | None]:
    """The verdict and its probability. Without a finished check and a quote, a claim is never entailed."""
    if claim["failure"] or not claim["premises"] or (judgement := claim["premises"][0]["judgement"]) is None:
        return "unknown", None
    if not quotes_of(claim):
        return "unknown", 1.0
    verdict, probability = _of_the_statement(judgement, claim["findings"], weights)
    return _DENIED[verdict] if claim["premises"][0]["denied"] else verdict, probability


def _of_the_statement(judgement: Judgement, findings: Findings, weights: ClaimWeights) -> tuple[Verdict, float]:
    entailed, contradicted = judgement["entailed"], judgement["contradicted"]
    if findings["settled"]:
        return "entailed" if entailed else "contradicted", 1.0
    known, new = findings["known_words"], findings["new_words"]
    if contradicted > weights.contradicted_above and known >= weights.known_to_contradict * (known + new):
        return "contradicted", contradicted
    if findings["missing"]:
        return "unknown", 1 - contradicted
    if entailed < weights.least_entailed or contradicted > weights.most_contradicted:
        return "unknown", max(0.0, 1 - entailed - contradicted)
    wording = weights.known_word * known - weights.new_word * new
    support = from_log_odds(log_odds(entailed) + wording + weights.bias)
    return ("entailed", support) if support > 0.5 else ("unknown", (1 - support) * (1 - contradicted))
