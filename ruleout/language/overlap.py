"""Ranks a handful of texts by the words that they share with another."""

from collections import Counter
from collections.abc import Iterable, Set


def rare_overlaps(wanted: Set[str], texts: Iterable[Iterable[str]]) -> list[float]:
    """Each wanted word is worth 1, split among the texts that have it."""
    shared = [sorted(wanted & set(words)) for words in texts]
    spread = Counter(word for words in shared for word in words)
    return [sum(1 / spread[word] for word in words) for words in shared]
