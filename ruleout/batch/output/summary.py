"""The closing summary of a batch."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ruleout.batch.output.tasks import OF_AN_AUDIT, TASKS, Task, task_of
from ruleout.result import Result

_MOST_ERRORS = 10
_NAMES_ITS_PLACE = re.compile(r"(?:Line|Question) \d+: |Sheet .*, row \d+: ")


@dataclass
class Summary:
    tasks: Counter[Task] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    """The first few."""
    failed: int = 0
    """Rows that an error or a failed call spoilt."""
    is_audit: bool = False
    _in_error: int = 0
    _set_aside: int = 0
    _shared_warnings: list[str] | None = None

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Summary":
        summary = cls()
        for result in results:
            summary.add(result)
        return summary

    def add(self, result: Result) -> None:
        self.tasks[task_of(result)] += 1
        self.is_audit |= result.key is not None
        if result.set_aside:
            self._set_aside += 1
            return
        self.failed += result.failed
        self._in_error += result.status == "error"
        if result.error and len(self.errors) < _MOST_ERRORS:
            placed = _NAMES_ITS_PLACE.match(result.error) or result.line is None
            self.errors.append(result.error if placed else f"Line {result.line}: {result.error}")
        if not result.failed:
            shared = result.warnings if self._shared_warnings is None else self._shared_warnings
            self._shared_warnings = [warning for warning in shared if warning in result.warnings]

    @property
    def warnings(self) -> list[str]:
        """Those that concern the whole run, such as a skipped document: every answered or unsure row has them."""
        return self._shared_warnings or []

    @property
    def counts(self) -> dict[Task, int]:
        """The most urgent first. An audit also says what it did not find."""
        return {t: self.tasks[t] for t in TASKS if self.tasks[t] or (self.is_audit and t in OF_AN_AUDIT)}

    def __str__(self) -> str:
        total, counts = self.tasks.total(), ", ".join(task.counted(count) for task, count in self.counts.items())
        lines = [f"{total:,} question{'' if total == 1 else 's'}: {counts}."]
        causes = {
            "cannot be judged by ruleout": self._set_aside,
            "ended in an error": self._in_error,
            "had a call fail, which the same command tries again": self.failed - self._in_error,
        }
        if unjudged := [f"{count:,} {cause}" for cause, count in causes.items() if count]:
            lines.append(f"Of the rows to check, {'; '.join(unjudged)}.")
        return "\n".join(lines)
