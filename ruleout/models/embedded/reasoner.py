"""The Reasoner for the embedded model. Reading is cheap and writing dear, so it scores labels where it can."""

import asyncio
from collections.abc import Mapping, Sequence

from ruleout.errors import InputError
from ruleout.language.foreign import is_foreign
from ruleout.language.grammar import as_sentence, in_statement_order
from ruleout.language.labels import labels_for, yes_and_no
from ruleout.language.premises import completed, keeps_the_question
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.sentences import count_words, one_line, sentences
from ruleout.models.embedded.engine import Decoding
from ruleout.models.embedded.focus import nearest_sentences
from ruleout.models.embedded.prompts import TEMPLATES
from ruleout.models.embedded.t5 import T5
from ruleout.models.prompts import Prompts, described, show_options, show_passages
from ruleout.models.reasoner import Claim, Proposal
from ruleout.question import Problem, preamble
from ruleout.scoring.calibration import Calibration, ClaimWeights, ConditionWeights, Excerpting, Routing, Weights
from ruleout.scoring.candidates import Judgement

DEFAULT_MODEL = "google/flan-t5-large"

# docs/accuracy.md says what these were fitted on.
_FITTED = Calibration(
    fitted=True,
    claims=ClaimWeights(
        evidence_words=130,
        known_word=0.3,
        new_word=0.7,
        bias=0.25,
        least_entailed=0.05,
        most_contradicted=0.7,
        contradicted_above=0.85,
        known_to_contradict=0.6,
    ),
    with_evidence=Weights(prior=0.6, entailed=0.4, contradicted=0.17, run_off=0.4),
    without_evidence=Weights(prior=0.6, entailed=0.1, contradicted=0.1, run_off=0.5),
    of_statements=Weights(prior=0.2, entailed=0.5, contradicted=0.32, run_off=0),
    alone_if_backed=Weights(prior=1.1, entailed=0, contradicted=0, bias=-1.15),
    routing=Routing(
        shortlist=5,
        examples_shown=1,
        message_words=120,
        multilingual=False,
        nearness=22,
        choice=0.5,
        choice_among_few_names=0.8,
        distance=20,
        choice_of_none=0.7,
        needed_by_name=(0.03, 0.06),
        needed_by_examples=(0.15, 0.045),
        clear_above=0.9,
    ),
    excerpting=Excerpting(
        claim_words=70, answer_words=130, least_relevance=-7.5, surely_relevant=3, settled_above=0.8, answers_above=0.5
    ),
    conditions=ConditionWeights(
        entailed=(0.79, -0.23, 0.21, 2.33, 3.56, -0.94, 1.32, -1.51, 0.1, -2.81),
        contradicted=(-0.07, 0.52, 0.57, 0.96, 2.68, 1.07, 1.22, 0.53, 0.6, -2.57),
        number=(0.64, -0.25, 1.57, -1.42, 1.28, -1.16, -0.44, 0.88, 0.64, -1.12, -0.1),
        fails_above=0.55,
        fails_among_rivals_above=0.37,
        easier_for_a_symptom=0.45,
        easier_for_a_requirement=0.2,
        harder_to_fail=0.35,
    ),
    holds_above=0.93,
    fails_above=0.85,
    phrase_above=0.98,
    shared_word=1.0,
    link=0.42,
    continuity=0.22,
    whole_text=0.5,
    fall_below=0.035,
    fall_below_if_backed=0.07,
    answer_above=0.66,
    answer_unquoted_above=0.8,
    answer_jointly_above=0.975,
    compare_again_below=0.0,  # With this model it swaps one guess for another, and makes none of them an answer.
    entailed_above=0.7,
    contradicted_above=0.94,
)
_LONGEST_QUESTION = T5.window // 2  # The rest is kept for evidence.
_SHORT_CONTEXT = 120


