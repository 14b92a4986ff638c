"""Reads questions from JSON or JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.cells import Columns, is_yes
from ruleout.batch.questions.headers import Roles, described, plain, roles_of
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.nested_json import questions_in
from ruleout.errors import InputError
from ruleout.language.labels import labels_for

_OPTION_TEXT = (
    "text",
    "option",
    "answer",
    "answertext",
    "optiontext",
    "choicetext",
    "title",
    "value",
    "content",
    "label",
    "name",
)
_OPTION_DETAILS = {"description": "description", "desc": "description", "examples": "examples", "example": "examples"}
_MAYBE_KEYS = {"key", "solution", "right", "a"}
_VERDICTS = ("correct", "right", "wrong", "incorrect")
_OPTION_IS_RIGHT = ("correct", "iscorrect", "right", "isright", "isanswer", "correctanswer", "weight", "fraction")
_OPTION_NAMES = ("id", "key", "letter", "label", "optionid", "choiceid", "answerid")


def read_json(text: str, layout: Layout, notes: list[str]) -> list[Entry]:
    listed = _as_one_document(text, layout)
    items: dict[int, Any] = dict(_lines(text) if listed is None else enumerate(listed, 1))
    listed = questions_in(list(items.values()), layout) or listed
    if listed is not None:
        items = {n: item if isinstance(item, InputError) else _checked(item) for n, item in enumerate(listed, 1)}
    alike: dict[tuple[str, ...], dict[int, list[Any]]] = defaultdict(dict)
    for line, item in items.items():
        if isinstance(item, dict):
            alike[tuple(item)][line] = list(item.values())
    if items and not alike:
        raise InputError("It is not JSON Lines or a JSON list of questions: it has no JSON object.")
    for role, column in layout.column:
        if not any(plain(column) in map(plain, names) for names in alike):
            raise InputError(f"There is no field {column!r}, which --column names for {role}.")
    entries = [Entry(line, fault=item) for line, item in items.items() if isinstance(item, InputError)]
    asks = False
    for names, objects in alike.items():
        roles = _roles(dict(zip(names, next(iter(objects.values())), strict=True)), layout)
        if not _has_own_names(names, roles) or ("answer" not in roles and set(map(plain, names)) & _MAYBE_KEYS):
            notes.append(described(names, roles))
        asks |= "question" in roles
        entries += _entries(names, roles, objects, layout)
    if alike and not asks:
        fields = ", ".join(map(repr, next(iter(alike))[:12]))
        raise InputError(f"No field is named question; choose among {fields} with --column question=FIELD.")
    for entry in entries if listed else []:
        entry.place = f"Question {entry.line}"
    return sorted(entries, key=lambda entry: entry.line)


def _as_one_document(text: str, layout: Layout) -> list[Any] | None:
    """None for JSON Lines."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*(?:\[\s*[{\n]|\{ *\n)", text):
            place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"It is not valid JSON{place} ({_cause(error)}).") from None
        return None
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else None
    if "question" not in map(plain, whole) and not questions_in([whole], layout):
        lists = [v for v in whole.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if lists:
            return [item for items in lists for item in items]
    return [whole] if "\n" in text.strip() else None


def _lines(text: str) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    # Not splitlines: JSON strings may hold the other characters that it breaks at.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, _checked(json.loads(line))
            except (ValueError, RecursionError) as error:
                yield number, InputError(f"Not valid JSON ({_cause(error)}).")


def _checked(item: Any) -> dict[str, Any] | InputError:
    try:
        # Refuses half a surrogate pair, which JSON allows and no output could hold.
        json.dumps(item, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        return InputError(f"Not valid JSON ({_cause(error)}).")
    return item if isinstance(item, dict) else InputError("Not a JSON object.")


def _cause(error: Exception) -> str:
    return getattr(error, "msg", None) or type(error).__name__


def _roles(example: dict[str, Any], layout: Layout) -> Roles:
    """Beside ruleout's own names, other fields are the user's: they never reach a model, whatever they are called."""
    names = {plain(name): name for name in example}
    present = [pair for pair in layout.column if plain(pair[1]) in names]
    listing = names.get("answers") or names.get("a", "")
    answers = example.get(listing)
    if not present and "options" not in names and _are_objects(answers):
        keyed = "answer" in roles_of([name for name in example if name != listing], Layout(), True)
        present += [("options", listing)] if keyed or _unpacked(answers)[2] else []
    present += [("extra", name) for name in _flags(example) if plain(name) not in {plain(n) for _, n in present}]
    roles = roles_of(list(example), layout.model_copy(update={"column": tuple(present)}), own_names_first=True)
    used = {role: list(example)[columns[0]].strip().lower() for role, columns in roles.items()}
    foreign = {role for role, name in used.items() if name != role} - {role for role, _ in present}
    values = {role: list(example.values())[columns[0]] for role, columns in roles.items()}
    passed_over = {"id", "context"}
    if isinstance(values.get("answer"), dict) or _are_objects(values.get("answer")):
        passed_over.add("answer")
    if not foreign & {"question", "option", "options", "wrong"}:
        passed_over |= {"kind", "picture", *["answer"] * (used.get("answer") in _MAYBE_KEYS)}
    return {role: columns for role, columns in roles.items() if role not in foreign & passed_over}


def _flags(example: dict[str, Any]) -> list[str]:
    """Beside a key, or options that it cannot name, "correct": true says how someone else did."""
    options = [str(option).lower() for option in example["options"]] if type(example.get("options")) is list else []
    if "answer" not in example and (not options or {"true", "yes"} & set(options)):
        return []
    return [name for name, value in example.items() if isinstance(value, bool) and plain(name) in _VERDICTS]


def _are_objects(items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, dict) for item in items)


def _has_own_names(names: tuple[str, ...], roles: Roles) -> bool:
    return all(names[columns[0]].strip().lower() == role for role, columns in roles.items() if role != "extra")


def _entries(names: tuple[str, ...], roles: Roles, objects: dict[int, list[Any]], layout: Layout) -> Iterator[Entry]:
    columns = Columns(names, roles, layout)
    own = _has_own_names(names, roles)
    if (shared := columns.shared) is not None:
        columns.learn_separator([values[shared] for values in objects.values()])
    for line, values in objects.items():
        given = {role: values[found[0]] for role, found in roles.items()}
        verbatim = dict(zip(names, values, strict=True))
        marked: list[str] = []
        names_of_options: tuple[str, ...] = ()
        details = {} if shared is None else _details(values[shared])
        ids = [] if shared is None else _ids(values[shared])
        if shared is not None:
            values[shared], names_of_options, marked = _unpacked(values[shared])
        entry = columns.entry(line, values)
        entry.option_details = {} if marked else details  # Beside "correct", a description is likely to say why.
        entry.option_headers = entry.option_headers or names_of_options
        if marked and entry.key is None:
            entry.key, entry.keys_are = marked, "letter"
        elif entry.key and not own and all(part in ids and part not in entry.options for part in entry.key):
            entry.key, entry.keys_are = [labels_for(len(ids))[ids.index(part)] for part in entry.key], "letter"
        if own:
            _apply_own_rules(entry, verbatim, given.get("answer"), given.get("kind"))
        yield entry


def _unpacked(options: Any) -> tuple[Any, tuple[str, ...], list[str]]:
    """The texts, their names, and the labels of those marked right: options may be {"a": ...} or [{"text": ...}]."""
    if isinstance(options, dict) and options and all(isinstance(right, bool) for right in options.values()):
        options = [{"text": text, "correct": right} for text, right in options.items()]
    if isinstance(options, dict):
        names = sorted(options, key=lambda name: (len(name), name.lower()))
        return [options[name] for name in names], tuple(map(plain, names)), []
    if not (objects := _as_objects(options)):
        return options, (), []
    texts = [next((option[name] for name in _OPTION_TEXT if name in option), option) for option in objects]
    right = [any(is_yes(option.get(name)) for name in _OPTION_IS_RIGHT) for option in objects]
    return texts, (), [label for label, marked in zip(labels_for(len(texts)), right, strict=True) if marked]


def _as_objects(options: Any) -> list[dict[str, Any]]:
    """Each option as an object with plain field names, if any of them is an object."""
    if not isinstance(options, list) or not any(isinstance(option, dict) for option in options):
        return []
    objects = (option if isinstance(option, dict) else {"text": option} for option in options)
    return [{plain(name): value for name, value in option.items()} for option in objects]


def _ids(options: Any) -> list[str]:
    """What a key may call each option, as in {"id": 17, "text": ...}."""
    objects = _as_objects(options)
    name = next((name for name in _OPTION_NAMES if objects and all(name in option for option in objects)), None)
    return [str(option[name]) for option in objects] if name else []


def _details(options: Any) -> dict[int, dict[str, Any]]:
    """The description and examples of each option that has any, by its place."""
    found = (
        {field: option[name] for name, field in _OPTION_DETAILS.items() if option.get(name)}
        for option in _as_objects(options)
    )
    return {place: details for place, details in enumerate(found) if details}


def _apply_own_rules(entry: Entry, verbatim: dict[str, Any], key: Any, kind: Any) -> None:
    """In ruleout's own form a key is a label or an option's text, a capital letter being a label."""
    entry.verbatim, entry.key_header = verbatim, ""
    if kind not in (None, ""):
        entry.fields["kind"] = kind.strip().lower() if isinstance(kind, str) else kind
    if isinstance(key, bool) and not any(entry.options):
        entry.key = ["yes" if key else "no"]
    parts = key if isinstance(key, list) else [key]
    if key is not None:
        entry.keys_are = "letter" if any(isinstance(part, str) and part.isupper() for part in parts) else "text"
