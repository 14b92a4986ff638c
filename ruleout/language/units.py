"""The units that quantities are written in, and the words that numbers are."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float
    """In the dimension's smallest unit here: seconds, millimetres, grams and so on."""


_DAY = 86_400
MONTH = 30.4375 * _DAY
WORKING_DAY = _DAY + 1e-3  # A size of its own, by which it is told from a calendar day.

_SIZES: dict[str, dict[str, float]] = {
    "duration": {
        "seconds? secs?": 1,
        "minutes? mins?": 60,
        "hours? hrs? h": 3600,
        "(?:business|working|work).?days?": WORKING_DAY,
        "days? nights?": _DAY,
        "weeks? wks?": 7 * _DAY,
        "fortnights?": 14 * _DAY,
        "months? mths?": MONTH,
        "years? yrs?": 12 * MONTH,
        "decades?": 120 * MONTH,
    },
    "length": {
        "mm millimet(?:re|er)s?": 1,
        "cm centimet(?:re|er)s?": 10,
        "m met(?:re|er)s?": 1e3,
        "km kilomet(?:re|er)s?": 1e6,
        "inch(?:es)?": 25.4,
        "f(?:ee|oo)?t": 304.8,
        "yards?": 914.4,
        "miles?": 1_609_344,
    },
    "mass": {
        "mg milligrams?": 1e-3,
        "g grams?": 1,
        "kg kilos? kilograms?": 1e3,
        "tonnes?": 1e6,
        "oz ounces?": 28.3495,
        "lbs?": 453.592,
    },
    "area": {"ha hectares?": 1, "acres?": 0.404686},
    "volume": {"ml millilit(?:re|er)s?": 1, "l lit(?:re|er)s?": 1e3},
    "data": {"kb": 1, "mb megabytes?": 1e3, "gb gigabytes?": 1e6, "tb terabytes?": 1e9},
    "bandwidth": {"kbps": 1, "mbps meg": 1e3, "gbps": 1e6},
    "share": {"% per.?cent": 1},
    "celsius": {"°.?c degrees.(?:c|celsius) degrees?(?!.f) °(?!.?f) c": 1},
    "fahrenheit": {"°.?f degrees.(?:f|fahrenheit)": 1},
    "concentration": {"ppm": 1},
    "voltage": {"v volts?": 1},
    "pressure": {"bars?": 1, "psi": 0.0689476},
    "£": {"pounds? quid gbp": 1},
    "$": {"dollars? bucks usd": 1},
    "€": {"euros? eur": 1},
}
UNITS = {
    spelling: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
}
"""By a regular expression for each spelling."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
MULTIPLIERS = {"hundred": 100, "thousand": 1e3, "k": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
