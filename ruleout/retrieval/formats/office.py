"""Turns what anydoc finds in a DOCX, OpenDocument or RTF file into blocks.

anydoc resolves numbering, tables, notes and equations, but drops raised text's position and symbol fonts, and reads
hidden text. So each format's reader first rewrites the text of its runs with `notation.shown`.
Only `anydoc.to_document` is called, which has no hosted mode.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import anydoc

from ruleout.errors import InputError
from ruleout.retrieval.blocks import BREAK, TITLE, Block, level_of_size, list_marker, tidy
from ruleout.retrieval.formats.notation import PICTURE, counted, linear_formula, resolved
from ruleout.retrieval.formats.rows import Row, row_blocks, row_of

_HINT = re.compile("\ufdd4(\\w+)=([\\d.]*)\ufdd5")


def hint(name: str, value: float = 1) -> str:
    """Text that tells of its paragraph what anydoc would not: "title", "header", "size", "page" or "depth"."""
    return f"\ufdd4{name}={value}\ufdd5"


def without_hints(marked: str) -> str:
    return resolved(_HINT.sub("", marked))


def office_blocks(data: bytes, kind: anydoc.Format) -> list[Block]:
    document = office_document(data, kind)
    return list(Flow(document.notes).blocks(document.blocks))


def office_document(data: bytes, kind: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise InputError("it is encrypted; save it without a password") from error
    except anydoc.ResourceLimitError as error:
        raise InputError(f"it is larger or more deeply nested than can be read ({error.limit})") from error


class Flow:
    """Reads blocks in order, with each note after the paragraph, list or table that first cites it."""

    def __init__(self, notes: Sequence[anydoc.Note] = ()) -> None:
        self._notes = {note.id: note for note in notes}
        self._numbers: dict[str, int] = {}
        self._cited: list[str] = []

    def blocks(self, found: Sequence[anydoc.Block]) -> Iterator[Block]:
        for block, following in zip(found, [*found[1:], None], strict=False):
            yield from self._block(block, 0)
            if following and following.kind == block.kind == "list":
                continue
            while self._cited:
                name = self._cited.pop(0)
                text, _ = self.cell(self._notes.pop(name).blocks)
                yield Block(f"[{self._numbers[name]}] {text}")

    def cell(self, found: Sequence[anydoc.Block]) -> tuple[str, bool]:
        """The text of some blocks, and whether it is all in bold."""
        blocks = [block for part in found for block in self._block(part, 0) if block.text]
        lines = []
        for before, block in pairwise([BREAK, *blocks]):
            if block.header and block.header != before.header:  # Of a table within the cell.
                lines.append(block.header.partition("\n")[0])
            lines.append(f"{block.marker} {block.text}".lstrip() if block.depth else block.text)
        return "\n".join(lines), bool(blocks) and all(block.bold or block.level is not None for block in blocks)

    def _block(self, block: anydoc.Block, depth: int) -> Iterator[Block]:
        if block.content is not None:
            yield self._paragraph(block, depth)
        elif block.list is not None:
            yield from self._items(block.list, depth + 1)
        elif block.table is not None:
            yield from self._table(block.table, depth)
        elif block.text:
            text = linear_formula(block.text) if block.kind == "math" else _HINT.sub("", resolved(block.text))
            yield Block(text.strip(), depth=depth, marker="")
        elif block.blocks:
            yield from (part for inner in block.blocks for part in self._block(inner, depth))

    def _paragraph(self, block: anydoc.Block, depth: int) -> Block:
        runs = list(self._runs(block.content or []))
        marked = "".join(text for text, _ in runs)
        hints = {name: float(value) for name, value in _HINT.findall(marked)}
        text = tidy(without_hints(marked))
        is_bold = "header" in hints or all(bold for text, bold in runs if _HINT.sub("", text).strip())
        level = TITLE if "title" in hints else block.level
        # Contracts often give a heading's style to whole clauses, which must stay quotable.
        if len(text) > 200 or (text.endswith((".", ";")) and text.count(" ") > 5):
            level = None
        bold = level_of_size(hints.get("size", 11)) if is_bold else None
        depth = max(depth, int(hints.get("depth", 0))) if depth and level is None else 0
        return Block(text, int(hints.get("page", 0)) or None, level, depth, marker="", bold=bold)

    def _runs(self, inlines: Sequence[anydoc.Inline]) -> Iterator[tuple[str, bool]]:
        """Each piece of text, and whether it may be part of a line in bold."""
        has_math = any(inline.kind == "math" for inline in inlines)
        for inline in inlines:
            match inline.kind:
                case "text" if inline.style and not inline.style.strike:
                    yield inline.text or "", inline.style.bold
                case "link":
                    yield from self._runs(inline.content or [])
                case "line_break":
                    yield "\n", True
                case "image" if not has_math:  # RTF stores a picture of each equation beside it.
                    yield PICTURE, True
                case "math":
                    yield f" {linear_formula(inline.text or '')}", False
                case "checkbox":
                    yield "☒ " if inline.checked else "☐ ", True
                case "note_ref" if name := inline.note_id:
                    if name in self._notes and name not in self._numbers:
                        self._numbers[name] = len(self._numbers) + 1
                        self._cited.append(name)
                    yield f" [{self._numbers[name]}]" if name in self._numbers else "", True

    def _items(self, found: anydoc.List, depth: int) -> Iterator[Block]:
        for number, item in enumerate(found.items, found.start):
            blocks = [block for part in item.blocks for block in self._block(part, depth) if block.text]
            label = item.marker_label or _label(found.marker, number)
            if blocks and blocks[0].level is not None and found.marker != "bullet":
                blocks[0] = replace(blocks[0], text=f"{label} {blocks[0].text}")
            elif blocks and blocks[0].depth and not blocks[0].marker:
                marker, prefix = list_marker(label)
                blocks[0] = replace(blocks[0], text=prefix + blocks[0].text, marker=marker)
            yield from blocks

    def _table(self, table: anydoc.Table, depth: int) -> Iterator[Block]:
        if table.kind == "layout" or all(len(row) == 1 for row in table.grid):  # A box around some text.
            parts = [part for row in table.grid for slot in row if slot.cell for part in slot.cell.blocks]
            yield from (block for part in parts for block in self._block(part, depth))
            return
        read: dict[tuple[int | None, int | None], tuple[str, bool]] = {}
        rows: list[Row] = []
        width = max(map(len, table.grid))
        for top, slots in enumerate(table.grid):
            for left, slot in enumerate(slots):
                origin = slot.origin_row, slot.origin_col
                read[top, left] = self.cell(slot.cell.blocks) if slot.cell else read.get(origin, ("", False))
            alone = bool(slots and slots[0].cell and slots[0].cell.col_span == width)
            cells = [read.get((top, left), ("", False)) for left in range(1 if alone else width)]
            rows.append(row_of([text for text, _ in cells], [bold for _, bold in cells]))
        yield from row_blocks(rows)


def _label(family: str, number: int) -> str:
    if family in ("bullet", "decimal"):
        return "-" if family == "bullet" else f"{number}."
    return f"{counted(number, family)}."
