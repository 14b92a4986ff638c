"""Settles "May I …?" by code, where the question gives a number and a rule sets a limit on it."""

import re

from ruleout.language.asking import split_message
from ruleout.language.grammar import is_negative
from ruleout.language.quantities import comparable, find_quantities, within
from ruleout.language.rules import FORBIDS, OBLIGES, denies

_PERMITS = re.compile(
    r"^(?:can|could|may)\b|\b(?:allowed|permitted|eligible|qualify|entitled|get|ok|okay|fine|acceptable|enough|meets?"
    r"|approved|accepted|covered|valid|in time)\b",
    re.I,
)
_WAIVES = re.compile(r"(?:\bnot|n['’]t) (?:require|need|have to)|\bno \w+ (?:is )?(?:required|needed)\b", re.I)
_THRESHOLD_FOR_A_DUTY = re.compile(r"\b(?:if|when|for)\b.*,|\b(?:approval|permission|sign-off)\b", re.I)


def permits(question: str, rule: str) -> bool | None:
    """Whether the rule allows the question's number. None if it sets no limit on it, or the question asks otherwise."""
    asked = split_message(question)[1]
    if OBLIGES.search(asked) or not _PERMITS.search(asked) or is_negative(asked) or FORBIDS.search(asked):
        return None
    if _WAIVES.search(rule) or (_THRESHOLD_FOR_A_DUTY.search(rule) and not denies(rule)):
        return None
    if (inside := lies_within(question, rule)) is None:
        return None
    limits = [quantity for quantity in find_quantities(rule) if quantity.is_limit]
    # The "no" of "no more than" belongs to the limit, and what follows an "and" may be another rule.
    wording = rule[: limits[0].start] + re.split(r",? (?:and|but) ", rule[limits[-1].end :])[0]
    return inside != denies(wording)


def lies_within(question: str, text: str) -> bool | None:
    """Whether the question's number lies in the text's range. None if it has none, or several that disagree."""
    values = [quantity for quantity in find_quantities(question) if not quantity.is_limit]
    limits = [quantity for quantity in find_quantities(text) if quantity.is_limit]
    outcomes = {within(value, limit) for value in values for limit in limits if comparable(value, limit)}
    return outcomes.pop() if len(outcomes) == 1 else None
