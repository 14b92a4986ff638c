"""Finds tables among stacks of lines: short stacks side by side, in rows that share their columns."""

from collections.abc import Iterator, Sequence

from ruleout.retrieval.formats.layout.hyphens import Joiner
from ruleout.retrieval.formats.layout.lines import Line
from ruleout.retrieval.formats.rows import Row

Stack = list[Line]
Band = list[Stack]
"""Stacks side by side, or one alone."""

_TALLEST_CELL = 15  # lines; more is a column of the page.


def bands_of(stacks: Sequence[Stack]) -> list[Band]:
    bands: list[Band] = []
    for stack in stacks:
        if bands and _is_beside(bands[-1], stack):
            bands[-1].append(stack)
        else:
            bands.append([stack])
    return bands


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
    columns = [_extent(stack) for stack in max(table, key=len)]
    rows: list[Row] = []
    for band in table:
        cells = [""] * len(columns)
        for place, stack in enumerate(band):
            column = place if len(band) == len(columns) else _nearest(stack, columns)
            cells[column] = f"{cells[column]} {joiner.paragraph(stack).text}"
        rows.append(Row(cells, band[0][0].page, marked=not rows and all(stack[0].bold for stack in band)))
    return rows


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
    columns = [_extent(stack) for stack in max(table[:3] + table[-1:], key=len)]
    if len(band) == 1:  # A row with one cell filled, if more rows follow.
        in_one = sum(_overlap(_extent(band[0]), column) > 0 for column in columns) <= 1
        return in_one and len(following) > 1 and not first.bold and first.size <= above[0][0].size
    if first.page != above[0][0].page and first.bold and _texts(band) != _texts(table[0]):
        return False
    return len(band) > len(columns) or len({_nearest(stack, columns) for stack in band}) == len(band)


def _texts(band: Band) -> list[str]:
    return [line.text for stack in band for line in stack]


def _extent(stack: Stack) -> tuple[float, float]:
    return min(line.left for line in stack), max(line.right for line in stack)


def _overlap(first: tuple[float, float], second: tuple[float, float]) -> float:
    return min(first[1], second[1]) - max(first[0], second[0])


def _nearest(stack: Stack, columns: Sequence[tuple[float, float]]) -> int:
    return max(range(len(columns)), key=lambda column: _overlap(_extent(stack), columns[column]))
