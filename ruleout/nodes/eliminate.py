"""The last two steps of the paper's Algorithm 1."""

import asyncio

from ruleout.errors import CallError
from ruleout.language.labels import labels_for
from ruleout.language.replies import read_choice
from ruleout.models.comparison import compare
from ruleout.models.free_text import free_prompt
from ruleout.models.prompts import show_options
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed, standings_step
from ruleout.scoring.fusion import by_product
from ruleout.scoring.orders import least_contradicted


async def eliminate(state: State, deps: Dependencies) -> Update:
    """A candidate's score is the product of its premises' scores, so one contradiction removes it."""
    candidates = state["candidates"]
    if state["links"]:
        candidates = await asyncio.to_thread(
            least_contradicted, state["problem"], state["links"], deps.settings.candidates
        )
    scored = by_product(candidates, as_rivals=state["problem"]["kind"] != "all")
    return {"candidates": scored, "step": standings_step({}, scored)}


async def conclude(state: State, deps: Dependencies) -> Update:
    """The best survivor or all that apply; if none survives, the best guess among the fallen."""
    survivors = [candidate for candidate in state["candidates"].values() if not candidate["fallen"]]
    if state["problem"]["kind"] == "all" or len(survivors) == 1:
        labels = [candidate["label"] for candidate in survivors]
        return {"chosen": labels, "step": {"summary": f"chose {', '.join(labels) or 'none'}"}}
    field = survivors or list(state["candidates"].values())
    texts = [candidate["text"] for candidate in field]
    try:
        prompt = free_prompt(deps.reasoner.prompts, "iep_answer", state, options=f"Options:\n{show_options(texts)}")
        if stated := read_choice(await deps.reasoner.write(prompt), texts):
            place = labels_for(len(texts)).index(stated)
        else:
            odds = await compare(deps.reasoner, state["problem"], texts, state["passages"])
            place = odds.index(max(odds))
    except CallError as error:
        return failed("choose among the survivors", error)
    label = field[place]["label"]
    return {"chosen": [label], "fallback": stated is None, "step": {"summary": f"chose {label}"}}
