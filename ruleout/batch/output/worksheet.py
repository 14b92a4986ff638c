"""Appends rows to a sheet, as text that stays text and in rows as high as their wrapped lines."""

import re
from collections.abc import Sequence
from itertools import chain, repeat
from math import ceil
from typing import Any

from rich.cells import cell_len

from ruleout.batch.questions.bank import FORMULA_MARKS

Cell = str | float | None

_LONGEST_CELL = 32_767
_LINE_HEIGHT, _MOST_LINES = 15, 27  # Excel's rows go up to 409 points.
_USUAL_WIDTH = 9
_FILLED = 0.92  # Of a line, since it breaks between words.
_WRAPPED = {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": "#BFBFBF"}
_COLOURS = {"red": "#FFC7CE", "amber": "#FFEB9C", "green": "#C6EFCE", "grey": "#E7E6E6"}
_STYLES: dict[str, dict[str, Any]] = {
    "title": {},
    "header": {**_WRAPPED, "bold": True, "bg_color": "#DDEBF7"},
    "body": _WRAPPED,
    **{name: {**_WRAPPED, "bg_color": colour} for name, colour in _COLOURS.items()},
}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class Styles:
    def __init__(self, book: Any) -> None:
        # With its quote prefix, text such as "=1+1" stays text even when it is edited.
        self._formats = {
            (name, guarded): book.add_format({**style, "quote_prefix": guarded})
            for name, style in _STYLES.items()
            for guarded in (False, True)
        }

    def format_for(self, value: Cell, style: str) -> Any:
        return self._formats[style, isinstance(value, str) and value.startswith(FORMULA_MARKS)]


class Worksheet:
    def __init__(self, sheet: Any, styles: Styles, widths: list[int]) -> None:
        self._sheet, self._styles, self._widths = sheet, styles, widths
        self.last = -1
        """The index of the last row written."""
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.set_landscape()
        sheet.set_margins(0.3, 0.3, 0.5, 0.5)
        sheet.fit_to_pages(1, 0)

    def append(self, values: Sequence[Cell], style: str | list[str]) -> None:
        """`style` is for the whole row, or a list with one for each cell."""
        self.last += 1
        # Not every program fits a row to its text on opening.
        if style != "title" and (lines := self._lines(values)) > 1:
            self._sheet.set_row(self.last, _LINE_HEIGHT * min(lines, _MOST_LINES) + 3)
        for column, value in enumerate(values):
            look = self._styles.format_for(value, style if isinstance(style, str) else style[column])
            if value is None or value == "":
                self._sheet.write_blank(self.last, column, None, look)
            elif isinstance(value, str):
                text = value if len(value) <= _LONGEST_CELL else f"{value[: _LONGEST_CELL - 1]}…"
                self._sheet.write_string(self.last, column, _CONTROLS.sub(" ", text), look)
            else:
                self._sheet.write_number(self.last, column, value, look)

    def _lines(self, values: Sequence[Cell]) -> int:
        sized = zip(values, chain(self._widths, repeat(_USUAL_WIDTH)), strict=False)
        return max((_wrapped_lines(text, width) for text, width in sized if isinstance(text, str)), default=1)


def _wrapped_lines(text: str, width: int) -> int:
    lengths = map(cell_len, text[: _MOST_LINES * width].split("\n"))
    return sum(1 if length <= width else ceil(length / (width * _FILLED)) for length in lengths)
