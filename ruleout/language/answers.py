"""Tells whether two freely worded answers say the same."""

import math
import re

from ruleout.language.grammar import content_words, is_negative
from ruleout.language.labels import answer_words
from ruleout.language.quantities import Quantity, find_quantities
from ruleout.language.sentences import count_words

_LEADS_IN = re.compile(r"in|on|at|for|by|from|to|of|with|your|their|our|my|his|her|its|it|is|are|was|were")
_CHANGES_THE_ANSWER = re.compile(
    r"no|not|non|never|without|half|hundred|thousand|[mb]illion|vice|deputy|assistant|former|senior|junior|chief"
    r"|north|south|east|west|new|or|and|to|plus|more|less|.*\d.*"
)


def same_answer(one: str, other: str) -> bool:
    """One only adds words that change nothing: "25" and "25 days", but not "25 million" or "more than 25"."""
    (shorter, _), (longer, text) = sorted(
        ((answer_words(text), text) for text in (one, other)), key=lambda p: len(p[0])
    )
    names = {word.casefold() for word in re.findall(r"\b[A-Z][a-z]+", text)} if f"{one} {other}".istitle() else set()
    for start in range(len(longer) - len(shorter) + 1):
        if longer[start : start + len(shorter)] == shorter:
            before = [word for word in longer[:start] if not _LEADS_IN.fullmatch(word)]
            added = [*before, *longer[start + len(shorter) :]]
            return set(before) <= names and not any(map(_CHANGES_THE_ANSWER.fullmatch, added))
    return False


def agrees_with(answer: str, key: str) -> bool:
    """Whether an answer says what a key does, though one may say more: "90 days" and "within ninety days"."""
    ours, theirs = find_quantities(answer), find_quantities(key)
    if is_negative(answer) != is_negative(key) and count_words(answer) < 12:
        return False
    if ours and theirs:
        return all(any(_same_amount(quantity, other) for other in ours) for quantity in theirs)
    shorter, longer = sorted((content_words(answer), content_words(key)), key=len)
    is_whole = shorter == content_words(key) or 2 * len(shorter) >= len(longer)
    return bool(shorter) and shorter <= longer and is_whole


def _same_amount(one: Quantity, other: Quantity) -> bool:
    """A bare number matches with any unit, and a value matches a limit that it is the edge of."""
    if "number" in (one.dimension, other.dimension):
        return one.low / one.unit == other.low / other.unit or one.high / one.unit == other.high / other.unit
    edges = one.low == other.low, one.high == other.high
    is_edge = (
        any(edges) and (one.is_limit != other.is_limit) and math.inf in (-one.low, one.high, -other.low, other.high)
    )
    return one.dimension == other.dimension and (all(edges) or is_edge)
