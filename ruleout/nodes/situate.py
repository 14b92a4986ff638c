"""Finds out whether the documents set conditions for a person's case, and if so, for which candidates."""

import asyncio

from ruleout.errors import CallError
from ruleout.language.blocks import whole
from ruleout.language.combinations import combinations
from ruleout.language.labels import is_no
from ruleout.language.quotes import Passage
from ruleout.language.schemes import sets_conditions
from ruleout.language.situations import (
    asks_for_a_diagnosis,
    asks_for_the_excluded,
    asks_in_the_negative,
)
from ruleout.language.wording import counted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update
from ruleout.question import Problem, choices_of
from ruleout.retrieval.subjects import rule_for, search_case, subjects_for
from ruleout.scoring.candidates import SubjectState, given_candidates


async def situate(state: State, deps: Dependencies) -> Update:
    """It gives no candidates where they set none. The question is then one about the documents."""
    problem = state["problem"]
    if problem["form"] != "yes_no" and len(problem["descriptions"]) > 1:
        subjects = _described(problem)
    else:
        try:
            case = await search_case(deps.sources, problem)
        except CallError:
            return {"step": {"summary": "the search for conditions failed"}}  # The next search will report it.
        if problem["form"] == "yes_no":
            return _yes_or_no(await asyncio.to_thread(rule_for, case), problem)
        subjects = await asyncio.to_thread(subjects_for, case, problem["options"])
    if not subjects:
        return _no_conditions()
    candidates = given_candidates([text for text, _ in subjects])
    for candidate, (_, subject) in zip(candidates.values(), subjects, strict=True):
        if subject:
            candidate["subject"] = subject
    for label, parts in combinations(problem["options"]).items():
        candidates[label]["combines"] = parts
    negated = state["negated"] or asks_for_the_excluded(state["record"]["question"])
    summary = f"found conditions for {counted(sum(bool(subject) for _, subject in subjects), 'candidate')}"
    return {"candidates": candidates, "negated": negated, "step": {"summary": summary}}


def _yes_or_no(rule: SubjectState | None, problem: Problem) -> Update:
    """The conditions go to the answer that they lead to, which for "Am I barred?" is No."""
    if rule is None:
        return _no_conditions()
    candidates = given_candidates(choices_of(problem))
    for candidate in candidates.values():
        if is_no(candidate["text"]) == asks_in_the_negative(problem["question"], rule["name"]):
            candidate["subject"] = rule
    return {
        "candidates": candidates,
        "step": {"summary": f"found conditions in {rule['quotes'][0]['passage']['source']}"},
    }


def _described(problem: Problem) -> list[tuple[str, SubjectState | None]]:
    quotes = {
        option: [whole(Passage(source="options", page=None, heading=option, text=text, metadata={}))]
        for option, text in problem["descriptions"].items()
    }
    diagnosis = asks_for_a_diagnosis(problem["question"]) or not any(map(sets_conditions, quotes.values()))
    subjects = {
        name: SubjectState(name=name, quotes=own, is_section=False, diagnosis=diagnosis) for name, own in quotes.items()
    }
    return [(option, subjects.get(option)) for option in problem["options"]]


def _no_conditions() -> Update:
    return {"step": {"summary": "the documents set no conditions for it"}}
