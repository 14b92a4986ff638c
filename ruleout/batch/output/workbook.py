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

from ruleout.batch.output import tasks
from ruleout.batch.output.findings import HEADERS
from ruleout.batch.output.grids import Grid
from ruleout.batch.output.summary import Summary
from ruleout.batch.output.worksheet import Cell, Styles, Worksheet
from ruleout.batch.questions.bank import FACTS_SHEET, OUR_SHEETS, WARNINGS_SHEET
from ruleout.language import reasons, wording
from ruleout.result import Result

_LONGEST_NAME = 31
_LONGEST_PROMPT = 255
_ADDED_WIDTHS = [18, 20, 44, 50, 18, 20, 16, 17, 16, 22]
_OWN_WIDTH = 90
"""For the user's columns together, so that the findings beside them are on the first screen."""
_TASK_STYLES = {tasks.CHANGE: "red", tasks.ANSWERED: "body", tasks.CONFIRMED: "body"}
_VERDICT_STYLES = {"entailed": "green", "contradicted": "red"}
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}|-?(?:0|[1-9][0-9]{0,4})\.[0-9]{0,3}[1-9]")


def write_xlsx(grids: Sequence[Grid], file: BinaryIO, numbers: bool) -> None:
    """With `numbers`, cells that show a plain number become one. All other cells are text."""
    packed = BytesIO()  # An archive left half-written on a full disk complains again when it is collected.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        _Writer(book, numbers).write(grids)
        try:
            book.close()
        except FileCreateError as error:
            cause: OSError = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # Closes the archive while its buffer is still open.
            raise cause from None
    file.write(packed.getbuffer())


class _Writer:
    """The user's sheets come first and keep their rows. Ours are added only when there is something to put on them."""

    def __init__(self, book: Any, numbers: bool) -> None:
        self._book, self._styles, self._numbers = book, Styles(book), numbers
        self._summary = Summary()
        self._facts: Worksheet | None = None

    def write(self, grids: Sequence[Grid]) -> None:
        sheets = [self._book.add_worksheet(name) for name in _sheet_names(grids)]
        opening = sheets[next((place for place, grid in enumerate(grids) if not grid.hidden), 0)]
        opening.activate()
        for sheet, grid in zip(sheets, grids, strict=True):
            self._write_questions(sheet, grid)
        if self._summary.warnings:
            self._write_warnings(opening)

    def _write_questions(self, sheet: Any, grid: Grid) -> None:
        if grid.hidden:
            sheet.hide()
        widths = [*_widths(grid), *_ADDED_WIDTHS] if grid.header else []
        rows = Worksheet(sheet, self._styles, widths)
        for title in grid.titles:
            rows.append(self._own(title), "title")
        if not grid.header:
            return
        rows.append([*self._own(grid.header), *HEADERS], "header")
        for cells, finding in grid.lines:
            if finding is None:
                rows.append(self._own(cells), "body")
                continue
            rows.append([*self._own(cells), *finding.cells], _style(finding.result))
            self._summary.add(finding.result)
            self._write_facts(finding.result)
        sheet.freeze_panes(len(grid.titles) + 1, 0)
        sheet.autofilter(len(grid.titles), 0, rows.last, len(widths) - 1)
        sheet.repeat_rows(len(grid.titles))

    def _write_facts(self, result: Result) -> None:
        if not (grid := reasons.fact_grid(result)):
            return
        if self._facts is None:
            self._facts = Worksheet(self._book.add_worksheet(FACTS_SHEET), self._styles, [30] * 12)
        facts = [f"“{wording.quote(fact)}”" for fact in grid.facts]
        self._facts.append([f"Line {result.line}: {result.question}", *facts, "Unknown"], "header")
        for candidate, cells, unknown in grid.rows:
            texts = [
                "\n".join(f"{wording.verdict(premise, result)}: {wording.statement(premise)}" for premise in cell)
                for cell in [*cells, unknown]
            ]
            styles = [_VERDICT_STYLES[reasons.cell_verdict(cell)] if cell else "body" for cell in cells]
            named = f"{wording.name(candidate, result)} ({wording.outcome(candidate, result)})"
            self._facts.append([named, *texts], ["body", *styles, "body"])
        self._facts.append([], "body")

    def _write_warnings(self, opening: Any) -> None:
        """The first shows as a prompt when the workbook opens, since rows above the user's would shift them."""
        sheet, warnings = self._book.add_worksheet(WARNINGS_SHEET), self._summary.warnings
        sheet.set_tab_color("red")
        rows = Worksheet(sheet, self._styles, [120])
        for warning in warnings:
            rows.append([warning], "amber")
        prompt = f"See the sheet {WARNINGS_SHEET}. {' '.join(filter(str.isprintable, warnings))}"
        prompt = prompt if len(prompt) <= _LONGEST_PROMPT else f"{prompt[: _LONGEST_PROMPT - 1]}…"
        title = wording.counted(len(warnings), "warning")
        opening.data_validation("A1", {"validate": "any", "input_title": title, "input_message": prompt})

    def _own(self, cells: list[str]) -> list[Cell]:
        return [float(cell) if self._numbers and _PLAIN_NUMBER.fullmatch(cell) else cell for cell in cells]


def _style(result: Result) -> str:
    return "grey" if result.status == "error" else _TASK_STYLES.get(tasks.task_of(result), "amber")


def _sheet_names(grids: Sequence[Grid]) -> list[str]:
    """Other programs allow names that Excel does not."""
    taken, names = set(OUR_SHEETS), []
    for grid in grids:
        name = re.sub(r"[][:*?/\\]", " ", grid.name)[:_LONGEST_NAME].strip("'") or "Questions"
        numbered = (f"{name[: _LONGEST_NAME - 7]} ({number})" for number in count(2))
        names.append(next(name for name in chain([name], numbered) if name.lower() not in taken))
        taken.add(names[-1].lower())
    return names


def _widths(grid: Grid) -> list[int]:
    """Wide columns give way in proportion, down to a width at which text still reads when wrapped."""
    wanted = [
        min(max(len(name) + 4, 6, *(len(row[column]) + 2 for row in grid.sample if column < len(row))), 45)
        for column, name in enumerate(grid.header)
    ]
    share = min(1.0, _OWN_WIDTH / sum(wanted))
    return [max(round(width * share), min(width, 14)) for width in wanted]
