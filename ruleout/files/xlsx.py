"""Streams the filled cells of an XLSX workbook, each as a spreadsheet displays it.

It uses the parser behind openpyxl's streaming reader. That reader makes an object for every empty cell before a row's
last, and drops superscripts, merged cells and pictures.
"""

from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_dependents
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import REL_NS
from openpyxl.xml.functions import fromstring

from ruleout.files.number_formats import displayed
from ruleout.language.scripts import with_scripts


class Cell(NamedTuple):
    column: int
    """Counted from 0."""
    text: str
    emphasis: frozenset[str] = frozenset()


class Worksheet:
    def __init__(self, sheet: Any) -> None:
        self._sheet, self._book = sheet, sheet.parent
        self._style = cache(self._format_and_emphasis)
        self.name: str = sheet.title
        self.hidden: bool = sheet.sheet_state != "visible"
        self.merged: list[Any] = []
        """The ranges of merged cells, once the rows have been read."""

    def rows(self) -> Iterator[tuple[int, list[Cell]]]:
        """Each stored row's number, and its filled cells."""
        with self._sheet._get_source() as source:
            parser = _Parser(
                source,
                self._sheet._shared_strings,
                data_only=True,
                epoch=self._book.epoch,
                date_formats=self._book._date_formats,
                timedelta_formats=self._book._timedelta_formats,
                rich_text=True,
            )
            for number, stored in parser.parse():
                cells = (self._cell(cell) for cell in stored if cell["value"] is not None)
                yield number, [cell for cell in cells if cell.text]
        merged: Any = parser.merged_cells
        self.merged = [CellRange(cells.ref) for cells in merged.mergeCell] if merged else []

    def pictured(self) -> frozenset[int]:
        """The numbers of the rows in which a picture begins."""
        folder, _, file = self._sheet._worksheet_path.rpartition("/")
        archive, relations = self._book._archive, f"{folder}/_rels/{file}.rels"
        if relations not in archive.NameToInfo:
            return frozenset()
        drawings = [link.target for link in get_dependents(archive, relations).find(f"{REL_NS}/drawing")]
        anchors = [at for name in drawings if name in archive.NameToInfo for at in fromstring(archive.read(name))]
        rows = [anchor.findtext("{*}from/{*}row") for anchor in anchors if anchor.find("{*}pic") is not None]
        return frozenset(int(row) + 1 for row in rows if row)

    def _cell(self, stored: dict[str, Any]) -> Cell:
        value, (number_format, emphasis) = stored["value"], self._style(stored["style_id"] or 0)
        if isinstance(value, list | tuple):
            value = _rich_text(value)
        text = value.replace("_x000D_", "").replace("\r\n", "\n") if isinstance(value, str) else None
        return Cell(stored["column"] - 1, (displayed(value, number_format) if text is None else text).strip(), emphasis)

    def _format_and_emphasis(self, style_id: int) -> tuple[str | None, frozenset[str]]:
        cell: Any = ReadOnlyCell(self._sheet, 1, 1, None, style_id=style_id)
        try:
            font, fill = cell.font, cell.fill
        except IndexError:  # Some programs write no styles at all.
            return None, frozenset()
        filled = getattr(fill, "patternType", None) and str(fill.fgColor.value)[-6:] not in ("FFFFFF", "0")
        shown = {"bold": font.b, "underline": font.u, "highlight": filled}
        return cell.number_format, frozenset(style for style, on in shown.items() if on)


def worksheets(path: Path) -> Iterator[Worksheet]:
    with closing(load_workbook(path, read_only=True, keep_links=False, rich_text=True)) as book:
        yield from map(Worksheet, book.worksheets)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """A formula that no spreadsheet has ever calculated has no value, so it is shown itself."""
        cell: Any = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] != "str" and (formula := element.find("{*}f")) is not None:
            cell["value"] = f"={formula.text or ''}"
        return cell


def _rich_text(runs: Any) -> str:
    """A cell whose parts have fonts of their own. A part that is struck out is left out."""
    parts = [(str(run), getattr(run, "font", None)) for run in runs]
    return with_scripts((text, font and font.vertAlign) for text, font in parts if not (font and font.strike))
