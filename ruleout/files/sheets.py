"""Reads CSV, TSV and XLSX files as rows of text, each cell as a spreadsheet displays it."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ruleout.errors import InputError
from ruleout.files.archives import check_unpacked_size
from ruleout.files.number_formats import displayed
from ruleout.files.text import LARGEST_FILE, read_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MOST_CELLS = 20_000_000
_SEPARATORS = ",;\t|"
_SAMPLED_ROWS = 200
_MERGED = re.compile(rb"mergeCell ref=[\"']([A-Z]+\d+:[A-Z]+\d+)[\"']")


class Sheet(NamedTuple):
    name: str
    """Empty for CSV and TSV."""
    rows: list[list[str]]
    """`rows[0]` is row 1. Cells are stripped and a row ends at its last filled cell, so an empty row is `[]`.

    A cell that is merged downwards is repeated in each row that has anything else."""
    hidden: bool = False
    separator: str | None = None
    pictured: frozenset[int] = frozenset()
    """The numbers of the rows in which a picture begins."""
    narrowest: int = 0
    """In CSV and TSV, the fewest cells that a row has, empty ones included."""
    spans: frozenset[tuple[int, int, int]] = frozenset()
    """Cells that are merged sideways: the row's number, and the slice of it that they cover."""


def read_sheets(path: Path, separator: str | None = None) -> list[Sheet]:
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return [_separated(path, separator)]
    check_unpacked_size(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of each feature that it would not save again.
            return _workbook(path)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own: damage surfaces as whatever it breaks.
        raise InputError(f"{path} is damaged, or is not an Excel workbook.") from error


def _separated(path: Path, separator: str | None) -> Sheet:
    text = read_text(path)
    csv.field_size_limit(LARGEST_FILE)
    if declared := re.match(r'"?sep=(.)"?\n', text, re.I):
        text, separator = text[declared.end() :], separator or declared[1]
    if separator is None:
        likeliest_first = "\t" * (path.suffix.lower() == ".tsv") + _SEPARATORS
        separator = max(likeliest_first, key=lambda candidate: _fit(text, candidate))
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)', re.M)
    readings: list[tuple[str, Any]] = [(text, csv.QUOTE_MINIMAL), (padding.sub('"', text), csv.QUOTE_MINIMAL)]
    if separator not in ",;":  # Such files are often written with no quoting at all.
        readings.append((text, csv.QUOTE_NONE))
    for source, quoting in readings:
        rows: list[list[str]] = []
        narrowest = 0
        reader = csv.reader(
            io.StringIO(source), delimiter=separator, skipinitialspace=True, quoting=quoting, strict=True
        )
        try:
            for cells in _Limit(path).counted(reader):
                rows.append(_trimmed(cells))
                narrowest = min(narrowest or len(cells), len(cells)) if rows[-1] else narrowest
        except csv.Error:
            continue
        return Sheet("", rows, separator=separator, narrowest=narrowest)
    raise InputError(f'Row {len(rows) + 1} of {path} has a stray quotation mark; inside quotes, write it as "".')


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """The real separator splits the header and every row, mostly into as many cells. Punctuation does not."""
    rows = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(filter(None, rows), _SAMPLED_ROWS)]
    split = Counter(width for width in widths if width > 1)
    width, count = split.most_common(1)[0] if split else (0, 0)
    # Shares, since a wrong separator also breaks up the quoted cells that have several lines.
    return 1000 * split.total() // max(len(widths), 1), 1000 * count // max(len(widths), 1), width


def _workbook(path: Path) -> list[Sheet]:
    from openpyxl import load_workbook

    limit, sheets = _Limit(path), []
    with (
        closing(load_workbook(path, read_only=True, keep_links=False)) as book,
        closing(_Computed(path)) as computed,
    ):
        for sheet in book.worksheets:
            rows = [
                _trimmed(_shown(cell, computed, sheet.title) for cell in cells)
                for cells in limit.counted(_cells(sheet))
            ]
            while rows and not rows[-1]:
                rows.pop()
            spans, hidden = frozenset(_unmerge(rows, _merged(sheet))), sheet.sheet_state != "visible"
            sheets.append(Sheet(sheet.title, rows, hidden, pictured=_pictured(sheet), spans=spans))
    return sheets


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Many programs state a sheet's size wrongly.
    yield from sheet.iter_rows()


