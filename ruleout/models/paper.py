"""Any Reasoner, asked in the paper's own words and scored as the paper scores: 0 or 1."""

import asyncio
import re
from collections.abc import Mapping, Sequence

from ruleout.errors import CallError
from ruleout.language.quotes import Passage
from ruleout.language.sentences import one_line, sentences
from ruleout.models.prompts import show_passages
from ruleout.models.reasoner import Claim, Proposal, Reasoner
from ruleout.models.roles import writing_as_judge
from ruleout.models.wrapper import Wrapper, with_variable
from ruleout.question import Problem, preamble
from ruleout.scoring.candidates import Judgement

_BULLET = re.compile(r"^\s*(?:[-*•]|\(?\w{1,2}[.)])\s+")
_VERDICT = re.compile(
    r"(?P<neutral>\bneutral\b|impossible to (?:say|tell)|not possible to tell"
    r"|(?:\bnot|n't|\bno) (?:an? )?(?:entail|contradict)\w*)"
    r"|(?P<contradiction>\bcontradict\w*|^\W*no\b|answer(?: is|:) no\b)"
    r"|(?P<entailment>\bentail\w*|^\W*yes\b|answer(?: is|:) yes\b)",
    re.I,
)
_WHICH_VERDICT = "So is it entailment, neutral or contradiction?\nAnswer:"


class PaperReasoner(Wrapper):
    def __init__(self, model: Reasoner, step_by_step: bool) -> None:
        super().__init__(model)
        self._model, self._step_by_step = model, step_by_step
        self._write_verdict = with_variable(model.write, writing_as_judge, True)

    async def propose(
        self, problem: Problem, passages: Sequence[Passage], count: int, fallen: Mapping[str, str]
    ) -> list[Proposal]:
        if count == 1:
            return await self._model.propose(problem, passages, count, fallen)
        prompt = self._prompt("iep_plan", problem, show_passages(passages), count=str(count))
        answers = _items(await self._model.write(prompt))
        # A small model writes one answer however many are asked for; further draws supply the rest.
        draws = (self._model.write(prompt, sample=True) for _ in range(count - len(answers)))
        answers += [answer for reply in await asyncio.gather(*draws) for answer in _items(reply)]
        return [Proposal(answer, 1 / len(answers)) for answer in answers]

    async def state_premises(self, problem: Problem, candidate: str) -> list[str]:
        reply = await self._model.write(self._prompt("iep_infer", problem, problem["context"], candidate=candidate))
        return [sentence for item in _items(reply) for sentence in sentences(item)]

    async def judge(self, claim: Claim, passages: Sequence[Passage]) -> Judgement:
        evidence = f"{show_passages(passages)}\n{claim.notes}".strip()

        async def check(reasoning: str) -> str:
            fields = {"candidate": claim.candidate, "premise": claim.premise, "reasoning": reasoning}
            reply: str = await self._write_verdict(self._prompt("iep_check", claim.problem, evidence, **fields))
            if not reply.strip():
                raise CallError("the model's reply was empty")
            return reply

        if self._step_by_step:
            # Reasoning may weigh all three before it ends on one, or end on none and have to be asked, as in `cot`.
            chain = await check("Let's think step by step.")
            stated = _verdicts(chain)[-1:] or _verdicts(await check(f"Reasoning: {chain}\n{_WHICH_VERDICT}"))[:1]
        else:
            stated = _verdicts(await check("Answer:"))[:1]
        return Judgement(
            entailed=float("entailment" in stated), contradicted=float("contradiction" in stated), quotes=[]
        )

    async def precedes(self, problem: Problem, first: str, second: str, passages: Sequence[Passage]) -> float:
        claim = Claim(problem, candidate=f"After that: {second}", premise=first)
        return 1 - (await self.judge(claim, passages))["contradicted"]

    async def continuity(self, first: str | None, second: str) -> float:
        """The paper has no such score."""
        return 0.0

    def _prompt(self, name: str, problem: Problem, evidence: str, **fields: str) -> str:
        return self._model.prompts.fill(
            name,
            examples=preamble(problem),
            evidence=f"{evidence}\n\n" if evidence else "",
            question=problem["question"],
            **fields,
        )


def _verdicts(reply: str) -> list[str | None]:
    return [match.lastgroup for match in _VERDICT.finditer(reply)]


def _items(reply: str) -> list[str]:
    """The entries of a list, without their markers or the line that introduces them."""
    lines = [line for line in reply.split("\n") if line.strip()]
    listed = [line for line in lines if _BULLET.match(line)] or lines
    return [one_line(_BULLET.sub("", line)) for line in listed]
