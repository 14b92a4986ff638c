"""Works out what the amounts in a sentence may come to, where a limit is set on their total."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ruleout.language.quantities import Quantity, comparable, find_quantities

_TOTAL = re.compile(r"\b(?:in all|total|altogether|combined|between (?:you|them|us))\b", re.I)
_EACH = re.compile(r" (?:each|apiece)\b(?! \w)", re.I)


def amounts_in(text: str, condition: str, limit: Quantity) -> list[Quantity]:
    """The text's quantities, as the condition counts them.

    "Two 250 litre butts" are 500 litres in all. Where the condition does not say that it means the total, they are
    anything from 250 to 500, which settles only a limit that lies outside that. Several amounts give a range too,
    since they may not all be of the thing that is meant.
    """
    found = find_quantities(text)
    times = [_times(quantity, found[:place], text) for place, quantity in enumerate(found)]
    parts = [(q, n) for q, n in zip(found, times, strict=True) if q.dimension == limit.dimension and not q.is_limit]
    if parts and _TOTAL.search(condition) and not _TOTAL.search(text) and len({q.per for q, _ in parts}) == 1:
        totals = [quantity.low * count for quantity, count in parts]
        return [replace(parts[0][0], low=min(totals), high=sum(totals))]
    counts = {place - 1 for place, count in enumerate(times) if count > 1 and comparable(found[place], limit)}
    return [replace(q, high=q.high * times[place]) for place, q in enumerate(found) if place not in counts]


def _times(amount: Quantity, earlier: Sequence[Quantity], text: str) -> float:
    """The count in "two 250 litre butts" or "3 shifts, 5 hours each"."""
    if not earlier or (count := earlier[-1]).is_limit or not count.dimension.startswith(("number", "count:")):
        return 1
    is_counted = text[count.end : amount.start] in (" ", " x ", " × ") or _EACH.match(text, amount.end)
    return count.low if is_counted and count.low > 1 and count.low % 1 == 0 else 1
