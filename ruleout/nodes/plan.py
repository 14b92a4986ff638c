"""Takes the given options as candidates, or has the model propose some."""

import re
from collections.abc import Sequence

from ruleout.errors import CallError
from ruleout.language import forms
from ruleout.language.labels import answer_words, label_of, labels_for
from ruleout.language.wording import counted
from ruleout.models.reasoner import Proposal
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.searching import search_for_run
from ruleout.nodes.state import Candidate, State, Update, failed, new_candidate
from ruleout.question import Problem
from ruleout.scoring.verdicts import is_contradicted

_LEAST_SHARE = 0.01
_CHANGES_THE_ANSWER = re.compile(
    r"no|not|non|never|without|half|hundred|thousand|[mb]illion|vice|deputy|assistant|former|north|south|east|west|new"
)


async def plan(state: State, deps: Dependencies) -> Update:
    problem = state["problem"]
    if problem["options"]:
        summary = f"took the {len(problem['options'])} given options"
        return {"candidates": given_candidates(problem["options"]), "step": {"summary": summary}}
    if forms.asks_yes_or_no(problem["question"]):
        return {"candidates": given_candidates(["Yes", "No"]), "step": {"summary": "the answer is yes or no"}}
    try:
        return await _propose(state, deps)
    except CallError as error:
        return failed("propose answers", error)


async def plan_with_logic(state: State, deps: Dependencies) -> Update:
    """Also sets aside, for code to handle, a NOT in the question and options that speak of other options."""
    update = await plan(state, deps)
    problem = state["problem"]
    if problem["kind"] == "order" or not problem["options"]:
        return update
    for label, parts in forms.combinations(problem["options"]).items():
        update["candidates"][label]["combines"] = parts
    if not forms.asks_yes_or_no(problem["question"]) and (positive := forms.made_positive(problem["question"])):
        update |= {"problem": {**problem, "question": positive}, "negated": True}
        update["step"]["summary"] += f", to find what does not answer: {positive}"
    return update


def given_candidates(options: Sequence[str]) -> dict[str, Candidate]:
    return {label: new_candidate(label, text) for label, text in zip(labels_for(len(options)), options, strict=True)}


def is_open(problem: Problem) -> bool:
    return not problem["options"] and not forms.asks_yes_or_no(problem["question"])


async def _propose(state: State, deps: Dependencies) -> Update:
    problem, earlier = state["problem"], list(state["candidates"].values())
    passages = await search_for_run(problem["question"], state, deps)
    fallen = {
        candidate["text"]: "contradicted" if is_contradicted(candidate, deps.reasoner.calibration) else "unsupported"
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


def distinct(proposals: Sequence[Proposal], known: Sequence[str] = ()) -> list[Proposal]:
    """Merges rewordings of one answer into its likeliest wording, which takes their probability."""
    merged: dict[str, float] = {}
    for text, probability in proposals:
        if any(char.isalnum() for char in text) and not any(_same(text, old) for old in known):
            first = next((kept for kept in merged if _same(text, kept)), text)
            merged[first] = merged.get(first, 0.0) + probability
    # Where one answer is plain, the rest of a beam is noise.
    floor = _LEAST_SHARE * max(merged.values(), default=0.0)
    return sorted((Proposal(*item) for item in merged.items() if item[1] >= floor), key=lambda kept: -kept.probability)


def _same(one: str, other: str) -> bool:
    """One only adds words to the other: "25" and "25 days", but not "25 million" or "not 25"."""
    shorter, longer = sorted((set(answer_words(text)) for text in (one, other)), key=len)
    return shorter <= longer and not any(map(_CHANGES_THE_ANSWER.fullmatch, longer - shorter))
