"""CSV, TSV and XLSX: each visible sheet as one table or several."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from ruleout.errors import InputError
from ruleout.files.sheets import Sheet, read_sheets
from ruleout.retrieval.blocks import Block
from ruleout.retrieval.formats.reading import Reading, hidden_note, reading_of
from ruleout.retrieval.formats.registry import check_passage_count
from ruleout.retrieval.formats.rows import Row, row_blocks
from ruleout.retrieval.sections import could_be_heading

_RESULT_COLUMN = re.compile(r"ruleout_\w+", re.I)
_DEEPEST_HEADER = 100  # rows


class _Line(NamedTuple):
    cells: list[str]
    spans: list[range]
    """The columns that each of its merged cells covers."""


def read(path: Path) -> Reading:
    return sheets_reading(read_sheets(path))


def sheets_reading(sheets: list[Sheet]) -> Reading:
    check_passage_count(sum(bool(row) for sheet in sheets for row in sheet.rows))
    if any(_RESULT_COLUMN.fullmatch(cell) for sheet in sheets for row in sheet.rows[:_DEEPEST_HEADER] for cell in row):
        raise InputError("it holds results that ruleout wrote")
    hidden = [sheet.name for sheet in sheets if sheet.hidden and sheet.rows]
    return reading_of((_blocks(sheet) for sheet in sheets if not sheet.hidden), hidden_note("sheets", hidden))


def _blocks(sheet: Sheet) -> Iterator[Block]:
    if sheet.name and any(sheet.rows):
        yield Block(sheet.name, level=1)
    spans: dict[int, list[range]] = defaultdict(list)
    for number, start, end in sheet.spans:
        spans[number].append(range(start, end))
    for table in _tables([_Line(row, spans.get(number, [])) for number, row in enumerate(sheet.rows, 1)]):
        yield from row_blocks(list(_rows(table)), headed=True)


def _rows(table: list[_Line]) -> Iterator[Row]:
    width = max(len(line.cells) for line in table)
    in_body = under_groups = False
    for line, below in pairwise([*table, _Line([], [])]):
        cells = line.cells + [""] * (width - len(line.cells))
        if len(line.cells) == 1 and line.spans:
            yield Row(line.cells)
            continue
        groups = not in_body and _groups_columns(line, below.cells)
        for span in line.spans if in_body or groups else []:  # Above the header, they are only wide notes.
            cells[span.start : span.stop] = [cells[span.start]] * len(cells[span.start : span.stop])
        yield Row(cells, marked=groups or under_groups)
        in_body, under_groups = in_body or all(cells[1:]), groups


def _groups_columns(line: _Line, below: list[str]) -> bool:
    """Whether it is the upper row of a header, like "Employees" over "Days" and "Pay"."""
    groups = sum(sum(map(bool, below[span.start : span.stop])) > 1 for span in line.spans)
    return groups > 1 or (groups == 1 and line.cells[0] == below[0] != "")


def _tables(lines: list[_Line]) -> list[list[_Line]]:
    """An empty row is mostly just a gap. Another table begins at a new header, or at the same one under a title."""
    tables: list[list[_Line]] = [[]]
    header: list[str] = []
    for run in (list(run) for filled, run in groupby(lines, key=lambda line: bool(line.cells)) if filled):
        for line in run:
            above = tables[-1][-1].cells if header else []
            titled = len(above) == 1 and len(line.cells) > 1 and could_be_heading(above[0], first=True)
            after_gap = header and line is run[0] and _begins_a_table([cells for cells, _ in run], above)
            if after_gap or (titled and line.cells == header):
                tables.append([tables[-1].pop()] if titled else [])
                header = []
            tables[-1].append(line)
            header = header or (line.cells if sum(map(bool, line.cells)) > 1 else [])
    return [table for table in tables if table]


def _begins_a_table(run: list[list[str]], above: list[str]) -> bool:
    def has_numbers(row: list[str]) -> bool:
        return any(cell[:2].strip("$€£-")[:1].isdigit() for cell in row)

    rows = run[1:] if len(run[0]) == 1 else run
    is_header = len(rows) > 1 and len(rows[0]) > 1 and all(rows[0][1:]) and not has_numbers(rows[0])
    return is_header and all(map(has_numbers, rows[1:])) and (has_numbers(above) or len(above) != len(rows[0]))
