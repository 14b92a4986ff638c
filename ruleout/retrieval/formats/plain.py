"""Plain text: paragraphs as they stand, and the headings, lists and pipe tables that people type."""

import re
from collections.abc import Iterator
from itertools import groupby

from ruleout.language.blocks import CELL_BORDER
from ruleout.language.sentences import TABLE_RULE, lines, one_line
from ruleout.retrieval.blocks import BREAK, TITLE, Block, list_marker, table_header, table_row
from ruleout.retrieval.sections import plain_headings

_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n)++")
_ITEM = re.compile(r"([ \t]*)([-*+•◦▪‣●·]|\d{1,3}[.)]|\(\d{1,2}\)|\(?(?:[a-z]|[ivx]{2,4})\))[ \t]+(?=\S)")


def plain_blocks(text: str) -> Iterator[Block]:
    """A heading at the very top is the title."""
    paragraphs = [paragraph.rstrip() for paragraph in _BLANK_LINES.split(text) if paragraph.strip()]
    headings = set(plain_headings([paragraph.lstrip() for paragraph in paragraphs]))
    headings -= {position for position in headings if _is_listed(paragraphs, position)}
    indents: list[int] = []  # Of the items that the next one may be nested in.
    for position, paragraph in enumerate(paragraphs):
        if position in headings:
            indents.clear()
            yield Block(paragraph.strip(), level=1 if position else TITLE)
            continue
        for is_table, run in groupby(paragraph.split("\n"), key=_is_table_line):
            rows = list(run)
            yield from _table(rows) if is_table else _prose(rows, indents)


def _is_listed(paragraphs: list[str], position: int) -> bool:
    """Whether a short line is an item or a table's row, and no heading. "2. Leave" may be either."""
    item = _ITEM.match(paragraphs[position])
    beside = [*paragraphs[max(0, position - 1) : position], *paragraphs[position + 1 : position + 2]]
    if item and item[2][0].isdigit():
        return any((other := _ITEM.match(text)) and other[2][0].isdigit() for text in beside)
    return bool(item) or _is_table_line(paragraphs[position])


def _is_table_line(line: str) -> bool:
    line = line.strip()
    return len(line) > 2 and line[0] == "|" == line[-1]


def _table(rows: list[str]) -> Iterator[Block]:
    cells = [[cell.strip().replace("\\|", "|") for cell in CELL_BORDER.split(row.strip())[1:-1]] for row in rows]
    rules = [bool(TABLE_RULE.fullmatch(row.replace("+", "|"))) for row in rows]
    headed = len(rows) > 2 and rules[1] and not rules[0]
    header = table_header(cells[0]) if headed else ""
    yield from (Block(table_row(cells[at]), header=header) for at in range(headed, len(rows)) if not rules[at])
    yield BREAK


def _prose(rows: list[str], indents: list[int]) -> Iterator[Block]:
    starts = [number for number, row in enumerate(rows) if _starts_item(row, rows[number - 1] if number else "")]
    if before := "\n".join(rows[: starts[0] if starts else None]).strip():
        # An indented paragraph belongs to the item above it.
        hangs = indents and len(rows[0]) - len(rows[0].lstrip()) > indents[0] + 1
        if not hangs:
            indents.clear()
        yield Block(one_line(before), depth=1, marker="") if hangs else Block(before)
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        item = _ITEM.match(rows[start])
        assert item
        indent = len(item[1].expandtabs(4))
        while indents and indents[-1] >= indent - 1:
            indents.pop()
        indents.append(indent)
        marker, label = list_marker(item[2])
        text = "\n".join(rows[start:end])[item.end() :]
        cut = _item_end(text)
        yield Block(label + one_line(text[:cut]), depth=len(indents), marker=marker)
        if after := text[cut:].strip():
            indents.clear()
            yield Block(after)


def _starts_item(row: str, above: str) -> bool:
    """A wrapped sentence may happen to go on with a dash, or with a number and its full stop."""
    item = _ITEM.match(row)
    wrapped = len(above) > 60 and above[-1].isalpha() and not above[0].isspace() and not _ITEM.match(above)
    return bool(item and not (wrapped and item[2][0].isdigit() and item[2][:-1] != "1"))


def _item_end(text: str) -> int:
    """An item runs on over indented and wrapped lines. Another line at the margin ends the list."""
    for start, _ in lines(text)[1:]:
        if text[start - 1] == "\n" and not text[start].islower():
            return start
    return len(text)
