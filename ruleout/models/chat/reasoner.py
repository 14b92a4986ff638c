"""The Reasoner for a chat model. The model picks labels and sentence numbers; code does everything else."""

from collections.abc import Mapping, Sequence
from typing import Any

from ruleout.language.labels import labels_for
from ruleout.language.premises import completed, faithful
from ruleout.language.quotes import Passage
from ruleout.language.sentences import one_line, sentences
from ruleout.models.chat import evidence, schemas
from ruleout.models.chat.caller import Caller
from ruleout.models.chat.odds import label_odds, stated_odds
from ruleout.models.chat.prompts import ChatPrompts, listed, numbered
from ruleout.models.chat.providers import Provider
from ruleout.models.chat.sharing import Sharing
from ruleout.models.prompts import Prompts, show_options
from ruleout.models.reasoner import Claim, Proposal
from ruleout.question import Problem, preamble
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import Judgement
from ruleout.settings import Settings

_MOST_QUOTES = 3
_MOST_OPTIONS_SHOWN = 12


def plain_premise(question: str, candidate: str) -> str | None:
    """The statement, where no model is needed for it. Code knows only English ways to end a question."""
    return completed(question, candidate) if question.rstrip()[-1:].isascii() else None


class ChatReasoner:
    evidence_words = 800
    most_compared = 26

    def __init__(self, provider: Provider, settings: Settings, prompts: Mapping[str, str] | None = None) -> None:
        self.name = provider.name
        self.prompts: Prompts = ChatPrompts(prompts)
        self.calibration = Calibration()
        self._caller = Caller(provider, self.prompts.fill("system"), settings.concurrency)
        self._fast = settings.effort == "fast"
        self._proposals = settings.candidates
        self._affirming = Sharing(self._affirm_together)
        self._restating = Sharing(self._restate_together)
        self._judging = Sharing(self._judge_together)

    def prepare(self) -> None:
        """There is nothing to load."""

    def check_readable(self, problem: Problem) -> None:
        """It reads any script, and only its server knows its window."""

    async def propose(
        self, problem: Problem, passages: Sequence[Passage], count: int, fallen: Mapping[str, str]
    ) -> list[Proposal]:
        tried = "".join(f"Already ruled out, as {reason}: {one_line(text)}\n" for text, reason in fallen.items())
        prompt = self._prompt("propose", problem, passages, count=str(count), fallen=tried)
        answers = (await self._caller.fill(schemas.Answers, prompt))[0].answers[:count]
        weights = [max(answer.confidence, 5) for answer in answers]
        total = max(100, sum(weights))
        return [Proposal(answer.answer, weight / total) for answer, weight in zip(answers, weights, strict=True)]

    async def compare(self, problem: Problem, candidates: Sequence[str], passages: Sequence[Passage]) -> list[float]:
        prompt = self._prompt("compare", problem, passages, options=show_options(candidates))
        return await self._choose(prompt, labels_for(len(candidates)))

    async def affirm(self, problem: Problem, candidate: str, passages: Sequence[Passage]) -> float:
        """A step asks about all its candidates at once and on the same passages, so there is nobody to wait for."""
        return await self._affirming.ask(problem, candidate, (problem, candidate, passages), 1)

    async def precedes(self, problem: Problem, first: str, second: str, passages: Sequence[Passage]) -> float:
        prompt = self._prompt("precedes", problem, passages, first=one_line(first), second=one_line(second))
        return (await self._choose(prompt, ["A", "B"]))[0]

    async def continuity(self, first: str | None, second: str) -> float:
        """Chat services do not rate a given text, and `precedes` has shown the model all the sentences."""
        return 0.0

    async def state_premises(self, problem: Problem, candidate: str) -> list[str]:
        if statement := plain_premise(problem["question"], candidate):
            return [statement]
        if not self._fast:
            premises = await self._restating.ask(problem, candidate, (problem, candidate), self._branches(problem))
            # A model may put in the answer that it prefers, whose evidence would then back this candidate.
            if candidate.casefold() == "yes" or faithful(premises[0], candidate, candidate):
                return premises
        asked = sentences(one_line(problem["question"]))[-1]
        return [completed(problem["question"], candidate) or f'The answer to "{asked}" is: {one_line(candidate)}']

    async def ask_sub_questions(self, premise: str) -> list[str]:
        prompt = self.prompts.fill("sub_questions", premise=premise)
        return (await self._caller.fill(schemas.SubQuestions, prompt))[0].questions

    async def judge(self, claim: Claim, passages: Sequence[Passage]) -> Judgement:
        if claim.earlier and not evidence.unread(claim.earlier, passages):
            return claim.earlier
        return await self._judging.ask(claim.problem, claim.candidate, (claim, passages), self._branches(claim.problem))

    async def write(self, prompt: str, *, sample: bool = False) -> str:
        return await self._caller.write(prompt, sample)

    def _branches(self, problem: Problem) -> int:
        """How many may come. Of orders, only the leader is checked."""
        return 1 if problem["kind"] == "order" else len(problem["options"]) or self._proposals

    async def _affirm_together(self, cases: list[tuple[Problem, str, Sequence[Passage]]]) -> list[float]:
        (problem, _, passages), answers = cases[0], [candidate for _, candidate, _ in cases]
        others = [option for option in problem["options"] if option not in answers]
        prompt = self._prompt("affirm", {**problem, "options": others}, passages, answers=listed("Answer", answers))
        form = schemas.with_length(schemas.Affirmations, len(answers))
        filled, reply = await self._caller.fill(form, prompt, logprobs=True)
        return [
            label_odds(reply, "right", ["yes", "no"], said.right, said.confidence, place)[0]
            for place, said in enumerate(filled.replies, -len(answers))
        ]

    async def _restate_together(self, cases: list[tuple[Problem, str]]) -> list[list[str]]:
        answers = list(dict.fromkeys(candidate for _, candidate in cases))
        prompt = self.prompts.fill("premises", question=cases[0][0]["question"], answers=listed("Answer", answers))
        filled, _ = await self._caller.fill(schemas.with_length(schemas.Premises, len(answers)), prompt)
        stated = dict(zip(answers, filled.statements, strict=True))
        return [stated[candidate] for _, candidate in cases]

    async def _judge_together(self, cases: list[tuple[Claim, Sequence[Passage]]]) -> list[Judgement]:
        claims = [claim for claim, _ in cases]
        statements = list(dict.fromkeys(claim.premise for claim in claims))
        passages = evidence.pooled(cases)
        shown, quotes = numbered(passages)
        notes = "".join(dict.fromkeys(claim.notes for claim in claims))
        prompt = self.prompts.fill(
            "judge" if passages else "judge_unaided",
            evidence=shown,
            question=claims[0].problem["question"],
            notes=f"Your own notes, which are not evidence:\n{notes}" if notes else "",
            statements=listed("Statement", statements),
        )
        form: Any = schemas.CitedChecks if passages else schemas.Checks
        filled, reply = await self._caller.fill(schemas.with_length(form, len(statements)), prompt, logprobs=True)
        judgements = {}
        for place, check in enumerate(filled.checks, -len(statements)):
            numbers = dict.fromkeys(check.cited if passages else [])
            cited = [quotes[number - 1] for number in numbers if 1 <= number <= len(quotes)][:_MOST_QUOTES]
            if passages and not cited:
                odds = stated_odds(schemas.VERDICTS, "unknown", 100)
            else:
                odds = label_odds(reply, "verdict", schemas.VERDICTS, check.verdict, check.confidence, place)
            judgements[statements[place]] = Judgement(entailed=odds[0], contradicted=odds[1], quotes=cited)
        return [evidence.noted(judgements[claim.premise], passages, claim.earlier) for claim in claims]

    async def _choose(self, prompt: str, labels: list[str]) -> list[float]:
        choice, reply = await self._caller.fill(schemas.choice_form(tuple(labels)), prompt, logprobs=True)
        return label_odds(reply, "answer", labels, choice.answer, choice.confidence)

    def _prompt(self, name: str, problem: Problem, passages: Sequence[Passage], **fields: str) -> str:
        options = problem["options"] if len(problem["options"]) <= _MOST_OPTIONS_SHOWN else []
        laid_out = {
            "examples": preamble(problem),
            "evidence": numbered(passages)[0],
            "question": problem["question"],
            "options": show_options(options if problem["kind"] == "order" else sorted(options), "- {text}\n"),
        }
        return self.prompts.fill(name, **laid_out | fields)
