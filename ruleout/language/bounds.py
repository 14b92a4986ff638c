"""Spells out the bounds that rules leave unsaid: whoever needs 5 years' service is not refused for having 8."""

import re

from ruleout.language.asking import AUXILIARY
from ruleout.language.grammar import DETERMINER, PREPOSITION, has_a_negative
from ruleout.language.quantities import Quantity, find_quantities, within

_SMALL_CHILD = 6
_NOT_AMOUNTS = ("date", "day of year", "clock", "label:", "celsius", "fahrenheit", "voltage", "pressure")
_NO_MINIMUM_AFTER = re.compile(
    rf"(?:[-–,(]|\b(?!for |of |with )(?:{DETERMINER}|{PREPOSITION}|and|or|than|as|only|just|exactly|about|around"
    r"|first|last|past|next|previous|preceding|prior|top|lower|other|same|is|are|was|were|costs?|weighs?|measures?"
    r"|lasts?|(?:valid|guaranteed|covered|limit|maximum|cap|fee|set|family|household|out)(?: for| of)?)) ?$"
    # What a machine signals is exact, and what one is allowed is a ceiling.
    r"|\b(?:flash|blink|beep|show|read|display|sound|ring|chirp|buzz)(?:e?s|ed|ing)? (?:\w+ )?$"
    r"|\b(?:may \w+|allowed|permitted|entitled|gets?|receives?"
    r"|can(?! (?:swim|run|walk|lift|type|work|commit|attend|devote|volunteer|give|offer|spare|show|prove|demonstrate"
    r"|provide|supply|produce|pay|put|contribute|afford)\b))\b",
    re.I,
)
_NO_MINIMUM_BEFORE = re.compile(r"-|(?: \w+){0,2} (?:or|out of|only|exactly)\b| (?:to|by|after|olds|of the|in \d)\b")
_LEADS_TO_A_COUNT = re.compile(r"(?:ed|en) (?:for |us )?(?:by|at|on) $")
_A_THING_HAS = re.compile(r"\b(?!(?:family|household|business|company|firm|group|team|club|charity) )\w+ has $")
_OVERDUE = re.compile(r" (?:behind|late|overdue|in arrears)\b")
_OF_TIME = re.compile(r"['’]s | (?:of|ahead|before|in advance)\b")
_A_SUM = re.compile(r"\b(ha(?:ve|s)|pays?|leaves?|puts? down) an? ([£$€][\d,.]+k?|[\d.]+%) (deposit|down payment)\b")
_SO_FAR = re.compile(r"\b(ha(?:ve|s) .+ for) the (?:last|past|previous) (?=[\w-]+ \w+s$)")
_TURNED = re.compile(r"\b(?:(have)|has) turned (\d+)$")
_A_SCORE = re.compile(r"\b(?:score|rating|average|GPA) of $", re.I)
_LATE_BY = re.compile(r"\b(?:delayed|late|overdue|behind) by $")
_IN_TIME = re.compile(r"\b(?:return|claim|report|submit|appl|cancel)\w* (?:\w+ )?in $")
_LIMIT = re.compile(
    r"(?:the |your )?((?:min(?:imum)?|lower|max(?:imum)?|upper|qualifying)(?: (?!of |is )[a-z]+)+?"
    r"|(?!you )[a-z ]+? (?:limit|cap|threshold))(?: is| of|:)? (?=[£$€]?\d)",
    re.I,
)
_NAMES_A_BOUND = [
    (re.compile(r"\bmin(?:imum)?\b\.? ?|^lower ", re.I), "at least"),
    (re.compile(r"\b(?:max(?:imum)?|limit|cap|ceiling)\b\.? ?|^upper ", re.I), "at most"),
    (re.compile(r"\b(?:needed|required|qualifying)\b ?", re.I), "at least"),
]
"""The first that matches decides, as in "maximum qualifying age"."""
_EITHER_WAY = re.compile(
    r"(?<!upper )(?<!lower )(?<!imum )(?<!min )(?<!max )"
    r"\b(?:(?:age|height) limit|(?:age|income|earnings|savings) threshold|qualifying (?:income|earnings|savings))\b",
    re.I,
)
_OF_A_CASE = re.compile(r"\b(?:age|income|earnings|savings|turnover|weight|height|length|spend|order)\b", re.I)
_LASTS = re.compile(r"(?:the |your |our )?(?:warranty|guarantee) (?:lasts|runs|is valid)(?: for)? (\w+ \w+s?)\b", re.I)


