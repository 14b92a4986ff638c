"""Reads a file of questions: JSON Lines, one question a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ruleout.errors import InputError
from ruleout.files import read_text
from ruleout.question import Question


class Row(NamedTuple):
    """A question, or why the line is not one."""

    line: int
    question: Question | InputError
    fields: dict[str, Any]


def read_questions(path: Path) -> list[Row]:
    rows = [_row(number, line) for number, line in _lines(read_text(path))]
    if not rows:
        raise InputError(f"{path} has no questions.")
    if not any(row.fields for row in rows):
        raise InputError(f"{path} is not JSON Lines: no line of it is a JSON object.")
    return rows


def _lines(text: str) -> Iterator[tuple[int, str]]:
    # Not splitlines: JSON strings may hold the other characters that it breaks at.
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _row(number: int, line: str) -> Row:
    try:
        fields = json.loads(line)
        # Refuses half a surrogate pair, which JSON allows and no output could hold.
        json.dumps(fields, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        return Row(number, InputError(f"Not valid JSON ({getattr(error, 'msg', None) or type(error).__name__})."), {})
    if not isinstance(fields, dict):
        return Row(number, InputError("Not a JSON object."), {})
    try:
        return Row(number, Question.parse(fields), fields)
    except InputError as error:
        return Row(number, error, fields)
