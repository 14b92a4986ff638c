"""The order in which a reader takes boxes that are placed freely, as on a slide."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

_OVERLAP = 0.25  # Of a box's size. Boxes are drawn larger than their text, so neighbours often overlap a little.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    content: Any
    one_line: bool = False


def reading_order(boxes: Sequence[Box]) -> Iterator[list[Box]]:
    """Down the page, and a column at a time. Single lines that form a grid come as rows; every other box alone."""
    bands = _split(boxes, lambda box: (box.top, box.bottom))
    for beside, run in groupby(bands, key=lambda band: len(band) > 1):
        rows = list(run)
        together = [box for band in rows for box in band]
        columns = _split(together, lambda box: (box.left, box.right))
        if not beside:
            yield from rows
        elif all(box.one_line for box in together) and all(len(band) == len(columns) for band in rows):
            yield from (sorted(band, key=lambda box: box.left) for band in rows)
        elif len(columns) > 1 or len(rows) > 1:
            for part in columns if len(columns) > 1 else rows:
                yield from reading_order(part)
        else:
            yield from ([box] for box in sorted(together, key=lambda box: (box.top, box.left)))


def _split(boxes: Sequence[Box], extent: Callable[[Box], tuple[float, float]]) -> list[list[Box]]:
    """Groups of boxes with a gap between them, along one axis."""
    groups: list[list[Box]] = []
    reach = 0.0
    for box in sorted(boxes, key=extent):
        start, end = extent(box)
        margin = _OVERLAP * (end - start) / 2
        if not groups or start + margin >= reach:
            groups.append([])
            reach = end - margin
        groups[-1].append(box)
        reach = max(reach, end - margin)
    return groups
