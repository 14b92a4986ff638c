"""Makes an entry of a table's row, or of a JSON object, once its columns have roles."""

import json
from collections.abc import Sequence
from typing import Any

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.headers import Roles, plain
from ruleout.batch.questions.layout import Layout, Role
from ruleout.batch.questions.marks import TICKS, find_mark
from ruleout.batch.questions.shared_cells import separator_of, split_cell
from ruleout.batch.questions.unjudgeable import needs_picture, of_type
from ruleout.errors import InputError
from ruleout.language.labels import label_of
from ruleout.question import Question

_KINDS = {
    "one": "one",
    "all": "all multiselect multipleselect multipleanswer multipleanswers multipleresponse checkbox checkboxes",
    "order": "order ordering sequence",
    "truth": "truefalse trueorfalse tf boolean",
    "open": "open openended shortanswer shorttext typeanswer fillin fillblank fillintheblank fillintheblanks "
    "fillinblank fillinthegap gapfill fib",
}
_YES = {"true", "t", "yes", "y", "1", "x", "*", "correct", "right", "100", "100%", "si", "sim", "ja", "oui", *TICKS}
_NO = {"false", "f", "no", "n", "0", "", "-", "incorrect", "wrong", "0%", "nein", "non", "✗", "✘", "❌"}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}


class Columns:
    def __init__(self, headers: Sequence[str], roles: Roles, layout: Layout) -> None:
        self._headers, self._roles, self._layout = headers, roles, layout
        self._separator = layout.option_separator or "\n"
        wrong = roles.get("wrong", [])
        lists_wrong = len(wrong) == 1 and (plain(headers[wrong[0]]).endswith("s") or layout.option_separator)
        self.shared = wrong[0] if lists_wrong else roles.get("options", [None])[0]
        """The column whose cells hold several options."""
        self._lists_right = bool(lists_wrong) and [plain(headers[c])[-1:] for c in roles.get("right", [])] == ["s"]
        self._option_headers = tuple(plain(headers[column]) for column in roles.get("option", []))
        used = {c for role, columns in roles.items() if role not in ("kind", "picture", "extra") for c in columns}
        used |= {column for column in roles.get("kind", []) if plain(headers[column]) == "kind"}
        self._carried: dict[str, int] = {}
        for column, header in enumerate(headers):
            name = header or f"column {label_of(column)}"
            if name in self._carried or name.strip().lower() in Question.model_fields.keys() - {"extra"}:
                name = f"{name} (column {label_of(column)})"
            if column not in used:
                self._carried[name] = column

    def learn_separator(self, cells: Sequence[Any]) -> None:
        if not self._layout.option_separator:
            self._separator = separator_of([cell for cell in cells if isinstance(cell, str)])

    def entry(self, line: int, values: Sequence[Any]) -> Entry:
        def cells(role: Role) -> list[Any]:
            return [values[column] if column < len(values) else "" for column in self._roles.get(role, [])]

        named: list[Role] = ["id", "question", "context"]
        entry = Entry(line, {role: value for role in named for value in cells(role) if value not in ("", None)})
        entry.fields.setdefault("question", "")
        for name, column in self._carried.items():
            if column < len(values) and (self._headers[column] or values[column]):
                entry.fields[name] = values[column]
            elif self._headers[column]:
                entry.fields[name] = ""
        options = [*cells("option"), *cells("options"), *cells("wrong")]
        entry.options = self._several(options[0]) if self.shared is not None else [_text(cell) for cell in options]
        entry.option_headers = self._option_headers
        entry.right = [text for cell in cells("right") for text in _texts(cell) if text]
        if self._lists_right and len(entry.right) == 1 and isinstance(cells("right")[0], str):
            entry.right = list(filter(None, self._several(entry.right[0])))
        for key in cells("answer"):
            entry.key = _texts(key) if _text(key) else None
            if not any(role == "answer" for role, _ in self._layout.column):
                entry.key_header = self._headers[self._roles["answer"][0]]
        entry.marked = [place for place, flag in enumerate(cells("is-right")[: len(entry.options)]) if is_yes(flag)]
        for count in cells("wrong-count"):
            _set_right_apart(entry, _text(count))
        for kind in cells("kind"):
            _apply_type(entry, _text(kind))
        if any(_text(cell).lower() not in ("", "no", "none", "false", "n/a", "-") for cell in cells("picture")):
            entry.fault = needs_picture()
        return entry

    def _several(self, cell: Any) -> list[str]:
        if isinstance(cell, str):
            return split_cell(cell, self._separator, named=bool(self._layout.option_separator))
        return _texts(cell)


def is_yes(value: Any) -> bool:
    """For a cell or a field that says whether an option is right."""
    return _flag(value) in _YES


def is_flag(value: Any) -> bool:
    return _flag(value) in _YES | _NO


def _flag(value: Any) -> str:
    return _text(value).lower().removesuffix(".0").removesuffix("\ufe0f")


def _text(value: Any) -> str:
    if isinstance(value, str | bool):
        return str(value).strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _texts(value: Any) -> list[str]:
    return [_text(item) for item in (value if isinstance(value, list) else [value])]


def _set_right_apart(entry: Entry, count: str) -> None:
    options = list(filter(None, entry.options))
    if count in map(str, range(len(options))):
        entry.options, entry.right = options[: int(count)], options[int(count) :]
    else:
        entry.fault = InputError(f"{count[:80]!r} cannot be the number of wrong options among {len(options)}.")


def _apply_type(entry: Entry, name: str) -> None:
    """A type that is not known here may be a topic or a level, and changes nothing."""
    kind = _KIND_OF.get(plain(name))
    if kind == "truth" and not any(entry.options) and not entry.right:
        entry.options = ["True", "False"]
    elif kind in ("one", "all", "order"):
        entry.fields["kind"] = kind
    elif kind == "open" and entry.key is None and not any(find_mark(option).right for option in entry.options):
        # The option columns hold the answers that are accepted.
        entry.key, entry.options = list(filter(None, entry.options)) or None, []
        if not (entry.key or entry.right) and plain(name) == "openended":
            name = "essay"
    entry.fault = entry.fault or of_type(plain(name), has_options=sum(map(bool, entry.options)) > 1)
