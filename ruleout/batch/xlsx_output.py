"""Writes results as a workbook, a row at a time."""

import re
from collections.abc import Sequence
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.styles.fonts import DEFAULT_FONT
from openpyxl.utils import get_column_letter

from ruleout.batch.findings import HEADERS
from ruleout.batch.grids import Grid
from ruleout.question_files.bank import FORMULA_MARKS

_LONGEST_CELL = 32_767
_ADDED_WIDTHS = [26, 17, 16, 50, 22, 15, 21, 50]
_RED, _AMBER, _GREY = "FFC7CE", "FFEB9C", "E7E6E6"
_COLOURS = {
    **dict.fromkeys(("disagrees", "several_hold", "none_holds"), _RED),
    **dict.fromkeys(("unsure", "not_covered"), _AMBER),
    "not_checked": _GREY,
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}|-?(?:0|[1-9][0-9]{0,4})\.[0-9]{0,3}[1-9]")


def write_xlsx(grids: Sequence[Grid], file: BinaryIO, numbers: bool) -> None:
    """With `numbers`, cells that show a plain number become one. All other cells are text."""
    book = Workbook(write_only=True)
    wrapped = Alignment(wrap_text=True, vertical="top")
    book.add_named_style(NamedStyle("body", DEFAULT_FONT, alignment=wrapped))
    book.add_named_style(NamedStyle("header", Font(DEFAULT_FONT.name, 11, b=True), _fill("DDEBF7"), alignment=wrapped))
    for audit, colour in _COLOURS.items():
        book.add_named_style(NamedStyle(audit, DEFAULT_FONT, _fill(colour), alignment=wrapped))
    for grid in grids:
        _write_sheet(book.create_sheet(grid.name or "Questions"), grid, numbers)
    book.active = next((place for place, grid in enumerate(grids) if not grid.hidden), 0)
    book.save(file)


def _write_sheet(sheet: Any, grid: Grid, numbers: bool) -> None:
    def own(cells: list[str], style: str | None) -> list[Any]:
        return [_cell(sheet, float(c) if numbers and _PLAIN_NUMBER.fullmatch(c) else c, style) for c in cells]

    header_row = len(grid.titles) + 1
    sheet.sheet_state = "hidden" if grid.hidden else "visible"
    if grid.header:
        sheet.freeze_panes = f"A{header_row + 1}"
        for column, width in enumerate([*_widths(grid), *_ADDED_WIDTHS], 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
    for title in grid.titles:
        sheet.append(own(title, None))
    if not grid.header:
        return
    sheet.append(own([*grid.header, *HEADERS], "header"))
    last_row = header_row
    for cells, finding in grid.lines:
        style = finding.audit if finding and finding.audit in _COLOURS else "body"
        sheet.append([*own(cells, style), *(_cell(sheet, value, style) for value in finding or ())])
        last_row += 1
    sheet.auto_filter.ref = f"A{header_row}:{get_column_letter(len(grid.header) + len(HEADERS))}{last_row}"


def _cell(sheet: Any, value: str | float | None, style: str | None) -> Any:
    if isinstance(value, str):
        value = _NOT_IN_XML.sub(" ", value if len(value) <= _LONGEST_CELL else f"{value[: _LONGEST_CELL - 1]}…") or None
    if value is None and style not in _COLOURS:
        return None
    cell = WriteOnlyCell(sheet, value)
    if style:
        cell.style = style
    if isinstance(value, str):
        cell.data_type = "s"  # openpyxl takes "=1+1" for a formula, and "#N/A" for an error.
        if value.startswith(FORMULA_MARKS):
            cell.quotePrefix = True  # So that it stays text when it is edited.
    return cell


def _widths(grid: Grid) -> list[int]:
    return [
        min(max(len(name) + 4, 8, *(len(row[column]) + 2 for row in grid.sample if column < len(row))), 40)
        for column, name in enumerate(grid.header)
    ]


def _fill(colour: str) -> PatternFill:
    return PatternFill("solid", start_color=f"FF{colour}")
