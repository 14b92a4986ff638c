"""Scores orders of sentences from their pairwise links, and makes candidates of the best."""

from collections.abc import Sequence
from itertools import combinations, islice, pairwise

import numpy as np

from ruleout.language.labels import label_of, labels_for
from ruleout.question import Problem
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import (
    Candidates,
    CandidateState,
    Judgement,
    Links,
    PremiseState,
    new_candidate,
    new_premise,
)
from ruleout.scoring.fusion import falls_below
from ruleout.scoring.odds import log_odds, log_share, softmax
from ruleout.scoring.orderings import Orderings

Orders = dict[tuple[int, ...], float]
"""The sentences' positions, and the probability of that order."""


def weigh(links: Links, calibration: Calibration, count: int) -> tuple[Orders, list[list[float]]]:
    """The `count` best orders, and for each pair of sentences how likely the first comes earlier."""
    leaning = np.vectorize(log_odds)(links["before"])
    # Asked both ways round, a model's liking for the first position cancels out.
    before = calibration.link * (leaning - leaning.T) / 4
    orderings = Orderings(before, calibration.continuity * np.array(links["next_to"]))
    return dict(islice(orderings.likeliest(), count)), orderings.precedence().tolist()


def reweighed(orders: Orders, ratings: Sequence[float], calibration: Calibration) -> Orders:
    """Shares out their probability anew, by how well each reads from start to end."""
    scores = [log_share(p) + calibration.whole_text * r for p, r in zip(orders.values(), ratings, strict=True)]
    return {order: sum(orders.values()) * share for order, share in zip(orders, softmax(scores), strict=True)}


def best_as_candidates(
    orders: Orders, by_links: Orders, holds: list[list[float]], problem: Problem, count: int, calibration: Calibration
) -> Candidates:
    """A rival's premise is its least likely link. `holds` was worked out from `by_links`, and is brought in line."""
    for order, probability in orders.items():
        for a, b in combinations(order, 2):
            holds[a][b] += probability - by_links[order]
    (best, leading), *_ = best_first = sorted(orders.items(), key=lambda entry: -entry[1])
    candidates: Candidates = {}
    for order, probability in best_first[:count]:
        departures = [(a, b) for a, b in combinations(order, 2) if best.index(a) > best.index(b)]
        shown = [min(departures, key=lambda pair: holds[pair[0]][pair[1]])] if departures else pairwise(order)
        candidate = order_candidate(problem, [label_of(place) for place in order])
        candidate["premises"] = [link_premise(problem, a, b, min(max(holds[a][b], 0), 1)) for a, b in shown]
        candidate["probability"] = probability
        candidate["fallen"] = probability < falls_below(leading, calibration)
        candidates[candidate["label"]] = candidate
    return candidates


def least_contradicted(problem: Problem, links: Links, count: int) -> Candidates:
    """The orders with the fewest contradicted links, each with those links as its premises."""
    before = np.array(links["before"])
    candidates: Candidates = {}
    for order, _ in islice(Orderings(before - 1).likeliest(), count):
        candidate = order_candidate(problem, [label_of(place) for place in order])
        candidate["premises"] = [
            link_premise(problem, a, b, 0.0) for a, b in combinations(order, 2) if not before[a, b]
        ]
        candidates[candidate["label"]] = candidate
    return candidates


def order_candidate(problem: Problem, order: list[str]) -> CandidateState:
    sentences = dict(zip(labels_for(len(problem["options"])), problem["options"], strict=True))
    return {**new_candidate("-".join(order), " ".join(sentences[label] for label in order)), "order": order}


def link_premise(problem: Problem, first: int, second: int, holds: float) -> PremiseState:
    texts = problem["options"]
    text = f'{label_of(first)} "{texts[first]}" comes before {label_of(second)} "{texts[second]}"'
    premise = new_premise(text, judgement=Judgement(entailed=holds, contradicted=1 - holds, quotes=[]))
    return {**premise, "link": [label_of(first), label_of(second)]}
