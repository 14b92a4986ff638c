"""Searches the documents for a person's case, and ranks what it finds."""

from itertools import zip_longest
from typing import NamedTuple

from ruleout.language.asking import split_message
from ruleout.language.facts import Fact, read_facts
from ruleout.language.grammar import content_words, coverage
from ruleout.language.quotes import Passage, merged
from ruleout.question import Problem
from ruleout.retrieval.index import searched_text
from ruleout.retrieval.reranking import relevance
from ruleout.retrieval.sources import Sources
from ruleout.services.pool import gather_all

_RERANKED = 16
# Beside the reranker's logit for the question, which has a weight of 1.
_FOR_A_REPLY = 6.0
_FOR_THE_FACTS = 6.0


class Case(NamedTuple):
    """A question with the facts that came with it, and the passages that they found."""

    sources: Sources
    problem: Problem
    asked: str
    facts: list[Fact]
    found: list[Passage]


async def search_case(sources: Sources, problem: Problem) -> Case:
    """The web is not asked: it may hear only the question, which `plan` will send it if need be."""
    facts, asked = read_facts(problem["facts"]), split_message(problem["question"])[1] or problem["question"]
    with_facts = " ".join([asked, *(fact.asked or fact.text for fact in facts)])
    rankings = await gather_all(sources.find(query, problem) for query in dict.fromkeys([with_facts, asked]))
    found = merged([passage for rank in zip_longest(*rankings) for passage in rank if passage])
    return Case(sources, problem, asked, facts, found[:_RERANKED])


def ranked_for(case: Case) -> list[tuple[float, Passage]]:
    """Best first. A rule fits better if it speaks of what the person has stated, or been asked."""
    texts = [searched_text(passage) for passage in case.found]
    replies = [content_words(fact.asked) for fact in case.facts if fact.asked]
    stated = [content_words(fact.text) for fact in case.facts if not fact.asked]
    scores = [
        logit
        + _FOR_A_REPLY * sum(coverage(reply, words) ** 2 for reply in replies)
        + _FOR_THE_FACTS * max((coverage(fact, words) ** 2 for fact in stated), default=0)
        for logit, words in zip(relevance(case.asked, texts), map(content_words, texts), strict=True)
    ]
    return sorted(zip(scores, case.found, strict=True), key=lambda scored: -scored[0])
