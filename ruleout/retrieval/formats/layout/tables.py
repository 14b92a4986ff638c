"""Finds tables among stacks of lines: short stacks side by side, in rows that share their columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleout.retrieval.formats.layout.hyphens import Joiner
from ruleout.retrieval.formats.layout.lines import Line
from ruleout.retrieval.formats.rows import Row, row_of

Stack = list[Line]
Band = list[Stack]
"""Stacks side by side, or one alone."""

_TALLEST_CELL = 15  # lines; more is a column of the page.


def bands_of(stacks: Sequence[Stack]) -> list[Band]:
    bands: list[Band] = []
    for stack in stacks:
        if bands and len(bands[-1]) == 1 and (split := _lead_in_length(bands[-1][0], stack)):
            bands[-1:] = [[bands[-1][0][:split]], [bands[-1][0][split:]]]
        if bands and _is_beside(bands[-1], stack):
            bands[-1].append(stack)
        else:
            bands.append([stack])
    return bands


def _lead_in_length(first: Stack, beside: Stack) -> int:
    """How many lines of a stack stand close above a table, and only seem to be a part of its first cell."""
    above = sum(line.y < beside[0].y - 0.5 * line.size for line in first)
    introduces = 0 < above < len(first) and first[above - 1].text.endswith((":", "."))
    return above if introduces and len(first) - above < 4 and _is_beside([first[above:]], beside) else 0


def grouped(bands: Sequence[Band]) -> Iterator[list[Band]]:
    """The bands of each table together, and every other band alone."""
    table: list[Band] = []
    for position, band in enumerate(bands):
        following = bands[position + 1] if position + 1 < len(bands) else []
        if table and not _continues(table, band, following):
            yield table
            table = []
        if table or len(band) > 1:
            table.append(band)
        else:
            yield [band]
    if table:
        yield table


def rows_of(table: Sequence[Band], joiner: Joiner) -> list[Row]:
    columns = _columns(table)
    rows: list[Row] = []
    for band in table:
        cells, bold = [""] * len(columns), [False] * len(columns)
        groups = {} if rows else _column_groups(band, table[1], columns)
        for place, stack in enumerate(band):
            for column in groups.get(place, [place if len(band) == len(columns) else _nearest(stack, columns)]):
                cells[column], bold[column] = f"{cells[column]} {joiner.paragraph(stack).text}", stack[0].bold
        rows.append(row_of(cells, bold, band[0][0].page))
    return rows


def _columns(table: Sequence[Band]) -> list[tuple[float, float]]:
    """Those of the fullest rows, and any other without which two cells of a row would share a column."""
    columns = [_extent(stack) for stack in max(table, key=len)]
    for band in table:  # A header may be set to the left of its column and numbers to the right.
        if _fills(band, columns):
            extents = zip(columns, map(_extent, band), strict=True)
            columns = [(min(column[0], cell[0]), max(column[1], cell[1])) for column, cell in extents]
    for band in table:
        if len({_nearest(stack, columns) for stack in band}) < len(band):
            columns = sorted([*columns, *_outside(band, columns)])
    return columns


def _fills(band: Band, columns: Sequence[tuple[float, float]]) -> bool:
    """Whether it has a cell for each column, none of which reaches into a neighbouring one."""
    return len(band) == len(columns) and all(
        _extent(stack)[1] <= right[0] and left[1] <= _extent(following)[0]
        for (stack, following), (left, right) in zip(pairwise(band), pairwise(columns), strict=True)
    )


def _outside(band: Band, columns: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    return [extent for extent in map(_extent, band) if all(_overlap(extent, column) <= 0 for column in columns)]


def _column_groups(top: Band, below: Band, columns: Sequence[tuple[float, float]]) -> dict[int, range]:
    """The columns that each cell of a header's upper row stands over, as "Employees" does over "Days" and "Pay"."""
    names = {place: stack for place, stack in enumerate(top) if _extent(stack)[0] >= columns[0][1]}
    width, rest = divmod(len(columns) - 1, len(names) or len(columns))
    if width < 2 or rest or len(below) < len(columns) - 1 or any(stack[0].text[0].isdigit() for stack in below):
        return {}
    groups = {place: range(1 + at * width, 1 + (at + 1) * width) for at, place in enumerate(names)}
    return groups if all(_nearest(stack, columns) in groups[place] for place, stack in names.items()) else {}


def _is_beside(band: Band, stack: Stack) -> bool:
    last, slack = band[-1], 0.5 * stack[0].size
    top, bottom = min(cell[0].y for cell in band), max(cell[-1].y for cell in band)
    level = last[0].page == stack[0].page and stack[0].y <= bottom + slack and stack[-1].y >= top - slack
    return level and _extent(stack)[0] >= _extent(last)[1] and max(len(last), len(stack)) <= _TALLEST_CELL


def _continues(table: list[Band], band: Band, following: Band) -> bool:
    above, first = table[-1], band[0][0]
    gap = min(stack[0].y for stack in band) - max(stack[-1].y for stack in above)
    if first.page == above[0][0].page and not 0 < gap < 3.5 * first.size:
        return False
    columns = _columns(table[:3] + table[3:][-1:])
    if len(band) == 1:  # A row with one cell filled, if more rows follow.
        in_one = sum(_overlap(_extent(band[0]), column) > 0 for column in columns) <= 1
        return in_one and len(following) > 1 and not first.bold and first.size <= above[0][0].size
    if first.page != above[0][0].page and first.bold and _texts(band) != _texts(table[0]):
        return False
    columns = sorted([*columns, *_outside(band, columns)])
    return len(band) > len(columns) or len({_nearest(stack, columns) for stack in band}) == len(band)


def _texts(band: Band) -> list[str]:
    return [line.text for stack in band for line in stack]


def _extent(stack: Stack) -> tuple[float, float]:
    return min(line.left for line in stack), max(line.right for line in stack)


def _overlap(first: tuple[float, float], second: tuple[float, float]) -> float:
    return min(first[1], second[1]) - max(first[0], second[0])


def _nearest(stack: Stack, columns: Sequence[tuple[float, float]]) -> int:
    return max(range(len(columns)), key=lambda column: _overlap(_extent(stack), columns[column]))
