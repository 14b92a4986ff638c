"""What every loader returns, and how upstream options and keys become a question's."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ruleout.batch.questions import Row
from ruleout.errors import InputError
from ruleout.language.labels import label_of
from ruleout.language.sentences import one_line
from ruleout.question import Question

Item = dict[str, Any]
"""The fields of one question, as a line of a question file has them."""

MERGED = "merged_options"


@dataclass(frozen=True)
class DataSet:
    rows: list[Row]
    documents: Mapping[str, str] = field(default_factory=dict)
    """File names and texts, for a set that is answered from a folder."""
    notes: Sequence[str] = ()
    """What the loader left out, for the report to say."""


def as_rows(items: Iterable[Item]) -> list[Row]:
    """An item that is no valid question stays, to be reported as an error."""
    rows = []
    for number, item in enumerate(items, 1):
        try:
            if item.get("kind") == "one" and not item["answer"]:
                raise InputError("The key is none of the options.")
            rows.append(Row(number, Question.parse(item), item))
        except InputError as error:
            rows.append(Row(number, error, item))
    return rows


def choice(options: Sequence[str], right: Collection[int], *, several: bool = False) -> Item:
    """Options and key, with an option that upstream repeats given once. `right` holds positions."""
    kept: list[tuple[str, bool]] = []
    merged = []
    for place, option in enumerate(options):
        is_right = place in right
        twin = next((at for at, (text, _) in enumerate(kept) if _duplicates(text, option)), None)
        # Under "all that apply", twins with opposite labels leave no right answer to score against.
        if twin is None or (several and kept[twin][1] != is_right):
            kept.append((option, is_right))
        else:
            kept[twin] = (kept[twin][0], kept[twin][1] or is_right)
            merged.append(option)
    item: Item = {
        "options": [text for text, _ in kept],
        "kind": "all" if several else "one",
        "answer": [label_of(place) for place, (_, is_right) in enumerate(kept) if is_right],
    }
    return item | {MERGED: merged} if merged else item


def places_of(key: str, names: Sequence[str]) -> list[int]:
    """Where the key stands among the options' labels or texts."""
    return [place for place, name in enumerate(names) if one_line(name) == one_line(key)]


def _duplicates(first: str, second: str) -> bool:
    """By `Question`'s own rule, under which case sometimes counts."""
    if one_line(first).casefold() != one_line(second).casefold():
        return False
    try:
        Question.parse({"question": "Which?", "options": [first, second]})
    except InputError:
        return True
    return False
