"""Exact probabilities over all n! orders, from n² pairwise scores.

What the next sentence adds to an order's score depends only on which are placed and which came last,
so 2^n sets of placed sentences stand in for the n! orders.
"""

import heapq
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


class Orderings:
    def __init__(self, before: Scores, next_to: Scores | None = None) -> None:
        """Log weights: `before[a, b]` for a anywhere before b, and `next_to[a, b]` for b right after a.

        The last of the n + 1 rows of `next_to` is for b as the opening.
        """
        self._count = count = len(before)
        self._next_to = np.zeros((count + 1, count)) if next_to is None else next_to
        self._bits = 1 << np.arange(count)
        self._waiting = (np.arange(1 << count)[:, None] & self._bits) == 0
        self._placing = np.where(self._waiting, self._waiting @ (before * (1 - np.eye(count))).T, -np.inf)
        # From each state to the end: the log of the summed weight, and the best score.
        self._total, self._best = np.zeros((2, 1 << count, count + 1))
        for placed in reversed(range((1 << count) - 1)):
            after = placed | self._bits, np.arange(count)
            self._total[placed] = np.logaddexp.reduce(self._gains(placed) + self._total[after], axis=1)
            self._best[placed] = (self._gains(placed) + self._best[after]).max(axis=1)

    def likeliest(self) -> Iterator[tuple[tuple[int, ...], float]]:
        """Orders with their probabilities, best first."""
        queue: list[tuple[float, int, tuple[int, ...], int, float]] = [(0.0, 0, (), 0, 0.0)]
        while queue:
            *_, order, placed, score = heapq.heappop(queue)
            if len(order) == self._count:
                yield order, float(np.exp(score - self._total[0, -1]))
            gains = self._gains(placed)[order[-1] if order else -1]
            for sentence in map(int, np.flatnonzero(self._waiting[placed])):
                state, reached = placed | 1 << sentence, score + gains[sentence]
                # Among equals the longest goes first, or ties would be explored n! wide.
                bound = round(reached + self._best[state, sentence], 6)
                heapq.heappush(queue, (-bound, -len(order), (*order, sentence), state, reached))

    def precedence(self) -> Scores:
        """For each a and b, the probability of all the orders that have a before b."""
        reaching = np.full_like(self._total, -np.inf)
        reaching[0, -1] = 0.0
        for placed, waiting in enumerate(self._waiting[:-1]):
            arrivals = np.logaddexp.reduce(reaching[placed][:, None] + self._gains(placed), axis=0)
            reaching[(placed | self._bits)[waiting], np.flatnonzero(waiting)] = arrivals[waiting]
        passing = np.exp(reaching + self._total - self._total[0, -1])[:, :-1]
        return np.asarray(np.clip(passing.T @ self._waiting, 0, 1))

    def _gains(self, placed: int) -> Scores:
        """By the sentence that came last, and the one placed next."""
        return np.asarray(self._next_to + self._placing[placed])
