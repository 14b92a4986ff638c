"""Compares days of the week, which a small model cannot place in a range such as "Tuesday to Friday"."""

import re

from ruleout.language.grammar import content_words, is_negative

_DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_DAY = f"({'|'.join(_DAYS)}|weekday|weekend)s?"
_SPAN = re.compile(rf"\b(?:between {_DAY} and {_DAY}|{_DAY}(?:(?: to | through | until | ?[-–] ?){_DAY})?)\b", re.I)
_SETS = {"weekday": {0, 1, 2, 3, 4}, "weekend": {5, 6}}
_TIMES_OF_DAY = content_words("morning afternoon evening night")


def is_on_its_days(condition: str, facts: str) -> bool | None:
    """None unless the condition is about days alone, and the facts name one day, or one run of days."""
    stated, allowed = list(_SPAN.finditer(facts)), {day for span in _SPAN.finditer(condition) for day in _days(span)}
    rest = content_words(_SPAN.sub("", condition).replace("ings", "ing"))
    rest = rest & _TIMES_OF_DAY if condition.startswith("it is on ") else rest
    if not allowed or len(stated) != 1 or rest - _TIMES_OF_DAY or is_negative(facts):
        return None
    days = _days(stated[0])
    if days.isdisjoint(allowed):
        return False
    return True if days <= allowed and rest <= content_words(facts) else None


def _days(span: re.Match[str]) -> set[int]:
    names = [name.lower() for name in span.groups() if name]
    if any(name in _SETS for name in names):
        return set().union(*(_SETS.get(name) or {_DAYS.index(name)} for name in names))
    first, last = _DAYS.index(names[0]), _DAYS.index(names[-1])
    return {day % 7 for day in range(first, last + 1 + 7 * (last < first))}
