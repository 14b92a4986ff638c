"""Takes the given options as candidates, or has the model propose some."""

from ruleout.errors import CallError
from ruleout.language.combinations import combinations
from ruleout.language.labels import label_of
from ruleout.language.wording import counted
from ruleout.models.excerpts import found_answer
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed
from ruleout.question import choices_of
from ruleout.retrieval.queries import best_passages, search_for_run
from ruleout.scoring.calibration import Excerpting
from ruleout.scoring.candidates import CandidateState, given_candidates, new_candidate
from ruleout.scoring.proposals import distinct
from ruleout.scoring.verdicts import is_contradicted


async def plan(state: State, deps: Dependencies) -> Update:
    problem = state["problem"]
    if choices := choices_of(problem):
        summary = f"took the {len(choices)} given options" if problem["options"] else f"{' or '.join(choices)}?"
        return {"candidates": given_candidates(choices), "step": {"summary": summary}}
    try:
        excerpting = deps.excerpting(problem)
        return await (_find(state, deps, excerpting) if excerpting else _propose(state, deps))
    except CallError as error:
        return failed("propose answers", error)


async def plan_with_logic(state: State, deps: Dependencies) -> Update:
    """Also sets aside, for code to handle, the options that speak of other options."""
    update = await plan(state, deps)
    if state["problem"]["options"]:
        for label, parts in combinations(state["problem"]["options"]).items():
            update["candidates"][label]["combines"] = parts
    return update


async def _find(state: State, deps: Dependencies, excerpting: Excerpting) -> Update:
    """One answer that the documents state, or none."""
    problem = state["problem"]
    passages = await best_passages(deps.sources, problem)
    found = await found_answer(deps.reasoner, problem, passages, excerpting)
    if found is None:
        return {"passages": passages, "step": {"summary": "the documents state no answer"}}
    candidate: CandidateState = {**new_candidate("A", found.text, found.probability), "grounds": found.grounds}
    return {"candidates": {"A": candidate}, "passages": passages, "step": {"summary": "found an answer"}}


async def _propose(state: State, deps: Dependencies) -> Update:
    problem, earlier = state["problem"], list(state["candidates"].values())
    passages = await search_for_run(deps.sources, problem["question"], state)
    fallen = {
        candidate["text"]: "contradicted" if is_contradicted(candidate, deps.calibration) else "unsupported"
        for candidate in earlier
    }
    proposals = await deps.reasoner.propose(problem, passages, deps.settings.candidates, fallen)
    fresh = distinct(proposals, [candidate["text"] for candidate in earlier])[: deps.settings.candidates]
    if not fresh and not earlier and not (passages and deps.does_logic):
        raise CallError("the model gave no answer")
    labels = [label_of(len(earlier) + place) for place in range(len(fresh))]
    return {
        "candidates": {label: new_candidate(label, *proposal) for label, proposal in zip(labels, fresh, strict=True)},
        "passages": passages,
        "step": {"summary": f"proposed {counted(len(fresh), 'new answer' if earlier else 'answer')}"},
    }
