"""One candidate's branch: infer its premises, gather evidence for them, judge each."""

from ruleout.errors import CallError
from ruleout.language.forms import statement_in
from ruleout.language.labels import is_no
from ruleout.language.premises import as_claim
from ruleout.language.quotes import merged
from ruleout.language.sentences import one_line
from ruleout.language.wording import counted
from ruleout.models.excerpts import judged_on_excerpts
from ruleout.models.reasoner import Claim
from ruleout.models.self_ask import ask_about
from ruleout.nodes.branch_step import branch_step
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch
from ruleout.question import without_history
from ruleout.retrieval.queries import best_passages, search_for_premise
from ruleout.scoring.backtracking import is_hopeless
from ruleout.scoring.candidates import PremiseState, is_claim, new_premise
from ruleout.scoring.verdicts import statement, verdict_of
from ruleout.services.pool import gather_all

_MOST_PREMISES = 3


@branch_step
async def infer(branch: Branch, deps: Dependencies) -> tuple[list[PremiseState], str]:
    problem, candidate = branch["problem"], branch["candidate"]
    premises = candidate["premises"]
    if not premises:
        says_no = deps.does_logic and is_claim(problem) and is_no(candidate["text"])
        if deps.does_logic and problem["among_statements"]:
            texts = [one_line(candidate["text"])]
        elif deps.does_logic and problem["form"] == "statement":
            texts = [statement_in(problem["question"])]
        elif deps.excerpting(problem):
            texts = [as_claim(problem["question"], "Yes" if is_claim(problem) else candidate["text"])]
        else:
            affirms = deps.does_logic and is_claim(problem)
            texts = await deps.reasoner.state_premises(problem, "Yes" if affirms else candidate["text"])
        if not texts:
            raise CallError("the model stated no premise")
        # To deny an answer is to deny its main premise; the others may well be true.
        denied = says_no or branch["negated"]
        premises = [new_premise(text, denied) for text in texts[: 1 if denied else _MOST_PREMISES]]
    return premises, " ".join(map(statement, premises))


@branch_step
async def gather(branch: Branch, deps: Dependencies) -> tuple[list[PremiseState], str]:
    async def for_premise(premise: PremiseState) -> PremiseState:
        if deps.excerpting(branch["problem"]):
            return {**premise, "passages": branch["passages"] or await best_passages(deps.sources, branch["problem"])}
        found = await search_for_premise(
            deps.sources,
            premise,
            branch["candidate"],
            branch["problem"],
            wide=branch["wide"],
            first=branch["round"] == 1,
        )
        asked = premise["sub_questions"]
        if deps.settings.self_ask and not asked:
            asked = await ask_about(premise["text"], branch["problem"], deps.reasoner, deps.sources)
        quoted = [quote["passage"] for sub_question in asked for quote in sub_question["quotes"]]
        return {**premise, "passages": merged(branch["passages"], found, quoted), "sub_questions": asked}

    premises = await gather_all(map(for_premise, branch["candidate"]["premises"]))
    summary = counted(len(merged(*(premise["passages"] for premise in premises))), "passage")
    if asked := sum(len(premise["sub_questions"]) for premise in premises):
        summary += f", {counted(asked, 'sub-question')}"
    return premises, summary


@branch_step
async def entail(branch: Branch, deps: Dependencies) -> tuple[list[PremiseState], str]:
    problem, candidate = branch["problem"], branch["candidate"]
    brief = deps.does_logic and not branch["negated"] and is_hopeless(candidate, problem)

    async def judged(premise: PremiseState) -> PremiseState:
        if deps.policy(problem).has_sources and not premise["passages"]:
            return premise  # An empty search says nothing either way.
        if excerpting := deps.excerpting(problem):
            return await judged_on_excerpts(deps.reasoner, without_history(problem), candidate, premise, excerpting)
        notes = "".join(f"{asked['question']} {asked['answer']}\n" for asked in premise["sub_questions"])
        claim = Claim(without_history(problem), candidate["text"], premise["text"], notes, premise["judgement"])
        claim = claim._replace(whole=premise.get("whole", False), brief=brief)
        return {**premise, "judgement": await deps.reasoner.judge(claim, premise["passages"]), "passages": []}

    premises = await gather_all(map(judged, candidate["premises"]))
    return premises, ", ".join(verdict_of(premise, deps.calibration) for premise in premises)
