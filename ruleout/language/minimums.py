"""Spells out the "at least" that rules leave unsaid: whoever needs 5 years' service is not refused for having 8."""

import re

from ruleout.language.asking import AUXILIARY
from ruleout.language.grammar import DETERMINER, PREPOSITION, has_a_negative
from ruleout.language.quantities import Quantity, find_quantities

_NOT_AMOUNTS = ("date", "day of year", "clock", "label:", "celsius", "fahrenheit", "voltage", "pressure")
_NO_MINIMUM_AFTER = re.compile(
    rf"(?:[-–,(]|\b(?!for |of |with )(?:{DETERMINER}|{PREPOSITION}|and|or|than|as|only|just|exactly|about|around"
    r"|first|last|past|next|previous|preceding|prior|top|lower|other|same|is|are|was|were|costs?|weighs?|measures?"
    r"|lasts?|(?:valid|guaranteed|covered|limit|maximum|cap|fee|set|family|household|out)(?: for| of)?)) ?$"
    # What a machine signals is exact, and what one is allowed is a ceiling.
    r"|\b(?:flash|blink|beep|show|read|display|sound|ring|chirp|buzz)(?:e?s|ed|ing)? (?:\w+ )?$"
    r"|\b(?:may \w+|can (?:borrow|claim|get|stay|keep|take|bring|receive|have)|gets?|receives?)\b",
    re.I,
)
_NO_MINIMUM_BEFORE = re.compile(r"-|(?: \w+){0,2} (?:or|out of|only|exactly)\b| (?:to|by|olds|of the|in \d)\b")
_LEADS_TO_A_COUNT = re.compile(r"(?:ed|en) (?:for |us )?(?:by|at|on) $")
_OVERDUE = re.compile(r" (?:behind|late|overdue|in arrears)\b")
_OF_TIME = re.compile(r"['’]s | (?:of|ahead|before|in advance)\b")
_A_SUM = re.compile(r"\b(ha(?:ve|s)|pays?|leaves?|puts? down) an? ([£$€][\d,.]+k?|[\d.]+%) (deposit|down payment)\b")
_SO_FAR = re.compile(r"\b(ha(?:ve|s) .+ for) the (?:last|past|previous) (?=[\w-]+ \w+s$)")
_TURNED = re.compile(r"\b(?:(have)|has) turned (\d+)$")


def with_minimums(condition: str, rule: str) -> str:
    """`rule` is the text that the condition was taken from."""
    if has_a_negative(condition):
        return condition
    condition = _A_SUM.sub(r"\1 a \3 of at least \2", condition)
    condition = _TURNED.sub(lambda turned: f"{'are' if turned[1] else 'is'} at least {turned[2]}", condition)
    condition = _SO_FAR.sub(r"\1 ", condition)
    last_end = -2
    for amount in find_quantities(condition):
        goes_on = amount.start == last_end + 1  # As in "5 feet 3 inches".
        if not (amount.is_limit or goes_on) and _is_a_minimum(amount, condition, rule):
            return f"{condition[: amount.start]}at least {condition[amount.start :]}"
        last_end = amount.end
    return condition


def _is_a_minimum(amount: Quantity, condition: str, rule: str) -> bool:
    before, words, after = condition[: amount.start], condition[amount.start : amount.end], condition[amount.end :]
    if amount.dimension in ("age", "number"):
        # "You must be 18", but not "must be 4 on 1 September".
        is_required = re.search(rf"\b(?:must|needs? to|ha(?:ve|s) to) be {re.escape(words)}(?![\w-])", rule, re.I)
        return bool(is_required and re.fullmatch(r"(?: (?:to|before|when) [a-z].*)?", after))
    describes_a_thing = "-" in words and not amount.dimension.startswith("count:") and " " not in words
    if amount.dimension.startswith(_NOT_AMOUNTS) or describes_a_thing or _NO_MINIMUM_BEFORE.match(after):
        return False
    if amount.dimension == "duration" and _OVERDUE.match(after):
        return before.endswith((" is ", " are "))
    if re.match(r"an? ", words, re.I):  # Not "repeating a year".
        has_lasted = re.search(r" for $|\bha(?:ve|s) (?:been|lived|worked)\b", before)
        return bool(has_lasted or _OF_TIME.match(after)) and not _NO_MINIMUM_AFTER.search(before)
    if amount.dimension.startswith("count:") and (amount.high == 1 or _LEADS_TO_A_COUNT.search(before)):
        return amount.high > 1  # "One child" is often set against two.
    return not _NO_MINIMUM_AFTER.search(before) if before else bool(re.search(rf" (?:{AUXILIARY}) ", after))
