"""A spreadsheet of results. It is written from a journal once the run is done, and replaces only its own self."""

import hashlib
import os
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, cast

from ruleout.batch.output.csv_file import write_csv
from ruleout.batch.output.grids import Grid, grids
from ruleout.batch.output.results_file import read_results
from ruleout.batch.questions import Bank
from ruleout.errors import InputError, RuleoutError
from ruleout.files.atomic import check_writable, replacing
from ruleout.files.sheets import WORKBOOK_SUFFIXES
from ruleout.result import Result

SUFFIXES = (".csv", ".xlsx")


class Spreadsheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = path.with_name(f"{path.name}.jsonl")
        self._receipts = path.with_name(f".{path.name}.sha256")
        """A line for each time that it was written: the file's digest, and the run's."""

    def check(self, run: str | None = None) -> None:
        """Refuses a file that ruleout did not write, that was edited since, or that is of another `run`."""
        check_writable(self.path)
        try:
            if not self.path.exists() or self.path.stat().st_size == 0:
                return
            with self.path.open("rb") as file:
                digest = _digest(file)
            receipts = self._receipts.read_text("ascii", "replace").splitlines() if self._receipts.exists() else []
        except OSError as error:
            raise RuleoutError(f"Cannot read {self.path}: {error.strerror}. If it is open, close it.") from error
        runs = [receipt.removeprefix(f"{digest} ") for receipt in receipts if receipt.startswith(digest)]
        if not runs:
            cause = "has been edited since ruleout wrote it" if receipts else "exists and is not a file of this run"
            raise InputError(f"{self.path} {cause}; rename it or choose another --out.")
        if run is not None and run not in runs:
            raise InputError(
                f"{self.path} holds results for other questions, documents or settings; "
                f"delete it and {self.journal.name}, or choose another --out."
            )

    def write(self, bank: Bank, source: Path, run: str) -> None:
        """Writes the results of `run` beside their questions."""
        sheets = grids(bank, self._results(run))
        try:
            if self.path.exists() and not os.access(self.path, os.W_OK):
                raise RuleoutError(f"Cannot write {self.path}: it is read-only.")
            with replacing(self.path) as file:
                self._fill(file, sheets, bank, source)
                self.check(run)  # It may have been saved over while the run went on.
                file.seek(0)
                # The receipt comes first, so that no kill can leave the file without one.
                with self._receipts.open("a", encoding="ascii") as receipts:
                    receipts.write(f"\n{_digest(file)} {run}")
        except RuleoutError as error:
            hint = " If it is open, close it." if isinstance(error.__cause__, PermissionError) else ""
            raise RuleoutError(
                f"{error}{hint} The results are safe in {self.journal}; the same command writes them out."
            ) from error

    def _results(self, run: str) -> Iterator[Result]:
        for result in read_results(self.journal):
            if result.run != run:
                raise RuleoutError(f"{self.journal} now holds results of another run; choose another --out.")
            yield result

    def _fill(self, file: BinaryIO, sheets: list[Grid], bank: Bank, source: Path) -> None:
        if self.path.suffix.lower() == ".csv":
            # Excel splits at the separator of its region, which is the one that it saved the questions with.
            write_csv(sheets, file, ";" if any(table.sheet.separator == ";" for table in bank.tables) else ",")
        else:
            from ruleout.batch.output.workbook import write_xlsx

            write_xlsx(sheets, file, numbers=source.suffix.lower() in WORKBOOK_SUFFIXES)


def _digest(file: BinaryIO) -> str:
    return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()
