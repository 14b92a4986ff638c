"""The data sets that are published as plain text or tables."""

import csv
import io
import re
from collections.abc import Iterator

from ruleout.errors import InputError
from ruleout.evals.loaders.items import Item, choice, places_of
from ruleout.language.labels import labels_for

_LOGIQA_LABELS = labels_for(4)
_LOGIQA_LINES = 7
_ECQA_OPTIONS = [f"q_op{number}" for number in range(1, 6)]
_ECQA_COLUMNS = ["q_no", "q_text", *_ECQA_OPTIONS, "q_ans", "taskB"]


def logiqa(text: str) -> Iterator[Item]:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for start in range(0, len(lines), _LOGIQA_LINES):
        block = [line for _, line in lines[start : start + _LOGIQA_LINES]]
        if len(block) < _LOGIQA_LINES or block[0].upper() not in _LOGIQA_LABELS:
            raise InputError(f"line {lines[start][0]}: expected a key, a passage, a question and four options")
        key, passage, question, *printed = block
        options = [_spaced(option) for option in _in_label_order(printed)]
        yield {
            "id": str(start // _LOGIQA_LINES + 1),
            "question": _spaced(question),
            "context": _spaced(passage),
            **choice(options, places_of(key.upper(), _LOGIQA_LABELS)),
        }


def _in_label_order(printed: list[str]) -> list[str]:
    """The key means the printed label. Where labels are mangled, it means the position."""
    by_label = {line[0].upper(): line for line in printed if re.match(r"[A-Da-d](?:[.?]| (?=[A-Z]))", line)}
    lines = [by_label[label] for label in _LOGIQA_LABELS] if len(by_label) == len(printed) else printed
    return [_without_label(line, label) for label, line in zip(_LOGIQA_LABELS, lines, strict=True)]


def _without_label(line: str, label: str) -> str:
    """The translation moved some labels into the sentence, as in "Professor C.Lin"."""
    leading = rf"^(?:[{label}{label.lower()}][.?]|{label} (?=[A-Z]))"
    return re.sub(rf"{leading}|\b{label}\.(?=\w)", "", line, count=1).strip()


def _spaced(text: str) -> str:
    """Without a space after its full stops, a passage would be one long sentence."""
    return re.sub(r"(?<=[a-z0-9)%][.?!])(?=[A-Z])", " ", text)


def opentriviaqa(text: str) -> Iterator[Item]:
    before, *entries = re.split(r"^[ \t]*#Q\s", text, flags=re.MULTILINE)
    if before.strip():
        raise InputError("it does not begin with #Q")
    for number, entry in enumerate(entries, 1):
        # A question's own lines may begin with "A ", so options are looked for only after the key.
        question, *rest = re.split(r"^[ \t]*\^[ \t]", entry, maxsplit=1, flags=re.MULTILINE)
        if not rest:
            raise InputError(f"question {number} has no line '^ right answer'")
        key, *options = re.split(r"\n\s*[A-Z][ \t]", rest[0].strip())
        options = [option.strip() for option in options]
        yield {"id": str(number), "question": question.strip(), **choice(options, places_of(key, options))}


def ecqa(text: str) -> Iterator[Item]:
    (_, header), *rows = table_rows(text, ",")
    if missing := [column for column in _ECQA_COLUMNS if column not in header]:
        raise InputError(f"its first line names no column {missing[0]}")
    for line, cells in rows:
        if len(cells) != len(header):
            raise InputError(f"line {line}: {len(cells)} cells, where the header has {len(header)}")
        row = dict(zip(header, cells, strict=True))
        options = [row[column] for column in _ECQA_OPTIONS]
        yield {
            "id": row["q_no"],
            "question": row["q_text"],
            **choice(options, places_of(row["q_ans"], options)),
            "rationale": row["taskB"],
        }


def table_rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line that it ends on."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    if not rows:
        raise InputError("it has no rows")
    return rows