class EmbeddedReasoner:
    evidence_words = 300
    most_compared = 8

    def __init__(self, model: str = DEFAULT_MODEL, prompts: Mapping[str, str] | None = None) -> None:
        self._model = T5(model)
        self.name = f"local:{model}"
        self.prompts = Prompts(TEMPLATES, prompts)
        self.calibration = _FITTED.model_copy(update={"fitted": model == DEFAULT_MODEL and not prompts})

    def prepare(self) -> None:
        self._model.prepare()

    def check_readable(self, problem: Problem) -> None:
        remedy = "Name another model with --model."
        unreadable = self._model.unreadable(" ".join([problem["question"], *problem["options"]]))
        # A foreign name in the context does no harm, but a foreign context would be read as nothing.
        if len(foreign := self._model.unreadable(problem["context"])) > len(problem["context"]) / 5:
            unreadable += foreign
        if unreadable:
            raise InputError(f"The embedded model cannot read {''.join(unreadable[:12])!r}. {remedy}")
        if is_foreign(problem["question"]):
            raise InputError(f"The embedded model knows only English, and this question seems not to be. {remedy}")
        longest = sorted(problem["options"], key=len)[-self.most_compared :]
        length = self._model.count_tokens(" ".join([problem["question"], *longest]))
        if length > _LONGEST_QUESTION:
            raise InputError(
                f"The question and its options take {length:,} tokens, and the embedded model's window has room for "
                f"{_LONGEST_QUESTION}. Move the background to --context, or name another model with --model."
            )

    async def propose(
        self, problem: Problem, passages: Sequence[Passage], count: int, fallen: Mapping[str, str]
    ) -> list[Proposal]:
        if problem.get("may_decline"):
            ((text, probability),) = await self._model.generate(self._prompt("find", problem, passages), Decoding(40))
            return [] if "unanswerable" in text.lower() else [Proposal(text, probability)]
        # Told what not to say, Flan-T5 says it. So the beam widens instead, and the caller drops repeats.
        prompt = self._prompt("propose", problem, passages)
        replies = await self._model.generate(prompt, Decoding(length=32, beams=min(count + 2 * len(fallen), 12)))
        return [Proposal(*reply) for reply in replies]

    async def compare(self, problem: Problem, candidates: Sequence[str], passages: Sequence[Passage]) -> list[float]:
        candidates = described(problem, candidates, self.evidence_words)
        if words := yes_and_no(candidates):
            # Given as lettered options, No is chosen for nine in ten hard questions.
            asked: Problem = {**problem, "question": f"\nYes or no: {problem['question']}"}
            return await self._model.score(self._prompt("direct", asked, passages, options="", instruction=""), words)
        options = show_options(candidates, "{label}: {text}\n")
        prompt = self._prompt("compare" if passages else "compare_unaided", problem, passages, options=options)
        return await self._model.score(prompt, labels_for(len(candidates)))

    async def affirm(self, problem: Problem, candidate: str, passages: Sequence[Passage]) -> float:
        (candidate,) = described(problem, [candidate], self.evidence_words)
        return (await self._model.score(self._prompt("affirm", problem, passages, candidate=candidate), ["yes", "no"]))[
            0
        ]

    async def precedes(self, problem: Problem, first: str, second: str, passages: Sequence[Passage]) -> float:
        prompt = self._prompt("precedes", problem, passages, first=first, second=second)
        return (await self._model.score(prompt, ["A", "B"]))[0]

    async def continuity(self, first: str | None, second: str) -> float:
        prompt = self.prompts.fill("opening") if first is None else self.prompts.fill("continuation", first=first)
        return await self._model.rate(prompt, second)

    async def state_premises(self, problem: Problem, candidate: str) -> list[str]:
        question = problem["question"]
        if statement := completed(question, candidate):
            return [statement]
        asked = one_line(question if count_words(question) <= 60 else sentences(question)[-1])
        # Any other answer is judged as well beside its question as in one sentence, which is slow to write.
        if candidate.casefold() == "yes":
            if (turned := in_statement_order(asked)) != asked.rstrip(" ?"):
                return [as_sentence(turned)]
            prompt = self.prompts.fill("restate", question=asked, candidate=candidate)
            ((statement, _),) = await self._model.generate(prompt, Decoding(length=96))
            if keeps_the_question(statement, question):
                return [statement]
        return [f"{asked} {one_line(candidate)}"]

    async def ask_sub_questions(self, premise: str) -> list[str]:
        replies = await self._model.generate(self.prompts.fill("sub_question", premise=premise), Decoding(32, beams=2))
        return [question for question, _ in replies]

    async def judge(self, claim: Claim, passages: Sequence[Passage]) -> Judgement:
        premise = claim.premise
        if not passages:
            prompt = self.prompts.fill("judge_unaided", notes=claim.notes, premise=premise)
            true, false = await self._model.score(prompt, ["yes", "no"])
            return Judgement(entailed=true, contradicted=false, quotes=[])
        if claim.whole:
            nearest = in_order = [Quote(passage=passage, start=0, end=len(passage["text"])) for passage in passages]
        else:
            nearest, in_order = await asyncio.to_thread(nearest_sentences, claim, passages)
        if claim.earlier and claim.earlier["quotes"] == nearest:
            return claim.earlier
        excerpts: list[Passage] = [{**quote["passage"], "text": quoted(quote)} for quote in in_order]
        evidence = show_passages(passages if _is_one_argument(passages) else excerpts)
        prompt = self.prompts.fill("judge", evidence=evidence, premise=premise)
        entailed, _, contradicted = await self._model.score(prompt, ["Yes", "It", "No"])
        return Judgement(entailed=entailed, contradicted=contradicted, quotes=nearest)

    async def write(self, prompt: str, *, sample: bool = False) -> str:
        return (await self._model.generate(prompt, Decoding(length=128, temperature=0.7 if sample else 0.0)))[0][0]

    def _prompt(self, name: str, problem: Problem, passages: Sequence[Passage], **fields: str) -> str:
        return self.prompts.fill(
            name, examples=preamble(problem), question=problem["question"], evidence=show_passages(passages), **fields
        )


def _is_one_argument(passages: Sequence[Passage]) -> bool:
    """A short context is a puzzle or a case, in which any sentence may matter."""
    only_context = all(passage["source"] == "context" for passage in passages)
    return only_context and sum(count_words(passage["text"]) for passage in passages) <= _SHORT_CONTEXT
