"""Split conformal prediction: one part of the examples fits a temperature, and the rest set the thresholds.

If a new question is exchangeable with the n examples, its score is as likely to take any of n + 1 ranks among theirs.
So a threshold at the k-th worst score fails it with a probability of at most k / (n + 1), whatever the model.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ruleout.errors import InputError
from ruleout.scoring.fusion import tempered
from ruleout.scoring.odds import log

_LEAST_ANSWERED = 0.5
_EVERY = 3
"""Every third example goes to the temperature."""


class Example(NamedTuple):
    probabilities: list[float]
    right: int
    refuted: bool
    """Evidence contradicted every option, and no threshold brings them back."""
    answerable: bool
    """Nothing but a low probability could keep it from being `answered`."""


class Thresholds(NamedTuple):
    temperature: float
    fall_below: float
    answer_above: float
    survival: float
    answered_wrong: float


def check_enough(count: int, survival: float) -> None:
    if not 0.5 <= survival < 1:
        raise InputError(f"--survival must be at least 0.5 and below 1, such as 0.95, not {survival}.")
    setting = max(math.ceil(1 / _risk(survival)) - 1, 10)
    if count < (needed := setting + (setting - 1) // (_EVERY - 1)):
        raise InputError(
            f"Too few examples: a survival of {survival * 100:g}% needs at least {needed} single-answer questions "
            f"with options and a key, and there are {count}."
        )


def fit_thresholds(examples: Sequence[Example], survival: float) -> Thresholds:
    """The examples must come in random order."""
    check_enough(len(examples), survival)
    temperature = _temperature(examples[_EVERY - 1 :: _EVERY])
    setting = [
        example._replace(probabilities=tempered(example.probabilities, temperature))
        for place, example in enumerate(examples, 1)
        if place % _EVERY
    ]
    ranks = len(setting) + 1
    allowed = math.floor(_risk(survival) * ranks)
    rights = sorted(example.probabilities[example.right] for example in setting if not example.refuted)
    lost = len(setting) - len(rights)
    place = max(allowed - lost, 1)
    mistakes = sorted(map(_wrong_confidence, setting), reverse=True)
    return Thresholds(
        temperature=temperature,
        fall_below=rights[place - 1] if allowed > lost else 0.0,
        answer_above=max(math.nextafter(mistakes[allowed - 1], 1), _LEAST_ANSWERED),
        survival=1 - (lost + place) / ranks,
        answered_wrong=allowed / ranks,
    )


def _risk(survival: float) -> Fraction:
    return 1 - Fraction(str(survival))  # As floats, 20 * (1 - 0.9) is less than 2.


def _wrong_confidence(example: Example) -> float:
    leading = max(example.probabilities)
    return leading if example.answerable and example.probabilities.index(leading) != example.right else 0.0


def _temperature(examples: Sequence[Example]) -> float:
    def surprise(log_temperature: float) -> float:
        rights = (tempered(e.probabilities, math.exp(log_temperature))[e.right] for e in examples if not e.refuted)
        # The prior keeps a few examples that were all answered rightly from making the model certain.
        return log_temperature**2 - sum(map(log, rights))

    return math.exp(min((step / 20 for step in range(-20, 81)), key=surprise))
