"""Orders sentences from pairwise premises, each judged once and shared by all n! orders."""

import asyncio
from itertools import permutations

import numpy as np

from ruleout.errors import CallError
from ruleout.models.comparison import judged_on
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed, standings_step
from ruleout.question import Problem
from ruleout.retrieval.queries import search_for_options
from ruleout.scoring.candidates import Links, ranked
from ruleout.scoring.orders import Orders, best_as_candidates, reweighed, weigh
from ruleout.services.pool import gather_all

_REREAD = 8
_WORDS_RATED = 32  # Only the start of a sentence depends much on what came before it.


async def link(state: State, deps: Dependencies) -> Update:
    """For every pair of sentences, both ways round: does this come before that, and does that read on from this?"""
    problem, reasoner = state["problem"], deps.reasoner
    texts, count = problem["options"], len(problem["options"])
    pairs = list(permutations(range(count), 2))
    steps = [*pairs, *((count, opening) for opening in range(count))]
    before, next_to = np.full((count, count), 0.5), np.zeros((count + 1, count))
    try:
        passages = await search_for_options(deps.sources, state)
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
    problem, calibration = state["problem"], deps.calibration
    count, fault = max(deps.settings.candidates, _REREAD), {}
    by_links, holds = await asyncio.to_thread(weigh, state["links"], calibration, count)
    try:
        orders = await _reread(by_links, problem, deps) if calibration.whole_text else by_links
    except CallError as error:
        orders, fault = by_links, failed("read the best orders whole", error)
    candidates = best_as_candidates(orders, by_links, holds, problem, deps.settings.candidates, calibration)
    return {"candidates": candidates, "step": standings_step({}, candidates), **fault}


async def _reread(orders: Orders, problem: Problem, deps: Dependencies) -> Orders:
    """Has the best orders read whole. Links see two sentences at a time, and so miss who has been introduced."""
    texts = (" ".join(_start(problem["options"][place]) for place in order) for order in orders)
    ratings = await gather_all(deps.reasoner.continuity(None, text) for text in texts)
    return reweighed(orders, ratings, deps.calibration)


def _start(sentence: str) -> str:
    return " ".join(sentence.split()[:_WORDS_RATED])


async def confirm(state: State, deps: Dependencies) -> Update:
    """With documents, the leading order needs quotes for its links like any other answer."""
    leader = ranked(state)[0]

    try:
        leader = await judged_on(deps.reasoner, leader, state)
    except CallError as error:
        return failed("confirm the order", error)
    summary = f"looked for quotes for {leader['label']}"
    return {"candidates": {leader["label"]: leader}, "step": {"summary": summary}}
