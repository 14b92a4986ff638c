"""Finds, among a person's facts, the sentences and the numbers that a condition may be about."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleout.language import lexicon
from ruleout.language.facts import Fact, spoken_for
from ruleout.language.grammar import (
    as_question,
    content_words,
    coverage,
    has_a_negative,
    in_first_person,
    is_negative,
    spelt_out,
)
from ruleout.language.quantities import Quantity, comparable, find_quantities
from ruleout.language.sentences import count_words
from ruleout.language.totals import amounts_in, as_part_of_a_total, is_no_income
from ruleout.retrieval.embedding import embed
from ruleout.scoring.clues import NumberClues, WordingClues

_UNRELATED = 0.1
_ON_THE_SAME_MATTER = 0.3
_DEPENDANT = re.compile(
    r"\b(?:(?P<child>child(?:ren)?|kids?|sons?|daughters?|baby|toddler)|(?P<partner>partner|husband|wife)"
    r"|(?P<parent>m[uo]m|mother|dad|father)|(?P<pet>dog|cat|pet|puppy|kitten)|(?P<vehicle>car|van)"
    r"|(?P<appliance>boiler|machine)|(?P<house>house)|dependants?|grand\w+|our)\b",
    re.I,
)
_OWN_AGE = re.compile(r"\b(?:I['’]?m|I am|aged?|I turn\w*|you are)\b(?:(?! and | my | our | with ).)*$", re.I)
_ANOTHER = re.compile(r"\b(?:s?he(?:['’]?s)?|it|its|is|my|our|the)\b[^,.]*$", re.I)
_PERSON = re.compile(
    r"\b(?:you|age[ds]?|applicants?|person|people|drivers?|someone|anyone|those|child(?:ren)?)\b", re.I
)
_DEADLINE = re.compile(r"within|in the (?:last|past)", re.I)
_APPLIES = re.compile(r"\b(?:claim|appl|submit|report|return|request|made|file|told)")
_IS_OWNED_SINCE = re.compile(r"\b(?:bought|had|fitted|installed) it(?: new)? (?:for |about |only )?\w+ \w+", re.I)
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
    clues: NumberClues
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


def speaks_of(fact: Fact, condition: str) -> bool:
    """Whether it is plainly on the condition's matter, by a word, a number or its meaning. It blocks."""
    said = f"{fact.after} {fact.text}".strip()
    numbers = any(comparable(one, other) for one in find_quantities(said) for other in find_quantities(condition))
    return (
        numbers
        or bool(content_words(said) & content_words(condition))
        or (_nearness(condition, fact.text) >= _ON_THE_SAME_MATTER)
    )


def wording_clues(condition: str, stated: str) -> WordingClues:
    """It blocks."""
    clauses = [clause for clause in re.split(r"[.,;:] | and | but ", spelt_out(stated)) if clause.strip()]
    nearness, nearest = max((_nearness(condition, clause), clause) for clause in clauses or [stated])
    covered = coverage(content_words(condition), content_words(stated))
    return WordingClues(
        shares_a_word=covered > 0,
        covered=covered,
        nearness=nearness,
        opposed=nearness * (is_negative(condition) != has_a_negative(nearest)),
        negative=nearness * is_negative(condition),
        has_a_limit=any(quantity.is_limit for quantity in find_quantities(condition)),
        facts_deny=any(map(has_a_negative, clauses)),
    )


def values_for(limit: Quantity, condition: str, others: Sequence[str], facts: Sequence[Fact]) -> list[Value]:
    """The likeliest first, and at most two. It blocks."""
    found = [
        (fact, *entry) for fact in facts for entry in _quantities(fact, condition, limit) if comparable(entry[0], limit)
    ]
    values, parts = [], []
    for fact, quantity, words, clause, is_converted in found:
        rivals = [o for o in others if any(comparable(quantity, q) for q in find_quantities(o) if q.is_limit)]
        about = _without_numbers(clause)
        nearness = _nearness(_without_numbers(condition), about)
        best = max((_nearness(_without_numbers(rival), about) for rival in rivals), default=nearness)
        certain = _is_the_one(quantity, fact, clause, limit, condition, facts)
        is_particular = quantity.dimension.startswith(("label:", "count:")) or (quantity.per and limit.per)
        if certain is None and is_particular and len(rivals) < 2 and not is_converted:
            certain = True
        if certain is not False:
            clues = NumberClues(
                nearness=nearness,
                behind=max(best - nearness, 0),
                shares_a_word=bool(content_words(_without_numbers(condition)) & content_words(about)),
                is_converted=is_converted,
                is_alone=len(found) == 1,
                is_a_measure=limit.dimension not in ("duration", "number", "age", "£", "$", "€"),
                has_its_rate=bool(limit.per) and bool(quantity.per),
                distance=_distance(quantity, limit),
            )
            values.append(Value(fact, quantity, words, clues, bool(certain)))
            # An amount that is said in another condition's words is no part of this one's total.
            own_words = content_words(about) - content_words(condition)
            is_anothers = clues.behind and any(own_words & content_words(rival) for rival in rivals)
            if not (is_anothers or is_no_income(clause, condition)):
                parts.append((quantity, fact.text))
    values = [value._replace(quantity=as_part_of_a_total(value.quantity, parts, condition)) for value in values]
    return sorted(values, key=lambda value: (not value.is_certain, value.clues.behind, -value.clues.nearness))[:2]


