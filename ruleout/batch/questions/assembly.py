"""Turns a file's entries into questions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ruleout.batch.questions.bank import Entry, Row, UnjudgeableError
from ruleout.batch.questions.headers import NO_KEYS
from ruleout.batch.questions.keys import KeyReader, Readings, readings_of
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.marks import take_marks
from ruleout.batch.questions.markup import MEDIA, is_about_markup
from ruleout.batch.questions.shared_cells import without_labels
from ruleout.batch.questions.shuffling import relettered, shuffled
from ruleout.batch.questions.unjudgeable import needs_picture, points_at_media
from ruleout.errors import InputError
from ruleout.language.labels import label_of
from ruleout.options import read_option_objects
from ruleout.question import LONGEST_QUESTION, MOST_OPTIONS, Question, RepeatedOptionsError


def assemble(entries: list[Entry], layout: Layout, notes: list[str]) -> list[Row]:
    """Empties `entries` as it goes, so that a large file is not held twice."""
    sheets: dict[str, list[tuple[Entry, Readings]]] = defaultdict(list)
    readings = []
    for entry in entries:
        _check_size(entry)
        if not entry.verbatim:
            _use_plain_spaces(entry)
    take_marks([entry for entry in entries if len(entry.options) <= MOST_OPTIONS], notes)
    if all(entry.key or entry.right or entry.fault for entry in entries):  # The options themselves show the keys.
        notes[:] = [note.removesuffix(NO_KEYS) for note in notes]
    for entry in entries:
        readings.append(readings_of(entry))
        if entry.key and entry.key_header and any(entry.options) and not entry.fault:
            sheets[entry.sheet].append((entry, readings[-1]))
    for keyed in sheets.values():
        if not layout.keys and _keys_are_apart(keyed):
            notes.append(f"{keyed[0][0].key_header!r} is not among the options, so it is shuffled in as the right one.")
            for entry, fitting in keyed:
                for reading in fitting.keys() - {"text"}:
                    del fitting[reading]
                if not fitting:
                    entry.right, entry.key = entry.key or [], None
        keyed.clear()
    keys = KeyReader(entries, readings, layout.keys)
    rows = []
    entries.reverse()
    readings.reverse()
    while entries:
        entry = entries.pop()
        rows.append(_row(entry, keys.places(entry, readings.pop())))
    notes += keys.notes()
    return rows


def _check_size(entry: Entry) -> None:
    """Before the key is looked for among the options."""
    while entry.options and not entry.options[-1]:
        entry.options.pop()
    if (count := len(entry.options) + len(entry.right)) > MOST_OPTIONS:
        entry.fault = InputError(f"There are {count} options; the limit is {MOST_OPTIONS}.")
    elif sum(map(len, entry.key or [])) > LONGEST_QUESTION:
        entry.fault = InputError(f"The answer is longer than the limit of {LONGEST_QUESTION:,} characters.")


def _use_plain_spaces(entry: Entry) -> None:
    """Text that was copied from a web page has no-break spaces."""
    if isinstance(question := entry.fields.get("question"), str):
        entry.fields["question"] = question.replace("\u00a0", " ")
    for texts in (entry.options, entry.right, entry.key or []):
        texts[:] = [text.replace("\u00a0", " ") for text in texts]


def _keys_are_apart(keyed: Sequence[tuple[Entry, Readings]]) -> bool:
    """Whether the option columns hold only the wrong answers, though their headers do not say so."""
    strays = [(entry.key or [""])[0] for entry, fitting in keyed if not fitting]
    strays = [key for key in strays if not re.fullmatch("[A-Za-z]", key)]
    if len(strays) < 2 or 5 * len(strays) < len(keyed) or 10 * sum("text" in fits for _, fits in keyed) > len(keyed):
        return False
    # Keys that repeat are a code of some kind, not answers.
    if 5 * len(strays) >= 4 * len(keyed) and 2 * len(set(strays)) > len(strays):
        return True
    header = keyed[0][0].key_header
    raise InputError(
        f"{len(strays)} of {len(keyed)} keys, such as {strays[0][:80]!r}, name no option. If the options are only the "
        f'wrong ones, add --column "right={header}"; if those keys are mistakes, add --column "answer={header}".'
    )


def _row(entry: Entry, places: list[int] | None) -> Row:
    fields = _fields(entry, places)
    try:
        question = _question(entry, fields, places)
    except InputError as error:
        return Row(entry.line, error.with_traceback(None), entry.verbatim or fields, entry.place)
    # A run's digest is made of these, so a file in ruleout's own form keeps them as they are.
    with suppress(InputError):
        if entry.verbatim and not _has_option_objects(entry.verbatim) and Question.parse(entry.verbatim) == question:
            fields = entry.verbatim
    return Row(entry.line, question, fields, entry.place)


def _has_option_objects(fields: dict[str, Any]) -> bool:
    return any(name.strip().lower() == "options" and read_option_objects(value) for name, value in fields.items())


def _fields(entry: Entry, places: list[int] | None) -> dict[str, Any]:
    fields, texts = dict(entry.fields), entry.options if entry.verbatim else without_labels(entry.options)
    order = [place for place, text in enumerate(texts) if text]
    if entry.right and (order or fields.get("kind") == "order"):
        places = list(range(len(texts), len(texts) + len(entry.right)))
        texts = [*texts, *entry.right]
        order = shuffled(str(fields["question"]), texts, order, places)
    if "" in texts:
        texts = [relettered(text, order) for text in texts]
    key = (entry.right or entry.key) if places is None else [label_of(order.index(p)) for p in places if p in order]
    if order:
        details = entry.option_details
        fields["options"] = [{"text": texts[p], **details[p]} if p in details else texts[p] for p in order]
    if places is not None and key and fields.get("kind") != "order":
        key = list(dict.fromkeys(key))
        if len(key) > 1:
            fields.setdefault("kind", "all")
    if key is not None:
        fields["answer"] = key
    return fields


def _question(entry: Entry, fields: dict[str, Any], places: list[int] | None) -> Question:
    if entry.fault:
        raise entry.fault
    if not fields.get("context") and points_at_media(str(fields.get("question"))[:LONGEST_QUESTION]):
        raise needs_picture()
    if (
        any(MEDIA.search(option) for option in entry.options)
        and not entry.verbatim
        and not is_about_markup(str(fields["question"]))
    ):
        raise needs_picture()
    if entry.marked and places is not None and set(places) != set(entry.marked):
        keyed, marked = (", ".join(map(label_of, found)) for found in (places, entry.marked))
        raise InputError(f"The key is {keyed}, but {marked} is marked as right.")
    unplaced = entry.key is not None and places is None and any(entry.options)
    try:
        question = Question.parse({**fields, "answer": None} if unplaced else fields)
    except RepeatedOptionsError as error:
        raise error if entry.verbatim else UnjudgeableError(str(error)) from None
    if unplaced:
        key = ", ".join(entry.key or [])
        apart = f' If they are only the wrong ones, add --column "right={entry.key_header}".'
        hint = apart if entry.key_header and len(key) > 1 else ""
        raise InputError(f"The answer {key[:80]!r} names none of the options.{hint}")
    return question
