"""Reads a table that has a row for each option, as a database exports it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.cells import Columns, is_flag, is_yes
from ruleout.batch.questions.headers import OPTION_WORDS, Roles, columns_named, has_options, plain, roles_of
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.marks import find_mark
from ruleout.errors import InputError
from ruleout.language.labels import label_of
from ruleout.language.sentences import one_line

_OPTION = re.compile(rf"(?:{OPTION_WORDS})s?(?:text|value|content)?")
_FLAG = re.compile(
    r"(?:is)?(?:correct|right|key|answer|true|valid|correcta|richtig)(?:answer|option|choice|flag|yn)?"
    r"|fraction|score|weight|credit|points"
)


class OptionRows(NamedTuple):
    roles: Roles
    flag: int | None
    """The column that says of each option whether it is right."""
    groups: list[list[int]]
    """The numbers of each question's rows."""


def option_rows(headers: list[str], body: Mapping[int, list[str]], layout: Layout) -> OptionRows | None:
    """None if the table has a row for each question."""

    def cells(column: int) -> list[str]:
        return [_cell(row, column) for row in body.values()]

    named = {role: columns_named(name, headers) or [] for role, name in layout.column}
    flags = named.get("answer") or [c for c, header in enumerate(headers) if _FLAG.fullmatch(plain(header))]
    flag = next((c for c in flags if all(map(is_flag, cells(c))) and len(set(map(is_yes, cells(c)))) == 2), None)
    found = named.get("option") or [c for c, name in enumerate(headers) if _OPTION.fullmatch(plain(name)) and c != flag]
    # Of "Option" and "Option text", the first may hold only A, B and C.
    texts = [column for column in found if any(len(cell) > 1 for cell in cells(column))] or found
    option = min(texts, key=lambda column: plain(headers[column]).startswith("ans"), default=None)
    if option is None or len(named.get("option", [])) > 1:
        return None
    others = tuple(pair for pair in layout.column if pair[0] != "option" and (pair[0] != "answer" or flag is None))
    hidden = [
        "" if column in (option, flag) or (column in found and column not in texts) else name
        for column, name in enumerate(headers)
    ]
    try:
        roles = roles_of(hidden, layout.model_copy(update={"column": others}))
    except InputError:
        return None
    if "question" not in roles or has_options(roles):
        return None
    if flag is not None:
        roles.pop("answer", None)
    could_be_open = plain(headers[option]).startswith("ans") and "answer" not in roles and not named.get("option")
    if flag is None and could_be_open and not any(find_mark(cell).right for cell in cells(option)):
        return None
    groups = _groups(body, roles, option)
    if 2 * sum(len(group) > 1 for group in groups) <= len(groups):
        return None
    if any(len({_cell(body[n], ids) for n in group} - {""}) > 1 for ids in roles.get("id", []) for group in groups):
        del roles["id"]  # It is each option's own.
    return OptionRows(roles | {"option": [option]}, flag, groups)


def entries_of(found: OptionRows, headers: list[str], body: Mapping[int, list[str]], layout: Layout) -> Iterator[Entry]:
    """Each has the number of its first row as its line."""
    (option,), flag = found.roles["option"], found.flag
    columns = Columns(headers, found.roles | ({} if flag is None else {"answer": [flag]}), layout)
    for group in found.groups:
        entry = columns.entry(group[0], body[group[0]])
        rows = [body[number] for number in group if _cell(body[number], option)]
        entry.options, entry.option_headers, entry.key_header = [row[option] for row in rows], (), ""
        if flag is not None:
            entry.key = [label_of(place) for place, row in enumerate(rows) if is_yes(_cell(row, flag))] or None
            entry.keys_are = "letter"
        elif "answer" in found.roles:
            keys = (_cell(body[number], found.roles["answer"][0]) for number in group)
            entry.key = list(dict.fromkeys(filter(None, keys))) or None
        if len(entry.options) == 1 and entry.key:  # A short answer.
            entry.options, entry.key = [], entry.options
        yield entry


def _groups(body: Mapping[int, list[str]], roles: Roles, option: int) -> list[list[int]]:
    """A question is either repeated in each of its rows, or given in the first alone."""
    (asking,) = roles["question"]
    repeated = 2 * sum(bool(_cell(row, asking)) for row in body.values()) > len(body)
    ids = [column for column in roles.get("id", []) if len({_cell(row, column) for row in body.values()}) < len(body)]
    groups: dict[object, list[int]] = {}
    name: object = None
    for number, row in body.items():
        if _cell(row, asking):
            name = (
                tuple(one_line(_cell(row, c)) for c in [asking, *ids, *roles.get("context", [])])
                if repeated
                else number
            )
        if name is not None and (_cell(row, asking) or _cell(row, option)):
            groups.setdefault(name, []).append(number)
    # The same wording, such as "Which is true?", may come again further down with other options.
    places = {number: place for place, number in enumerate(body)}
    runs: list[list[int]] = []
    for group in groups.values():
        for previous, number in zip([None, *group], group, strict=False):
            if previous is None or places[number] != places[previous] + 1:
                runs.append([])
            runs[-1].append(number)
    return sorted(runs if 2 * len(runs) <= len(body) else groups.values())


def _cell(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""
