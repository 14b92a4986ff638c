"""Reads Blackboard's upload format: a row for each question, with a code for its type in the first cell."""

from collections.abc import Sequence

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.unjudgeable import of_type
from ruleout.errors import InputError
from ruleout.language.labels import label_of

_UNJUDGED = {
    "ESS": "essay", "SR": "essay", "FIL": "essay", "MAT": "matching", "NUM": "numerical", "OP": "poll",
    "FIB_PLUS": "cloze", "JUMBLED_SENTENCE": "cloze", "QUIZ_BOWL": "cloze",
}  # fmt: skip
_CODES = {"MC", "MA", "TF", "ORD", "FIB", *_UNJUDGED}


def is_blackboard(rows: Sequence[Sequence[str]]) -> bool:
    """A table of one's own may have a column of such codes too, but it has a header and no "incorrect"."""
    filled = [row for row in rows[:200] if row]
    coded = [row for row in filled if len(row) > 1 and row[0].upper() in _CODES]
    choices = [row for row in coded if row[0].upper() in ("MC", "MA")]
    if 2 * len(coded) <= len(filled):
        return False
    return any("".join(row[3:4]).lower() in ("correct", "incorrect") for row in choices) or (
        not choices and coded[0] == filled[0]
    )


def read_blackboard(rows: Sequence[Sequence[str]]) -> list[Entry]:
    return [_entry(number, row) for number, row in enumerate(rows, 1) if row]


def _entry(line: int, row: Sequence[str]) -> Entry:
    code, cells = row[0].upper(), list(row[2:])
    entry = Entry(line, {"question": row[1] if len(row) > 1 else row[0]}, keys_are="letter")
    if code in ("MC", "MA"):
        verdicts = [cell.lower() for cell in cells[1::2]]
        entry.options = cells[::2]
        entry.key = [label_of(place) for place, verdict in enumerate(verdicts) if verdict == "correct"] or None
        entry.fields |= {"kind": "all"} if code == "MA" else {}
        if len(cells) % 2 or not cells or set(verdicts) - {"correct", "incorrect"}:
            entry.fault = InputError("Each option must be followed by a tab and the word correct or incorrect.")
    elif code == "TF":
        entry.options, entry.key = ["True", "False"], cells[:1] or None
    elif code == "FIB":
        entry.key = list(filter(None, cells)) or None
    elif code == "ORD":
        entry.right, entry.fields["kind"] = list(filter(None, cells)), "order"
    elif code in _UNJUDGED:
        entry.fault = of_type(_UNJUDGED[code])
    else:
        entry.fault = InputError("It does not begin with a type such as MC, MA or TF, and a tab.")
    return entry
