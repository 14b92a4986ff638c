"""Finds a table's captions and header, and writes its rows as those of a pipe table."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ruleout.language.sentences import count_words, one_line
from ruleout.retrieval.blocks import BREAK, Block, as_heading, heading_trail, table_header, table_row, tidy

_QUANTITY = re.compile(r"\W{0,3}\d")
_YEAR = re.compile(r"\W*(?:19|20)\d\d\b(?!-\d\d-| *[a-z])")
_LONGEST_HEADER = 12  # words
_LONGEST_FORM = 15  # rows of labels and values


class Row(NamedTuple):
    cells: Sequence[str]
    """A merged cell is repeated in every place that it covers, but alone if it is as wide as the table."""
    page: int | None = None
    marked: bool = False
    """As a header, by its markup or by being all in bold."""
    labelled: bool = False
    """Its first cell is marked and some other is not, so it holds a label and values."""


def row_of(cells: Sequence[str], marks: Sequence[bool], page: int | None = None) -> Row:
    """A row whose cells are each marked as a header or not."""
    filled = [mark for cell, mark in zip(cells, marks, strict=False) if cell.strip()]
    marked = bool(filled) and all(filled)
    return Row(cells, page, marked, labelled=not marked and bool(filled and marks[0] and cells[0].strip()))


def row_blocks(table: Sequence[Row], headed: bool = False) -> Iterator[Block]:
    """`headed` is for formats whose first row is by custom a header."""
    rows = [row._replace(cells=[tidy(cell) for cell in row.cells]) for row in table]
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    rows = [
        row._replace(cells=[cell for column, cell in enumerate(row.cells) if column in used])
        for row in rows
        if any(row.cells)
    ]
    start = _first_row(rows)
    if 0 < start < len(rows) and (groups := _spread_groups(rows[start - 1], rows[start])):
        start -= 1
        rows[start : start + 2] = [groups, rows[start + 1]._replace(marked=True)]
    lead = "" if start < len(rows) else None
    captions, rows = [Block(_caption(row.cells), row.page, lead=lead) for row in rows[:start]], rows[start:]
    yield from captions
    if not rows:
        return
    caption = heading_trail(*(as_heading(block.text) for block in captions[:2]))
    count = _header_rows(rows, headed)
    names = [_label(column) for column in zip_longest(*(row.cells for row in rows[:count]), fillvalue="")]
    header, repeated, band = table_header(names), [row.cells for row in rows[:count]], ""
    body = [row for row in rows[count or 1 :] if row.cells not in repeated] or rows[count or 1 :]
    for row in [*rows[: 0 if count else 1], *_with_bands(body)]:
        if len(row.cells) == 1:
            band = as_heading(row.cells[0])
        yield Block(table_row(row.cells), row.page, header=header, lead=heading_trail(caption, band))
    yield BREAK


def _with_bands(body: Sequence[Row]) -> Sequence[Row]:
    """Where the first row has only a name, such rows head groups. Otherwise they are rows that lack their values."""
    if not body or any(body[0].cells[1:]) or not any(cell for row in body[1:2] for cell in row.cells[1:]):
        return body
    return [row if any(row.cells[1:]) else row._replace(cells=row.cells[:1]) for row in body]


def _first_row(rows: Sequence[Row]) -> int:
    """Titles and notes may stand above a table. They fill fewer cells than its header does."""
    wide = [at for at, row in enumerate(rows) if len(row.cells) > 1 and (row.marked or sum(map(bool, row.cells)) > 1)]
    if not wide:
        return len(rows)
    full = next((at for at in wide[:10] if rows[at].marked or all(rows[at].cells[1:])), wide[0])
    around = [cell for row in [*rows[wide[0] : full], *rows[full + 1 : full + 2]] for cell in row.cells]
    is_header = not any(map(_is_quantity, rows[full].cells)) and any(map(_QUANTITY.match, around))
    return full if is_header else wide[0]


def _spread_groups(upper: Row, header: Row) -> Row | None:
    """A CSV cannot merge cells. A name that a header repeats shows that the row above names groups of its columns."""
    if sum(map(bool, upper.cells[1:])) < 2 or len(set(header.cells)) == len(header.cells):
        return None
    cells = [*upper.cells, *[""] * (len(header.cells) - len(upper.cells))]
    for column in range(1, len(cells)):
        cells[column] = cells[column] or cells[column - 1]
    return Row(cells, upper.page, marked=True)


def _is_quantity(cell: str) -> bool:
    return bool(_QUANTITY.match(cell)) and not _YEAR.match(cell)


def _header_rows(rows: Sequence[Row], headed: bool) -> int:
    """How many rows are the header. None in doubt: data taken for a header would make every row say something false."""
    first, body = rows[0], [row.cells for row in rows[1:] if len(row.cells) > 1]
    if not body or first.labelled or any(cell.endswith(":") for cell in first.cells[:-1] if not first.marked):
        return 0
    if not first.marked or all(row.marked for row in rows):
        # Two columns are as often labels and their values, so it takes two signs of a header.
        units = {re.sub(r"\d[\d.,]*", "0", cells[1]) for cells in body if cells[1]}
        signs = (headed, len(body) > _LONGEST_FORM, len(units) == 1 and "0" in min(units))
        if (len(first.cells) == 2 and sum(signs) < 2) or _has_values(first.cells):
            return 0
        if not headed and any(map(_is_quantity, first.cells)):
            return 0
    count = 1
    while count < min(3, len(body)) and _groups_columns(rows[count - 1], rows[count]):
        count += 1
    return count


def _groups_columns(upper: Row, lower: Row) -> bool:
    """Whether the upper row names groups of the lower one's columns, like "Employees" over "Days" and "Pay"."""
    columns = list(zip(upper.cells, lower.cells, strict=False))
    grouped = any(above and above == beside and name != other for (above, name), (beside, other) in pairwise(columns))
    if lower.marked:
        return grouped or not all(upper.cells[1:])
    return grouped and not _has_values(lower.cells) and lower.cells[0] in ("", upper.cells[0])


def _has_values(cells: Sequence[str]) -> bool:
    quantities = filter(_is_quantity, cells[1:])
    prose = [cell for cell in cells if count_words(cell) > (3 if cell.endswith(".") else _LONGEST_HEADER)]
    return 2 * len({*quantities, *prose}) >= len(cells) - 1


def _label(column: Sequence[str]) -> str:
    return one_line(" ".join(dict.fromkeys(column)))


def _caption(cells: Sequence[str]) -> str:
    filled = [one_line(cell) for cell in cells if cell]
    return " ".join(filled) if len(filled) == 2 and filled[0].endswith(":") else " | ".join(filled)
