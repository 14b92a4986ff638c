"""Fuses prior and verdicts into a probability for each candidate, and lets the improbable fall."""

import math
from collections.abc import Sequence

from ruleout.scoring.agreement import agree_against
from ruleout.scoring.calibration import Calibration, Fit, Weights
from ruleout.scoring.candidates import (
    Candidates,
    CandidateState,
    PremiseState,
    Standings,
    claim_of,
    is_open,
    is_situation,
    stand_alone,
)
from ruleout.scoring.conditions import by_conditions
from ruleout.scoring.odds import from_log_odds, log, log_odds, softmax
from ruleout.scoring.policy import Policy
from ruleout.scoring.verdicts import for_and_against, is_contradicted, is_judged, is_supported


def pruned(state: Standings, policy: Policy) -> Candidates:
    """The candidates with their fused probabilities, and the improbable fallen."""
    calibration = policy.calibration
    if is_situation(state):
        return by_conditions(state, calibration)
    if claim := claim_of(state):
        state = {**state, "candidates": {label: _side_of(claim, c) for label, c in state["candidates"].items()}}
        if policy.excerpting(state["problem"]):
            return {label: _by_verdict(side, calibration) for label, side in state["candidates"].items()}
    weights = policy.weights(state["problem"])
    candidates = {label: _with_parts(candidate, state) for label, candidate in state["candidates"].items()}
    if stand_alone(state):
        probabilities = _each_alone(state, calibration)
    else:
        probabilities = _after_run_off(_as_rivals(list(candidates.values()), weights), state, weights)

    takes_all = state["problem"]["kind"] == "all"
    all_refuted = not takes_all and all(
        is_contradicted(c, calibration) and not c["failure"] for c in candidates.values()
    )
    leader = min(probabilities, key=lambda label: (-probabilities[label], candidates[label]["text"]))
    backed = is_supported(candidates[leader], calibration)
    threshold = calibration.fall_below if takes_all else falls_below(probabilities[leader], calibration, backed)
    scale = _chance_that_one_is_right(state, all_refuted, calibration)
    after: Candidates = {}
    for label, candidate in candidates.items():
        spared = candidate["failure"] or (candidate["revived"] and not is_contradicted(candidate, calibration))
        spared = spared or not agree_against(candidate, state, calibration)
        fallen = all_refuted or (probabilities[label] < threshold and not spared)
        after[label] = {**candidate, "probability": probabilities[label] * scale, "fallen": fallen}
    return after


def falls_below(leading: float, calibration: Calibration, backed: bool = False) -> float:
    """Among very many rivals even the leader may have a small share, and it must not fall for that."""
    threshold = calibration.fall_below_if_backed if backed else calibration.fall_below
    return threshold * min(1, 4 * leading)


def _side_of(claim: CandidateState, candidate: CandidateState) -> CandidateState:
    """A claim is judged once, and No denies it."""
    if candidate["label"] == claim["label"]:
        return claim
    premises: list[PremiseState] = [{**premise, "denied": not premise["denied"]} for premise in claim["premises"][:1]]
    return {**candidate, "premises": premises, "failure": claim["failure"]}


def _by_verdict(side: CandidateState, calibration: Calibration) -> CandidateState:
    """For Yes or No with no comparison. What the judge leaves open goes half to each."""
    support, objection = for_and_against(side["premises"][0]) if side["premises"] else (0.0, 0.0)
    return {**side, "probability": (1 + support - objection) / 2, "fallen": is_contradicted(side, calibration)}


def _evidence_score(candidate: CandidateState, weights: Weights) -> float:
    """A candidate is as sound as its weakest premise."""
    supports, objections = zip(*map(for_and_against, candidate["premises"]), strict=True)
    return weights.entailed * log_odds(min(supports)) - weights.contradicted * log_odds(max(objections))


