"""Finds ages, money, counts, durations, dates and ranges in English text, and compares them.

Each is an interval on one dimension: "19" is a point, and "within 90 days" runs from nothing to 90 days.
"""

import calendar
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from ruleout.language.units import MONTH, MONTHS, MULTIPLIERS, NUMBER_WORDS, UNITS, WORKING_DAY, Unit

_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_TIMES = "|".join(word for word in MULTIPLIERS if word != "k")
_UNIT = "|".join(sorted(UNITS, key=len, reverse=True))
_PERIOD = "hour|day|night|week|fortnight|month|quarter|year|annum"
_NUMBER = (
    rf"(?:(?:(?<![\w)])[-−]|minus )?\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,9}})?(?:k\b)?"
    rf"|(?:{_WORD})(?:[- ](?:{_WORD}))?\b"
    rf"|a dozen|an?(?= (?:{_TIMES})\b)|(?<!twice )(?<!once )(?<!times )(?:half an?|a couple of|an?)"
    rf"(?= (?:{_PERIOD}|minute|decade)s?\b(?!-)))"
    rf"(?: (?:{_TIMES})\b(?: (?:and )?(?:{_WORD})(?:[- ](?:{_WORD}))?\b)?){{0,3}}(?: and a half)?(?: \(\d+\))?"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[89]|20)\d\d\b"
_AMOUNT = re.compile(
    rf"(?<![\w.,/:#£$€])(?:(?P<date>{_YEAR}-\d\d-\d\d\b|\d{{1,2}}/\d{{1,2}}/{_YEAR}"
    rf"|{_DAY}(?: of)? {_MONTH}(?:,? {_YEAR})?"
    rf"|{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?|{_MONTH},? {_YEAR}|(?<=\bin ){_MONTH})"
    r"|(?P<clock>\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d{1,2}:\d\d\b)"
    rf"|(?P<currency>[£$€] ?)?(?P<number>{_NUMBER})"
    rf"(?:[- ]?(?:(?:full|whole|calendar|continuous|consecutive|paid|unpaid|clear|complete) ){{0,2}}"
    rf"(?P<unit>{_UNIT})(?![\w²])|(?![\w/]|[.:]\d))(?P<half> and a half)?)",
    re.I,
)
_RANGE = re.compile(r" ?(?:[-–—]|to|through|until|till?|and) ?", re.I)
_RATE = re.compile(rf"(?: \w+){{0,3}}?(?: (?:an?|per|each|every) |/)({_PERIOD})\b", re.I)
_OLD = re.compile(r"[- ](?:old|of age)\b", re.I)
_AGED = re.compile(
    r"\b(?:aged?(?: of| is)?:?|I['’]?m|I am|(?:s?he|you)(?:['’](?:s|re)| is| are)|turn(?:ed|s|ing)?|ages|reached"
    r"|(?:son|daughter|boy|girl|nephew|niece|child|kid|wife|husband|partner|mum|mom|dad|mother|father"
    r"|who|dog|cat|pet|puppy|kitten)(?:['’]s| is)|s?hes)"
    r"(?: (?:only|just|now|already|currently|actually))? $|\b(?:I|we)(?: are|['’]re) (?:both|all) $",
    re.I,
)
_CLAUSE_ENDS = re.compile(r"[,.;?!]|$| (?:and|but|now)\b")
_LABEL = re.compile(r"\b(grade|band|level|tier|year|size|zone|step|class|version|code|error|floor|stage)s? $", re.I)
_COUNTED = re.compile(r"(?: (?:or more|or fewer|or less))?[- ](?:(?:other|more|separate|different) )?([a-z]{3,})")
_NOT_COUNTED = re.compile(
    r"and|but|the|for|with|from|when|who|that|which|you|are|was|were|has|have|had|now|this|next|last|can|will|may|must"
    r"|inclusive|old|then|unless|yet|before|after|today|already|too|though|does|did|myself|soon"
)
_ABOVE, _AT_LEAST, _BELOW, _AT_MOST = range(4)
_MORE_THAN = (
    "(?:more|greater|older|later|longer|higher|larger|bigger|heavier|warmer|hotter|faster|deeper|wider|taller|thicker"
    "|further|farther|louder|steeper) than"
)
_LESS_THAN = (
    "(?:less|fewer|younger|earlier|shorter|lower|smaller|colder|cooler|slower|lighter|thinner|narrower|closer|nearer"
    "|newer|shallower|cheaper) than"
)
_BOUNDS_BEFORE = {
    _AT_LEAST: rf"at least|(?:no|not) (?:be )?{_LESS_THAN}|(?:a )?min(?:imum)?(?: of)?"
    r"|(?:reached|attained)|from(?= (?:the )?age)|able to \w+|on or after|not (?:be )?(?:under|below)",
    _AT_MOST: rf"at most|up to(?: and including)?|(?:no|not) (?:be )?{_MORE_THAN}"
    r"|(?:a )?max(?:imum)?(?: of)?|within(?: the (?:last|past|first|previous|next))?"
    r"|(?:in|during) the (?:last|past|previous|first)|on or before|not (?:be )?(?:over|above|exceed(?:ing)?)"
    r"|(?:limited to|capped at)",
    _ABOVE: rf"over|above|{_MORE_THAN}|exceed(?:s|ing)?|in excess of|beyond",
    _BELOW: rf"under|below|{_LESS_THAN}|(?<=fall )short of|(?<=falls )short of",
}
_BOUNDS_IN_TIME = {_ABOVE: "after", _AT_LEAST: "from|since", _BELOW: "before|prior to", _AT_MOST: "by|until"}
_BOUND_AFTER = re.compile(
    r"(?: \w+){0,2}?,? (?:or|and) (?:(over|more|older|above|longer|later|higher|greater|larger|bigger|up(?:wards?)?"
    r"|after|(?<=% or )better)|(under|less|fewer|younger|below|shorter|earlier|lower|smaller|before))\b(?! than)"
    r"|(\+)| (?:at (least)|(?:at most|max)\b)",
    re.I,
)
_REACH = 40
_OLDEST = 125
_LEAP_YEAR = 366


