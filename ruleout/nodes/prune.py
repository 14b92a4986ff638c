"""Fuses prior and verdicts into a probability per candidate, and lets the improbable fall."""

from ruleout.language.premises import asks_for_a_statement
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.plan import is_open
from ruleout.nodes.state import Candidate, Premise, State, Update, has_sources
from ruleout.nodes.survey import stand_alone
from ruleout.question import Problem
from ruleout.scoring.calibration import Calibration, Weights
from ruleout.scoring.odds import from_log_odds, log, log_odds, softmax
from ruleout.scoring.verdicts import for_and_against, is_contradicted, is_judged, is_supported


async def prune(state: State, deps: Dependencies) -> Update:
    calibration = deps.reasoner.calibration
    weights = weights_for(state["problem"], deps)
    candidates = {label: _with_parts(candidate, state) for label, candidate in state["candidates"].items()}
    if stand_alone(state):
        probabilities = _each_alone(state, calibration)
    else:
        probabilities = _after_run_off(_as_rivals(list(candidates.values()), weights), state, weights)

    takes_all = state["problem"]["kind"] == "all"
    all_refuted = not takes_all and all(
        is_contradicted(c, calibration) and not c["failure"] for c in candidates.values()
    )
    leader = max(probabilities, key=lambda label: probabilities[label])
    backed = is_supported(candidates[leader], calibration)
    threshold = calibration.fall_below if takes_all else falls_below(probabilities[leader], calibration, backed)
    scale = _chance_that_one_is_right(state, all_refuted, calibration)
    pruned: dict[str, Candidate] = {}
    for label, candidate in candidates.items():
        spared = candidate["failure"] or (candidate["revived"] and not is_contradicted(candidate, calibration))
        fallen = all_refuted or (probabilities[label] < threshold and not spared)
        pruned[label] = {**candidate, "probability": probabilities[label] * scale, "fallen": fallen}
    return {"candidates": pruned, "step": standings(state["candidates"], pruned)}


def weights_for(problem: Problem, deps: Dependencies) -> Weights:
    calibration = deps.reasoner.calibration
    if not has_sources(problem, deps):
        return calibration.without_evidence
    return calibration.of_statements if asks_for_a_statement(problem["question"]) else calibration.with_evidence


def falls_below(leading: float, calibration: Calibration, backed: bool = False) -> float:
    """Among very many rivals even the leader may have a small share, and it must not fall for that."""
    threshold = calibration.fall_below_if_backed if backed else calibration.fall_below
    return threshold * min(1, 4 * leading)


def standings(before: dict[str, Candidate], after: dict[str, Candidate]) -> Update:
    """The trace's entry for a step that decides who stands."""
    standing = [label for label, candidate in after.items() if not candidate["fallen"]]
    was_out = {label for label, candidate in before.items() if candidate["fallen"]}
    changes = {
        "ruled out": [label for label in after if label not in standing and label not in was_out],
        "back in": [label for label in standing if label in was_out],
        "standing": standing,
    }
    parts = [f"{name}: {_listed(labels)}" for name, labels in changes.items() if labels or name == "standing"]
    probabilities = {label: candidate["probability"] for label, candidate in after.items()}
    return {"summary": "; ".join(parts), "probabilities": probabilities, "standing": standing}


def _listed(labels: list[str]) -> str:
    return f"{len(labels)} candidates" if len(labels) > 12 else ", ".join(labels) or "none"


def _evidence_score(candidate: Candidate, weights: Weights) -> float:
    """A candidate is as sound as its weakest premise."""
    supports, objections = zip(*map(for_and_against, candidate["premises"]), strict=True)
    return weights.entailed * log_odds(min(supports)) - weights.contradicted * log_odds(max(objections))


def _as_rivals(candidates: list[Candidate], weights: Weights) -> dict[str, float]:
    """Verdicts move probability only among those judged, so a failed call or an empty search costs nothing."""
    prior_scores = {candidate["label"]: weights.prior * log(candidate["prior"]) for candidate in candidates}
    probabilities = dict(zip(prior_scores, softmax(list(prior_scores.values())), strict=True))
    judged = [candidate for candidate in candidates if is_judged(candidate)]
    at_stake = sum(probabilities[candidate["label"]] for candidate in judged)
    fused = softmax([prior_scores[candidate["label"]] + _evidence_score(candidate, weights) for candidate in judged])
    return probabilities | {c["label"]: at_stake * share for c, share in zip(judged, fused, strict=True)}


def _after_run_off(probabilities: dict[str, float], state: State, weights: Weights) -> dict[str, float]:
    if (run_off := state["run_off"]) is None:
        return probabilities
    first, second = run_off["labels"]
    lead = log(probabilities[first]) - log(probabilities[second])
    share = from_log_odds((1 - weights.run_off) * lead + weights.run_off * weights.prior * run_off["log_odds"])
    at_stake = probabilities[first] + probabilities[second]
    return probabilities | {first: at_stake * share, second: at_stake * (1 - share)}


def _each_alone(state: State, calibration: Calibration) -> dict[str, float]:
    candidates = state["candidates"]
    plain = [candidate for candidate in candidates.values() if candidate["combines"] is None]
    weights = calibration.alone_if_backed if any(is_supported(c, calibration) for c in plain) else calibration.alone
    scores = {c["label"]: weights.bias + weights.prior * log_odds(c["prior"]) for c in plain}
    for candidate in filter(is_judged, plain):
        scores[candidate["label"]] += _evidence_score(candidate, weights)
    # Each option claims that some set is right and the rest wrong; this is that claim's odds against "none".
    claims = {
        label: sum(scores[part] for part in ([label] if c["combines"] is None else c["combines"]))
        for label, c in candidates.items()
    }
    if state["problem"]["kind"] == "one":
        return dict(zip(claims, softmax(list(claims.values())), strict=True))
    none = 1.0
    for score in scores.values():
        none *= from_log_odds(-score)
    parts = {label: [label] if c["combines"] is None else c["combines"] for label, c in candidates.items()}
    return {label: min((from_log_odds(scores[p]) for p in parts[label]), default=none) for label in candidates}


def _with_parts(candidate: Candidate, state: State) -> Candidate:
    """An option that speaks of others has their premises; "none of these" has them all, denied."""
    if candidate["combines"] is None:
        return candidate
    plain = [other for other in state["candidates"].values() if other["combines"] is None]
    parts = [other for other in plain if other["label"] in candidate["combines"] or not candidate["combines"]]
    premises: list[Premise] = [
        {**premise, "denied": premise["denied"] == bool(candidate["combines"])}
        for part in parts
        for premise in part["premises"][:1]
    ]
    failure = next((part["failure"] for part in parts if part["failure"]), None)
    return {**candidate, "premises": premises if len(premises) == len(parts) else [], "failure": failure}


def _chance_that_one_is_right(state: State, all_refuted: bool, calibration: Calibration) -> float:
    """Shares sum to 1 even when every candidate is poor, as a lone proposal shows."""
    candidates = state["candidates"].values()
    if all_refuted:
        return 1 - min(max((for_and_against(p)[1] for p in c["premises"]), default=0.0) for c in candidates)
    if not is_open(state["problem"]):
        return 1.0
    supports = [for_and_against(c["premises"][0])[0] for c in candidates if is_supported(c, calibration)]
    return min(1.0, max([sum(candidate["proposed"] for candidate in candidates), *supports]))
