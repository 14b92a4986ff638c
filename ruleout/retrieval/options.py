"""Finds the options that are nearest in meaning to a message, by their names, descriptions and examples."""

import threading
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ruleout.language.messages import spelt_out
from ruleout.language.sentences import count_words, sentences
from ruleout.options import Option
from ruleout.retrieval.embedding import DIMENSIONS, Vector, embed

_SHRINKAGE = 0.01
"""Keeps the whitening mild: a direction is halved in weight where examples of one option vary this much in it."""
_FEWEST_TO_WHITEN = 300
"""With fewer examples than this, their spread is trusted that much less."""
_SHORT_MESSAGE = 50  # words
_TO_THE_POINT = 0.12
"""In a long message, a sentence counts if it is within this of the one that is nearest to any option."""

_building = threading.Lock()


class OptionIndex:
    """A vector for each option: the mean of its own text and its examples.

    Directions in which the examples of one option differ, such as tone and phrasing, count for less.
    """

    def __init__(self, options: Sequence[Option]) -> None:
        self._options = options
        self._vectors = [np.array([embed(text) for text in [_own_text(o), *o.examples]]) for o in options]
        means = np.array([vectors.mean(axis=0) for vectors in self._vectors])
        spread = np.concatenate([vectors - mean for vectors, mean in zip(self._vectors, means, strict=True)])
        scatter = spread.T @ spread / max(len(spread) - len(options), _FEWEST_TO_WHITEN)
        variances, directions = np.linalg.eigh(np.eye(DIMENSIONS) + scatter / _SHRINKAGE)
        self._whitening = directions / np.sqrt(variances)
        self._means = self._whitened(means)

    def nearness(self, text: str) -> list[float]:
        """A cosine for each option."""
        return [float(cosine) for cosine in self._means @ self._whitened(embed(text))]

    def nearest_examples(self, text: str, place: int, count: int) -> list[str]:
        """Of the option at `place`, the nearest first."""
        order = np.argsort(-(self._vectors[place][1:] @ embed(text)), kind="stable")
        return [self._options[place].examples[row] for row in order[:count]]

    def excerpt(self, message: str, most_words: int) -> str:
        """The message if it has no more words than that, or else its most telling sentences, in their order."""
        return self._best_sentences(message, most_words, within=2.0)

    def gist(self, message: str) -> str:
        """What to embed of a message. In a long one, greetings and background would drown the request."""
        return self._best_sentences(message, _SHORT_MESSAGE, within=_TO_THE_POINT)

    def _best_sentences(self, message: str, most_words: int, within: float) -> str:
        if count_words(message) <= most_words:
            return message
        scores = {sentence: max(self.nearness(sentence)) for sentence in dict.fromkeys(sentences(message))}
        if not scores:
            return message
        best, *others = sorted(scores, key=lambda sentence: -scores[sentence])
        kept, room = {best}, most_words - count_words(best)
        for sentence in others:
            room -= count_words(sentence)
            if room < 0 or scores[sentence] < scores[best] - within:
                break
            kept.add(sentence)
        return " ".join(sentence for sentence in scores if sentence in kept)

    def _whitened(self, vectors: Vector) -> Vector:
        turned = vectors @ self._whitening
        return np.asarray(turned / np.linalg.norm(turned, axis=-1, keepdims=True), dtype=np.float32)


def option_index(options: Sequence[Option]) -> OptionIndex:
    """Built once for each set of options, however many messages arrive together. It blocks."""
    with _building:
        return _cached_index(tuple(options))


_cached_index = lru_cache(maxsize=16)(OptionIndex)


def _own_text(option: Option) -> str:
    return ": ".join(filter(None, [spelt_out(option.text), option.description]))