@dataclass(frozen=True)
class Quantity:
    dimension: str
    """Such as "duration", "age", "date", "£", "count:child" or, for a bare number, "number"."""
    low: float
    high: float
    start: int
    end: int
    """Its span in the text, words such as "at least" included."""
    unit: float = 1.0
    per: str = ""
    """The period of a rate: "week" in "30 hours a week"."""
    is_limit: bool = False
    """It was written as a bound or a range, not as one value."""

    def complement(self) -> "Quantity | None":
        """All other values, where those are one interval too."""
        if self.low == -math.inf:
            return replace(self, low=_above(self.high), high=math.inf)
        return replace(self, low=-math.inf, high=_below(self.low)) if self.high == math.inf else None


def find_quantities(text: str) -> list[Quantity]:
    """In order of appearance. A date such as 01/02/2024, which can be read two ways, is left out."""
    found: list[Quantity] = []
    for first, last in _amounts(text):
        is_a_rate = found and found[-1].per and re.fullmatch(rf"an? {found[-1].per}", first[0], re.I)
        if not is_a_rate and (quantity := _quantity(first, last)):
            found.append(_bounded(_described(quantity, text), text))
    return found


def comparable(one: Quantity, other: Quantity) -> bool:
    """Whether they measure the same kind of thing, though perhaps of different things."""
    return _converted(one, other) is not None


def within(value: Quantity, limit: Quantity) -> bool | None:
    """Whether all of `value` lies in `limit`, or none of it. None if some does, or they cannot be compared."""
    if (interval := _converted(value, limit)) is None:
        return None
    low, high = interval
    if limit.low <= low and high <= limit.high:
        return True
    return False if high < limit.low or low > limit.high else None


def _converted(value: Quantity, limit: Quantity) -> tuple[float, float] | None:
    """The interval of `value` on the scale of `limit`. Three months may be 89 to 92 days."""
    dimensions, low, high = {value.dimension, limit.dimension}, value.low, value.high
    if dimensions == {"age", "number"}:
        number = value if value.dimension == "number" else limit
        if number.per or number.low >= _OLDEST:
            return None
        scale = 12 * MONTH if value.dimension == "number" else 1 / (12 * MONTH)
        return _scaled(low, scale), _scaled(high, scale)
    if value.dimension == "date" and limit.dimension == "day of year" and math.isfinite(high - low):
        low, high = (date.fromordinal(round(day)).replace(year=2000).toordinal() for day in (low, high))
        return _in_season(low, high, limit) if low <= high else None
    if dimensions == {"celsius", "fahrenheit"}:
        scale, shift = (1.8, 32) if value.dimension == "celsius" else (1 / 1.8, -32 / 1.8)
        return _scaled(low * scale + shift, 1), _scaled(high * scale + shift, 1)
    if dimensions == {"day of year"}:
        return _in_season(low, high, limit)
    # "31k a year" leaves its currency out.
    is_money = value.dimension == "number" and limit.dimension in "£$€" and (value.per or value.low >= 1000)
    if len(dimensions) > 1 and not is_money:
        return None
    if value.dimension == "duration" and value.per and limit.per and (value.unit > 3600) != (limit.unit > 3600):
        return 0, math.inf  # A day that is worked has any number of hours.
    if value.per and limit.per and value.per != limit.per:
        own, other = (_unit({"annum": "year"}.get(quantity.per, quantity.per)) for quantity in (value, limit))
        if not (own and other) or min(own.size, other.size) < 7 * 86_400:
            return None  # Nobody knows how many hours or days are worked.
        return _scaled(low, other.size / own.size), _scaled(high, other.size / own.size)
    if value.dimension == "duration" and bool(value.per) != bool(limit.per) and max(value.unit, limit.unit) > 3600:
        return None
    if (value.unit == WORKING_DAY) != (limit.unit == WORKING_DAY):
        slack = 2 * 86_400
        return (low, high * 1.4 + slack) if value.unit == WORKING_DAY else (low / 1.4 - slack, high)
    if value.dimension == "duration" and (value.unit >= MONTH) != (limit.unit >= MONTH):
        return low - 2.5 * 86_400, high + 2.5 * 86_400
    return low, high


