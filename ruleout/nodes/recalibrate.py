"""Decides once more who stands, by the thresholds that `calibrate` fitted to the user's questions."""

from collections.abc import Sequence

from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.plan import is_open
from ruleout.nodes.prune import standings
from ruleout.nodes.state import Candidate, State, Update, ranked
from ruleout.question import Problem
from ruleout.scoring.calibration import Calibration, Fit
from ruleout.scoring.odds import log, softmax


def fit_for(problem: Problem, calibration: Calibration) -> Fit | None:
    """A fit speaks only of questions with one right answer among given options."""
    return calibration.fit if problem["kind"] == "one" and not is_open(problem) else None


def tempered(probabilities: Sequence[float], temperature: float) -> list[float]:
    return softmax([log(probability) / temperature for probability in probabilities])


async def recalibrate(state: State, deps: Dependencies) -> Update:
    before, fit = state["candidates"], fit_for(state["problem"], deps.reasoner.calibration)
    if fit is None or ranked(state)[0]["fallen"]:
        return {"step": {"summary": "nothing to recalibrate"}}
    probabilities = tempered([candidate["probability"] for candidate in before.values()], fit.temperature)
    # Sparing the leader, or a candidate whose check failed, can only add to the promised survival.
    threshold = min(fit.fall_below, max(probabilities))
    after: dict[str, Candidate] = {
        label: {**candidate, "probability": probability, "fallen": probability < threshold and not candidate["failure"]}
        for (label, candidate), probability in zip(before.items(), probabilities, strict=True)
    }
    return {"candidates": after, "step": standings(before, after)}