def _shown(cell: Any, computed: "_Computed", sheet: str) -> str:
    if cell.value is None:
        return ""
    if cell.data_type == "f":
        stored = computed.cell(sheet, cell.row, cell.column)
        # A formula that no spreadsheet has ever calculated has no value to show.
        if stored.value is None and stored.data_type != "str":
            return str(getattr(cell.value, "text", cell.value))
        cell = stored
    if isinstance(cell.value, str):
        return cell.value.replace("_x000D_", "").replace("\r\n", "\n")
    return displayed(cell.value, cell.number_format)


class _Computed:
    """The stored values of formulas, asked for in order. openpyxl gives them only in a reading of their own."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._book: Any = None
        self._sheet, self._number = "", 0

    def cell(self, sheet: str, row: int, column: int) -> Any:
        from openpyxl import load_workbook

        self._book = self._book or load_workbook(self._path, read_only=True, keep_links=False, data_only=True)
        if sheet != self._sheet:
            self._sheet, self._number, self._rows = sheet, 0, _cells(self._book[sheet])
        while self._number < row:
            self._number, self._row = self._number + 1, next(self._rows)
        return self._row[column - 1]

    def close(self) -> None:
        if self._book:
            self._book.close()


def _merged(sheet: Any) -> list[Any]:
    """openpyxl's streaming reader does not give these, and parsing the sheet again would double the time."""
    from openpyxl.worksheet.cell_range import CellRange

    found: set[bytes] = set()
    text = b""
    with sheet.parent._archive.open(sheet._worksheet_path) as file:
        while chunk := file.read(2**20):
            text = text[-200:] + chunk
            found.update(_MERGED.findall(text))
    return [CellRange(cells.decode()) for cells in sorted(found)]


def _unmerge(rows: list[list[str]], merged: list[Any]) -> Iterator[tuple[int, int, int]]:
    """Repeats cells downwards, and yields those that also run sideways."""
    for cells in merged:
        column, covered = cells.min_col - 1, rows[cells.min_row - 1 : cells.max_row]
        text = "".join(covered[0][column : column + 1]) if covered else ""
        for number, row in enumerate(covered if text else [], cells.min_row):
            if row:
                row += [""] * (column + 1 - len(row))
                row[column] = text
                yield from [(number, column, cells.max_col)] if cells.max_col > cells.min_col else []


def _pictured(sheet: Any) -> frozenset[int]:
    """openpyxl's streaming reader passes over drawings."""
    from openpyxl.packaging.relationship import get_dependents
    from openpyxl.xml.constants import REL_NS
    from openpyxl.xml.functions import fromstring

    folder, _, file = sheet._worksheet_path.rpartition("/")
    archive, relations = sheet.parent._archive, f"{folder}/_rels/{file}.rels"
    if relations not in archive.NameToInfo:
        return frozenset()
    drawings = [link.target for link in get_dependents(archive, relations).find(f"{REL_NS}/drawing")]
    anchors = [anchor for name in drawings if name in archive.NameToInfo for anchor in fromstring(archive.read(name))]
    rows = [anchor.findtext("{*}from/{*}row") for anchor in anchors if anchor.find("{*}pic") is not None]
    return frozenset(int(row) + 1 for row in rows if row)


def _trimmed(cells: Iterable[str]) -> list[str]:
    row = [cell.strip() for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


class _Limit:
    def __init__(self, path: Path) -> None:
        self._path, self._cells = path, 0

    def counted(self, rows: Iterable[Any]) -> Iterator[Any]:
        for row in rows:
            self._cells += len(row) or 1
            if self._cells > MOST_CELLS:
                raise InputError(f"{self._path} has more than the limit of {MOST_CELLS:,} cells.")
            yield row
