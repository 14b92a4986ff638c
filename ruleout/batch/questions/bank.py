"""A question file as it was read."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ruleout.errors import InputError
from ruleout.files.sheets import Sheet
from ruleout.question import Question

OUR_PREFIX = "ruleout_"
"""Begins the header of each column that a spreadsheet of results adds."""
OUR_SHEETS = FACTS_SHEET, WARNINGS_SHEET = "ruleout_facts", "ruleout_warnings"
"""What a workbook of results may add."""
FORMULA_MARKS = ("=", "+", "-", "@")


class UnjudgeableError(InputError):
    """The question may be sound, but elimination over text cannot check it. The message says why."""


class Row(NamedTuple):
    """A question, or why the line is not one."""

    line: int
    question: Question | InputError
    fields: dict[str, Any]
    place: str = ""
    """Where the user finds it, if not at that line."""

    @property
    def where(self) -> str:
        return self.place or f"Line {self.line}"


class Table(NamedTuple):
    sheet: Sheet
    header: int | None
    """The header's row number: 0 if it has none, and None for a sheet without questions."""
    offset: int
    """What is added to a row's number to give its line, which runs on through the sheets."""


class Bank(NamedTuple):
    rows: list[Row]
    tables: list[Table]
    """Empty unless the questions are the rows of a table with columns."""
    notes: list[str]
    """What was inferred or passed over, for the user to check."""


@dataclass(slots=True)
class Entry:
    """A question as its file gives it, before the whole file has shown how its keys are meant."""

    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    """All but the options and the key."""
    options: list[str] = field(default_factory=list)
    """An empty one keeps its place, so that a key still points past it."""
    option_details: dict[int, dict[str, Any]] = field(default_factory=dict)
    """Descriptions and examples, by the option's place."""
    option_headers: tuple[str, ...] = ()
    key: list[str] | None = None
    key_header: str = ""
    """Set where the key's column was recognised, not named, and so might hold answers that are not options."""
    keys_are: str | None = None
    """The reading that the format itself prefers."""
    right: list[str] = field(default_factory=list)
    """Right answers that are kept apart from the options. For kind `order`, all the options in the right order."""
    marked: list[int] = field(default_factory=list)
    """The places of the options that a star, a tick or the like marks as right."""
    emphases: list[frozenset[str]] = field(default_factory=list)
    """Each option's styles, such as bold, where the format has them."""
    fault: InputError | None = None
    sheet: str = ""
    place: str = ""
    verbatim: dict[str, Any] | None = None
    """The JSON object, if it has ruleout's own field names."""

    @property
    def where(self) -> str:
        return self.place or f"Line {self.line}"
