"""Searches passages by their words (BM25) and their meaning (MiniLM) together."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence

import numpy as np
from cachetools import LRUCache, cached

from ruleout.files.forking import per_process
from ruleout.language.quotes import Passage
from ruleout.retrieval.embedding import Vector, embed
from ruleout.retrieval.keywords import Keywords
from ruleout.retrieval.typos import corrected

# Adding scores found the right paragraph first far more often than merging ranks, which forgets how clear a lead is.
_KEYWORD_WEIGHT = 0.25
# Room for the contexts of all the questions that a batch has in flight: 512 short ones, or 32 of the longest.
_KEPT_INDEXES = 512
_KEPT_CHARACTERS = 80_000_000


class Index:
    """Passages that are all at hand, such as those of a long context."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        texts = [searched_text(passage) for passage in passages]
        self.characters = sum(map(len, texts))
        self._vectors = np.array([embed(text) for text in texts])
        self._keywords = Keywords({"all": len(texts)}, lambda _: texts)

    def search(self, query: str, count: int) -> list[tuple[Passage, float]]:
        found = rank(self._vectors, self._keywords, query, count)
        return [(self._passages[position], score) for position, score in found]

    def corrected(self, query: str) -> str:
        """The query with its typos mended to words of the passages."""
        return corrected(query, self._keywords.words_beginning)


def index_of(passages: Sequence[Passage]) -> Index:
    """The index of these passages, made once, however many searches ask for it at the same time."""
    return _kept_indexes()(passages)


@per_process
def _kept_indexes() -> Callable[[Sequence[Passage]], Index]:
    least = _KEPT_CHARACTERS // _KEPT_INDEXES
    kept: LRUCache[bytes, Index] = LRUCache(_KEPT_CHARACTERS, lambda index: max(index.characters, least))
    return cached(kept, _key, condition=threading.Condition())(lambda passages: Index(passages))


def _key(passages: Sequence[Passage]) -> bytes:
    return hashlib.sha256(json.dumps(passages).encode()).digest()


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
