"""Writes results as CSV that Excel opens properly."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from ruleout.batch.output.findings import HEADERS
from ruleout.batch.output.grids import Grid
from ruleout.batch.questions.bank import FORMULA_MARKS, OUR_PREFIX

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")


def write_csv(grids: Sequence[Grid], file: BinaryIO, separator: str) -> None:
    """One header and a row for each question. Sheets follow one another, and share the columns that are named alike."""
    grids = [grid for grid in grids if grid.header]
    columns = list(dict.fromkeys(column for grid in grids for column in _numbered(grid.header)))
    several = len(grids) > 1
    # Without a byte-order mark, Excel reads the file in the system's code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), delimiter=separator)
    writer.writerow(_guarded([*(name for name, _ in columns), *HEADERS, *[f"{OUR_PREFIX}sheet"] * several]))
    for grid in grids:
        own = _numbered(grid.header)
        for cells, finding in grid.lines:
            if finding is None and (not any(cells) or cells == grid.header):
                continue
            given = dict(zip(own, cells, strict=True))
            added = ["" if cell is None else str(cell) for cell in (finding.cells if finding else [""] * len(HEADERS))]
            if finding and separator == ";":  # Where semicolons divide cells, the comma is the decimal mark.
                place = finding.cells._fields.index("confidence")
                added[place] = added[place].replace(".", ",")
            writer.writerow(_guarded([*(given.get(column, "") for column in columns), *added, *[grid.name] * several]))


def _numbered(header: list[str]) -> list[tuple[str, int]]:
    """Tells apart the columns that have the same header."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in header:
        numbered.append((name, seen[name]))
        seen[name] += 1
    return numbered


def _guarded(cells: Iterable[str]) -> list[str]:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return [
        f"'{cell}" if cell.lstrip().startswith(FORMULA_MARKS) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell
        for cell in cells
    ]
