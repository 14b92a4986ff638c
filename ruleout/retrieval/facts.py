"""Finds, among a person's facts, the sentences and the numbers that a condition may be about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleout.language.facts import Fact
from ruleout.language.grammar import as_question, in_first_person
from ruleout.language.quantities import Quantity, comparable, find_quantities
from ruleout.language.sentences import count_words
from ruleout.retrieval.embedding import embed

_UNRELATED = 0.1
_DEPENDANT = re.compile(
    r"\b(?:child(?:ren)?|kids?|sons?|daughters?|baby|toddler|dependants?|partner|husband|wife|m[uo]m|mother|dad|father"
    r"|grand\w+|dog|cat|pet|puppy|kitten|car|van|boiler|house|machine|our)\b",
    re.I,
)
_OWN_AGE = re.compile(r"\b(?:I['’]?m|I am|aged?|I turn\w*|you are)\b(?:(?! and | my | our | with ).)*$", re.I)
_FOR_ANOTHER = re.compile(r"\b(?:can|could|may|does|is) (?:s?he|my (?!home|house|car)\w+) (?!is\b)(?!.*\.)", re.I)
_PERSON = re.compile(
    r"\b(?:you|age[ds]?|applicants?|person|people|drivers?|someone|anyone|those|child(?:ren)?)\b", re.I
)
_DEADLINE = re.compile(r"within|in the (?:last|past)", re.I)
_APPLIES = re.compile(r"\b(?:claim|appl|submit|report|return|request|made|file|told)")
_CLAUSE = re.compile(r"[,;] | (?:and|but) ")
_LATELY = {
    "today": "0 days",
    "this morning": "0 days",
    "yesterday": "1 day",
    "last night": "1 day",
    "last week": "1 to 13 days",
    "last month": "1 to 62 days",
}


class Value(NamedTuple):
    """A number among the facts that may be the one that a limit is set on."""

    fact: Fact
    quantity: Quantity
    words: str
    nearness: float
    is_certain: bool


def nearest_facts(condition: str, facts: Sequence[Fact], most_words: int) -> list[Fact]:
    """Nearest first, as many as fit. Empty if none has anything to do with the condition. It blocks."""
    nearness = [_nearness(condition, fact.text) for fact in facts]
    has_numbers = find_quantities(condition) and any(find_quantities(fact.text) for fact in facts)
    if max(nearness, default=0) < _UNRELATED and not has_numbers:
        return []
    chosen: list[Fact] = []
    for _, fact in sorted(zip(nearness, facts, strict=True), key=lambda pair: -pair[0]):
        if not chosen or (most_words := most_words - count_words(fact.text)) >= count_words(chosen[0].text):
            chosen.append(fact)
    return chosen


def values_for(limit: Quantity, condition: str, others: Sequence[str], facts: Sequence[Fact]) -> list[Value]:
    """The likeliest first, and at most two. One that suits another condition better is left to that. It blocks."""
    values = []
    for fact in facts:
        for quantity, words, clause in _quantities(fact, limit):
            if not comparable(quantity, limit):
                continue
            rivals = [o for o in others if any(comparable(quantity, q) for q in find_quantities(o) if q.is_limit)]
            nearness = _nearness(_without_numbers(condition), _without_numbers(clause))
            best = max(
                (_nearness(_without_numbers(rival), _without_numbers(clause)) for rival in rivals), default=nearness
            )
            certain = _is_the_one(quantity, fact, clause, limit, condition)
            is_particular = quantity.dimension.startswith(("label:", "count:")) or (quantity.per and limit.per)
            if certain is None and is_particular and len(rivals) < 2:
                certain = True
            if certain is not False:
                values.append(Value(fact, quantity, words, nearness if nearness >= best else 0.0, bool(certain)))
    return sorted(values, key=lambda value: (not value.is_certain, -value.nearness))[:2]


def _is_the_one(value: Quantity, fact: Fact, clause: str, limit: Quantity, condition: str) -> bool | None:
    """What the wording alone shows: whose age it is, and that "ago" goes with a deadline."""
    if fact.asked and as_question(condition) == fact.asked:
        return True
    if "age" in (value.dimension, limit.dimension):
        if "number" in (value.dimension, limit.dimension) and not (
            value.dimension == "age" and _PERSON.search(condition)
        ):
            return None if value.dimension == "number" and re.search(r"\bof \d+\b", clause) else False
        own = bool(_OWN_AGE.search(fact.text[: value.start])) or not _DEPENDANT.search(clause)
        # "The pupil" is whoever is asked about, and so is "you" when they ask for somebody else.
        if re.match(r"(?:the|an?) (?!child)", condition) or _FOR_ANOTHER.search(fact.quote["passage"]["text"]):
            return True if len([q for q in find_quantities(fact.text) if q.dimension == "age"]) == 1 else None
        return own == (not _DEPENDANT.search(condition[: limit.end + 12]))
    past = re.search(rf"\b(?:ago|{'|'.join(_LATELY)})\b", fact.text[value.start : value.end + 5], re.I)
    if limit.dimension == "duration" and _DEADLINE.match(condition, limit.start):
        if past and re.search(rf"\bha(?:s|ve)(?: been)? {_APPLIES.pattern}", condition) and not _APPLIES.search(clause):
            return False  # "The storm was last week" does not say when it was reported.
        return True if past and _APPLIES.search(condition) else None
    return None


def _quantities(fact: Fact, limit: Quantity) -> Iterator[tuple[Quantity, str, str]]:
    """Each with its words and its clause. A bare number in a reply takes the unit of what was asked."""
    text = fact.text
    for quantity in find_quantities(text):
        if quantity.start >= len(fact.asked) or fact.reply:
            if fact.asked and quantity.dimension == "number" and not comparable(quantity, limit):
                low, high = quantity.low * limit.unit, quantity.high * limit.unit
                quantity = replace(
                    quantity, dimension=limit.dimension, low=low, high=high, unit=limit.unit, per=limit.per
                )
            elif (
                quantity.dimension.startswith("count:")
                and limit.dimension.startswith(("count:", "number"))
                and not comparable(quantity, limit)
            ):
                quantity = replace(quantity, dimension="number") if limit.dimension == "number" else quantity
            start = max((joint.end() for joint in _CLAUSE.finditer(text, 0, quantity.start)), default=0)
            end = joint.start() if (joint := _CLAUSE.search(text, quantity.end)) else len(text)
            rate = f" a {quantity.per}" if quantity.per and not limit.per else ""
            yield quantity, text[quantity.start : quantity.end] + rate, text[start:end]
    for words, length in _LATELY.items():
        if match := re.search(rf"\b{words}\b", text, re.I):
            yield replace(find_quantities(length)[0], start=match.start(), end=match.end()), words, text


def _without_numbers(text: str) -> str:
    for quantity in reversed(find_quantities(text)):
        text = text[: quantity.start] + text[quantity.end :]
    return text


def _nearness(condition: str, fact: str) -> float:
    return float(embed(in_first_person(condition)) @ embed(fact))
