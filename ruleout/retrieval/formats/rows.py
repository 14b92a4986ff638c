"""Writes each row of a table with its headers, so that it can be read alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from ruleout.language.sentences import count_words, one_line
from ruleout.retrieval.blocks import as_heading, heading_trail
from ruleout.retrieval.formats.blocks import Block, tidy
from ruleout.retrieval.passages import LONGEST_PASSAGE

_QUANTITY = re.compile(r"\W{0,3}\d")
_YEAR = re.compile(r"\W*(?:19|20)\d\d\b(?!-\d\d-| *[a-z])")
_LONGEST_HEADER = 12  # words


class Row(NamedTuple):
    cells: Sequence[str]
    """A merged cell is repeated in every place that it covers, but alone if it is as wide as the table."""
    page: int | None = None
    marked: bool = False
    """As a header."""


def row_blocks(table: Sequence[Row], headed: bool = False) -> Iterator[Block]:
    """`headed` is for formats whose first row is by custom a header."""
    rows = [row._replace(cells=[tidy(cell) for cell in row.cells]) for row in table]
    rows = [row for row in rows if any(row.cells)]
    start = _first_row(rows)
    lead = "" if start < len(rows) else None
    captions, rows = [Block(_written(row.cells, []), row.page, lead=lead) for row in rows[:start]], rows[start:]
    yield from captions
    if not rows:
        return
    caption = heading_trail(*(as_heading(block.text) for block in captions[:2]))
    count = _header_rows(rows, headed)
    header = [_label(column) for column in zip_longest(*(row.cells for row in rows[:count]), fillvalue="")]
    unsure = "" if count or not rows[1:] or _has_values(rows[0].cells) else as_heading(_written(rows[0].cells, []))
    band = ""
    for row in _with_bands(rows[count:]):
        if len(row.cells) == 1:
            band = as_heading(row.cells[0])
        if text := "" if count and row.cells == rows[0].cells else _written(row.cells, header):
            # A row too long for one passage is cut, and every piece needs its subject.
            subject = as_heading(row.cells[0]) if count_words(text) > LONGEST_PASSAGE else ""
            yield Block(text, row.page, lead=heading_trail(caption, unsure, band, subject))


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


def _is_quantity(cell: str) -> bool:
    return bool(_QUANTITY.match(cell)) and not _YEAR.match(cell)


def _header_rows(rows: Sequence[Row], headed: bool) -> int:
    """Labelling a row with what was only the first row of data would make it say something false."""
    first, body = rows[0], [row.cells for row in rows[1:] if len(row.cells) > 1]
    if not body:
        return 0
    if first.marked:
        marked = next((position for position, row in enumerate(rows) if not row.marked or len(row.cells) == 1), 1)
        return marked if marked <= 3 else 1
    if _has_values(first.cells):
        return 0
    return int(headed or len(first.cells) > 2 or all(re.search(r"\d", " ".join(cells)) for cells in body))


def _has_values(cells: Sequence[str]) -> bool:
    quantities = filter(_is_quantity, cells[1:])
    prose = [cell for cell in cells if count_words(cell) > (3 if cell.endswith(".") else _LONGEST_HEADER)]
    return 2 * len({*quantities, *prose}) >= len(cells) - 1


def _label(column: Sequence[str]) -> str:
    return as_heading(" ".join(dict.fromkeys(column)))


def _written(cells: Sequence[str], header: Sequence[str]) -> str:
    if header and len(cells) > 1:
        labelled = zip_longest(header[: len(cells)], map(one_line, cells), fillvalue="")
        return "; ".join(
            text for text, _ in groupby(f"{name}: {cell}" if name else cell for name, cell in labelled if cell)
        )
    filled = [one_line(cell) for cell in cells if cell]
    return f"{filled[0].rstrip(':')}: {filled[1]}" if len(filled) == 2 else " | ".join(filled)
