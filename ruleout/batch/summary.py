"""The closing summary of a batch."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ruleout.result import Result

_MOST_ERRORS = 10


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    keyed: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    """The first few."""
    failed: int = 0

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Summary":
        summary = cls()
        for result in results:
            summary.statuses[result.status] += 1
            summary.failed += result.failed
            summary.keyed[result.status] += result.correct is not None
            summary.right[result.status] += bool(result.correct)
            if result.error and len(summary.errors) < _MOST_ERRORS:
                summary.errors.append(
                    result.error if result.error.startswith("Line ") else f"Line {result.line}: {result.error}"
                )
        return summary

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.statuses.most_common())
        lines = [f"{self.statuses.total()} questions: {counts}."]
        if self.keyed.total():
            lines.append(f"Accuracy: {_rate(self.right.total(), self.keyed.total())}, best guesses included.")
        if 0 < self.keyed["answered"] < self.keyed.total():
            lines.append(f"Among those answered: {_rate(self.right['answered'], self.keyed['answered'])}.")
        if spoilt := self.failed - self.statuses["error"]:
            lines.append(f"A call failed in {spoilt} of the unsure ones; the same command tries them again.")
        return "\n".join(lines)


def _rate(right: int, total: int) -> str:
    return f"{right / total:.1%} ({right} of {total})"
