"""Searches passages by their words (BM25) and their meaning (MiniLM) together."""

from collections.abc import Callable, Sequence

import numpy as np

from ruleout.language.quotes import Passage
from ruleout.retrieval.embedding import Vector, embed
from ruleout.retrieval.keywords import Keywords

# Adding scores found the right paragraph first far more often than merging ranks, which forgets how clear a lead is.
_KEYWORD_WEIGHT = 0.25


class Index:
    """Passages that are all at hand, such as those of a long context."""

    def __init__(self, passages: Sequence[Passage], vectorize: Callable[[list[str]], Vector]) -> None:
        self._passages = passages
        texts = [searched_text(passage) for passage in passages]
        self._vectors = vectorize(texts)
        self._keywords = Keywords({"all": len(texts)}, lambda _: texts)

    def search(self, query: str, count: int) -> list[tuple[Passage, float]]:
        found = rank(self._vectors, self._keywords, query, count)
        return [(self._passages[position], score) for position, score in found]


def searched_text(passage: Passage) -> str:
    return f"{passage['heading']}\n{passage['text']}".strip()


def rank(vectors: Vector, keywords: Keywords, query: str, count: int) -> list[tuple[int, float]]:
    """The positions of the best passages, with their scores. Of equals, the earlier comes first."""
    scores = vectors @ embed(query)
    hits = keywords.search(query)
    for position, score in hits:
        scores[position] += _KEYWORD_WEIGHT * score / hits[0][1]
    last = -min(count, len(scores))
    contenders = np.flatnonzero(scores >= np.partition(scores, last)[last])
    best = contenders[np.argsort(-scores[contenders], kind="stable")[:count]]
    return [(int(position), float(scores[position])) for position in best]
