"""CSV, TSV and XLSX: a passage for each row."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ruleout.errors import InputError
from ruleout.retrieval.formats.blocks import Block, passages_of
from ruleout.retrieval.formats.rows import Row, row_blocks
from ruleout.retrieval.reading import Reading, check_passage_count
from ruleout.tables import Sheet, read_sheets

_RESULT_COLUMN = re.compile(r"ruleout_\w+", re.I)
_DEEPEST_HEADER = 100  # rows


def read(path: Path) -> Reading:
    sheets = read_sheets(path)
    check_passage_count(sum(bool(row) for sheet in sheets for row in sheet.rows))
    if any(_RESULT_COLUMN.fullmatch(cell) for sheet in sheets for row in sheet.rows[:_DEEPEST_HEADER] for cell in row):
        raise InputError("it holds results that ruleout wrote")
    passages = [passage for sheet in sheets if not sheet.hidden for passage in passages_of(_blocks(sheet))]
    hidden = [sheet.name for sheet in sheets if sheet.hidden and sheet.rows]
    return Reading(passages, f"hidden sheets are not read ({', '.join(hidden)})" if hidden else "")


def _blocks(sheet: Sheet) -> Iterator[Block]:
    if sheet.name and any(sheet.rows):
        yield Block(sheet.name, level=1)
    for table in _tables(sheet.rows):
        width = max(map(len, table))
        yield from row_blocks([Row(row + [""] * (width - len(row))) for row in table], headed=True)


def _tables(rows: list[list[str]]) -> list[list[list[str]]]:
    """An empty row is mostly just a gap. Another table begins where a title or a header follows it."""
    tables: list[list[list[str]]] = []
    has_rows = False
    for run in (list(run) for filled, run in groupby(rows, key=bool) if filled):
        if not tables or (has_rows and _begins_a_table(run, tables[-1][-1])):
            tables.append([])
            has_rows = False
        tables[-1] += run
        has_rows = has_rows or any(sum(map(bool, row)) > 1 for row in run)
    return tables


def _begins_a_table(run: list[list[str]], above: list[str]) -> bool:
    def has_numbers(row: list[str]) -> bool:
        return any(cell[:2].strip("$€£-")[:1].isdigit() for cell in row)

    rows = run[1:] if len(run[0]) == 1 else run
    is_header = len(rows) > 1 and len(rows[0]) > 1 and all(rows[0][1:]) and not has_numbers(rows[0])
    return is_header and all(map(has_numbers, rows[1:])) and (has_numbers(above) or len(above) != len(rows[0]))
