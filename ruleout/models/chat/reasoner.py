"""The Reasoner for a chat model. The model picks labels and sentence numbers; code does everything else."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ruleout.calibration import Calibration
from ruleout.labels import labels_for
from ruleout.models.chat import forms
from ruleout.models.chat.caller import Caller
from ruleout.models.chat.odds import label_odds, stated_odds
from ruleout.models.chat.prompts import ChatPrompts, numbered
from ruleout.models.chat.providers import Provider
from ruleout.models.local.premises import completed, faithful
from ruleout.models.prompts import Prompts, show_options
from ruleout.models.reasoner import Claim, Proposal
from ruleout.records import Judgement, Passage, Problem, merged
from ruleout.sentences import one_line, sentences
from ruleout.settings import Settings

_MOST_QUOTES = 3
_MOST_OPTIONS_SHOWN = 12


class _Hearing(NamedTuple):
    """The claims of one candidate that will be judged in one request."""

    cases: list[tuple[Claim, Sequence[Passage]]]
    judgements: asyncio.Task[list[Judgement]]


class ChatReasoner:
    evidence_words = 800
    most_compared = 26

    def __init__(self, provider: Provider, settings: Settings, prompts: Mapping[str, str] | None = None) -> None:
        self.name = provider.name
        self.prompts: Prompts = ChatPrompts(prompts)
        self.calibration = Calibration()
        self._caller = Caller(provider, self.prompts.fill("system"), settings.concurrency)
        self._fast = settings.effort == "fast"
        self._hearings: dict[tuple[int, str], _Hearing] = {}

    def prepare(self) -> None:
        """There is nothing to load."""

    def check_readable(self, problem: Problem) -> None:
        """It reads any script, and only its server knows its window."""

    async def propose(
        self, problem: Problem, passages: Sequence[Passage], count: int, fallen: Mapping[str, str]
    ) -> list[Proposal]:
        tried = "".join(f"Already ruled out, as {reason}: {one_line(text)}\n" for text, reason in fallen.items())
        prompt = self._prompt("propose", problem, passages, count=str(count), fallen=tried)
        answers = (await self._caller.fill(forms.Answers, prompt))[0].answers[:count]
        weights = [max(answer.confidence, 5) for answer in answers]
        total = max(100, sum(weights))
        return [Proposal(answer.answer, weight / total) for answer, weight in zip(answers, weights, strict=True)]

    async def compare(self, problem: Problem, candidates: Sequence[str], passages: Sequence[Passage]) -> list[float]:
        prompt = self._prompt("compare", problem, passages, options=show_options(candidates))
        return await self._choose(prompt, labels_for(len(candidates)))

    async def affirm(self, problem: Problem, candidate: str, passages: Sequence[Passage]) -> float:
        prompt = self._prompt("affirm", problem, passages, candidate=one_line(candidate))
        return (await self._choose(prompt, ["yes", "no"]))[0]

    async def precedes(self, problem: Problem, first: str, second: str, passages: Sequence[Passage]) -> float:
        prompt = self._prompt("precedes", problem, passages, first=one_line(first), second=one_line(second))
        return (await self._choose(prompt, ["A", "B"]))[0]

    async def continuity(self, first: str | None, second: str) -> float:
        """Chat services do not rate a given text, and `precedes` has shown the model all the sentences."""
        return 0.0

    async def state_premises(self, problem: Problem, candidate: str) -> list[str]:
        if not self._fast:
            prompt = self._prompt("premises", problem, [], candidate=one_line(candidate))
            premises = (await self._caller.fill(forms.Premises, prompt))[0].premises
            # A model may put in the answer that it prefers, whose evidence would then back this candidate.
            if candidate.casefold() == "yes" or faithful(premises[0], candidate, candidate):
                return premises
        asked = sentences(one_line(problem["question"]))[-1]
        return [completed(problem["question"], candidate) or f'The answer to "{asked}" is: {one_line(candidate)}']

    async def ask_sub_questions(self, premise: str) -> list[str]:
        prompt = self.prompts.fill("sub_questions", premise=premise)
        return (await self._caller.fill(forms.SubQuestions, prompt))[0].questions

    async def judge(self, claim: Claim, passages: Sequence[Passage]) -> Judgement:
        """A candidate's premises that arrive together share one request, so the evidence is sent once."""
        if claim.earlier and not passages:
            return claim.earlier
        key = id(claim.problem), claim.candidate
        if key not in self._hearings:
            cases: list[tuple[Claim, Sequence[Passage]]] = []
            asyncio.get_running_loop().call_soon(self._hearings.pop, key)
            self._hearings[key] = _Hearing(cases, asyncio.create_task(self._judge_together(cases)))
        hearing = self._hearings[key]
        place = len(hearing.cases)
        hearing.cases.append((claim, passages))
        return (await hearing.judgements)[place]

    async def write(self, prompt: str, *, sample: bool = False) -> str:
        return await self._caller.write(prompt, sample)

    async def _judge_together(self, cases: list[tuple[Claim, Sequence[Passage]]]) -> list[Judgement]:
        await asyncio.sleep(0)  # An event loop may start tasks eagerly, before the cases are in.
        claims = [claim for claim, _ in cases]
        passages = merged(*(found for _, found in cases))
        evidence, quotes = numbered(passages)
        notes = "".join(dict.fromkeys(claim.notes for claim in claims))
        prompt = self.prompts.fill(
            "judge" if passages else "judge_unaided",
            evidence=evidence,
            question=claims[0].problem["question"],
            notes=f"Your own notes, which are not evidence:\n{notes}" if notes else "",
            statements="".join(f"Statement {n}: {one_line(claim.premise)}\n" for n, claim in enumerate(claims, 1)),
        )
        checks, reply = await self._caller.fill(forms.checks_form(len(claims), bool(passages)), prompt, logprobs=True)
        judgements = []
        for field, check in checks:
            numbers = dict.fromkeys(check.sentences if passages else [])
            cited = [quotes[number - 1] for number in numbers if 1 <= number <= len(quotes)][:_MOST_QUOTES]
            if passages and not cited:
                odds = stated_odds(forms.VERDICTS, "unknown", 100)
            else:
                odds = label_odds(reply, [field, "verdict"], forms.VERDICTS, check.verdict, check.confidence)
            judgements.append(Judgement(entailed=odds[0], contradicted=odds[1], quotes=cited))
        return judgements

    async def _choose(self, prompt: str, labels: list[str]) -> list[float]:
        choice, reply = await self._caller.fill(forms.choice_form(tuple(labels)), prompt, logprobs=True)
        return label_odds(reply, ["answer"], labels, choice.answer, choice.confidence)

    def _prompt(self, name: str, problem: Problem, passages: Sequence[Passage], **fields: str) -> str:
        options = problem["options"] if len(problem["options"]) <= _MOST_OPTIONS_SHOWN else []
        laid_out = {
            "examples": problem["examples"],
            "evidence": numbered(passages)[0],
            "question": problem["question"],
            "options": show_options(options, "- {text}\n"),
        }
        return self.prompts.fill(name, **laid_out | fields)