def bound_named(name: str) -> tuple[str, str] | None:
    """What is limited, and how: "income" and "at most" for "Upper income limit". None if it does not say."""
    bounds = [bound for words, bound in _NAMES_A_BOUND if words.search(name)]
    if _EITHER_WAY.search(name) or not bounds:
        return None
    for words, _ in _NAMES_A_BOUND:
        name = words.sub("", name)
    return name.removesuffix("threshold").strip() or "amount", bounds[0]


def sets_a_limit(sentence: str) -> bool:
    """On the person's case, as "Minimum height 120 cm" does, and not on what is paid. It must say nothing else."""
    limit = _LIMIT.match(sentence)
    is_of_a_case = limit and _OF_A_CASE.search(limit[1])
    return bool(is_of_a_case or _LASTS.match(sentence)) and not re.search(r"[,;] | (?:and|or|but|for an?) ", sentence)


def has_an_unclear_amount(condition: str, facts: str) -> bool:
    """Whether the facts give another number than its bare one, which may be a floor, a ceiling or exact."""
    quantities = find_quantities(condition)
    if _EITHER_WAY.search(condition) and not any(q.is_limit for q in quantities):
        return True
    bare = [q for q in quantities if not (q.is_limit or q.dimension.startswith((*_NOT_AMOUNTS, "age", "number")))]
    outcomes = {within(value, amount) for value in find_quantities(facts) for amount in bare}
    return False in outcomes and True not in outcomes


def with_bounds(condition: str, rule: str) -> str:
    """`rule` is the text that the condition was taken from."""
    condition = re.sub(r" (?:can ?|may |does )not top (?=[£$€]?\d)", " is at most ", condition)
    if (limit := _LIMIT.match(condition)) and _EITHER_WAY.search(limit[1]):
        return f"you meet the {limit[1].lower()} of {condition[limit.end() :]}"  # Which only the person can say.
    if has_a_negative(condition) or _EITHER_WAY.search(condition):
        return condition
    if limit and (named := bound_named(limit[1].lower())):
        thing, bound = named
        return f"{'you are' if thing == 'age' else f'the {thing} is'} {bound} {condition[limit.end() :]}"
    if lasts := _LASTS.match(condition):
        return f"you bought it within {lasts[1]}"
    condition = _A_SUM.sub(r"\1 a \3 of at least \2", condition)
    condition = _TURNED.sub(lambda turned: f"{'are' if turned[1] else 'is'} at least {turned[2]}", condition)
    condition = _SO_FAR.sub(r"\1 ", condition)
    last_end = -2
    for amount in find_quantities(condition):
        goes_on = amount.start == last_end + 1  # As in "5 feet 3 inches".
        if not (amount.is_limit or goes_on) and (bounded := _bounded(amount, condition, rule)):
            return bounded
        last_end = amount.end
    return condition


def _bounded(amount: Quantity, condition: str, rule: str) -> str | None:
    before, words, rest = condition[: amount.start], condition[amount.start : amount.end], condition[amount.start :]
    if amount.dimension == "duration":
        if before == "you have " and (deed := re.search(rf"\bhave {re.escape(words)} to (?!spare)([^,.;]+)", rule)):
            return f"you {deed[1]} within {words}"
        if _IN_TIME.search(before):
            return f"{before.removesuffix('in ')}within {rest}"
    return f"{before}at least {rest}" if _is_a_minimum(amount, condition, rule) else None


def _is_a_minimum(amount: Quantity, condition: str, rule: str) -> bool:
    before, words, after = condition[: amount.start], condition[amount.start : amount.end], condition[amount.end :]
    if (_A_SCORE.search(before) or _LATE_BY.search(before)) and not _NO_MINIMUM_BEFORE.match(after):
        return True
    if amount.dimension in ("age", "number"):
        # "You must be 18", but not "must be 16 on 1 September". What is for small children is often for one age.
        if amount.high / amount.unit < _SMALL_CHILD:
            return False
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
    if amount.dimension.startswith("count:") and _A_THING_HAS.search(before):
        return False  # "Your car has 2 seats" may describe a kind of car.
    if amount.dimension.startswith("count:") and (amount.high == 1 or _LEADS_TO_A_COUNT.search(before)):
        return amount.high > 1  # "One child" is often set against two.
    return not _NO_MINIMUM_AFTER.search(before) if before else bool(re.search(rf" (?:{AUXILIARY}) ", after))
