"""Compares a claim's numbers, dates and names with its evidence. A small model overlooks them; code does not."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from ruleout.language.quantities import Quantity, comparable, find_quantities, within
from ruleout.language.terms import terms
from ruleout.language.units import NUMBER_WORDS

_ROUGHLY = re.compile(r"(?:\b(?:about|around|approximately|roughly|nearly|almost|some) |~ ?)$", re.I)
_ROUNDING = 0.1
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_OWN_STEPS = re.compile(r"\b(?:steps?|passages?) \d+(?:(?:-|,| to| and) ?\d+)*", re.I)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d]+")
_ENGLISH = re.compile(r"\b(?:the|is|are|of|and|to|by|with|has|have|for|from|at|was|were|must|you)\b")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|nobody|neither)\b|n['’]t\b", re.I)
_SAME_SUBJECT = 0.75
"""The share of a claim's words that a sentence needs before its figure can contradict the claim's."""


def missing_details(claim: str, texts: Sequence[str]) -> list[str]:
    """The claim's numbers, dates and names that none of the texts has, as the claim writes them."""
    known = frozenset[str]().union(*map(terms, texts))
    names = [name for name in _NAME.findall(claim.split(": ")[-1]) if not terms(name) <= known]
    numbers = [number for number in _DIGITS.findall(_OWN_STEPS.sub("", claim)) if not terms(number) <= known]
    if claimed := [q for q in _claimed(claim) if not terms(claim[q.start : q.end]) <= known]:
        given = [quantity for text in texts for quantity in find_quantities(text)]
        for quantity in claimed:
            written = claim[quantity.start : quantity.end]
            # The texts may have it in words, rounded or in another unit.
            if any(within(*_on_one_scale(other, quantity)) and _agrees(quantity, other) for other in given):
                numbers = [number for number in numbers if number not in _DIGITS.findall(written)]
            elif quantity.unit != 1 and (NUMBER_WORDS.keys() - {"one"}) & set(re.findall(r"\w+", written.lower())):
                numbers.append(written)
    return list(dict.fromkeys([*numbers, *(names if _ENGLISH.search(claim) else [])]))


def wrong_quantity(claim: str, sentences: Sequence[str]) -> tuple[int, str, str] | None:
    """Where the sentences nearest to the claim in wording all give another figure: which one, and both figures."""
    claimed = _claimed(claim)
    wording = _wording(claim, claimed)
    if not (claimed and wording) or _NEGATION.search(claim):
        return None
    shared = [len(wording & terms(sentence)) for sentence in sentences]
    best = max(shared, default=0)
    if best < _SAME_SUBJECT * len(wording):
        return None
    nearest = [
        (place, q) for place, text in enumerate(sentences) if shared[place] == best for q in find_quantities(text)
    ]
    rivals = [(place, q) for place, q in nearest if not any(_agrees(own, q) for own in claimed)]
    for own in (own for own in claimed if not any(_agrees(own, other) for _, other in nearest)):
        # A figure in brackets mostly restates another, and a bare number may be of anything.
        if claim[: own.start].endswith("(") or (own.dimension == "number" and best < len(wording)):
            continue
        for place, other in rivals:
            if _differs(own, other):
                return place, claim[own.start : own.end], sentences[place][other.start : other.end]
    return None


def _claimed(claim: str) -> list[Quantity]:
    """Its quantities. One that is only "about" right becomes a range."""
    return [
        replace(q, low=q.low - _ROUNDING * abs(q.low), high=q.high + _ROUNDING * abs(q.high), is_limit=False)
        if _ROUGHLY.search(claim, 0, q.start) and q.dimension not in ("date", "day of year", "clock")
        else q
        for q in find_quantities(claim)
    ]


def _wording(claim: str, quantities: Sequence[Quantity]) -> frozenset[str]:
    return terms(claim).difference(*(terms(claim[q.start : q.end]) for q in quantities))


def _on_one_scale(one: Quantity, other: Quantity) -> tuple[Quantity, Quantity]:
    """A writer often leaves out the "a year" of "10 days a year"."""
    return (one, other) if one.per and other.per else (replace(one, per=""), replace(other, per=""))


def _agrees(claimed: Quantity, given: Quantity) -> bool:
    """A value may be given as a range or the reverse, but two limits must be the same."""
    claimed, given = _on_one_scale(claimed, given)
    if claimed.is_limit and given.is_limit:
        return bool(within(claimed, given) and within(given, claimed))
    if given.is_limit and not within(claimed, given):
        return False
    return bool(within(given, claimed) or within(claimed, given))


def _differs(claimed: Quantity, given: Quantity) -> bool:
    claimed, given = _on_one_scale(claimed, given)
    if not comparable(claimed, given):
        return False
    if claimed.is_limit and given.is_limit:  # Two upper limits, two lower ones, or two ranges.
        return all(math.isinf(a) == math.isinf(b) for a, b in ((claimed.low, given.low), (claimed.high, given.high)))
    return within(claimed, given) is False
