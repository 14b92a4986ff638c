"""Narrows what a search found to the passages, and then the sentences, that answer a question. It all blocks."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.blocks import blocks_of, in_words, last_heading
from ruleout.language.grammar import content_words
from ruleout.language.grounding import has_the_amount_asked
from ruleout.language.limits import lies_within
from ruleout.language.overlap import rare_overlaps
from ruleout.language.quotes import Passage, Quote, quoted, sentence_quotes
from ruleout.language.sentences import count_words, one_line
from ruleout.retrieval.index import searched_text
from ruleout.retrieval.reranking import relevance

_RERANKED = 12
_FOR_EACH_PLACE = 0.1
"""What a passage loses of its logit for each that the search put before it."""
_MARGIN = 5.0
"""A text this far behind the best is not read."""
_MOST_PASSAGES = 3
_FOR_A_ROW = 3.0
_FOR_THE_AMOUNT = 3.0


class Excerpt(NamedTuple):
    """A sentence, a list's item or a table's row."""

    quote: Quote
    text: str
    """With its lead-in or its column headers."""
    relevance: float


def reranked(question: str, found: Sequence[Passage]) -> list[tuple[float, Passage]]:
    """The few best passages, with the reranker's logits."""
    logits = [_relevance(question, searched_text(passage)) for passage in found[:_RERANKED]]
    scored = sorted(enumerate(logits), key=lambda entry: _FOR_EACH_PLACE * entry[0] - entry[1])[:_MOST_PASSAGES]
    return [(logit, found[place]) for place, logit in scored if logit >= scored[0][1] - _MARGIN]


def excerpts_of(question: str, passages: Sequence[Passage]) -> list[Excerpt]:
    """Best first. A sentence is as good as itself and its passage, since "it" may stand for what came before."""
    excerpts = []
    for passage in passages:
        around, blocks = _relevance(question, searched_text(passage)), blocks_of(passage)
        quotes = sentence_quotes([passage])
        # Rows look alike to the reranker. The one that alone has a word of the question is meant.
        rare = rare_overlaps(content_words(question), (content_words(quoted(quote)) for quote in quotes))
        for quote, overlap in zip(quotes, rare, strict=True):
            block = next((b for b in blocks if b.quote["start"] < quote["end"] <= b.quote["end"]), None)
            if block is None:  # A table's header.
                continue
            text = in_words(block) if block.cells else one_line(quoted(quote))
            if block.items and quote["start"] > block.quote["start"]:
                text = f"{block.text} {text}"
            own = _relevance(question, f"{last_heading(passage)}\n{text}")
            excerpts.append(Excerpt(quote, text, (own + around) / 2 + _FOR_A_ROW * overlap * bool(block.cells)))
    return sorted(excerpts, key=lambda excerpt: -excerpt.relevance)


def fitting(excerpts: Sequence[Excerpt], most_words: int, margin: float = _MARGIN / 2) -> list[Excerpt]:
    """The best, and those near it that fit beside it."""
    chosen: list[Excerpt] = []
    for excerpt in excerpts:
        most_words -= count_words(excerpt.text)
        if chosen and (most_words < 0 or excerpt.relevance < chosen[0].relevance - margin):
            break
        chosen.append(excerpt)
    return chosen


def as_passages(excerpts: Sequence[Excerpt]) -> list[Passage]:
    """For a model to read: the best passage's first, and in reading order within each."""
    passages = [excerpt.quote["passage"] for excerpt in excerpts]
    in_order = sorted(excerpts, key=lambda e: (passages.index(e.quote["passage"]), e.quote["start"]))
    return [
        {**e.quote["passage"], "heading": " > ".join(e.quote["passage"]["heading"].split(" > ")[-2:]), "text": e.text}
        for e in in_order
    ]


def spanning(excerpts: Sequence[Excerpt]) -> list[Quote]:
    """One quote for each passage, from the first of its excerpts to the last. The best excerpt's comes first."""
    quotes: list[Quote] = []
    for excerpt in excerpts:
        own = excerpt.quote
        place = next((place for place, quote in enumerate(quotes) if quote["passage"] == own["passage"]), None)
        if place is None:
            quotes.append(own)
        else:
            start, end = min(quotes[place]["start"], own["start"]), max(quotes[place]["end"], own["end"])
            quotes[place] = {**own, "start": start, "end": end}
    return quotes


def in_range(question: str, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Looks "grade 14" up in "grades 12 to 15": rows whose range misses the question's number give way."""
    inside = [lies_within(question, excerpt.text) for excerpt in excerpts]
    if True not in inside or False not in inside:
        return list(excerpts)
    hits = [e._replace(relevance=excerpts[0].relevance) for e, holds in zip(excerpts, inside, strict=True) if holds]
    return hits + [excerpt for excerpt, holds in zip(excerpts, inside, strict=True) if holds is None]


def _relevance(question: str, text: str) -> float:
    """The reranker goes by topic, and does not see that only one of the texts gives the amount."""
    return relevance(question, [text])[0] + _FOR_THE_AMOUNT * has_the_amount_asked(text, question)
