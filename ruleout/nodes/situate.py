"""Finds out whether the documents set conditions for a person's case, and if so, for which candidates."""

import asyncio

from ruleout.errors import CallError
from ruleout.language.asking import split_asked
from ruleout.language.combinations import combinations
from ruleout.language.labels import is_no
from ruleout.language.situations import (
    asks_for_a_verdict,
    asks_for_the_excluded,
    asks_in_the_negative,
    asks_only_what_fits,
)
from ruleout.language.wording import counted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update
from ruleout.question import Problem, choices_of
from ruleout.retrieval.cases import Case, ranked_for, search_case
from ruleout.retrieval.rules import rule_for
from ruleout.retrieval.subjects import described, subject_asked_about, subjects_for
from ruleout.scoring.candidates import given_candidates


async def situate(state: State, deps: Dependencies) -> Update:
    """It gives no candidates where they set none. The question is then one about the documents."""
    problem = state["problem"]
    if problem["form"] != "yes_no" and len(problem["descriptions"]) > 1:
        known = await asyncio.to_thread(described, problem["descriptions"], problem["question"])
        subjects = [(option, known.get(option)) for option in problem["options"]]
    else:
        try:
            case = await search_case(deps.sources, problem)
        except CallError:
            return {"step": {"summary": "the search for conditions failed"}}  # The next search will report it.
        if problem["form"] == "yes_no":
            return await asyncio.to_thread(_yes_or_no, case)
        subjects = await asyncio.to_thread(subjects_for, case, problem["options"])
    if not subjects:
        return _no_conditions(
            problem, problem.get("asks_what_fits", False) and asks_only_what_fits(problem["question"])
        )
    candidates = given_candidates([text for text, _ in subjects])
    for candidate, (_, subject) in zip(candidates.values(), subjects, strict=True):
        if subject:
            candidate["subject"] = subject
    for label, parts in combinations(problem["options"]).items():
        candidates[label]["combines"] = parts
    negated = state["negated"] or asks_for_the_excluded(state["record"]["question"])
    summary = f"found conditions for {counted(sum(bool(subject) for _, subject in subjects), 'candidate')}"
    return {"candidates": candidates, "negated": negated, "step": {"summary": summary}}


def _yes_or_no(case: Case) -> Update:
    """The conditions go to the answer that they lead to, which for "Am I barred?" is No. It blocks."""
    problem, ranked = case.problem, ranked_for(case)
    rule, of_faults = subject_asked_about(case, ranked[0][1]) if ranked else (None, False)
    # In a guide to faults, an "if" gives a symptom and is no rule.
    if ranked and not (rule or of_faults):
        rule = rule_for(case, ranked)
    if rule is None:
        return _no_conditions(
            problem, of_faults and bool(case.facts) and asks_for_a_verdict(split_asked(case.asked)[0])
        )
    candidates = given_candidates(choices_of(problem))
    for candidate in candidates.values():
        if is_no(candidate["text"]) == asks_in_the_negative(problem["question"], rule["name"]):
            candidate["subject"] = rule
    return {
        "candidates": candidates,
        "step": {"summary": f"found conditions in {rule['quotes'][0]['passage']['source']}"},
    }


def _no_conditions(problem: Problem, needs_them: bool) -> Update:
    return {
        "problem": {**problem, "is_untested": needs_them},
        "step": {"summary": "the documents set no conditions for it"},
    }
