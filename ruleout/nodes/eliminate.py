"""The last two steps of the paper's Algorithm 1."""

import asyncio
import math
from itertools import combinations

from ruleout.errors import CallError
from ruleout.labels import labels_for
from ruleout.models.prompts import show_options
from ruleout.nodes.baselines import free_prompt
from ruleout.nodes.order import best_orders, link_premise, order_candidate
from ruleout.nodes.prune import standings
from ruleout.nodes.replies import read_choice
from ruleout.nodes.state import Candidate, State, Tools, Update, failed
from ruleout.nodes.survey import compare_in_rounds
from ruleout.nodes.verdicts import for_and_against


async def eliminate(state: State, tools: Tools) -> Update:
    """A candidate's score is the product of its premises' scores, so one contradiction removes it."""
    candidates = await _orders(state, tools) if state["links"] else state["candidates"]
    scores = {
        label: math.prod(1 - for_and_against(premise)[1] for premise in candidate["premises"])
        for label, candidate in candidates.items()
    }
    rivals = 1 if state["problem"]["kind"] == "all" else sum(scores.values()) or 1
    scored: dict[str, Candidate] = {
        label: {**candidate, "probability": scores[label] / rivals, "fallen": scores[label] == 0}
        for label, candidate in candidates.items()
    }
    return {"candidates": scored, "step": standings({}, scored)}


async def conclude(state: State, tools: Tools) -> Update:
    """The best survivor or all that apply; if none survives, the best guess among the fallen."""
    survivors = [candidate for candidate in state["candidates"].values() if not candidate["fallen"]]
    if state["problem"]["kind"] == "all" or len(survivors) == 1:
        labels = [candidate["label"] for candidate in survivors]
        return {"chosen": labels, "step": {"summary": f"chose {', '.join(labels) or 'none'}"}}
    field = survivors or list(state["candidates"].values())
    texts = [candidate["text"] for candidate in field]
    try:
        prompt = free_prompt("iep_answer", state, tools, options=f"Options:\n{show_options(texts)}")
        if stated := read_choice(await tools.reasoner.write(prompt), texts):
            place = labels_for(len(texts)).index(stated)
        else:
            odds = await compare_in_rounds(tools.reasoner, state["problem"], texts, state["passages"])
            place = odds.index(max(odds))
    except CallError as error:
        return failed("choose among the survivors", error)
    label = field[place]["label"]
    return {"chosen": [label], "fallback": stated is None, "step": {"summary": f"chose {label}"}}


async def _orders(state: State, tools: Tools) -> dict[str, Candidate]:
    """The orders with the fewest contradicted links, each with those links as its premises."""
    problem, links = state["problem"], state["links"]
    candidates: dict[str, Candidate] = {}
    for order, _ in await asyncio.to_thread(best_orders, links, tools.settings.candidates):
        broken = [link_premise(problem, a, b, 0.0, 1.0) for a, b in combinations(order, 2) if links[a][b] == 0]
        candidates["-".join(order)] = {**order_candidate(problem, order), "premises": broken}
    return candidates
