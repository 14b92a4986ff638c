"""Reads questions from the sheets of a CSV, TSV or XLSX file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from ruleout.batch.questions.bank import FORMULA_MARKS, OUR_PREFIX, OUR_SHEETS, Entry, Table, UnjudgeableError
from ruleout.batch.questions.cells import Columns
from ruleout.batch.questions.headers import KEY_ROLES, Roles, columns_named, described, has_options, plain, roles_of
from ruleout.batch.questions.layout import ROLES, Layout
from ruleout.batch.questions.option_rows import entries_of, option_rows
from ruleout.batch.questions.typed.reader import question_with_options
from ruleout.batch.questions.unjudgeable import needs_picture
from ruleout.errors import InputError
from ruleout.files.sheets import Sheet
from ruleout.language.labels import label_of

MOST_COLUMNS = 1_000
_MOST_TITLE_ROWS = 30


def read_tables(sheets: Sequence[Sheet], layout: Layout, notes: list[str]) -> tuple[list[Entry], list[Table]]:
    entries: list[Entry] = []
    tables, offset = [], 0
    sheets = [sheet for sheet in sheets if sheet.name not in OUR_SHEETS]
    for sheet in sheets:
        if (width := max(map(len, sheet.rows), default=0)) > MOST_COLUMNS:
            raise InputError(f"There are {width:,} columns; the limit is {MOST_COLUMNS:,}.")
        try:
            if (header := _header_row(sheet, width, layout)) is not None:
                sheet = _without_our_columns(sheet, header)
                entries += _entries(Table(sheet, header, offset), len(sheets) > 1, layout, notes)
            elif width:
                notes.append(f"Sheet {sheet.name!r} is passed over: no header names its questions (see --column).")
        except InputError as error:
            raise InputError(f"Sheet {sheet.name!r}: {error}") if len(sheets) > 1 else error from None
        tables.append(Table(sheet, header, offset))
        offset += len(sheet.rows)
    if offset and all(table.header is None for table in tables) and any(any(sheet.rows) for sheet in sheets):
        raise _no_header(next(row for sheet in sheets for row in sheet.rows if row), layout)
    return entries, tables


def has_header(sheet: Sheet, layout: Layout) -> bool:
    width = max(map(len, sheet.rows), default=0)
    return width <= MOST_COLUMNS and _header_row(sheet, width, layout) is not None


def _header_row(sheet: Sheet, width: int, layout: Layout) -> int | None:
    if layout.header is not None:
        return layout.header if width and layout.header <= len(sheet.rows) else None
    asking = [column for role, column in layout.column if role == "question"]
    # A column's letter or number fits any row, so it cannot show which is the header.
    by_name = {column for _, column in layout.column if columns_named(column, [""] * width) is None}
    scores: dict[int, tuple[bool, int]] = {}
    for number, row in islice(((n, row) for n, row in enumerate(sheet.rows, 1) if row), _MOST_TITLE_ROWS):
        headers = row + [""] * (width - len(row))
        # In a row that asks something, "stem" or "text" is an option.
        asks = not by_name and row[0].endswith("?") and len(row[0].split(maxsplit=2)) > 2
        if asks or any(columns_named(column, headers) is None for _, column in layout.column):
            continue
        try:
            roles = roles_of(headers, layout)
        except InputError:  # A header, though an ambiguous one.
            return number
        unasked = len(roles.keys() - {role for role, _ in layout.column})
        usual = asking and "question" in roles and plain(headers[roles["question"][0]]) == "question"
        if "question" in roles and (not asking or by_name or usual):
            # A title such as "Questions" stands alone, unlike the header below it.
            scores[number] = len(row) > 1, min(len(by_name) + unasked, 2)
    return max(scores, key=lambda number: scores[number], default=None)


def _no_header(first: list[str], layout: Layout) -> InputError:
    begins = ", ".join(repr(cell[:30]) for cell in first[:6])
    if len(first) == 1 and re.search(r"(?i)question[^\w\s]\S", first[0]):
        return InputError(f"Cannot tell what divides the cells of {first[0][:80]!r}; name it with --separator.")
    if layout.column:
        named = ", ".join(repr(column) for _, column in layout.column)
        return InputError(
            f"No row is a header with a question column and {named}; the first has {begins}. Add --column "
            "question=COLUMN, or give the header's row with --header ROW (0 if there is none)."
        )
    if len(first) > 3 and first[1] in map(str, range(len(first) - 1)):
        return InputError(
            f"There is no header; the first row has {begins}. Add --header 0 --column question=A --column option=C: "
            "and then --column wrong-count=B if B counts the wrong options, which come first, or --column answer=B "
            "if it is the key."
        )
    return InputError(
        f"No header names the questions; the first row has {begins}. Name the columns with --column ROLE=COLUMN, and "
        "add --header 0 if there is no header, as in --header 0 --column question=A --column option=B:E --column "
        f"answer=F. The roles are {', '.join(ROLES)}."
    )


def _without_our_columns(sheet: Sheet, header: int) -> Sheet:
    """A spreadsheet of results can be corrected and audited again."""
    ours = {n for n, name in enumerate(sheet.rows[header - 1]) if name.startswith(OUR_PREFIX)} if header else set()
    if not ours:
        return sheet
    guards = tuple(f"'{mark}" for mark in FORMULA_MARKS) if sheet.separator else ()
    rows = [[cell[cell.startswith(guards) :] for n, cell in enumerate(row) if n not in ours] for row in sheet.rows]
    return sheet._replace(rows=rows)


def _entries(table: Table, among_several: bool, layout: Layout, notes: list[str]) -> Iterator[Entry]:
    sheet, header = table.sheet, table.header or 0
    titles = sheet.rows[header - 1] if header else []
    body = {number: row for number, row in enumerate(sheet.rows, 1) if number > header and any(row) and row != titles}
    headers = titles + [""] * (max(map(len, sheet.rows)) - len(titles))
    if found := option_rows(headers, body, layout):
        marks = f", and {headers[found.flag]!r} marks the right ones" if found.flag is not None else ""
        notes.append(f"Each row is read as one option, from {headers[found.roles['option'][0]]!r}{marks}.")
        yield from (_placed(entry, table, among_several) for entry in entries_of(found, headers, body, layout))
        return
    roles = _checked_roles(headers, list(body.values()), layout)
    notes.append(described(headers, roles))
    columns = Columns(headers, roles, layout)
    if (shared := columns.shared) is not None:
        columns.learn_separator([row[shared] for row in body.values() if shared < len(row)])
    # In a longer row, an unquoted separator has shifted the cells.
    widest = max(len(titles), sheet.narrowest, *(max(columns) + 1 for columns in roles.values()))
    if len(body) > 1:
        widest = max(widest, min(map(len, body.values())))
    if above := [number for number, row in enumerate(sheet.rows[: max(header - 1, 0)], 1) if sum(map(bool, row)) > 2]:
        notes.append(f"Row {header} is taken as the header, and row {above[0]} as a title (see --header).")
    styled = _shows_keys_by_style(sheet, list(body), roles)
    for number, row in body.items():
        entry = _placed(columns.entry(number, row), table, among_several)
        if not has_options(roles) and (typed := question_with_options(entry.fields["question"])):
            entry.fields["question"], entry.options = typed.fields["question"], typed.options
            entry.marked, entry.key, entry.fault = typed.marked, entry.key or typed.key, entry.fault or typed.fault
        if styled:
            entry.emphases = [sheet.emphasised.get((number, column), frozenset()) for column in roles["option"]]
        asked, bare = entry.fields["question"], not (any(entry.options) or entry.key or entry.right)
        if bare and asked.lower().rstrip("s:") in ("", "total"):
            notes.append(f"{entry.where} is passed over: it has no question, options or key.")
            continue
        if titles and number == header + 1 and _continues_the_header(row, headers, roles):
            notes.append(f"{entry.where} is passed over as a part of the header.")
            continue
        if sheet.separator and titles and len(row) > widest:
            entry.fault = InputError(f"It has more cells than the header; put text with {sheet.separator!r} in quotes.")
        elif number in sheet.pictured:
            entry.fault = needs_picture()
        elif bare and has_options(roles) and "?" not in asked:
            entry.fault = entry.fault or UnjudgeableError("It has no options and no key, and may be a heading.")
        elif not any(entry.options) and entry.key and entry.key[0].casefold() in ("true", "false"):
            entry.options = ["True", "False"]
        yield entry


def _placed(entry: Entry, table: Table, among_several: bool) -> Entry:
    """Turns the entry's row into its line, which runs on through the sheets."""
    name, number = table.sheet.name, entry.line
    entry.line += table.offset
    if among_several:
        entry.sheet, entry.place = name, f"Sheet {name!r}, row {number}"
        entry.fields = {**entry.fields, "sheet": name, "row": number} | entry.fields
    return entry


