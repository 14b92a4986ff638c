"""Puts in reading order the lines that a PDF draws out of it: tables drawn by column, and the values of a form."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from statistics import median

from ruleout.retrieval.formats.layout.lines import Line

_LONGEST_CELL = 5  # Words, as a median. Longer lines are a column of prose.
_TIGHT = 1.35  # Spacing of lines, in sizes of their type.
_LOOSE = 4


def by_rows(lines: Sequence[Line]) -> list[Line]:
    """Columns of short lines, one drawn after the other and level row by row, are a table."""
    ordered: list[Line] = []
    columns: list[list[Line]] = []
    for run in [*_descents(lines), []]:
        if len(columns) == 1 and run:  # The first column follows on from the text above the table.
            above = [line for line in columns[0] if line.y < run[0].y - 0.5 * line.size]
            if _is_next_column(columns[0][len(above) :], run):
                ordered, columns = [*ordered, *above], [columns[0][len(above) :]]
        edge = _right(columns[-1]) if columns else inf
        cells = [line for line in run if line.left >= edge]
        if cells and cells == run[: len(cells)] and _is_next_column(columns[0], cells):
            columns.append(cells)
            if not (run := run[len(cells) :]):
                continue
        ordered += _transposed(columns, run)
        columns = [run]
    return ordered


def _descents(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Runs of lines, each lower than the last."""
    starts = [at for at, (line, after) in enumerate(pairwise(lines), 1) if after.y < line.y + 0.5 * line.size]
    yield from (list(lines[start:end]) for start, end in pairwise([0, *starts, len(lines)]) if start < end)


def _right(column: Sequence[Line]) -> float:
    return max(line.right for line in column)


def _is_next_column(first: Sequence[Line], column: Sequence[Line]) -> bool:
    levels = {round(line.y) for line in first}
    level = [line for line in column if round(line.y) in levels]
    if len(first) < 2 or len(level) < 2 or 2 * len(level) < len(first) or level[0].left < _right(first):
        return False
    return median(line.text.count(" ") for line in first) < _LONGEST_CELL


def _transposed(columns: list[list[Line]], following: Sequence[Line]) -> list[Line]:
    drawn = [line for column in columns for line in column]
    if len(columns) < 2:
        return drawn
    first = columns[0]
    steps = [(after.y - line.y) / line.size for line, after in pairwise(first)]
    if max(steps) <= _TIGHT:  # It may as well be one row, whose cells are wrapped.
        runs_on = any(
            line.text[0].islower() for column in columns for line in column[1:] if column[0].text[0].isupper()
        )
        more_rows = following and following[0].y - first[-1].y < _LOOSE * first[-1].size and len(following) > 1
        if len(first) < 3 or runs_on or (more_rows and following[0].right <= columns[1][0].left):
            return drawn
    # A row begins where two columns have a line, or after a gap. Any other line goes on with the cell above it.
    levels = Counter(round(line.y) for line in drawn)
    steps_down = pairwise([min(levels) - 1000, *sorted(levels)])
    starts = [y for above, y in steps_down if levels[y] > 1 or y - above > _TIGHT * first[0].size]
    return sorted(drawn, key=lambda line: bisect_right(starts, line.y + 0.5 * line.size))


def with_values(lines: Sequence[Line], values: Sequence[Line]) -> list[Line]:
    """A value goes after the label to its left, or else under the line above. A box goes before its label."""
    placed = list(lines)
    for value in sorted(values, key=lambda value: (round(value.y), value.left)):
        level = [at for at, line in enumerate(placed) if abs(line.y - value.y) < 0.7 * max(line.size, value.size)]
        before = max(
            (at for at in level if placed[at].left <= value.left), key=lambda at: placed[at].left, default=None
        )
        after = min((at for at in level if placed[at].left > value.left), key=lambda at: placed[at].left, default=None)
        if after is not None and value.text in "☒☐" and placed[after].left - value.right < 1.5 * value.size:
            placed[after] = replace(placed[after], text=f"{value.text} {placed[after].text}", left=value.left)
        elif before is not None:
            label = placed[before]
            text = label.text.rstrip("_. ") if label.right > value.left + label.size else label.text
            if text.endswith(":") or value.left - label.right < 1.5 * label.size:
                placed[before] = replace(label, text=f"{text} {value.text}", right=max(label.right, value.right))
            else:
                placed.insert(before + 1, replace(value, y=label.y, size=label.size))
        elif after is not None:
            placed.insert(after, replace(value, y=placed[after].y, size=placed[after].size))
        else:
            above = [at for at, line in enumerate(placed) if line.y < value.y and line.left < value.right]
            over = max(above, key=lambda at: (round(placed[at].y), placed[at].left), default=-1)
            placed.insert(over + 1, replace(value, size=placed[over].size) if above else value)
    return placed
