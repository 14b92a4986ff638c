"""Intervals, paired tests and accuracy against share answered."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from statistics import fmean
from typing import Self

import numpy as np
from pydantic import BaseModel

Interval = tuple[float, float]


class Rate(BaseModel):
    """A share, with its 95% Wilson interval."""

    count: int
    total: int
    share: float
    interval: Interval

    @classmethod
    def of(cls, count: int, total: int) -> Self:
        from scipy import stats

        low, high = stats.binomtest(count, total).proportion_ci(method="wilson")
        return cls(count=count, total=total, share=count / total, interval=(low, high))


def rate(outcomes: Sequence[bool]) -> Rate | None:
    return Rate.of(sum(outcomes), len(outcomes)) if outcomes else None


class Difference(BaseModel):
    """How the second of two runs over the same questions stands to the first."""

    gained: int
    """Questions that only the second got right."""
    lost: int
    difference: float
    interval: Interval | None
    """A 95% bootstrap interval; None where every question gives the same difference."""
    p_value: float
    """Of McNemar's exact test, two-sided."""


def paired(first: Sequence[bool], second: Sequence[bool]) -> Difference:
    from scipy import stats

    changes = np.array(second, dtype=float) - np.array(first, dtype=float)
    gained, lost = int((changes > 0).sum()), int((changes < 0).sum())
    interval = None
    if np.ptp(changes):
        resampled = stats.bootstrap((changes,), np.mean, method="percentile", batch=500, rng=0)
        interval = (float(resampled.confidence_interval.low), float(resampled.confidence_interval.high))
    return Difference(
        gained=gained,
        lost=lost,
        difference=float(changes.mean()),
        interval=interval,
        p_value=stats.binomtest(gained, gained + lost).pvalue if gained + lost else 1.0,
    )


def accuracy_by_share(confidences: Sequence[float], correct: Sequence[bool]) -> list[float]:
    """Accuracy among the 1, 2, ... n most confident answers. Tied answers share their credit, so order is no help."""
    surest_first = sorted(zip(confidences, correct, strict=True), reverse=True)
    credit: list[float] = []
    for _, group in groupby(surest_first, key=lambda answer: answer[0]):
        tied = [right for _, right in group]
        credit += [fmean(tied)] * len(tied)
    return [total / count for count, total in enumerate(accumulate(credit), 1)]
