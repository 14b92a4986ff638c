"""One candidate's branch in a situation: gather what is said of it, cut that into conditions, test each."""

import asyncio

from ruleout.language.grammar import subject_of
from ruleout.language.quotes import merged
from ruleout.language.situations import conditions_of
from ruleout.language.statements import requirements_from
from ruleout.language.wording import counted
from ruleout.models.conditions import tested
from ruleout.nodes.branch_step import branch_step
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch, Update
from ruleout.retrieval.rules import section_around
from ruleout.retrieval.subjects import marks_of
from ruleout.scoring.candidates import PremiseState, is_claim, new_premise
from ruleout.scoring.conditions import in_the_light_of_each_other
from ruleout.scoring.verdicts import verdict_of


async def gather(branch: Branch, deps: Dependencies) -> Update:
    candidate, problem = branch["candidate"], branch["problem"]
    subject = candidate["subject"].copy()
    if not subject["name"]:
        subject["quotes"] = await asyncio.to_thread(
            section_around, subject["quotes"][0]["passage"], deps.sources, problem
        )
    elif "marks" not in subject:
        subject["marks"] = await asyncio.to_thread(marks_of, subject, deps.sources, problem)
    quotes = [mark["origin"] for mark in subject["marks"]] if subject["name"] else subject["quotes"]
    summary = counted(len(merged([quote["passage"] for quote in quotes])), "passage")
    return {
        "candidate": {**candidate, "subject": subject},
        "step": {"summary": summary, "candidate": candidate["label"]},
    }


@branch_step
async def infer(branch: Branch, deps: Dependencies) -> tuple[list[PremiseState], str]:
    subject = branch["candidate"]["subject"]
    if subject["name"]:
        requirements = await asyncio.to_thread(requirements_from, subject["marks"], subject["diagnosis"])
    else:
        requirements = await asyncio.to_thread(conditions_of, subject["quotes"], branch["problem"]["question"])
    premises: list[PremiseState] = [
        {
            **new_premise(condition.text, condition.denied),
            "origin": condition.origin,
            "requirement": number,
            "key": condition.key,
            "optional": condition.optional,
            "is_phrase": not subject["name"] and subject_of(condition.text) is None,
        }
        for number, alternatives in enumerate(requirements)
        for condition in alternatives
    ]
    return premises, counted(len({premise["text"] for premise in premises}), "condition")


@branch_step
async def entail(branch: Branch, deps: Dependencies) -> tuple[list[PremiseState], str]:
    subject, problem = branch["candidate"]["subject"], branch["problem"]
    premises = await tested(deps.reasoner, branch["candidate"]["premises"], problem, subject)
    if subject["name"]:
        premises = in_the_light_of_each_other(
            premises, subject["diagnosis"], is_claim(problem), deps.calibration.conditions
        )
    return premises, ", ".join(verdict_of(premise, deps.calibration) for premise in premises) or "nothing to test"
