"""Sets each result beside its question, in the user's own rows and columns."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ruleout.batch.output.findings import Finding, finding
from ruleout.batch.questions import Bank, Row, Table
from ruleout.errors import RuleoutError
from ruleout.language.labels import labels_for
from ruleout.question import MOST_OPTIONS
from ruleout.result import Result

_MOST_FIELDS = 1_000


class Line(NamedTuple):
    cells: list[str]
    finding: Finding | None = None


class Grid(NamedTuple):
    """One sheet of the output. Its lines are made as they are asked for."""

    name: str
    titles: list[list[str]]
    """The rows above the header, or all the rows of a sheet without questions."""
    header: list[str]
    lines: Iterable[Line]
    sample: list[list[str]]
    """Some rows, to size the columns by."""
    hidden: bool = False


def grids(bank: Bank, results: Iterable[Result]) -> list[Grid]:
    """Joins each row to the result that names its line. Of two such results, the later counts."""
    asked = {row.line for row in bank.rows}
    findings = {result.line: finding(result) for result in results if result.line and result.line in asked}
    if missing := asked - findings.keys():
        raise RuleoutError(f"There is no result for the question on line {min(missing)}.")
    if not bank.tables:
        return [_of_fields(bank.rows, findings)]
    return [_of_table(table, findings) for table in bank.tables]


def _of_table(table: Table, findings: Mapping[int, Finding]) -> Grid:
    sheet, header = table.sheet, table.header
    if header is None:
        return Grid(sheet.name, sheet.rows, [], [], sheet.rows[:50], sheet.hidden)
    width = max(map(len, sheet.rows))
    names = sheet.rows[header - 1] if header else [f"column {letter}" for letter in labels_for(width)]
    lines = (
        Line(_padded(row, width), findings.get(table.offset + number))
        for number, row in enumerate(sheet.rows[header:], header + 1)
    )
    titles = sheet.rows[: max(header - 1, 0)]
    return Grid(sheet.name, titles, _padded(names, width), lines, sheet.rows[header : header + 50], sheet.hidden)


def _of_fields(rows: list[Row], findings: Mapping[int, Finding]) -> Grid:
    """For a file that is not a table: a column for each field, and for each option."""
    spans: Counter[str] = Counter({"question": 0} if not any(row.fields for row in rows) else {})
    for row in rows:
        for name, value in row.fields.items():
            listed = name.lower() == "options" and isinstance(value, list)
            spans[name] = max(spans[name], min(len(value), MOST_OPTIONS) if listed else 0)
    fields = sorted(spans.items(), key=lambda field: field[0] != "id")[:_MOST_FIELDS]
    header = [title for name, span in fields for title in [f"option {a}" for a in labels_for(span)] or [name]]

    def cells(row: Row) -> list[str]:
        found = []
        for name, span in fields:
            value = row.fields.get(name)
            several = value if span and isinstance(value, list) else [value]
            found += _padded([_text(part) for part in several[: span or 1]], span)
        return found

    lines = (Line(cells(row), findings[row.line]) for row in rows)
    return Grid("", [], header, lines, [cells(row) for row in rows[:50]])


def _text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "; ".join(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
