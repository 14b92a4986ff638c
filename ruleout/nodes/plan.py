"""Takes the given options as candidates, or has the model propose some."""

from ruleout.errors import CallError
from ruleout.language.combinations import combinations
from ruleout.language.labels import label_of
from ruleout.language.wording import counted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed
from ruleout.question import choices_of
from ruleout.retrieval.queries import search_for_run
from ruleout.scoring.candidates import given_candidates, new_candidate
from ruleout.scoring.proposals import distinct
from ruleout.scoring.verdicts import is_contradicted


async def plan(state: State, deps: Dependencies) -> Update:
    problem = state["problem"]
    if choices := choices_of(problem):
        summary = f"took the {len(choices)} given options" if problem["options"] else f"{' or '.join(choices)}?"
        return {"candidates": given_candidates(choices), "step": {"summary": summary}}
    try:
        return await _propose(state, deps)
    except CallError as error:
        return failed("propose answers", error)


async def plan_with_logic(state: State, deps: Dependencies) -> Update:
    """Also sets aside, for code to handle, the options that speak of other options."""
    update = await plan(state, deps)
    if state["problem"]["options"]:
        for label, parts in combinations(state["problem"]["options"]).items():
            update["candidates"][label]["combines"] = parts
    return update


async def _propose(state: State, deps: Dependencies) -> Update:
    problem, earlier = state["problem"], list(state["candidates"].values())
    passages = await search_for_run(deps.sources, problem["question"], state)
    fallen = {
        candidate["text"]: "contradicted" if is_contradicted(candidate, deps.calibration) else "unsupported"
        for candidate in earlier
    }
    proposals = await deps.reasoner.propose(problem, passages, deps.settings.candidates, fallen)
    fresh = distinct(proposals, [candidate["text"] for candidate in earlier])[: deps.settings.candidates]
    if not fresh and not earlier:
        raise CallError("the model gave no answer")
    labels = [label_of(len(earlier) + place) for place in range(len(fresh))]
    return {
        "candidates": {label: new_candidate(label, *proposal) for label, proposal in zip(labels, fresh, strict=True)},
        "passages": passages,
        "step": {"summary": f"proposed {counted(len(fresh), 'new answer' if earlier else 'answer')}"},
    }