def _shows_keys_by_style(sheet: Sheet, numbers: list[int], roles: Roles) -> bool:
    """Whether no column has keys, and the options' cells differ in style from row to row."""
    if not sheet.emphasised or "option" not in roles or roles.keys() & KEY_ROLES:
        return False
    styles = [tuple(sheet.emphasised.get((number, column)) for column in roles["option"]) for number in numbers]
    return len(set(styles)) > 1 or len(styles) == 1


def _continues_the_header(row: list[str], headers: list[str], roles: Roles) -> bool:
    """Such as A, B and C under a merged "Options"."""
    others = [column for role in ("question", "answer", "right") for column in roles.get(role, [])]
    return all(row[column] in ("", headers[column]) for column in others if column < len(row))


def _checked_roles(headers: list[str], body: list[list[str]], layout: Layout) -> Roles:
    for role, column in layout.column:
        if columns_named(column, headers) is None:
            raise InputError(f"There is no column {column!r}, which --column names for {role}.")
    roles = roles_of(headers, layout)
    if "question" not in roles:
        raise InputError("No header names the questions; add --column question=COLUMN.")
    (asking,) = roles["question"]
    named = any(role == "question" for role, _ in layout.column)
    asked = [row[asking] for row in body if asking < len(row) and row[asking]]
    if not named and asked and all(re.fullmatch(r"Q?\d+\.?", cell) for cell in asked):
        raise InputError(f"{headers[asking]!r} holds only numbers; name the questions with --column question=COLUMN.")
    used = {column for columns in roles.values() for column in columns}
    for first in roles.get("options", []):
        # One header, perhaps in a merged cell, may stand for the unnamed columns after it.
        following = list(takewhile(lambda c: not headers[c] and c not in used, range(first + 1, len(headers))))
        if following and 2 * sum(any(row[first + 1 : first + 2]) for row in body) > len(body):
            roles["option"] = [*roles.pop("options"), *following]
    spare = [column for column in range(len(headers)) if column not in used]
    in_questions = any(map(question_with_options, asked[:20])) if not has_options(roles) else False
    if not has_options(roles) and not in_questions and spare and _seems_to_have_options(headers, body, roles, spare):
        names = ", ".join(repr(headers[column]) if headers[column] else label_of(column) for column in spare[:12])
        raise InputError(
            f"Cannot tell whether options are in {names}. Name them with --column option=COLUMN (options=COLUMN if "
            f"they share a cell), or add --column extra={label_of(spare[0])}: if the questions are open."
        )
    return roles


def _seems_to_have_options(headers: list[str], body: list[list[str]], roles: Roles, spare: list[int]) -> bool:
    """Read as open questions, they would be judged without their options, against keys that mean nothing."""
    if "extra" in roles:
        return False
    stems = Counter(re.sub(r"(?:\d+|[ _][A-Za-z])$", "", headers[column]) for column in spare)
    column = roles.get("answer", [len(headers)])[0]
    keyed = [
        (row[column], [row[c] for c in spare if c < len(row)]) for row in body if column < len(row) and row[column]
    ]
    pointing = sum(
        bool(re.fullmatch("[A-Ha-h]" if len(spare) < 2 else "[A-Ha-h0-5]", key))
        or any(key in re.split(r"\s*[;|,\n]\s*", cell) or key == cell for cell in cells)
        for key, cells in keyed
    )
    one_a_row = any(plain(headers[column]) in ("option", "choice") for column in spare)
    return one_a_row or max(stems.values()) > 1 or 2 * pointing > len(keyed)
