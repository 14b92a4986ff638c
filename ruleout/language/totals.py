"""Works out what a person's amounts may come to, where a limit is set on their total."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from ruleout.language.quantities import Quantity, comparable, find_quantities

_TOTAL = re.compile(
    r"\b(?:in all|total|altogether|combined|between (?:you|them|us)"
    r"|(?:household|joint|family|our) (?:income|savings))\b",
    re.I,
)
_NO_INCOME = re.compile(
    r"\b(?:(?:my|our|the) rent|mortgage|bills?|costs?|(?:I|we) (?:pay|spend|owe)|savings|saved)\b", re.I
)
_EACH = re.compile(r" (?:each|apiece)\b(?! \w)", re.I)


def amounts_in(text: str, condition: str, limit: Quantity) -> list[Quantity]:
    """The text's quantities, as the condition counts them.

    "Two 250 litre butts" are 500 litres in all. Where the condition does not say that it means the total, they are
    anything from 250 to 500, which settles only a limit that lies outside that.
    """
    found = find_quantities(text)
    times = [_times(quantity, found[:place], text) for place, quantity in enumerate(found)]
    counts = {place - 1 for place, count in enumerate(times) if count > 1 and comparable(found[place], limit)}
    in_all = _TOTAL.search(condition)
    return [
        replace(quantity, low=quantity.low * (count if in_all else 1), high=quantity.high * count)
        for place, (quantity, count) in enumerate(zip(found, times, strict=True))
        if place not in counts
    ]


def as_part_of_a_total(amount: Quantity, parts: Sequence[tuple[Quantity, str]], condition: str) -> Quantity:
    """Anything from the amount to the sum of all `parts`, which may not all be of the thing that is meant.

    Each part comes with its sentence. Nothing is added where the person has given the total.
    """
    if amount.is_limit or not _TOTAL.search(condition) or any(_TOTAL.search(text) for _, text in parts):
        return amount
    others = [
        part for part, _ in parts if part is not amount and part.dimension == amount.dimension and not part.is_limit
    ]
    same_rate = all(part.per == amount.per for part in others)
    return replace(amount, high=amount.high + sum(part.high for part in others) if same_rate else math.inf)


def is_no_income(clause: str, condition: str) -> bool:
    """Whether the condition totals an income, and the clause speaks of what is paid out or put by."""
    return "income" in condition and bool(_NO_INCOME.search(clause))


def _times(amount: Quantity, earlier: Sequence[Quantity], text: str) -> float:
    """The count in "two 250 litre butts" or "3 shifts, 5 hours each"."""
    if not earlier or (count := earlier[-1]).is_limit or not count.dimension.startswith(("number", "count:")):
        return 1
    is_counted = text[count.end : amount.start] in (" ", " x ", " × ") or _EACH.match(text, amount.end)
    return count.low if is_counted and count.low > 1 and count.low % 1 == 0 else 1
