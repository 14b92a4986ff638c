"""Decides which candidates are worth a check, whether the outcome is in doubt, and which way back might settle it."""

import math

from ruleout.language.combinations import combinations
from ruleout.question import Problem
from ruleout.scoring.agreement import is_tied_by_checks
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import (
    Candidates,
    CandidateState,
    Move,
    Standings,
    claim_of,
    is_claim,
    is_open,
    is_situation,
    plain_candidates,
    ranked,
    stand_alone,
)
from ruleout.scoring.policy import Policy
from ruleout.scoring.trace import Trace, calls_left
from ruleout.scoring.verdicts import is_contradicted, is_judged, is_supported

_CLOSE = 0.4
"""The runner-up has at least this share of the leader's probability."""
_NARROWLY = 0.1
"""A candidate fell narrowly if it has at least this share of the threshold."""
_COULD_WIN = 0.25
"""With this share of the leader's prior, a candidate is worth a check in a fast run, or a second check."""
_MOST_CHECKED = 12
_HOPELESS = 0.03
"""A check hardly ever lifts an option with a prior this small into the lead."""


def is_hopeless(candidate: CandidateState, problem: Problem) -> bool:
    is_a_plain_choice = problem["form"] == "choice" and problem["kind"] == "one" and not problem["among_statements"]
    return is_a_plain_choice and candidate["prior"] < _HOPELESS and not combinations(problem["options"])


def worth_checking(state: Standings, policy: Policy, most_compared: int) -> list[CandidateState]:
    plain = plain_candidates(state)
    if (claim := claim_of(state)) and policy.has_sources:
        return [claim]
    if state["round"] > 1:
        # The fallen and the far behind have had their check, unless a second look has made one the favourite.
        favourite = max(plain, key=lambda candidate: candidate["prior"])
        plain = [c for c in plain if not c["fallen"] or c is favourite]
        if not stand_alone(state):
            plain = [c for c in plain if c["prior"] >= _COULD_WIN * favourite["prior"] or not is_judged(c)]
    if stand_alone(state):
        return plain
    finalists = sorted(plain, key=lambda candidate: -candidate["prior"])[: max(_MOST_CHECKED, most_compared)]
    if policy.fast and not state["negated"]:
        finalists = [c for c in finalists if c["prior"] >= _COULD_WIN * finalists[0]["prior"]]
        if len(finalists) == 1 and not policy.has_sources:
            return []
    return [claim] if claim else [candidate for candidate in plain if candidate in finalists]


def way_back(state: Trace, policy: Policy) -> tuple[Move, str] | None:
    """The move to make and why, or None if the outcome is settled or no move is left."""
    if policy.excerpting(state["problem"]):
        return None
    if state["round"] > policy.max_rounds or state["problem"]["kind"] != "one" or is_situation(state):
        return None
    problem, calibration = state["problem"], policy.calibration
    leader, *rivals = ranked(state)
    refuted = leader["fallen"] or is_contradicted(leader, calibration)
    can_widen = policy.can_widen
    unsupported = can_widen and is_judged(leader) and not state["negated"] and not is_supported(leader, calibration)
    close = bool(rivals) and not rivals[0]["fallen"] and rivals[0]["probability"] >= _CLOSE * leader["probability"]
    tied = bool(rivals) and is_tied_by_checks(leader, rivals[0], state, calibration)
    if policy.fast and not refuted:
        return None
    fault = "is contradicted" if refuted else "is not supported"
    doubt = "nothing survives" if leader["fallen"] else f"{leader['label']} leads but {fault}"

    if is_open(problem) and (refuted or unsupported) and _last_plan_was_fruitful(state):
        return "plan again", doubt
    moves: list[tuple[Move, bool, str]] = [
        ("revive", refuted and bool(narrowly_fallen(state, policy)), doubt),
        ("look again", (refuted or unsupported) and can_widen and not state["wide"], doubt),
        ("run-off", close and _can_hold_a_run_off(state, policy), "the top two are close"),
        ("run-off", tied and _can_hold_a_run_off(state, policy), "quotes back both of the top two"),
    ]
    return next(((move, why) for move, helps, why in moves if helps and move not in state["moves"]), None)


def _can_hold_a_run_off(state: Standings, policy: Policy) -> bool:
    plain_rivals = not (stand_alone(state) or state["negated"] or is_open(state["problem"]))
    # A second look compares them in the opposite order where that helps, and Yes and No have no order.
    asked_already = is_claim(state["problem"]) or "look again" in state["moves"]
    return plain_rivals and not asked_already and policy.weights(state["problem"]).run_off > 0


def can_afford(state: Trace, move: Move) -> bool:
    return calls_left(state) >= (2 if move == "run-off" else 2 + len(state["candidates"]))


def narrowly_fallen(state: Standings, policy: Policy) -> list[CandidateState]:
    """At most two, and none that was itself contradicted."""
    calibration = policy.calibration
    return [
        candidate
        for candidate in ranked(state)
        if candidate["fallen"]
        and candidate["combines"] is None
        and candidate["probability"] >= _NARROWLY * calibration.fall_below
        and not is_contradicted(candidate, calibration)
    ][:2]


def worth_checking_again(state: Standings) -> list[CandidateState]:
    claim = claim_of(state)
    return [claim] if claim else [candidate for candidate in state["candidates"].values() if candidate["revived"]]


def revived(state: Standings, policy: Policy) -> Candidates:
    """Those that fell narrowly. With the leader refuted, the first comparison counts for half against them."""
    leading = ranked(state)[0]["prior"]
    return {
        c["label"]: {**c, "revived": True, "fallen": False, "prior": math.sqrt(leading * c["prior"])}
        for c in narrowly_fallen(state, policy)
    }


def lacks_only_a_quote(state: Standings, calibration: Calibration) -> bool:
    """Whether a second look can skip the comparison, and only search."""
    if state["round"] == 1 or state["moves"][-1] != "look again" or state["failure"]:
        return False
    leader = ranked(state)[0]
    return leader["probability"] >= calibration.compare_again_below and not is_contradicted(leader, calibration)


def _last_plan_was_fruitful(state: Trace) -> bool:
    return "plan again" not in state["moves"] or any(
        step["node"] == "infer" and step["round"] == state["round"] for step in state["steps"]
    )
