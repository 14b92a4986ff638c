"""What a reviewer's changes do to the standings."""

from typing import TypedDict

from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import Candidates, CandidateState, Standings, stand_alone
from ruleout.scoring.verdicts import is_contradicted, is_judged

_MOST_LATE_CHECKS = 12


class Review(TypedDict):
    """The labels of the candidates that a person has changed."""

    vetoed: list[str]
    revived: list[str]
    added: list[str]


def to_check_again(state: Standings, decided: Review) -> list[CandidateState]:
    """Those that the reviewer put forward, and the likeliest of those that have had no verdict yet."""
    plain = [c for c in state["candidates"].values() if c["combines"] is None and c["label"] not in decided["vetoed"]]
    likeliest = sorted(plain, key=lambda candidate: -candidate["prior"])[:_MOST_LATE_CHECKS]
    put_forward = [*decided["revived"], *decided["added"]]
    return [c for c in plain if c["label"] in put_forward or (c in likeliest and not is_judged(c))]


def without_vetoed(state: Standings, decided: Review) -> Standings:
    """Where options stand alone they stay: a vetoed A is still a part of "both A and B"."""
    dropped = [] if stand_alone(state) else decided["vetoed"]
    return {**state, "candidates": {label: c for label, c in state["candidates"].items() if label not in dropped}}


def overruled(scored: Candidates, state: Standings, decided: Review, calibration: Calibration) -> Candidates:
    """Probabilities given that the vetoed are wrong. One that fell only in their shadow stands again."""
    kept = {label: candidate for label, candidate in scored.items() if label not in decided["vetoed"]}
    freed = sum(scored[label]["probability"] for label in scored.keys() - kept.keys())
    left = 1.0 if state["problem"]["kind"] == "all" else max(1 - freed, sum(c["probability"] for c in kept.values()))
    after: Candidates = {
        label: {**state["candidates"][label], "probability": 0.0, "fallen": True} for label in decided["vetoed"]
    }
    for label, candidate in kept.items():
        probability = candidate["probability"] / (left or 1)
        # Every order but the leading one breaks a link, so that cannot count against it now.
        refuted = is_contradicted(candidate, calibration) and state["problem"]["kind"] != "order"
        recovers = probability >= calibration.fall_below and not refuted
        fallen = candidate["fallen"] and not recovers and label not in decided["revived"]
        after[label] = {**candidate, "probability": probability, "fallen": fallen}
    return {label: after[label] for label in state["candidates"]}


def levelled(compared: Candidates, state: Standings, decided: Review) -> Candidates:
    """The revived start level with the model's favourite."""
    level = 0.5 if stand_alone(state) else max(candidate["prior"] for candidate in compared.values())
    revived = compared.keys() & decided["revived"]
    return {label: {**c, "prior": max(c["prior"], level)} if label in revived else c for label, c in compared.items()}
