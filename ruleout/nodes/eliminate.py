"""The last two steps of the paper's Algorithm 1."""

import asyncio
import math
from itertools import combinations, islice

import numpy as np

from ruleout.errors import CallError
from ruleout.language.labels import label_of, labels_for
from ruleout.language.replies import read_choice
from ruleout.models.prompts import show_options
from ruleout.nodes.baselines import free_prompt
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.order import link_premise, order_candidate
from ruleout.nodes.prune import standings
from ruleout.nodes.state import Candidate, Links, State, Update, failed
from ruleout.nodes.survey import compare
from ruleout.question import Problem
from ruleout.scoring.orderings import Orderings
from ruleout.scoring.verdicts import for_and_against


async def eliminate(state: State, deps: Dependencies) -> Update:
    """A candidate's score is the product of its premises' scores, so one contradiction removes it."""
    candidates = state["candidates"]
    if state["links"]:
        candidates = await asyncio.to_thread(_orders, state["problem"], state["links"], deps.settings.candidates)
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


async def conclude(state: State, deps: Dependencies) -> Update:
    """The best survivor or all that apply; if none survives, the best guess among the fallen."""
    survivors = [candidate for candidate in state["candidates"].values() if not candidate["fallen"]]
    if state["problem"]["kind"] == "all" or len(survivors) == 1:
        labels = [candidate["label"] for candidate in survivors]
        return {"chosen": labels, "step": {"summary": f"chose {', '.join(labels) or 'none'}"}}
    field = survivors or list(state["candidates"].values())
    texts = [candidate["text"] for candidate in field]
    try:
        prompt = free_prompt("iep_answer", state, deps, options=f"Options:\n{show_options(texts)}")
        if stated := read_choice(await deps.reasoner.write(prompt), texts):
            place = labels_for(len(texts)).index(stated)
        else:
            odds = await compare(deps.reasoner, state["problem"], texts, state["passages"])
            place = odds.index(max(odds))
    except CallError as error:
        return failed("choose among the survivors", error)
    label = field[place]["label"]
    return {"chosen": [label], "fallback": stated is None, "step": {"summary": f"chose {label}"}}


def _orders(problem: Problem, links: Links, count: int) -> dict[str, Candidate]:
    """The orders with the fewest contradicted links, each with those links as its premises."""
    before = np.array(links["before"])
    candidates: dict[str, Candidate] = {}
    for order, _ in islice(Orderings(before - 1).likeliest(), count):
        candidate = order_candidate(problem, [label_of(place) for place in order])
        candidate["premises"] = [
            link_premise(problem, a, b, 0.0) for a, b in combinations(order, 2) if not before[a, b]
        ]
        candidates[candidate["label"]] = candidate
    return candidates
