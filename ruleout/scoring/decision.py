"""Decides a run's status: the survivor, or why there is none to rely on."""

import math
from typing import NamedTuple

from ruleout.language.facts import read_facts
from ruleout.language.grammar import as_question
from ruleout.result import CONTENDER, Outcome, Reason, Status, UnsureReason
from ruleout.scoring.agreement import agree_on
from ruleout.scoring.backtracking import can_afford, way_back
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import CandidateState, Standings, failures, is_open, is_situation, ranked, stand_alone
from ruleout.scoring.conditions import chosen_by_conditions, missing_condition
from ruleout.scoring.odds import from_log_odds, log_odds
from ruleout.scoring.policy import Policy
from ruleout.scoring.trace import Trace
from ruleout.scoring.verdicts import for_and_against, is_contradicted, is_quoted, is_supported


class Decision(NamedTuple):
    status: Status
    labels: list[str]
    unsure_reason: UnsureReason | None = None
    follow_up: str | None = None


def decide(state: Trace, policy: Policy) -> Decision:
    if not state["candidates"]:
        return _without_candidates(state)
    candidates, takes_all = ranked(state), state["problem"]["kind"] == "all"
    chosen = [c for c in state["candidates"].values() if c["probability"] > 0.5] if takes_all else candidates[:1]
    labels = [candidate["label"] for candidate in chosen]
    if failed := failures(state):
        return Decision("unsure", labels, failed[0]["reason"])
    if is_situation(state):
        return _by_conditions(state, policy.calibration, labels)
    judgements = [premise["judgement"] for candidate in candidates for premise in candidate["premises"]]
    if policy.needs_quotes and not any(judgements):
        return Decision("unsure", labels, "no_evidence")
    if candidates[0]["fallen"]:
        return Decision("none_survives", labels)
    doubt = "no_evidence" if state["problem"].get("is_untested") else _doubt(state, policy, chosen)
    if doubt and (back := way_back(state, policy)) and not can_afford(state, back[0]):
        doubt = "budget_spent"
    if doubt == "no_evidence" and policy.excerpting(state["problem"]) and is_open(state["problem"]):
        labels = []
    return Decision("unsure" if doubt else "answered", labels, doubt)


def as_chosen(state: Standings, chosen: list[str], fallback: bool) -> Decision:
    """For the strategies that have no notion of doubt."""
    if failures(state):
        return Decision("error", [])
    if all(candidate["fallen"] for candidate in state["candidates"].values()):
        return Decision("none_survives", chosen)
    if fallback:
        return Decision("unsure", chosen, "check_failed")
    return Decision("answered", chosen)


def _by_conditions(state: Standings, calibration: Calibration, guess: list[str]) -> Decision:
    if ranked(state)[0]["fallen"]:
        return Decision("none_survives", guess)
    if chosen := chosen_by_conditions(state, calibration):
        return Decision("answered", chosen)
    asked = {fact.asked for fact in read_facts(state["problem"]["facts"])}
    if missing := missing_condition(state, calibration, asked):
        return Decision("unsure", guess, "needs_info", as_question(missing["text"]))
    return Decision("unsure", guess, "close_call")


def _without_candidates(state: Standings) -> Decision:
    if state["failure"] is None:
        return Decision("unsure", [], "no_evidence")  # The documents do not state an answer.
    spent = state["failure"] and state["failure"]["reason"] == "budget_spent"
    return Decision("unsure", [], "budget_spent") if spent else Decision("error", [])


def _doubt(state: Standings, policy: Policy, chosen: list[CandidateState]) -> UnsureReason | None:
    calibration = policy.calibration
    others = [candidate for candidate in state["candidates"].values() if candidate not in chosen]
    if policy.needs_quotes:
        # The odd one out is rarely stated. Quotes that place all the others are support enough.
        by_elimination = state["negated"] and all(is_quoted(other, "contradicted", calibration) for other in others)
        if not by_elimination and not all(is_supported(candidate, calibration) for candidate in chosen):
            return "no_evidence"
    if any(is_contradicted(candidate, calibration) for candidate in chosen) or not agree_on(chosen, state, calibration):
        return "close_call"
    one_of_given = state["problem"]["kind"] == "one" and state["problem"]["options"]
    if one_of_given and any(other["probability"] >= CONTENDER and is_supported(other, calibration) for other in others):
        return "close_call"
    if one_of_given and _is_a_plain_choice(state, policy) and _jointly(chosen[0]) < calibration.answer_jointly_above:
        return "close_call"
    certainties = [candidate["probability"] for candidate in chosen]
    if state["problem"]["kind"] == "all":
        certainties += [1 - other["probability"] for other in others]
    needed = calibration.answer_above if policy.needs_quotes else calibration.answer_unquoted_above
    if fit := policy.fit(state["problem"]):
        needed = fit.answer_above
    return "close_call" if not chosen or min(certainties) < needed else None


def _is_a_plain_choice(state: Standings, policy: Policy) -> bool:
    problem = state["problem"]
    is_unusual = state["negated"] or stand_alone(state) or problem["among_statements"] or policy.fit(problem)
    return policy.needs_quotes and problem["form"] == "choice" and not is_unusual


def _jointly(leader: CandidateState) -> float:
    """A leader's share only says that it beats its rivals, which it may do where the documents back none of them."""
    return from_log_odds(log_odds(leader["prior"]) + log_odds(for_and_against(leader["premises"][0])[0]))


def after_outages(decision: Decision, state: Trace) -> Decision:
    """Without the web, only an answer that the other evidence settles can be relied on."""
    if decision.status in ("unsure", "none_survives") and any(step.get("outage") for step in state["steps"]):
        return Decision("unsure", decision.labels, "check_failed")
    return decision


def confidence_of(state: Standings, decision: Decision) -> float | None:
    candidates = state["candidates"]
    if decision.status == "error" or not candidates or (not decision.labels and state["problem"]["kind"] != "all"):
        return None
    if state["problem"]["kind"] != "all":
        return candidates[decision.labels[0]]["probability"]
    return math.prod(
        c["probability"] if label in decision.labels else 1 - c["probability"] for label, c in candidates.items()
    )


def outcome_of(
    candidate: CandidateState, state: Standings, decision: Decision, calibration: Calibration
) -> tuple[Outcome, Reason | None]:
    """What became of a candidate and, if it fell, why."""
    if not candidate["fallen"]:
        return "chosen" if decision.status == "answered" and candidate["label"] in decision.labels else "open", None
    if is_situation(state) or is_quoted(candidate, "contradicted", calibration):
        return "ruled_out", "contradicted"
    others_backed = state["problem"]["kind"] == "all" or any(
        not other["fallen"] and is_supported(other, calibration) for other in state["candidates"].values()
    )
    return "ruled_out", "unsupported" if others_backed and is_quoted(candidate, "unknown", calibration) else "outscored"
