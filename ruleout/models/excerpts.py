"""Has a Reasoner find an answer in, or judge a claim on, the few sentences that the reranker finds best."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.asking import split_message
from ruleout.language.bounds import with_bounds
from ruleout.language.grammar import as_sentence, content_words, coverage
from ruleout.language.grounding import asks_for_steps, block_at, is_of_the_kind_asked, made_whole, states, steps_at
from ruleout.language.limits import lies_within, permits
from ruleout.language.opposites import is_reversed
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.sentences import one_line
from ruleout.models.reasoner import Claim, Reasoner
from ruleout.question import Problem
from ruleout.retrieval.excerpts import Excerpt, as_passages, excerpts_of, fitting, in_range, spanning
from ruleout.scoring.calibration import Excerpting
from ruleout.scoring.candidates import CandidateState, Judgement, PremiseState, is_claim

_COVERED = 0.6
_ANSWER_MARGIN = 4.0
"""In relevance: how far behind the best a sentence may be, and still give the answer or set the limit."""


class Found(NamedTuple):
    text: str
    probability: float
    grounds: Quote


async def found_answer(
    reasoner: Reasoner, problem: Problem, passages: Sequence[Passage], excerpting: Excerpting
) -> Found | None:
    """An answer that one of the sentences states and that is of the kind asked for, made whole."""
    question = problem["question"]
    excerpts = in_range(question, await asyncio.to_thread(excerpts_of, question, passages))
    if not excerpts or excerpts[0].relevance < excerpting.least_relevance:
        return None
    if asks_for_steps(question) and (block := steps_at(excerpts[0].quote)):
        return Found(quoted(block.quote), 1.0, block.quote)
    read = fitting(excerpts, excerpting.answer_words, _ANSWER_MARGIN)
    proposals = await reasoner.propose({**problem, "may_decline": True}, as_passages(read), 1, {})
    if not proposals and read[0].relevance > excerpting.surely_relevant:
        # It declines terse text, such as a row, too readily. Its answer is still checked.
        proposals = await reasoner.propose(problem, as_passages(read[:1]), 1, {})
    if not proposals or not is_of_the_kind_asked(proposals[0].text, question):
        return None
    source = max(read, key=lambda excerpt: states(excerpt.text, proposals[0].text))
    if not states(source.text, proposals[0].text):
        # It may have run several items or rows together.
        block = block_at(read[0].quote)
        if not (block and block.items and states(quoted(block.quote), proposals[0].text)):
            return None
        return Found(quoted(block.quote), proposals[0].probability, block.quote)
    text, grounds = made_whole(proposals[0].text, question, source.quote)
    return Found(text, proposals[0].probability, grounds)


async def judged_on_excerpts(
    reasoner: Reasoner, problem: Problem, candidate: CandidateState, premise: PremiseState, excerpting: Excerpting
) -> PremiseState:
    excerpts = await asyncio.to_thread(excerpts_of, problem["question"], premise["passages"])
    if is_claim(problem):
        judgement, needed = (
            await _judge_claim(reasoner, problem, premise["text"], excerpts, excerpting),
            excerpting.settled_above,
        )
    else:
        judgement, needed = (
            await _judge_answer(reasoner, problem, candidate, excerpts, excerpting),
            excerpting.answers_above,
        )
    return {**premise, "judgement": judgement, "passages": [], "settled_above": needed}


async def _judge_answer(
    reasoner: Reasoner, problem: Problem, candidate: CandidateState, excerpts: list[Excerpt], excerpting: Excerpting
) -> Judgement:
    """It asks whether the answer answers the question. That the text bears its own words out would show nothing."""
    if grounds := candidate.get("grounds"):
        own = [e for e in excerpts if e.quote["passage"] == grounds["passage"]]
        inside = [e for e in own if grounds["start"] < e.quote["end"] <= grounds["end"]]
        read = inside + [e for e in fitting(own, excerpting.claim_words) if e not in inside][:1]
    else:
        read = fitting(excerpts, excerpting.claim_words)
    if not read:
        return Judgement(entailed=0.0, contradicted=0.0, quotes=[])
    answers = await reasoner.affirm(problem, one_line(candidate["text"]), as_passages(read))
    quotes = spanning([read[0]._replace(quote=grounds), *read[1:]] if grounds else read)
    return Judgement(entailed=answers, contradicted=0.0, quotes=quotes)


async def _judge_claim(
    reasoner: Reasoner, problem: Problem, claim: str, excerpts: list[Excerpt], excerpting: Excerpting
) -> Judgement:
    """Code settles a number against a limit, and the model the rest."""
    question = problem["question"]
    if not excerpts:
        return Judgement(entailed=0.0, contradicted=0.0, quotes=[])
    near = [
        e for e in excerpts if e.relevance >= excerpts[0].relevance - _ANSWER_MARGIN and _is_on_the_matter(question, e)
    ]
    limits = [(allowed, e) for e in near if (allowed := permits(question, e.text)) is not None]
    if limits and len({allowed for allowed, e in limits if e.quote["passage"] == limits[0][1].quote["passage"]}) == 1:
        allowed, deciding = limits[0]
        return Judgement(entailed=float(allowed), contradicted=float(not allowed), quotes=[deciding.quote])
    read = fitting(excerpts, excerpting.claim_words)
    # On a text that is only loosely related, a model answers from its own sense of what is usual.
    covered = coverage(content_words(claim), content_words(" ".join(excerpt.text for excerpt in read)))
    is_loose = excerpts[0].relevance < excerpting.least_relevance / 2 and covered < _COVERED
    if excerpts[0].relevance < excerpting.least_relevance or is_loose:
        return Judgement(entailed=0.0, contradicted=0.0, quotes=spanning(read))
    passages = as_passages(read)
    stated = split_message(question)[0] if problem["form"] == "yes_no" else []
    if stated:
        passages.append(
            Passage(source="question", page=None, heading="", text=" ".join(map(as_sentence, stated)), metadata={})
        )
    judgement = await reasoner.judge(Claim(problem, claim, claim.rstrip("."), whole=True), passages)
    if judgement["entailed"] > excerpting.settled_above and is_reversed(claim, read[0].text):
        judgement = {**judgement, "entailed": judgement["contradicted"], "contradicted": judgement["entailed"]}
    # The model pays no heed to which side of "cancel 24 hours ahead" a number lies, so it must agree with code.
    if stated and (bounded := with_bounds(read[0].text, read[0].text)) != read[0].text:
        meets = lies_within(" ".join(stated), bounded)
        if meets is not None:
            judgement = {**judgement, "contradicted": 0.0} if meets else {**judgement, "entailed": 0.0}
    return {**judgement, "quotes": spanning(read)}


def _is_on_the_matter(question: str, excerpt: Excerpt) -> bool:
    """It shares two words with the question besides numbers and their units, or one if the reranker finds it apt."""
    words = content_words(question) & content_words(f"{excerpt.quote['passage']['heading']} {excerpt.text}")
    shared = sum(word.isalpha() for word in words - content_words("minute hour day week month year"))
    return shared + (excerpt.relevance > 0) >= 2
