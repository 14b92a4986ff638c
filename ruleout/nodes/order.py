"""Orders sentences from pairwise premises, each judged once and shared by all n! orders."""

import asyncio
from itertools import combinations, islice, pairwise, permutations

import numpy as np

from ruleout.calibration import Calibration
from ruleout.errors import CallError
from ruleout.labels import label_of, labels_for
from ruleout.models.reasoner import Claim
from ruleout.nodes.odds import log_odds
from ruleout.nodes.orderings import Orderings
from ruleout.nodes.prune import falls_below, standings
from ruleout.nodes.state import (
    Candidate,
    Links,
    Premise,
    State,
    Tools,
    Update,
    failed,
    new_candidate,
    new_premise,
    ranked,
)
from ruleout.nodes.survey import find_passages
from ruleout.nodes.together import together
from ruleout.records import Judgement, Problem


async def link(state: State, tools: Tools) -> Update:
    """For every pair of sentences, both ways round: does this come before that, and does that read on from this?"""
    problem, reasoner = state["problem"], tools.reasoner
    texts, count = problem["options"], len(problem["options"])
    pairs = list(permutations(range(count), 2))
    steps = [*pairs, *((count, opening) for opening in range(count))]
    before, next_to = np.full((count, count), 0.5), np.zeros((count + 1, count))
    try:
        passages = await find_passages(state, tools)
        asked = [reasoner.precedes(problem, texts[a], texts[b], passages) for a, b in pairs]
        judged = await together([*asked, *(reasoner.continuity([*texts, None][a], texts[b]) for a, b in steps)])
    except CallError as error:
        return failed("judge the links", error)
    before[*zip(*pairs, strict=True)] = judged[: len(pairs)]
    next_to[*zip(*steps, strict=True)] = judged[len(pairs) :]
    links = Links(before=before.tolist(), next_to=next_to.tolist())
    return {"links": links, "passages": passages, "step": {"summary": f"judged {len(pairs)} links"}}


async def rank(state: State, tools: Tools) -> Update:
    """The best orders become the candidates. A rival's premise is its least likely link."""
    assert state["links"], "the graph comes here only with links"
    problem, calibration = state["problem"], tools.reasoner.calibration
    orders, holds = await asyncio.to_thread(_weigh, state["links"], calibration, tools.settings.candidates)
    best, leading = orders[0]
    candidates: dict[str, Candidate] = {}
    for order, probability in orders:
        departures = [(a, b) for a, b in combinations(order, 2) if best.index(a) > best.index(b)]
        shown = [min(departures, key=lambda pair: holds[pair[0]][pair[1]])] if departures else pairwise(order)
        candidate = order_candidate(problem, [label_of(place) for place in order])
        candidate["premises"] = [link_premise(problem, a, b, holds[a][b]) for a, b in shown]
        candidate["probability"], candidate["fallen"] = probability, probability < falls_below(leading, calibration)
        candidates[candidate["label"]] = candidate
    return {"candidates": candidates, "step": standings({}, candidates)}


def _weigh(
    links: Links, calibration: Calibration, count: int
) -> tuple[list[tuple[tuple[int, ...], float]], list[list[float]]]:
    leaning = np.vectorize(log_odds)(links["before"])
    # Asked both ways round, a model's liking for the first position cancels out.
    before = calibration.link * (leaning - leaning.T) / 4
    orderings = Orderings(before, calibration.continuity * np.array(links["next_to"]))
    return list(islice(orderings.likeliest(), count)), orderings.precedence().tolist()


async def confirm(state: State, tools: Tools) -> Update:
    """With documents, the leading order needs quotes for its links like any other answer."""
    leader = ranked(state)[0]

    async def judged(premise: Premise) -> Premise:
        claim = Claim(state["problem"], leader["text"], premise["text"])
        return {**premise, "judgement": await tools.reasoner.judge(claim, state["passages"])}

    try:
        premises = await together(map(judged, leader["premises"]))
    except CallError as error:
        return failed("confirm the order", error)
    summary = f"looked for quotes for {leader['label']}"
    return {"candidates": {leader["label"]: {**leader, "premises": premises}}, "step": {"summary": summary}}


def sentences_of(problem: Problem) -> dict[str, str]:
    return dict(zip(labels_for(len(problem["options"])), problem["options"], strict=True))


def order_candidate(problem: Problem, order: list[str]) -> Candidate:
    sentences = sentences_of(problem)
    return new_candidate("-".join(order), " ".join(sentences[label] for label in order))


def link_premise(problem: Problem, first: int, second: int, holds: float) -> Premise:
    texts = problem["options"]
    text = f'{label_of(first)} "{texts[first]}" comes before {label_of(second)} "{texts[second]}"'
    return new_premise(text, judgement=Judgement(entailed=holds, contradicted=1 - holds, quotes=[]))
