"""Decides which of a person's replies a condition is about."""

import re
from collections.abc import Sequence

from ruleout.language.facts import Fact
from ruleout.language.grammar import as_question, content_words, coverage, is_negative
from ruleout.language.lexicon import is_a_person, singular
from ruleout.language.quantities import comparable, find_quantities, within
from ruleout.language.quotes import quoted
from ruleout.scoring.candidates import PremiseState

Replies = dict[tuple[str, str], bool]
"""By a condition's text and a reply's: whether the reply says that the condition holds."""

_SAME_QUESTION = 0.9
_SAME_MATTER = 0.4


def replies_to(conditions: Sequence[PremiseState], facts: Sequence[Fact]) -> Replies:
    """A yes or a no settles the conditions that its question asks about, with no need of a model."""
    replies: Replies = {}
    for fact in (fact for fact in facts if fact.reply is not None):
        asked = content_words(fact.asked)
        if ours := [condition for condition in conditions if as_question(condition["text"]) == fact.asked]:
            replies |= {(condition["text"], fact.text): bool(fact.reply) for condition in ours}
            continue
        fits = [(0.0, 0.0) if _asks_otherwise(fact, c["text"]) else _fit(asked, c) for c in conditions]
        for condition, (own, said) in zip(conditions, fits, strict=True):
            is_best = own + said == max(map(sum, fits)) and said >= _SAME_MATTER and own >= _SAME_MATTER / 2
            if (own >= _SAME_QUESTION or is_best) and (holds := _says(fact, condition)) is not None:
                replies[condition["text"], fact.text] = holds
    return replies


def restates_another(fact: Fact, condition: PremiseState, siblings: Sequence[PremiseState]) -> bool:
    """A fact that only repeats one of a candidate's conditions cannot speak against the others, which go with it."""
    said = content_words(fact.statement)
    is_apart = bool(said) and not said & content_words(condition["text"]) and not find_quantities(fact.text)
    return is_apart and any(said == content_words(sibling["text"]) for sibling in siblings)


def _asks_otherwise(fact: Fact, condition: str) -> bool:
    """An employer is no employee, and No to "Do you own a second home?" leaves open whether one owns a home."""
    people = [
        {singular(w) for w in re.findall(r"[a-z]+", text.lower()) if is_a_person(w)} for text in (fact.asked, condition)
    ]
    if (
        all(people)
        and people[0] != people[1]
        and content_words(" ".join(people[0])) == content_words(" ".join(people[1]))
    ):
        return True
    if not fact.reply and (narrowed := re.search(r" (?:an?|any|the|your) (\w+) \w+\?$", fact.asked)):
        own, added = content_words(condition), content_words(narrowed[1])
        if added - own and content_words(fact.asked) - added == own:
            return True
    return _ends_otherwise(fact.asked, condition)


def _ends_otherwise(asked: str, condition: str) -> bool:
    """ "Does the cable work?" does not ask whether it fails, even in a guide which says that something else works."""
    one, other = (content_words(" ".join(text.split()[-1:])) for text in (asked, condition))
    same_otherwise = content_words(asked) - one == content_words(condition) - other != set()
    return bool(one and other) and one != other and same_otherwise and not find_quantities(f"{asked} {condition}")


def _fit(asked: set[str], condition: PremiseState) -> tuple[float, float]:
    """How much of the condition is in the question, and how much of the question in the condition."""
    own = content_words(condition.get("key") or condition["text"])
    around = content_words(
        f"{condition['text']} {quoted(condition['origin'])} {condition['origin']['passage']['heading']}"
    )
    # "Is the LED red?" does not ask whether it is green.
    swaps_a_word = (
        own - asked
        and asked - around
        and len(own | asked) <= 2 * len(own & asked) + 1
        and not any(map(str.isdigit, own - asked))
    )
    if swaps_a_word and len(own - asked) == len(asked - around) == 1:
        return 0.0, 0.0
    return coverage(own, asked), coverage(asked & around, content_words(condition["text"])) * bool(own & asked) * (
        coverage(asked, around) >= 0.5
    )


def _says(fact: Fact, condition: PremiseState) -> bool | None:
    asked, limits = find_quantities(fact.asked), [q for q in find_quantities(condition["text"]) if q.is_limit]
    pairs = [(value, limit) for value in asked for limit in limits if comparable(value, limit)]
    if pairs and not any((value.low, value.high) == (limit.low, limit.high) for value, limit in pairs):
        value, limit = pairs[0]
        stated = value if fact.reply else value.complement()
        return within(stated, limit) if stated else None
    return bool(fact.reply) == (is_negative(fact.asked) == is_negative(condition["text"]))
