"""Weighs a judge's odds on a condition together with what the wording shows. The weights are fitted regressions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.grammar import content_words
from ruleout.scoring.calibration import ConditionWeights
from ruleout.scoring.candidates import Judgement
from ruleout.scoring.odds import softmax

_LEAST = 1e-3
_AGAINST_NO_WORD = 4
"""Sharing no word counts this many times as much as sharing one."""


class WordingClues(NamedTuple):
    """For whether some facts bear a condition out, or deny it."""

    shares_a_word: bool
    covered: float
    """The share of the condition's words that the facts have."""
    nearness: float
    """Of the facts' nearest clause."""
    opposed: float
    """The same, if only one of the two is negative."""
    negative: float
    """The same, if the condition is negative."""
    has_a_limit: bool
    facts_deny: bool
    """They have a negative word somewhere."""


class NumberClues(NamedTuple):
    """For whether a number among the facts is the one that a limit is set on."""

    nearness: float
    """Of its clause to the condition."""
    behind: float
    """How much nearer it is to another condition with such a limit."""
    shares_a_word: bool
    is_converted: bool
    """It had no unit, or another, and was taken in the limit's."""
    is_alone: bool
    is_a_measure: bool
    """Such as a length or a temperature, of which a case has fewer than it has times and sums."""
    has_its_rate: bool
    distance: float


def weighed_by_clues(judgement: Judgement, clues: WordingClues, weights: ConditionWeights) -> Judgement:
    if not weights.entailed:
        return judgement
    inputs = regression_inputs(judgement, clues)
    entailed, contradicted, _ = softmax([_sum(inputs, weights.entailed), _sum(inputs, weights.contradicted), 0.0])
    return {**judgement, "entailed": entailed, "contradicted": contradicted}


def weighed_by_words(
    judgement: Judgement, condition: str, others: Sequence[str], facts: str, weight: float
) -> Judgement:
    """A small model denies what it was not told, so a denial counts for less where the facts speak of other things.

    A word that the rule's `others` have too does not show that the facts speak of this condition.
    """
    words = content_words(condition)
    shares_a_word = (words.difference(*map(content_words, others)) or words) & content_words(facts)
    against = judgement["contradicted"] * math.exp(weight if shares_a_word else -_AGAINST_NO_WORD * weight)
    total = 1 - judgement["contradicted"] + against
    return {**judgement, "entailed": judgement["entailed"] / total, "contradicted": against / total}


def is_the_value_meant(restated: Judgement, clues: NumberClues, weights: ConditionWeights) -> bool:
    """`restated` judges the condition with the person's own number in place of its limit."""
    return _sum(regression_inputs(restated, clues), weights.number) > 0


def regression_inputs(judgement: Judgement, clues: Sequence[float]) -> list[float]:
    """The log-odds of entailed and of contradicted against unknown, the clues, and a constant."""
    odds = judgement["entailed"], judgement["contradicted"]
    return [*(math.log(max(p, _LEAST) / max(1 - sum(odds), _LEAST)) for p in odds), *clues, 1.0]


def _sum(inputs: Sequence[float], weights: Sequence[float]) -> float:
    return sum(value * weight for value, weight in zip(inputs, weights, strict=True))
