"""Reads the options that many questions share from a CSV, TSV, XLSX, JSON or text file."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruleout.errors import InputError
from ruleout.files.progress import notify
from ruleout.files.sheets import WORKBOOK_SUFFIXES, Sheet, read_sheets
from ruleout.files.text import read_text
from ruleout.language.labels import label_of
from ruleout.language.sentences import one_line
from ruleout.options import Option, Options
from ruleout.question import Question

_NAME = re.compile(r"(?:option|category|intent|label|class|queue|team|department|topic|route)s?(?:name|text)?|name")
_DESCRIPTION = re.compile(r"[a-z]*descriptions?|desc|definition|meaning")
_EXAMPLE = re.compile(r"(?:example|sample|utterance|message|ticket)(?:message|ticket|text|question)?s?\d*")
_MARKUP = re.compile(r"\s*(?:```\w*|-{3,})\s*")  # A fence or a rule, as around a table pasted from a chat.
_HEADER_WITHIN = 20  # rows
_HEADERS = "Head its columns text, description and examples."


def shared_options(given: Options | None) -> list[Option]:
    """The checked options, from a file if `given` is a path."""
    if not isinstance(given, os.PathLike):
        return Question.parse({"question": "Which?", "options": given}).full_options
    path = Path(given).expanduser()
    listed = _read(path)
    try:
        if len(listed) < 2:
            raise InputError("It has fewer than two options.")
        return shared_options(listed)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path) -> Any:
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _from_json(path)
    if suffix == ".txt":
        return [line for line in read_text(path).split("\n") if line.strip() and not _MARKUP.fullmatch(line)]
    if suffix not in (".csv", ".tsv", *WORKBOOK_SUFFIXES):
        raise InputError(f"Cannot read options from {path}; save it as CSV, XLSX or JSON.")
    sheets = [sheet for sheet in read_sheets(path) if any(sheet.rows) and not sheet.hidden]
    headed = [sheet for sheet in sheets if _header_row(sheet.rows) is not None] or sheets
    if len(headed) > 1:
        raise InputError(
            f"{path}: The options may be on sheet {headed[0].name!r} or {headed[1].name!r}; keep only one."
        )
    return _from_sheet(headed[0], path) if headed else []


def _from_json(path: Path) -> Any:
    text = read_text(path)
    try:
        lines = (json.loads(line) for line in text.split("\n") if line.strip())
        given = json.loads(text) if path.suffix.lower() == ".json" else list(lines)
        json.dumps(given, ensure_ascii=False).encode()  # JSON allows half a surrogate pair, which no output can hold.
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if isinstance(given, dict):
        inner = [value for name, value in given.items() if name.strip().lower() == "options" or len(given) == 1]
        given = next((value for value in inner if isinstance(value, list | dict)), given)
    if not isinstance(given, list | dict):
        raise InputError(f"{path} holds neither a list of options nor an object from texts to descriptions.")
    return given


def _from_sheet(sheet: Sheet, path: Path) -> list[Any]:
    """An option may take several rows, with its name repeated or left blank."""
    header = _header_row(sheet.rows)
    if header is None:
        return _bare_names(sheet, path)
    titles = sheet.rows[header]
    roles = _roles(titles, path)
    options: dict[str, dict[str, Any]] = {}
    name = ""
    for number, row in enumerate(sheet.rows[header + 1 :], header + 2):
        cells = [(role, cell) for role, cell in zip(roles, row, strict=False) if role and cell]
        if len(row) > len(titles):
            quote = f"; put text with {sheet.separator!r} in quotes" if sheet.separator else ""
            raise InputError(f"Row {number} of {path} has more cells than the header{quote}.")
        if not cells or row == titles or _MARKUP.fullmatch("".join(row)):
            continue
        name = one_line(dict(cells).get("text", name))
        if not name:
            raise InputError(f"Row {number} of {path} names no option.")
        option = options.setdefault(name, {"text": name, "description": None, "examples": []})
        description = dict(cells).get("description", option["description"])
        if option["description"] not in (None, description):
            raise InputError(f"Row {number} of {path} gives {name[:80]!r} a second description.")
        option["description"] = description
        option["examples"] += [text for role, cell in cells for text in _examples(role, cell)]
    return list(options.values())


def _bare_names(sheet: Sheet, path: Path) -> list[str]:
    names = [[cell for cell in row if cell] for row in sheet.rows if any(row) and not _MARKUP.fullmatch("".join(row))]
    if not names:
        return []
    if any(len(row) > 1 for row in names):
        raise InputError(f"{path} has several columns, and no header that says what they hold. {_HEADERS}")
    notify(f"{path} has no header, so its first row, {names[0][0][:80]!r}, is read as an option.")
    return [name for (name,) in names]


def _header_row(rows: list[list[str]]) -> int | None:
    """The place of the first row that names two columns, or else of the first full one, if that names any."""
    filled = [(place, row) for place, row in enumerate(rows) if any(row)][:_HEADER_WITHIN]
    known = {place: sum(bool(_role(cell)) for cell in row) for place, row in filled}
    wide = [place for place, row in filled if sum(map(bool, row)) > 1]
    first = (wide or list(known))[:1]
    return next(iter([place for place in known if known[place] > 1] + [place for place in first if known[place]]), None)


def _role(title: str) -> str:
    bare = re.sub(r"\(.*|[\W_]", "", title.casefold())
    if _EXAMPLE.fullmatch(bare):
        return "examples" if bare.endswith("s") else "example"
    if _DESCRIPTION.fullmatch(bare):
        return "description"
    return "text" if bare == "text" else "name" if _NAME.fullmatch(bare) else ""


def _roles(titles: list[str], path: Path) -> list[str]:
    """For each column: text, description, example, examples (several in a cell), or nothing."""
    roles = list(map(_role, titles))
    if "text" in roles and "name" in roles:
        # Labelled messages come as "text, category". Beside a description or examples, `text` is the option's own.
        is_labelled = not {"description", "example", "examples"} & set(roles)
        roles = [{"text": "example"}.get(r, r) if is_labelled else {"name": ""}.get(r, r) for r in roles]
    naming = [column for column, role in enumerate(roles) if role in ("text", "name")]
    naming = naming or [column for column, role in enumerate(roles) if titles[column] and not role]
    if len(naming) != 1 or roles.count("description") > 1:
        raise InputError(f"{path}: Cannot tell which column names the options and which describes them. {_HEADERS}")
    roles[naming[0]] = "text"
    unused = [
        repr(title) if title else label_of(c) for c, title in enumerate(titles) if not roles[c] and any(titles[: c + 1])
    ]
    if unused:
        notify(f"{path}: Only text, description and examples are read; passed over: {', '.join(unused[:12])}.")
    return roles


def _examples(role: str, cell: str) -> Iterator[str]:
    """Several in a cell are divided by line breaks, or else by bars, or else by semicolons."""
    if role == "example":
        yield cell
    elif role == "examples":
        yield from cell.split(next((mark for mark in "\n|" if mark in cell), ";"))