def _in_season(low: float, high: float, limit: Quantity) -> tuple[float, float]:
    """January lies within October to March, which runs on into the next year."""
    shift = _LEAP_YEAR if high < limit.low and math.isfinite(limit.high) and high + _LEAP_YEAR <= limit.high else 0
    return low + shift, high + shift


def _scaled(number: float, scale: float) -> float:
    return float(f"{number * scale:.12g}")


def _amounts(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Each amount twice over, or the two ends of a range."""
    matches = list(_AMOUNT.finditer(text))
    place = 0
    while place < len(matches):
        first, last = matches[place], matches[min(place + 1, len(matches) - 1)]
        joint = _RANGE.fullmatch(text, first.end(), last.start()) if first is not last else None
        between = text[max(0, first.start() - 20) : first.start()].lower()
        is_range = joint is not None and ("and" not in joint[0].lower() or "between" in between)
        yield first, last if is_range else first
        place += 1 + is_range


def _quantity(first: re.Match[str], last: re.Match[str]) -> Quantity | None:
    span = first.start(), last.end()
    if last["date"]:
        # "18 to 24 September 2017" takes its month, and "1 May to 3 June 2020" its year, from the end.
        month = re.search(rf"{_MONTH}", last["date"], re.I)
        opening = first["date"] or f"{first[0]} {month[0] if month else ''}"
        year = re.search(_YEAR, last["date"])
        days = _days(opening if not year or re.search(_YEAR, opening) else f"{opening} {year[0]}"), _days(last["date"])
        if not (days[0] and days[1]):
            return None
        if days[0][0] > days[1][1]:
            wrapped = Quantity("day of year", days[0][0], days[1][1] + _LEAP_YEAR, *span, is_limit=True)
            return None if year else wrapped
        return Quantity("date" if year else "day of year", days[0][0], days[1][1], *span, is_limit=first is not last)
    if first["clock"] and last["clock"]:
        return Quantity("clock", _minutes(first[0]), _minutes(last[0]), *span, is_limit=first is not last)
    if not (first["number"] and last["number"]):
        return None
    currency = (first["currency"] or last["currency"] or "").strip()
    unit = Unit(currency, 1) if currency else _unit(last["unit"] or first["unit"] or "") or Unit("number", 1)
    own = (not currency and _unit(first["unit"] or "")) or unit
    low, high = _value(first) * own.size, _value(last) * unit.size
    if unit.dimension == "number" and all(re.fullmatch(_YEAR, end[0]) for end in (first, last)):
        years = date(int(low), 1, 1).toordinal(), date(int(high), 12, 31).toordinal()
        return Quantity("date", *years, *span, is_limit=first is not last)
    if low > high or (
        unit.dimension == "number" and first[0].lower() == "one" and first is last and _is_pronoun(first)
    ):
        return None
    return Quantity(unit.dimension, low, high, *span, unit=unit.size, is_limit=first is not last)


def _is_pronoun(one: re.Match[str]) -> bool:
    before = one.string[max(0, one.start() - 8) : one.start()].lower()
    return before.endswith(("the ", "no ", "this ", "that ", "which ", "any ", "new ")) or one.string.startswith(
        (" of", " or more of"), one.end()
    )


def _unit(spelling: str) -> Unit | None:
    return next((unit for pattern, unit in UNITS.items() if re.fullmatch(pattern, spelling, re.I)), None)


def _value(amount: re.Match[str]) -> float:
    written = re.sub(r" \(\d+\)|,", "", amount["number"].lower()).replace("−", "-").replace("minus ", "-")
    if written.startswith(("half", "a couple", "a dozen")):
        return 0.5 if written.startswith("half") else 2 if "couple" in written else 12
    total = part = 0.0
    for word in re.findall(r"(?<![a-z])-?[\d.]+|[a-z]+", written.replace(" and a half", "")):
        if word == "hundred":
            part *= 100
        elif word in MULTIPLIERS:
            total, part = total + part * MULTIPLIERS[word], 0.0
        elif word != "and":
            part += NUMBER_WORDS.get(word, 1) if word.isalpha() else float(word)
    millions = amount["currency"] and (amount["unit"] or "").lower() == "m"
    return (total + part + 0.5 * bool(amount["half"] or "a half" in written)) * (1e6 if millions else 1)


def _days(written: str) -> tuple[int, int] | None:
    """The first and last day that a date can mean. One without a year is set in the leap year 2000."""
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    year = next((number for number in numbers if number > 1000), 2000)
    small = [number for number in numbers if number < 1000]
    if name := re.search(_MONTH, written, re.I):
        month = MONTHS.index(name[0][:3].lower()) + 1
    elif len(small) != 2 or ("/" in written and max(small) <= 12 and small[0] != small[1]):
        return None
    else:
        month = small.pop(small.index(min(small)) if "/" in written else 0)
    try:
        first, last = (date(year, month, day) for day in small[:1] * 2 or (1, calendar.monthrange(year, month)[1]))
    except ValueError:
        return None
    return first.toordinal(), last.toordinal()


def _minutes(clock: str) -> int:
    hour, minute = [*map(int, re.findall(r"\d+", clock)), 0][:2]
    half = re.search(r"[ap]", clock, re.I)
    return 60 * (hour % 12 + 12 * (half[0].lower() == "p") if half else hour) + minute


def _described(quantity: Quantity, text: str) -> Quantity:
    """What the words around it say that it is: an age, a rate, a grade or a count of something."""
    before = text[max(0, quantity.start - _REACH) : quantity.start]
    if quantity.dimension == "duration" and (old := _OLD.match(text, quantity.end)):
        return replace(quantity, dimension="age", end=old.end())
    if quantity.dimension == "duration" and _AGED.search(before) and _CLAUSE_ENDS.match(text, quantity.end):
        return replace(quantity, dimension="age")  # "She is 14 months", but not "she is 2 months behind".
    if quantity.dimension == "number" and (label := _LABEL.search(before)):
        return replace(quantity, dimension=f"label:{label[1].lower()}")
    counted = _COUNTED.match(text, quantity.end) if quantity.dimension == "number" else None
    if counted and not _NOT_COUNTED.fullmatch(counted[1]) and not (_AGED.search(before) and counted[1].endswith("ing")):
        noun = {"children": "child", "kids": "child", "people": "person", "staff": "employee"}.get(
            counted[1], counted[1]
        )
        quantity = replace(quantity, dimension=f"count:{noun.removesuffix('s')}")
    elif quantity.dimension == "number" and _is_an_age(quantity, before, text):
        year = 12 * MONTH
        return replace(quantity, dimension="age", low=quantity.low * year, high=quantity.high * year, unit=year)
    rate = _RATE.match(text, quantity.end)
    return replace(quantity, per=rate[1].lower()) if rate else quantity


def _is_an_age(number: Quantity, before: str, text: str) -> bool:
    """ "I am 19", "my dog is 11", or a number that stands alone among a person's facts: "19, student"."""
    stands_alone = re.search(r"(?:^|[,.;] )$", before) and re.match(
        r", | (?:last|next) (?:week|month)", text[number.end :]
    )
    is_whole = number.high % 1 == 0 and number.low > 0
    return number.high < _OLDEST and bool(_AGED.search(before) or (stands_alone and is_whole and number.low > 9))


def _bounded(quantity: Quantity, text: str) -> Quantity:
    """With the "at least" before it, or the "or more" after it."""
    reach = max(0, quantity.start - _REACH)
    if quantity.is_limit:
        opening = re.compile(r"\b(?:between|from) $", re.I).search(text, reach, quantity.start)
        return replace(quantity, start=opening.start()) if opening else quantity
    in_time = quantity.dimension in ("date", "day of year", "clock")
    for bound, words in [*_BOUNDS_BEFORE.items(), *(_BOUNDS_IN_TIME.items() if in_time else [])]:
        pattern = rf"\b(?:{words})[- ](?:(?:the )?(?:aged?(?: of)?|grade|band|level|about|the) )?$"
        if before := re.compile(pattern, re.I).search(text, reach, quantity.start):
            return _with_bound(replace(quantity, start=before.start()), bound)
    if after := _BOUND_AFTER.match(text, quantity.end):
        return _with_bound(replace(quantity, end=after.end()), _AT_LEAST if after.lastindex in (1, 3, 4) else _AT_MOST)
    return quantity


def _with_bound(quantity: Quantity, bound: int) -> Quantity:
    low, high = {
        _ABOVE: (_above(quantity.high), math.inf),
        _AT_LEAST: (quantity.low, math.inf),
        _BELOW: (-math.inf, _below(quantity.low)),
        _AT_MOST: (-math.inf, quantity.high),
    }[bound]
    return replace(quantity, low=low, high=high, is_limit=True)


def _above(number: float) -> float:
    return number + max(abs(number), 1) * 1e-9


def _below(number: float) -> float:
    return -_above(-number)
