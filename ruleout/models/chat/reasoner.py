"""The Reasoner for a chat model. The model picks labels and sentence numbers; code does everything else.

Each request is about one statement or answer, so no reply can be taken for another's.
"""

import asyncio
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from langchain_core.messages import AIMessage

from ruleout.language.forms import Form
from ruleout.language.labels import labels_for
from ruleout.language.premises import completed
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.sentences import one_line, sentences
from ruleout.models.chat import evidence, schemas
from ruleout.models.chat.caller import Caller
from ruleout.models.chat.odds import label_odds, stated_odds
from ruleout.models.chat.prompts import ChatPrompts, numbered
from ruleout.models.chat.providers import Provider
from ruleout.models.chat.vetting import answers, bearing_on, declines, in_currency_of, led_by_the_reason, says_the_same
from ruleout.models.prompts import Prompts, described, show_options
from ruleout.models.reasoner import Claim, Proposal
from ruleout.question import Problem, preamble
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import Judgement
from ruleout.settings import Settings

Reply = TypeVar("Reply", bound=schemas.Reply)

_AFTER_YES = re.compile(r"^yes, (.)", re.I)
_MOST_QUOTES = 3
_MOST_OPTIONS_SHOWN = 12


def plain_premise(question: str, form: Form, candidate: str) -> str | None:
    """The statement, where no model is needed for it. Code knows only English ways to end a question."""
    return completed(question, candidate) if form != "yes_no" and question.rstrip()[-1:].isascii() else None


def _is_misread(claim: Claim, quotes: Sequence[Quote]) -> bool:
    """Whether code can see that the quotes do not bear the claim out. It blocks."""
    if in_currency_of(" ".join(map(quoted, quotes)), claim.premise) != claim.premise:
        return True
    is_an_answer = claim.problem["form"] == "open" and not claim.whole
    return is_an_answer and not answers(claim.problem["question"], claim.candidate, quotes)


