"""One candidate's branch in a situation: gather what is said of it, cut that into conditions, test each."""

import asyncio

from ruleout.language.grammar import subject_of
from ruleout.language.situations import conditions_of
from ruleout.language.wording import counted
from ruleout.models.conditions import tested
from ruleout.nodes.branch_step import branch_step
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch, Update
from ruleout.retrieval.subjects import gathered
from ruleout.scoring.candidates import CandidateState, PremiseState, new_premise
from ruleout.scoring.conditions import with_doubts
from ruleout.scoring.verdicts import verdict_of


async def gather(branch: Branch, deps: Dependencies) -> Update:
    candidate = branch["candidate"]
    quotes = await asyncio.to_thread(gathered, candidate["subject"], deps.sources, branch["problem"])
    found: CandidateState = {**candidate, "subject": {**candidate["subject"], "quotes": quotes, "is_section": False}}
    return {"candidate": found, "step": {"summary": counted(len(quotes), "passage"), "candidate": candidate["label"]}}


@branch_step
async def infer(branch: Branch, deps: Dependencies) -> tuple[list[PremiseState], str]:
    subject, question = branch["candidate"]["subject"], branch["problem"]["question"]
    requirements = await asyncio.to_thread(
        conditions_of, subject["name"], subject["quotes"], subject["diagnosis"], question
    )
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
    premises = await tested(deps.reasoner, branch["candidate"]["premises"], branch["problem"])
    if branch["candidate"]["subject"]["diagnosis"]:
        premises = with_doubts(premises, deps.calibration, alone=branch["problem"]["form"] == "yes_no")
    return premises, ", ".join(verdict_of(premise, deps.calibration) for premise in premises) or "nothing to test"
