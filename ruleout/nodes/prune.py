"""Lets the improbable candidates fall."""

from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, standings_step
from ruleout.scoring.candidates import is_situation, ranked
from ruleout.scoring.fusion import pruned, recalibrated


async def prune(state: State, deps: Dependencies) -> Update:
    after = pruned(state, deps.policy(state["problem"]))
    return {"candidates": after, "step": standings_step(state["candidates"], after)}


async def recalibrate(state: State, deps: Dependencies) -> Update:
    """Decides once more who stands, by the thresholds that `calibrate` fitted to the user's questions."""
    fit = deps.policy(state["problem"]).fit(state["problem"])
    if fit is None or is_situation(state) or ranked(state)[0]["fallen"]:
        return {"step": {"summary": "nothing to recalibrate"}}
    after = recalibrated(state["candidates"], fit)
    return {"candidates": after, "step": standings_step(state["candidates"], after)}
