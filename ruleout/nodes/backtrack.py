"""Decides whether the outcome is in doubt, and which way back might settle it."""

import math

from ruleout.errors import CallError
from ruleout.language.labels import yes_and_no
from ruleout.language.quotes import merged
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.plan import is_open
from ruleout.nodes.prune import weights_for
from ruleout.nodes.state import Candidate, Move, RunOff, State, Update, calls_left, failed, ranked
from ruleout.nodes.survey import stand_alone
from ruleout.scoring.odds import log_odds
from ruleout.scoring.verdicts import is_contradicted, is_judged, is_supported
from ruleout.services.pool import gather_all

_CLOSE = 0.4
"""The runner-up has at least this share of the leader's probability."""
_NARROWLY = 0.1
"""A candidate fell narrowly if it has at least this share of the threshold."""


def way_back(state: State, deps: Dependencies) -> tuple[Move, str] | None:
    """The move to make and why, or None if the outcome is settled or no move is left."""
    if state["round"] > deps.settings.max_rounds or state["problem"]["kind"] != "one":
        return None
    problem, calibration = state["problem"], deps.reasoner.calibration
    leader, *rivals = ranked(state)
    refuted = leader["fallen"] or is_contradicted(leader, calibration)
    can_widen = deps.sources.can_widen(problem["context"])
    unsupported = can_widen and is_judged(leader) and not state["negated"] and not is_supported(leader, calibration)
    close = bool(rivals) and not rivals[0]["fallen"] and rivals[0]["probability"] >= _CLOSE * leader["probability"]
    if deps.settings.effort == "fast" and not refuted:
        return None
    fault = "is contradicted" if refuted else "is not supported"
    doubt = "nothing survives" if leader["fallen"] else f"{leader['label']} leads but {fault}"

    if is_open(problem) and (refuted or unsupported) and _last_plan_was_fruitful(state):
        return "plan again", doubt
    moves: list[tuple[Move, bool, str]] = [
        ("revive", refuted and bool(narrowly_fallen(state, deps)), doubt),
        ("look again", (refuted or unsupported) and can_widen and not state["wide"], doubt),
        ("run-off", close and _can_hold_a_run_off(state, deps), "the top two are close"),
    ]
    return next(((move, why) for move, helps, why in moves if helps and move not in state["moves"]), None)


def _can_hold_a_run_off(state: State, deps: Dependencies) -> bool:
    plain_rivals = not (stand_alone(state) or state["negated"] or is_open(state["problem"]))
    asked_already = yes_and_no(candidate["text"] for candidate in state["candidates"].values())
    return plain_rivals and not asked_already and weights_for(state["problem"], deps).run_off > 0


def can_afford(state: State, move: Move) -> bool:
    return calls_left(state) >= (2 if move == "run-off" else 2 + len(state["candidates"]))


async def backtrack(state: State, deps: Dependencies) -> Update:
    chosen = way_back(state, deps)
    assert chosen is not None, "the graph comes here only when there is a way back"
    move, why = chosen
    return {
        "moves": [*state["moves"], move],
        "round": state["round"] + 1,
        "wide": state["wide"] or move in ("look again", "plan again"),
        "step": {"summary": f"{move}: {why}"},
    }


def narrowly_fallen(state: State, deps: Dependencies) -> list[Candidate]:
    """At most two, and none that was itself contradicted."""
    calibration = deps.reasoner.calibration
    return [
        candidate
        for candidate in ranked(state)
        if candidate["fallen"]
        and candidate["combines"] is None
        and candidate["probability"] >= _NARROWLY * calibration.fall_below
        and not is_contradicted(candidate, calibration)
    ][:2]


async def revive(state: State, deps: Dependencies) -> Update:
    """With the leader refuted, the first comparison counts for half against those that it outscored."""
    leading = ranked(state)[0]["prior"]
    revived = {
        c["label"]: {**c, "revived": True, "fallen": False, "prior": math.sqrt(leading * c["prior"])}
        for c in narrowly_fallen(state, deps)
    }
    return {"candidates": revived, "step": {"summary": f"back in: {', '.join(revived)}"}}


async def run_off(state: State, deps: Dependencies) -> Update:
    """The top two alone, in both orders, since models favour certain positions."""
    pair = ranked(state)[:2]
    texts, labels = [candidate["text"] for candidate in pair], [candidate["label"] for candidate in pair]
    judgements = [premise["judgement"] for candidate in pair for premise in candidate["premises"]]
    cited = [judgement["quotes"][0]["passage"] for judgement in judgements if judgement and judgement["quotes"]]
    passages = merged(state["passages"], cited[:2])
    try:
        forward, backward = await gather_all(
            deps.reasoner.compare(state["problem"], order, passages) for order in (texts, texts[::-1])
        )
    except CallError as error:
        return failed("hold the run-off", error)
    lead = (log_odds(forward[0]) + log_odds(backward[1])) / 2
    winner, loser = labels if lead >= 0 else labels[::-1]
    return {"run_off": RunOff(labels=labels, log_odds=lead), "step": {"summary": f"{winner} is preferred to {loser}"}}


def _last_plan_was_fruitful(state: State) -> bool:
    return "plan again" not in state["moves"] or any(
        step["node"] == "infer" and step["round"] == state["round"] for step in state["steps"]
    )
