"""A claim while it is checked, and how the judge's odds and what code found become its verdict."""

from typing import NotRequired, TypedDict

from ruleout.language.quotes import Quote
from ruleout.result import Verdict
from ruleout.scoring.calibration import ClaimWeights
from ruleout.scoring.candidates import CandidateState
from ruleout.scoring.odds import from_log_odds, log_odds
from ruleout.scoring.verdicts import for_and_against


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
    if claim["failure"] or not claim["premises"] or claim["premises"][0]["judgement"] is None:
        return "unknown", None
    premise, findings = claim["premises"][0], claim["findings"]
    entailed, contradicted = for_and_against(premise)
    if not quotes_of(claim):
        return "unknown", 1.0
    if findings["settled"]:
        return "entailed" if entailed else "contradicted", 1.0
    known, new = findings["known_words"], findings["new_words"]
    if contradicted > weights.contradicted_above and known >= weights.known_to_contradict * (known + new):
        return "contradicted", contradicted
    if findings["missing"] and not premise["denied"]:
        return "unknown", 1 - contradicted
    if entailed < weights.least_entailed or contradicted > weights.most_contradicted:
        return "unknown", max(0.0, 1 - entailed - contradicted)
    wording = weights.known_word * known - weights.new_word * new
    support = from_log_odds(log_odds(entailed) + wording + weights.bias)
    return ("entailed", support) if support > 0.5 else ("unknown", (1 - support) * (1 - contradicted))
