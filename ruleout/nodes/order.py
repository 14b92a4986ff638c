"""Orders sentences from pairwise premises, each judged once and shared by all n! orders."""

import asyncio
from itertools import combinations, islice, pairwise, permutations

import numpy as np

from ruleout.errors import CallError
from ruleout.language.labels import label_of, labels_for
from ruleout.models.reasoner import Claim
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.prune import falls_below, standings
from ruleout.nodes.state import Candidate, Links, Premise, State, Update, failed, new_candidate, new_premise, ranked
from ruleout.nodes.survey import find_passages
from ruleout.question import Problem
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import Judgement
from ruleout.scoring.odds import log_odds, log_share, softmax
from ruleout.scoring.orderings import Orderings
from ruleout.services.pool import gather_all

_REREAD = 8
_WORDS_RATED = 32  # Only the start of a sentence depends much on what came before it.

Orders = dict[tuple[int, ...], float]
"""The sentences' positions, and the probability of that order."""


async def link(state: State, deps: Dependencies) -> Update:
    """For every pair of sentences, both ways round: does this come before that, and does that read on from this?"""
    problem, reasoner = state["problem"], deps.reasoner
    texts, count = problem["options"], len(problem["options"])
    pairs = list(permutations(range(count), 2))
    steps = [*pairs, *((count, opening) for opening in range(count))]
    before, next_to = np.full((count, count), 0.5), np.zeros((count + 1, count))
    try:
        passages = await find_passages(state, deps)
        asked = [reasoner.precedes(problem, texts[a], texts[b], passages) for a, b in pairs]
        judged = await gather_all(
            [*asked, *(reasoner.continuity([*texts, None][a], _start(texts[b])) for a, b in steps)]
        )
    except CallError as error:
        return failed("judge the links", error)
    before[*zip(*pairs, strict=True)] = judged[: len(pairs)]
    next_to[*zip(*steps, strict=True)] = judged[len(pairs) :]
    links = Links(before=before.tolist(), next_to=next_to.tolist())
    return {"links": links, "passages": passages, "step": {"summary": f"judged {len(pairs)} links"}}


async def rank(state: State, deps: Dependencies) -> Update:
    """The best orders, by their links and then read whole, become the candidates."""
    assert state["links"], "the graph comes here only with links"
    problem, calibration = state["problem"], deps.reasoner.calibration
    count, fault = max(deps.settings.candidates, _REREAD), {}
    by_links, holds = await asyncio.to_thread(_weigh, state["links"], calibration, count)
    try:
        orders = await _reread(by_links, problem, deps) if calibration.whole_text else by_links
    except CallError as error:
        orders, fault = by_links, failed("read the best orders whole", error)
    for order, probability in orders.items():
        for a, b in combinations(order, 2):
            holds[a][b] += probability - by_links[order]
    candidates = _best_as_candidates(orders, holds, problem, deps)
    return {"candidates": candidates, "step": standings({}, candidates), **fault}


def _best_as_candidates(
    orders: Orders, holds: list[list[float]], problem: Problem, deps: Dependencies
) -> dict[str, Candidate]:
    """A rival's premise is its least likely link."""
    (best, leading), *_ = best_first = sorted(orders.items(), key=lambda entry: -entry[1])
    candidates: dict[str, Candidate] = {}
    for order, probability in best_first[: deps.settings.candidates]:
        departures = [(a, b) for a, b in combinations(order, 2) if best.index(a) > best.index(b)]
        shown = [min(departures, key=lambda pair: holds[pair[0]][pair[1]])] if departures else pairwise(order)
        candidate = order_candidate(problem, [label_of(place) for place in order])
        candidate["premises"] = [link_premise(problem, a, b, min(max(holds[a][b], 0), 1)) for a, b in shown]
        candidate["probability"] = probability
        candidate["fallen"] = probability < falls_below(leading, deps.reasoner.calibration)
        candidates[candidate["label"]] = candidate
    return candidates


async def _reread(orders: Orders, problem: Problem, deps: Dependencies) -> Orders:
    """Shares out their probability anew. Links see two sentences at a time, and so miss who has been introduced."""
    texts = (" ".join(_start(problem["options"][place]) for place in order) for order in orders)
    ratings = await gather_all(deps.reasoner.continuity(None, text) for text in texts)
    weight, at_stake = deps.reasoner.calibration.whole_text, sum(orders.values())
    scores = [log_share(p) + weight * rating for p, rating in zip(orders.values(), ratings, strict=True)]
    return {order: at_stake * share for order, share in zip(orders, softmax(scores), strict=True)}


def _start(sentence: str) -> str:
    return " ".join(sentence.split()[:_WORDS_RATED])


def _weigh(links: Links, calibration: Calibration, count: int) -> tuple[Orders, list[list[float]]]:
    leaning = np.vectorize(log_odds)(links["before"])
    # Asked both ways round, a model's liking for the first position cancels out.
    before = calibration.link * (leaning - leaning.T) / 4
    orderings = Orderings(before, calibration.continuity * np.array(links["next_to"]))
    return dict(islice(orderings.likeliest(), count)), orderings.precedence().tolist()


async def confirm(state: State, deps: Dependencies) -> Update:
    """With documents, the leading order needs quotes for its links like any other answer."""
    leader = ranked(state)[0]

    async def judged(premise: Premise) -> Premise:
        claim = Claim(state["problem"], leader["text"], premise["text"])
        return {**premise, "judgement": await deps.reasoner.judge(claim, state["passages"])}

    try:
        premises = await gather_all(map(judged, leader["premises"]))
    except CallError as error:
        return failed("confirm the order", error)
    summary = f"looked for quotes for {leader['label']}"
    return {"candidates": {leader["label"]: {**leader, "premises": premises}}, "step": {"summary": summary}}


def order_candidate(problem: Problem, order: list[str]) -> Candidate:
    sentences = dict(zip(labels_for(len(problem["options"])), problem["options"], strict=True))
    return new_candidate("-".join(order), " ".join(sentences[label] for label in order))


def link_premise(problem: Problem, first: int, second: int, holds: float) -> Premise:
    texts = problem["options"]
    text = f'{label_of(first)} "{texts[first]}" comes before {label_of(second)} "{texts[second]}"'
    return new_premise(text, judgement=Judgement(entailed=holds, contradicted=1 - holds, quotes=[]))
