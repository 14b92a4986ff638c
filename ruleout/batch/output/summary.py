"""The closing summary of a batch."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from ruleout.result import Audit, Result

_MOST_ERRORS = 10
_NAMES_ITS_PLACE = re.compile(r"(?:Line|Question) \d+: |Sheet .*, row \d+: ")


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    audits: Counter[str] = field(default_factory=Counter)
    keyed: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    """The first few."""
    failed: int = 0

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Summary":
        summary = cls()
        for result in results:
            summary.audits.update([result.audit] if result.audit else [])
            if result.set_aside:
                summary.statuses["not_checked"] += 1
                continue
            summary.statuses[result.status] += 1
            summary.failed += result.failed
            summary.keyed[result.status] += result.correct is not None
            summary.right[result.status] += bool(result.correct)
            if result.error and len(summary.errors) < _MOST_ERRORS:
                placed = _NAMES_ITS_PLACE.match(result.error)
                summary.errors.append(result.error if placed else f"Line {result.line}: {result.error}")
        return summary

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.statuses.most_common())
        lines = [f"{self.statuses.total()} questions: {counts}."]
        if self.keyed.total():
            audits = ", ".join(f"{self.audits[audit]} {audit}" for audit in get_args(Audit) if self.audits[audit])
            lines[:0] = [f"Audit of the keys: {audits}."] if audits else []
            lines.append(f"Accuracy: {_rate(self.right.total(), self.keyed.total())}, best guesses included.")
        if 0 < self.keyed["answered"] < self.keyed.total():
            lines.append(f"Among those answered: {_rate(self.right['answered'], self.keyed['answered'])}.")
        if spoilt := self.failed - self.statuses["error"]:
            lines.append(f"A call failed in {spoilt} of the unsure ones; the same command tries them again.")
        return "\n".join(lines)


def _rate(right: int, total: int) -> str:
    return f"{right / total:.1%} ({right} of {total})"