def _as_rivals(candidates: list[CandidateState], weights: Weights) -> dict[str, float]:
    """Verdicts move probability only among those judged, so a failed call or an empty search costs nothing."""
    prior_scores = {candidate["label"]: weights.prior * log(candidate["prior"]) for candidate in candidates}
    probabilities = dict(zip(prior_scores, softmax(list(prior_scores.values())), strict=True))
    judged = [candidate for candidate in candidates if is_judged(candidate)]
    at_stake = sum(probabilities[candidate["label"]] for candidate in judged)
    fused = softmax([prior_scores[candidate["label"]] + _evidence_score(candidate, weights) for candidate in judged])
    return probabilities | {c["label"]: at_stake * share for c, share in zip(judged, fused, strict=True)}


def _after_run_off(probabilities: dict[str, float], state: Standings, weights: Weights) -> dict[str, float]:
    if (run_off := state["run_off"]) is None:
        return probabilities
    first, second = run_off["labels"]
    lead = log(probabilities[first]) - log(probabilities[second])
    share = from_log_odds((1 - weights.run_off) * lead + weights.run_off * weights.prior * run_off["log_odds"])
    at_stake = probabilities[first] + probabilities[second]
    return probabilities | {first: at_stake * share, second: at_stake * (1 - share)}


def _each_alone(state: Standings, calibration: Calibration) -> dict[str, float]:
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


def _with_parts(candidate: CandidateState, state: Standings) -> CandidateState:
    """An option that speaks of others has their premises; "none of these" has them all, denied."""
    if candidate["combines"] is None:
        return candidate
    plain = [other for other in state["candidates"].values() if other["combines"] is None]
    parts = [other for other in plain if other["label"] in candidate["combines"] or not candidate["combines"]]
    premises: list[PremiseState] = [
        {**premise, "denied": premise["denied"] == bool(candidate["combines"])}
        for part in parts
        for premise in part["premises"][:1]
    ]
    failure = next((part["failure"] for part in parts if part["failure"]), None)
    return {**candidate, "premises": premises if len(premises) == len(parts) else [], "failure": failure}


def _chance_that_one_is_right(state: Standings, all_refuted: bool, calibration: Calibration) -> float:
    """Shares sum to 1 even when every candidate is poor, as a lone proposal shows."""
    candidates = state["candidates"].values()
    if all_refuted:
        return 1 - min(max((for_and_against(p)[1] for p in c["premises"]), default=0.0) for c in candidates)
    if not is_open(state["problem"]):
        return 1.0
    supports = [for_and_against(c["premises"][0])[0] for c in candidates if is_supported(c, calibration)]
    return min(1.0, max([sum(candidate["proposed"] for candidate in candidates), *supports]))


def tempered(probabilities: Sequence[float], temperature: float) -> list[float]:
    return softmax([log(probability) / temperature for probability in probabilities])


def recalibrated(candidates: Candidates, fit: Fit) -> Candidates:
    """Who stands by the thresholds that `calibrate` fitted."""
    probabilities = tempered([candidate["probability"] for candidate in candidates.values()], fit.temperature)
    # Sparing the leader, or a candidate whose check failed, can only add to the promised survival.
    threshold = min(fit.fall_below, max(probabilities))
    return {
        label: {**candidate, "probability": probability, "fallen": probability < threshold and not candidate["failure"]}
        for (label, candidate), probability in zip(candidates.items(), probabilities, strict=True)
    }


def by_product(candidates: Candidates, as_rivals: bool) -> Candidates:
    """The paper's scoring: the product of the premises' scores, so that one contradiction removes a candidate."""
    scores: dict[str, float] = {
        label: math.prod(1 - for_and_against(premise)[1] for premise in candidate["premises"])
        for label, candidate in candidates.items()
    }
    total = (sum(scores.values()) or 1.0) if as_rivals else 1.0
    return {
        label: {**candidate, "probability": scores[label] / total, "fallen": scores[label] == 0}
        for label, candidate in candidates.items()
    }
