"""Turns a model's comparisons into the candidates' priors."""

import math
from collections.abc import Sequence

from ruleout.scoring.candidates import Candidates, CandidateState, Standings, is_open, plain_candidates, stand_alone
from ruleout.scoring.odds import log, log_odds, log_share, softmax


def from_affirmations(affirmed: Sequence[float], state: Standings) -> list[float]:
    """From how likely each candidate, taken alone, answers the positive question."""
    right = [1 - probability for probability in affirmed] if state["negated"] else list(affirmed)
    return right if stand_alone(state) else softmax([log_odds(probability) for probability in right])


def from_comparison(compared: Sequence[float], candidates: Sequence[CandidateState]) -> list[float]:
    """A proposed answer also keeps the weight that it was proposed with."""
    return [share * candidate["proposed"] ** 2 for share, candidate in zip(compared, candidates, strict=True)]


def with_priors(state: Standings, priors: Sequence[float]) -> Candidates:
    """The plain candidates with their new priors. A second reading is a second opinion, and the first still counts."""
    candidates = plain_candidates(state)
    if state["round"] > 1 and not is_open(state["problem"]):
        priors = [math.sqrt(prior * candidate["prior"]) for prior, candidate in zip(priors, candidates, strict=True)]
    if not stand_alone(state):
        priors = softmax([log_share(prior) for prior in priors])
    return {c["label"]: {**c, "prior": prior} for c, prior in zip(candidates, priors, strict=True)}


def with_even_priors(state: Standings) -> Candidates:
    """For when the comparison failed. An earlier prior stands."""
    candidates = plain_candidates(state)
    even = 0.5 if stand_alone(state) else 1 / len(candidates)
    return {c["label"]: {**c, "prior": c["prior"] or even} for c in candidates}


def from_groups(groups: Sequence[Sequence[int]], in_group: dict[int, float], final: dict[int, float]) -> list[float]:
    """Joins a knockout's two rounds. Each group is best first, and `final` has those that went through."""
    scores = {place: log_share(share) for place, share in final.items()}
    for group in groups:
        # Who dropped out keeps the distance that it had to the last one through.
        last = [place for place in group if place in final][-1]
        scores |= {p: scores[last] + log(in_group[p]) - log(in_group[last]) for p in group if p not in final}
    return softmax([scores[place] for place in range(len(scores))])