class ChatReasoner:
    evidence_words = 800
    most_compared = 26

    def __init__(self, provider: Provider, settings: Settings) -> None:
        self.name = provider.name
        self.prompts: Prompts = ChatPrompts()
        self.calibration = Calibration(needs_agreement=True, entailed_above=0.75)
        self._caller = Caller(provider, settings.concurrency)
        self._fast = settings.effort == "fast"

    def prepare(self) -> None:
        """There is nothing to load."""

    def check_readable(self, problem: Problem) -> None:
        """It reads any script, and only its server knows its window."""

    async def propose(
        self, problem: Problem, passages: Sequence[Passage], count: int, fallen: Mapping[str, str]
    ) -> list[Proposal]:
        """With evidence, there are none unless it states one."""
        tried = "".join(f"Already ruled out, as {reason}: {one_line(text)}\n" for text, reason in fallen.items())
        name = "propose_stated" if passages else "propose"
        prompt = self._prompt(name, problem, passages, count=str(count), fallen=tried)
        given = (await self._fill(schemas.Answers, prompt))[0].answers
        if passages and given and declines(given[0].answer):
            return []
        given = [answer for answer in given if not declines(answer.answer)][:count]
        weights = [max(answer.confidence, 5) for answer in given]
        total = max(100, sum(weights))
        source = " ".join([problem["question"], *(passage["text"] for passage in passages)])
        texts = [in_currency_of(source, answer.answer) for answer in given]
        return [Proposal(text, weight / total) for text, weight in zip(texts, weights, strict=True)]

    async def compare(self, problem: Problem, candidates: Sequence[str], passages: Sequence[Passage]) -> list[float]:
        prompt = self._prompt(
            "compare", problem, passages, options=show_options(described(problem, candidates, 5 * self.evidence_words))
        )
        return await self._choose(prompt, labels_for(len(candidates)), reasoned=True)

    async def affirm(self, problem: Problem, candidate: str, passages: Sequence[Passage]) -> float:
        (candidate,) = described(problem, [candidate], self.evidence_words)
        prompt = self._prompt("affirm", problem, passages, candidate=one_line(candidate))
        said, reply = await self._fill(schemas.YesOrNo, prompt, logprobs=True)
        return label_odds(reply, "right", ["yes", "no"], said.right, said.confidence)[0]

    async def precedes(self, problem: Problem, first: str, second: str, passages: Sequence[Passage]) -> float:
        prompt = self._prompt("precedes", problem, passages, first=one_line(first), second=one_line(second))
        return (await self._choose(prompt, ["A", "B"], reasoned=False))[0]

    async def continuity(self, first: str | None, second: str) -> float:
        """Chat services do not rate a given text, and `precedes` has shown the model all the sentences."""
        return 0.0

    async def state_premises(self, problem: Problem, candidate: str) -> list[str]:
        question = problem["question"]
        if statement := plain_premise(question, problem["form"], candidate):
            return [statement]
        # An option is judged as well beside its question, and restating each would double the calls.
        if not self._fast and problem["form"] != "choice":
            prompt = self.prompts.fill("premises", question=question, candidate=one_line(candidate))
            statement = one_line((await self._fill(schemas.Restatement, prompt))[0].statement)
            statement = _AFTER_YES.sub(lambda first: first[1].upper(), statement)
            # A model may put in the answer that it prefers, whose evidence would then back this candidate.
            if says_the_same(statement, question, candidate):
                return [statement]
        return [f'The answer to "{sentences(one_line(question))[-1]}" is: {one_line(candidate)}']

    async def ask_sub_questions(self, premise: str) -> list[str]:
        prompt = self.prompts.fill("sub_questions", premise=premise)
        return (await self._fill(schemas.SubQuestions, prompt))[0].questions

    async def judge(self, claim: Claim, passages: Sequence[Passage]) -> Judgement:
        if claim.earlier and not evidence.unread(claim.earlier, passages):
            return claim.earlier
        passages = evidence.to_read(claim, passages, self.evidence_words)
        shown, sentences_shown = numbered(passages)
        prompt = self.prompts.fill(
            "judge" if passages else "judge_unaided",
            evidence=shown,
            question=claim.problem["question"],
            notes=f"Your own notes, which are not evidence:\n{claim.notes}" if claim.notes else "",
            premise=one_line(claim.premise),
        )
        check, reply = await self._fill(schemas.CitedCheck if passages else schemas.Check, prompt, logprobs=True)
        odds, quotes = label_odds(reply, "verdict", schemas.VERDICTS, check.verdict, check.confidence), []
        if isinstance(check, schemas.CitedCheck):
            cited = [sentences_shown[n - 1] for n in dict.fromkeys(check.cited) if 1 <= n <= len(sentences_shown)]
            quotes = await asyncio.to_thread(bearing_on, claim.premise, cited[:_MOST_QUOTES])
            if quotes:
                led = led_by_the_reason(str(check.reason), quotes, sentences_shown)[:_MOST_QUOTES]
                quotes = await asyncio.to_thread(bearing_on, claim.premise, led)
            if not quotes or (odds[0] > odds[1] and await asyncio.to_thread(_is_misread, claim, quotes)):
                odds = stated_odds(schemas.VERDICTS, "unknown", 100)
        judgement = Judgement(entailed=odds[0], contradicted=odds[1], quotes=quotes)
        return evidence.noted(judgement, passages, claim.earlier)

    async def write(self, prompt: str, *, sample: bool = False) -> str:
        return await self._caller.write(self.prompts.fill("system"), prompt, sample)

    async def _fill(self, form: type[Reply], prompt: str, logprobs: bool = False) -> tuple[Reply, AIMessage]:
        return await self._caller.fill(form, self.prompts.fill("system"), prompt, logprobs)

    async def _choose(self, prompt: str, labels: list[str], reasoned: bool) -> list[float]:
        choice, reply = await self._fill(schemas.choice_form(tuple(labels), reasoned), prompt, logprobs=True)
        return label_odds(reply, "answer", labels, choice.answer, choice.confidence)

    def _prompt(self, name: str, problem: Problem, passages: Sequence[Passage], **fields: str) -> str:
        options = problem["options"] if len(problem["options"]) <= _MOST_OPTIONS_SHOWN else []
        laid_out = {
            "examples": preamble(problem),
            "evidence": self.prompts.show(passages),
            "question": problem["question"],
            "options": show_options(options if problem["kind"] == "order" else sorted(options), "- {text}\n"),
        }
        return self.prompts.fill(name, **laid_out | fields)
