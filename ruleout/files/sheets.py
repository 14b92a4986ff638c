"""Reads CSV, TSV and XLSX files as rows of text, each cell as a spreadsheet displays it."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ruleout.errors import InputError
from ruleout.files.archives import check_unpacked_size
from ruleout.files.text import LARGEST_FILE, read_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MOST_CELLS = 20_000_000
_SEPARATORS = ",;\t|"
_SAMPLED_ROWS = 200
_LAST_ROW = 1_048_576
_WIDEST_GAP = 50  # empty columns


class Sheet(NamedTuple):
    name: str
    """Empty for CSV and TSV."""
    rows: list[list[str]]
    """`rows[0]` is row 1. Cells are stripped and a row ends at its last filled cell, so an empty row is `[]`.

    A cell that is merged downwards is repeated in each row that has anything else. A gap of more than 50 empty
    columns, as before a stray cell at XFD1, is closed to one."""
    hidden: bool = False
    separator: str | None = None
    pictured: frozenset[int] = frozenset()
    """The numbers of the rows in which a picture begins."""
    narrowest: int = 0
    """In CSV and TSV, the fewest cells that a row has, empty ones included."""
    spans: frozenset[tuple[int, int, int]] = frozenset()
    """Cells that are merged sideways: the row's number, and the slice of it that they cover."""
    emphasised: Mapping[tuple[int, int], frozenset[str]] = {}
    """Which of "bold", "underline" and "highlight" a cell has, by its row's number and its place in the row."""


def read_sheets(path: Path, separator: str | None = None) -> list[Sheet]:
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return [separated_sheet(read_text(path), path, separator)]
    check_unpacked_size(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of each feature that it would not save again.
            return _workbook(path)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own: damage surfaces as whatever it breaks.
        raise InputError(f"{path} is damaged, or is not an Excel workbook.") from error


def separated_sheet(text: str, path: Path, separator: str | None = None) -> Sheet:
    """The sheet in the `text` of a CSV or TSV file."""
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
        rows, narrowest = _Rows(path), 0
        reader = csv.reader(
            io.StringIO(source), delimiter=separator, skipinitialspace=True, quoting=quoting, strict=True
        )
        try:
            for number, cells in enumerate(reader, 1):
                filled = [(column, cell.strip()) for column, cell in enumerate(cells) if cell and not cell.isspace()]
                rows.add(number, filled)
                narrowest = min(narrowest or len(cells), len(cells)) if filled else narrowest
        except csv.Error:
            continue
        return Sheet("", rows.finished(), separator=separator, narrowest=narrowest)
    raise InputError(f'Row {rows.count + 1} of {path} has a stray quotation mark; inside quotes, write it as "".')


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """The real separator splits the header and every row, mostly into as many cells. Punctuation does not."""
    rows = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(filter(None, rows), _SAMPLED_ROWS)]
    split = Counter(width for width in widths if width > 1)
    width, count = split.most_common(1)[0] if split else (0, 0)
    # Shares, since a wrong separator also breaks up the quoted cells that have several lines.
    return 1000 * split.total() // max(len(widths), 1), 1000 * count // max(len(widths), 1), width


def _workbook(path: Path) -> list[Sheet]:
    from ruleout.files.xlsx import worksheets

    sheets, cells_before = [], 0
    for sheet in worksheets(path):
        gathered = _Rows(path, cells_before)
        emphasised: dict[tuple[int, int], frozenset[str]] = {}
        for number, cells in sheet.rows():
            if number > _LAST_ROW:
                raise InputError(f"{path} is damaged: it has a row {number:,}, past a workbook's last.")
            if cells:
                gathered.add(number, [(cell.column, cell.text) for cell in cells])
                emphasised |= {(number, cell.column): cell.emphasis for cell in cells if cell.emphasis}
        rows, cells_before = gathered.finished(), gathered.cells
        spans = frozenset(_unmerge(rows, sheet.merged))
        sheets.append(Sheet(sheet.name, rows, sheet.hidden, None, sheet.pictured(), 0, spans, emphasised))
    return sheets


def _unmerge(rows: list[list[str]], merged: list[Any]) -> Iterator[tuple[int, int, int]]:
    """Repeats cells downwards, and yields those that also run sideways."""
    for cells in merged:
        column, covered = cells.min_col - 1, rows[cells.min_row - 1 : cells.max_row]
        text = "".join(covered[0][column : column + 1]) if covered else ""
        for number, row in enumerate(covered if text else [], cells.min_row):
            if row:
                _put(row, column, text)
                yield from [(number, column, cells.max_col)] if cells.max_col > cells.min_col else []


class _Rows:
    """Lays filled cells out in rows, so that a distant cell costs no more than a near one."""

    def __init__(self, path: Path, cells_before: int = 0) -> None:
        self._path, self._cells_before = path, cells_before
        self._rows: list[list[str]] = []
        self._distant: list[tuple[list[str], int, str]] = []
        self._filled_rows = self._width = 0

    @property
    def count(self) -> int:
        return len(self._rows)

    @property
    def cells(self) -> int:
        """In the file so far, with each filled row as wide as its sheet's widest."""
        return self._cells_before + self._filled_rows * self._width + self.count - self._filled_rows

    def add(self, number: int, cells: Iterable[tuple[int, str]]) -> None:
        row: list[str] = []
        distant = len(self._distant)
        for column, text in cells:
            if column - len(row) > _WIDEST_GAP:
                self._distant.append((row, column, text))
            else:
                _put(row, column, text)
        self._rows += [[]] * (number - self.count)  # Empty rows share one list.
        self._rows[number - 1] = row
        self._filled_rows += bool(row) or len(self._distant) > distant
        self._width = max(self._width, len(row))
        self._check_size()

    def finished(self) -> list[list[str]]:
        places, last, closed = {}, self._width - 1, 0
        for column in sorted({column for _, column, _ in self._distant}):
            closed += column - last - 2 if column - last - 1 > _WIDEST_GAP else 0
            places[column], last = column - closed, max(last, column)
        self._width = last - closed + 1
        self._check_size()
        for row, column, text in self._distant:
            _put(row, places[column], text)
        return self._rows

    def _check_size(self) -> None:
        if self.cells > MOST_CELLS:
            raise InputError(f"{self._path} has more than the limit of {MOST_CELLS:,} cells.")


def _put(row: list[str], column: int, text: str) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = text
