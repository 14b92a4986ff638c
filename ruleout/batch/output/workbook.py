"""Writes results as a workbook, a row at a time."""

import re
import traceback
from collections.abc import Sequence
from io import BytesIO
from itertools import chain, count
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from ruleout.batch.output.findings import HEADERS
from ruleout.batch.output.grids import Grid
from ruleout.batch.questions.bank import FORMULA_MARKS

_LONGEST_CELL = 32_767
_LONGEST_NAME = 31
_ADDED_WIDTHS = [26, 17, 16, 50, 22, 15, 21, 50]
_WRAPPED = {"text_wrap": True, "valign": "top"}
_RED, _AMBER, _GREY = ({**_WRAPPED, "bg_color": colour} for colour in ("#FFC7CE", "#FFEB9C", "#E7E6E6"))
_STYLES: dict[str, dict[str, Any]] = {
    "title": {},
    "header": {**_WRAPPED, "bold": True, "bg_color": "#DDEBF7"},
    "body": _WRAPPED,
    **dict.fromkeys(("disagrees", "several_hold", "none_holds"), _RED),
    **dict.fromkeys(("unsure", "not_covered"), _AMBER),
    "not_checked": _GREY,
}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}|-?(?:0|[1-9][0-9]{0,4})\.[0-9]{0,3}[1-9]")


def write_xlsx(grids: Sequence[Grid], file: BinaryIO, numbers: bool) -> None:
    """With `numbers`, cells that show a plain number become one. All other cells are text."""
    packed = BytesIO()  # An archive left half-written on a full disk complains again when it is collected.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        # With its quote prefix, text such as "=1+1" stays text even when it is edited.
        formats = {
            (name, guarded): book.add_format({**style, "quote_prefix": guarded})
            for name, style in _STYLES.items()
            for guarded in (False, True)
        }
        sheets = [book.add_worksheet(name) for name in _sheet_names(grids)]
        sheets[next((place for place, grid in enumerate(grids) if not grid.hidden), 0)].activate()
        for sheet, grid in zip(sheets, grids, strict=True):
            _SheetWriter(sheet, formats, numbers).write(grid)
        try:
            book.close()
        except FileCreateError as error:
            cause: OSError = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # Closes the archive while its buffer is still open.
            raise cause from None
    file.write(packed.getbuffer())


def _sheet_names(grids: Sequence[Grid]) -> list[str]:
    """Other programs allow names that Excel does not."""
    names: dict[str, str] = {}
    for grid in grids:
        name = re.sub(r"[][:*?/\\]", " ", grid.name)[:_LONGEST_NAME].strip("'") or "Questions"
        numbered = (f"{name[: _LONGEST_NAME - 7]} ({number})" for number in count(2))
        name = next(name for name in chain([name], numbered) if name.lower() not in names)
        names[name.lower()] = name
    return list(names.values())


class _SheetWriter:
    def __init__(self, sheet: Any, formats: dict[tuple[str, bool], Any], numbers: bool) -> None:
        self._sheet, self._formats, self._numbers = sheet, formats, numbers
        self._row = -1

    def write(self, grid: Grid) -> None:
        if grid.hidden:
            self._sheet.hide()
        for title in grid.titles:
            self._append(title, (), "title")
        if not grid.header:
            return
        widths = [*_widths(grid), *_ADDED_WIDTHS]
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        self._append(grid.header, HEADERS, "header")
        for cells, finding in grid.lines:
            self._append(cells, finding or (), finding.audit if finding and finding.audit in _STYLES else "body")
        self._sheet.freeze_panes(len(grid.titles) + 1, 0)
        self._sheet.autofilter(len(grid.titles), 0, self._row, len(widths) - 1)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def _append(self, own: list[str], added: Sequence[str | float | None], style: str) -> None:
        self._row += 1
        values = [float(cell) if self._numbers and _PLAIN_NUMBER.fullmatch(cell) else cell for cell in own]
        for column, value in enumerate([*values, *added]):
            look = self._formats[style, isinstance(value, str) and value.startswith(FORMULA_MARKS)]
            if value is None or value == "":
                self._sheet.write_blank(self._row, column, None, look)
            elif isinstance(value, str):
                self._write_text(column, value, look)
            else:
                self._sheet.write_number(self._row, column, value, look)

    def _write_text(self, column: int, text: str, look: Any) -> None:
        text = _CONTROLS.sub(" ", text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…")
        self._sheet.write_string(self._row, column, text, look)


def _widths(grid: Grid) -> list[int]:
    return [
        min(max(len(name) + 4, 8, *(len(row[column]) + 2 for row in grid.sample if column < len(row))), 40)
        for column, name in enumerate(grid.header)
    ]
