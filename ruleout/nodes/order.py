"""Orders sentences from pairwise premises, each judged once and shared by all n! orders."""

import asyncio
import heapq
import math
from itertools import combinations, pairwise, permutations

import numpy as np

from ruleout.errors import CallError
from ruleout.labels import labels_for
from ruleout.models.reasoner import Claim
from ruleout.nodes.odds import from_log_odds, log, log_odds
from ruleout.nodes.prune import standings
from ruleout.nodes.state import Candidate, Premise, State, Tools, Update, failed, new_candidate, new_premise, ranked
from ruleout.nodes.survey import find_passages
from ruleout.nodes.together import together
from ruleout.records import Judgement, Problem

Links = dict[str, dict[str, float]]


async def link(state: State, tools: Tools) -> Update:
    """Judges "this comes before that" for every pair of sentences, both ways round."""
    problem = state["problem"]
    sentences = sentences_of(problem)
    pairs = list(permutations(sentences, 2))
    try:
        passages = await find_passages(state, tools)
        judged = await together(
            tools.reasoner.precedes(problem, sentences[a], sentences[b], passages) for a, b in pairs
        )
    except CallError as error:
        return failed("judge the links", error)
    links: Links = {label: {} for label in sentences}
    for (first, second), probability in zip(pairs, judged, strict=True):
        links[first][second] = probability
    return {"links": links, "passages": passages, "step": {"summary": f"judged {len(pairs)} links"}}


async def rank(state: State, tools: Tools) -> Update:
    """The best orders become the candidates. A rival's premise is the link that speaks most against it."""
    problem, asked = state["problem"], state["links"]
    # Asked both ways round, a model's liking for the first position cancels out.
    scale = tools.reasoner.calibration.link / 2
    links = {
        a: {b: from_log_odds(scale * (log_odds(p) - log_odds(asked[b][a]))) for b, p in asked[a].items()} for a in asked
    }
    orders = await asyncio.to_thread(best_orders, links, tools.settings.candidates)
    best, leading = orders[0]
    candidates: dict[str, Candidate] = {}
    for order, probability in orders:
        departures = [(a, b) for a, b in combinations(order, 2) if best.index(a) > best.index(b)]
        shown = [min(departures, key=lambda pair: links[pair[0]][pair[1]])] if departures else pairwise(order)
        premises = [link_premise(problem, a, b, links[a][b], links[b][a]) for a, b in shown]
        fallen = probability < tools.reasoner.calibration.fall_below * min(1, 4 * leading)
        candidate = order_candidate(problem, order)
        candidates[candidate["label"]] = {
            **candidate,
            "probability": probability,
            "fallen": fallen,
            "premises": premises,
        }
    return {"candidates": candidates, "step": standings({}, candidates)}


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


def link_premise(problem: Problem, first: str, second: str, holds: float, fails: float) -> Premise:
    sentences = sentences_of(problem)
    text = f'{first} "{sentences[first]}" comes before {second} "{sentences[second]}"'
    return new_premise(text, judgement=Judgement(entailed=holds, contradicted=fails, quotes=[]))


def best_orders(links: Links, count: int) -> list[tuple[list[str], float]]:
    """The likeliest orders and their exact probabilities, an order weighing the product of its links.

    What a sentence costs depends only on which ones are still to come, so 2^n subsets stand in for n! orders.
    """
    labels = list(links)
    logs = [[log(links[a][b]) if a != b else 0.0 for b in labels] for a in labels]
    best: list[list[tuple[float, tuple[int, ...]]]] = [[(0.0, ())]]
    log_totals = [0.0]
    for subset in range(1, 1 << len(labels)):
        members = [place for place in range(len(labels)) if subset >> place & 1]
        openings = [(first, sum(logs[first][later] for later in members), subset ^ 1 << first) for first in members]
        extended = ((cost + score, (first, *tail)) for first, cost, rest in openings for score, tail in best[rest])
        best.append(heapq.nlargest(count, extended, key=lambda entry: entry[0]))
        log_totals.append(float(np.logaddexp.reduce([cost + log_totals[rest] for _, cost, rest in openings])))
    return [([labels[place] for place in order], math.exp(score - log_totals[-1])) for score, order in best[-1]]
