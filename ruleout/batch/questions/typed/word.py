"""A Word document as the lines of a typed quiz, with their automatic numbers and their emphasis.

It is read as documents are, by anydoc. That keeps bold and italics, so other emphasis travels as a hint in each run.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import anydoc
from lxml.etree import XMLSyntaxError

from ruleout.batch.questions.typed.lines import Document, Line, Span, tidied
from ruleout.errors import InputError
from ruleout.files.archives import check_unpacked_size, packed
from ruleout.files.sheets import Sheet
from ruleout.retrieval.formats.notation import UNREADABLE, counted, linear_formula
from ruleout.retrieval.formats.office import hint, office_document, without_hints
from ruleout.retrieval.formats.word import shown_members

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HINTED = ("underline", "highlight", "colour")
_LOOK = re.compile(re.escape(hint("look", 0)).replace("0", r"(\d)"))
_PICTURE = "[picture]"
_DAMAGE = (
    anydoc.ConvertError,
    XMLSyntaxError,
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    OSError,
    EOFError,
    RuntimeError,
)
"""What unpacking and parsing raise on a damaged file."""
Run = tuple[str, frozenset[str]]


def word_document(path: Path) -> Document:
    check_unpacked_size(path)
    try:
        members = shown_members(path)
        for part in members.values():
            if not isinstance(part, bytes):
                _hint_emphasis(part)
        blocks = office_document(packed(members), "docx").blocks
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a Word document.") from error
    tables: list[Sheet] = []
    lines = list(_lines(blocks, tables))
    return Document([line._replace(number=number) for number, line in enumerate(lines, 1)], tables)


def _hint_emphasis(part: Any) -> None:
    for run in part.iter(f"{_W}r"):
        looks = [
            _value(run, "u") not in (None, "none"),
            _value(run, "highlight") not in (None, "none", "white") or _is_vivid(_value(run, "shd", "fill")),
            _is_vivid(_value(run, "color")),
        ]
        for text in run.iterfind(f"{_W}t"):
            text.text = text.text and hint("look", sum(on << bit for bit, on in enumerate(looks))) + text.text
    # anydoc leaves out empty paragraphs, which set questions apart.
    for paragraph in part.iterfind(f"{_W}body/{_W}p"):
        if all(child.tag == f"{_W}pPr" for child in paragraph):
            paragraph.append(run := paragraph.makeelement(f"{_W}r"))
            run.append(text := run.makeelement(f"{_W}t"))
            text.text = hint("look", 0)


def _value(run: Any, name: str, attribute: str = "val") -> str | None:
    found = run.find(f"{_W}rPr/{_W}{name}")
    return None if found is None else str(found.get(_W + attribute, ""))


def _is_vivid(colour: str | None) -> bool:
    """Pasted text comes in all shades of black, grey and white."""
    channels = bytes.fromhex(colour) if colour and re.fullmatch("[0-9A-Fa-f]{6}", colour) else b"\0"
    return max(channels) - min(channels) > 32


def _lines(blocks: Sequence[anydoc.Block], tables: list[Sheet], depth: int = 0) -> Iterator[Line]:
    for block in blocks:
        if block.content is not None:
            yield from _paragraph(block)
        elif (listed := block.list) is not None:
            for number, item in enumerate(listed.items, listed.start):
                first, *rest = list(_lines(item.blocks, tables, depth + 1)) or [Line(0, "")]
                counter = str(number) if listed.marker == "decimal" else counted(number, listed.marker)
                label = "•" if listed.marker == "bullet" else item.marker_label or f"{counter}."
                yield _joined([Line(0, "    " * depth + label), first], " ")._replace(heading=first.heading)
                yield from rest
        elif block.table is not None:
            yield from _table(block.table, tables)
        elif block.text:
            text = linear_formula(block.text) if block.kind == "math" else without_hints(block.text)
            yield from (Line(0, tidied(part).rstrip(), code=block.kind != "math") for part in text.split("\n"))
        yield from _lines(block.blocks or [], tables, depth)


def _paragraph(block: anydoc.Block) -> Iterator[Line]:
    """A line for each part between line breaks."""
    parts: list[str] = []
    spans: list[Span] = []
    length = 0
    for styles, runs in groupby(_runs(block.content or []), key=lambda run: run[1]):
        parts.append(tidied(without_hints("".join(text for text, _ in runs))).replace(UNREADABLE, _PICTURE))
        spans += [Span(length, length + len(parts[-1]), style) for style in styles]
        length += len(parts[-1])
    whole = Line(0, "".join(parts), tuple(spans), heading=block.kind == "heading")
    for part in re.finditer("^.*$", whole.text, re.M):
        yield whole.cut(*part.span())


def _runs(inlines: Sequence[anydoc.Inline]) -> Iterator[Run]:
    styles: frozenset[str] = frozenset()
    for inline in inlines:
        if inline.kind == "text" and inline.style:
            own = {name for name in ("bold", "italic") if getattr(inline.style, name)}
            first, *rest = _LOOK.split(inline.text or "")
            for look, text in zip(["0", *rest[::2]], [first, *rest[1::2]], strict=True):
                if text:
                    styles = frozenset(own | {name for bit, name in enumerate(_HINTED) if int(look) >> bit & 1})
                    yield text, styles
        elif inline.kind == "math":
            yield linear_formula(inline.text or ""), styles
        elif inline.kind == "checkbox":
            yield "☒ " if inline.checked else "☐ ", frozenset()
        elif inline.kind in ("line_break", "image"):
            yield _PICTURE if inline.kind == "image" else "\n", frozenset()
        yield from _runs(inline.content or [])


def _table(table: anydoc.Table, tables: list[Sheet]) -> Iterator[Line]:
    """Adds it to `tables`, and yields it as text, since tables are also used only to lay questions out."""
    rows: list[list[str]] = []
    emphasised: dict[tuple[int, int], frozenset[str]] = {}
    for number, slots in enumerate(table.grid, 1):
        cells = [
            [line for line in _lines(slot.cell.blocks, tables) if line.text] if slot.cell else [] for slot in slots
        ]
        while cells and not cells[-1]:
            cells.pop()
        whole = [_joined(cell, "\n") for cell in cells]
        rows.append([cell.text.strip() for cell in whole])
        emphasised |= {(number, place): cell.emphasis() for place, cell in enumerate(whole) if cell.spans}
        # A cell with a number or a letter goes with the first line of the next cell.
        held: list[Line] = []
        for first, *rest in filter(None, cells):
            held.append(first)
            if rest:
                yield from (_joined(held, "\t"), *rest)
                held = []
        yield from [_joined(held, "\t")] if held else []
    tables.append(Sheet(f"Table {len(tables) + 1}", rows, emphasised=emphasised))


def _joined(lines: Sequence[Line], between: str) -> Line:
    spans: list[Span] = []
    length = 0
    for line in lines:
        spans += [Span(length + start, length + end, style) for start, end, style in line.spans]
        length += len(line.text) + len(between)
    return Line(0, between.join(line.text for line in lines).rstrip(), tuple(spans))