def _is_the_one(
    value: Quantity, fact: Fact, clause: str, limit: Quantity, condition: str, facts: Sequence[Fact]
) -> bool | None:
    """What the wording alone shows: whose age it is, and that "ago" goes with a deadline."""
    if fact.asked and as_question(condition) == fact.asked:
        return True
    is_stated_as_an_age = any(q.dimension == "age" and q.start == value.start for q in find_quantities(fact.text))
    is_own = is_stated_as_an_age and _is_own_age(value, fact, clause)
    if limit.dimension == "age" or (value.dimension == "age" and _PERSON.search(condition)):
        whose = re.sub(r"^you are an? \w+", "you", condition[: limit.end + 12])
        if not is_stated_as_an_age and _IS_OWNED_SINCE.search(clause) and not _PERSON.search(whose):
            return True if not any(map(lexicon.is_a_person, whose.split())) else None
        if not is_stated_as_an_age:
            return None if not whose.startswith("you") or value.dimension == "number" else False
        if _DEPENDANT.search(whose):
            meant, said = ({m.lastgroup for m in _DEPENDANT.finditer(text)} - {None} for text in (whose, clause))
            return not is_own and not (meant and said and meant.isdisjoint(said))
        # "The pupil" is whoever is asked about, and so is "you" when they ask for somebody else.
        if whose.startswith("you") and not spoken_for(facts):
            return is_own
        ages = [q for other in facts for q in find_quantities(other.text) if q.dimension == "age"]
        is_a_person = any(map(lexicon.is_a_person, whose.split())) or whose.startswith(("you", "they"))
        return False if is_own and not is_a_person else True if len(ages) == 1 else None
    if is_own or (value.dimension == "age" and limit.dimension == "number"):
        return False
    past = re.search(rf"\b(?:ago|{'|'.join(_LATELY)})\b", fact.text[value.start : value.end + 5], re.I)
    if limit.dimension == "duration" and _DEADLINE.match(condition, limit.start):
        if past and re.search(r"\b(?:is|ha(?:s|ve)(?: been)?) report", condition) and not _APPLIES.search(clause):
            return None  # "The storm was last week" does not say when it was reported.
        return True if past and _APPLIES.search(condition) else None
    return None


def _is_own_age(age: Quantity, fact: Fact, clause: str) -> bool:
    before = fact.text[: age.start]
    is_a_noun = re.search(r"\b(?:an?|my|our) $", before) and not re.search(r"\b(?:I['’]?m|I am) an? $", before, re.I)
    return not is_a_noun and bool(_OWN_AGE.search(before) or not (_DEPENDANT.search(clause) or _ANOTHER.search(before)))


def _distance(value: Quantity, limit: Quantity) -> float:
    """How many powers of ten lie between them. A number that is far off is seldom the one meant."""
    size, bound = (max(abs(end) for end in (q.low, q.high) if math.isfinite(end)) for q in (value, limit))
    return min(3.0, abs(math.log10(size / bound))) if size and bound and value.dimension == limit.dimension else 0.0


def _quantities(fact: Fact, condition: str, limit: Quantity) -> Iterator[tuple[Quantity, str, str, bool]]:
    """Each with its words, its clause and whether it had to be taken in the limit's terms."""
    text = fact.text
    for quantity in amounts_in(text, condition, limit):
        if quantity.start >= len(fact.asked) or fact.reply:
            start = max((joint.end() for joint in _CLAUSE.finditer(text, 0, quantity.start)), default=0)
            end = joint.start() if (joint := _CLAUSE.search(text, quantity.end)) else len(text)
            rate = f" a {quantity.per}" if quantity.per and not limit.per else ""
            own = quantity if comparable(quantity, limit) else _in_terms_of(limit, quantity)
            yield own, text[quantity.start : quantity.end] + rate, text[start:end], own is not quantity
    counted = limit.dimension.partition("count:")[2]
    if counted and (none := re.search(rf"\bno {re.escape(counted)}\w*", text, re.I)) and not fact.asked:
        yield Quantity(limit.dimension, 0, 0, *none.span()), none[0], text, False
    for words, length in _LATELY.items():
        if match := re.search(rf"\b{words}\b", text, re.I):
            yield replace(find_quantities(length)[0], start=match.start(), end=match.end()), words, text, False


def _in_terms_of(limit: Quantity, value: Quantity) -> Quantity:
    """People leave units out ("it reads -30"), count in other words ("six of us") and give a thing's age for a time."""
    is_a_count = limit.dimension.startswith(("count:", "number"))
    if {value.dimension, limit.dimension} == {"age", "duration"} or (
        is_a_count and value.dimension.startswith("count:")
    ):
        return replace(value, dimension=limit.dimension)
    if value.dimension == "number" and limit.dimension not in ("date", "day of year", "clock"):
        low, high = value.low * limit.unit, value.high * limit.unit
        return replace(value, dimension=limit.dimension, low=low, high=high, unit=limit.unit, per=limit.per)
    return value


def _without_numbers(text: str) -> str:
    for quantity in reversed(find_quantities(text)):
        text = text[: quantity.start] + text[quantity.end :]
    return text


def _nearness(condition: str, fact: str) -> float:
    return float(embed(in_first_person(condition)) @ embed(fact))
