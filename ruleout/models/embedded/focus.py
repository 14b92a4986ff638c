"""Picks the few sentences that a premise is judged on. They become its quotes."""

from collections.abc import Sequence
from itertools import groupby

from ruleout.language.overlap import rare_overlaps
from ruleout.language.premises import stems
from ruleout.language.quotes import Passage, Quote, quoted, sentence_quotes
from ruleout.language.sentences import count_words
from ruleout.models.reasoner import Claim
from ruleout.retrieval.embedding import embed

# Beside nearness in meaning to the premise, which has a weight of 1.
_NEAR_THE_ANSWER = 0.4
_SHARED_WORDS = 0.25
_IN_THE_BEST_PASSAGE = 0.15
_MOST_WORDS = 75
"""A third sentence is read only if it stays within this."""


def nearest_sentences(claim: Claim, passages: Sequence[Passage]) -> tuple[list[Quote], list[Quote]]:
    """Nearest first, and again in reading order. The passages come best first."""
    quotes = sentence_quotes(passages)
    scores = [
        float(embed(quoted(quote)) @ embed(claim.premise)) + lift
        for quote, lift in zip(quotes, _lifts(claim, quotes), strict=True)
    ]
    places = sorted(range(len(quotes)), key=lambda place: -scores[place])[: 1 if claim.brief else 3]
    if sum(count_words(quoted(quotes[place])) for place in places) > _MOST_WORDS:
        places = places[:2]
    return [quotes[place] for place in places], [quotes[place] for place in sorted(places)]


def _lifts(claim: Claim, quotes: Sequence[Quote]) -> list[float]:
    """Hints that choose among the sentences of one passage.

    Across passages they would fetch one fact about the question and an unrelated one about the answer,
    and a small model takes such a pair for proof.
    """
    hints = [
        (quote["passage"], _NEAR_THE_ANSWER * float(embed(quoted(quote)) @ embed(claim.candidate)) + overlap)
        for quote, overlap in zip(quotes, _overlaps(claim.premise, quotes), strict=True)
    ]
    lifts: list[float] = []
    for _, group in groupby(hints, key=lambda hinted: hinted[0]):
        own = [hint for _, hint in group]
        lead = _IN_THE_BEST_PASSAGE if not lifts and len(own) > 1 else 0.0
        lifts += [hint - sum(own) / len(own) + lead for hint in own]
    return lifts


def _overlaps(premise: str, quotes: Sequence[Quote]) -> list[float]:
    weights = rare_overlaps(stems(premise), (stems(quoted(quote)) for quote in quotes))
    best = max(weights, default=0) or 1
    return [_SHARED_WORDS * weight / best for weight in weights]
