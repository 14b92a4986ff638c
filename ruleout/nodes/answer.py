"""The last node: reports the survivor, or says why there is none to rely on."""

from ruleout.nodes.backtrack import can_afford, way_back
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.recalibrate import fit_for
from ruleout.nodes.report import Decision, report
from ruleout.nodes.state import Candidate, State, Update, failures, ranked
from ruleout.result import CONTENDER, UnsureReason
from ruleout.scoring.verdicts import is_contradicted, is_quoted, is_supported


async def answer(state: State, deps: Dependencies) -> Update:
    if not state["candidates"]:
        return report(state, deps, _without_candidates(state))
    candidates, takes_all = ranked(state), state["problem"]["kind"] == "all"
    chosen = [c for c in state["candidates"].values() if c["probability"] > 0.5] if takes_all else candidates[:1]
    labels = [candidate["label"] for candidate in chosen]
    if failed := failures(state):
        return report(state, deps, Decision("unsure", labels, failed[0]["reason"]))
    judgements = [premise["judgement"] for candidate in candidates for premise in candidate["premises"]]
    if deps.sources.searches and not any(judgements):
        return report(state, deps, Decision("unsure", labels, "no_evidence"))
    if candidates[0]["fallen"]:
        return report(state, deps, Decision("none_survives", labels))
    doubt = _doubt(state, deps, chosen)
    if doubt and (back := way_back(state, deps)) and not can_afford(state, back[0]):
        doubt = "budget_spent"
    return report(state, deps, Decision("unsure" if doubt else "answered", labels, doubt))


async def answer_as_chosen(state: State, deps: Dependencies) -> Update:
    """For the strategies that have no notion of doubt."""
    if failures(state):
        return report(state, deps, Decision("error", []))
    if all(candidate["fallen"] for candidate in state["candidates"].values()):
        return report(state, deps, Decision("none_survives", state["chosen"]))
    if state["fallback"]:
        return report(state, deps, Decision("unsure", state["chosen"], "check_failed"))
    return report(state, deps, Decision("answered", state["chosen"]))


def _without_candidates(state: State) -> Decision:
    spent = state["failure"] and state["failure"]["reason"] == "budget_spent"
    return Decision("unsure", [], "budget_spent") if spent else Decision("error", [])


def _doubt(state: State, deps: Dependencies, chosen: list[Candidate]) -> UnsureReason | None:
    calibration = deps.reasoner.calibration
    others = [candidate for candidate in state["candidates"].values() if candidate not in chosen]
    if deps.sources.searches:
        # The odd one out is rarely stated. Quotes that place all the others are support enough.
        by_elimination = state["negated"] and all(is_quoted(other, "contradicted", calibration) for other in others)
        if not by_elimination and not all(is_supported(candidate, calibration) for candidate in chosen):
            return "no_evidence"
    if any(is_contradicted(candidate, calibration) for candidate in chosen):
        return "close_call"
    one_of_given = state["problem"]["kind"] == "one" and state["problem"]["options"]
    if one_of_given and any(other["probability"] >= CONTENDER and is_supported(other, calibration) for other in others):
        return "close_call"
    certainties = [candidate["probability"] for candidate in chosen]
    if state["problem"]["kind"] == "all":
        certainties += [1 - other["probability"] for other in others]
    needed = calibration.answer_above if deps.sources.searches else calibration.answer_unquoted_above
    if fit := fit_for(state["problem"], calibration):
        needed = fit.answer_above
    return "close_call" if not chosen or min(certainties) < needed else None
