"""DOCX, with tracked changes as if accepted. Read from the XML, since python-docx's text leaves insertions out."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml

from ruleout.files.archives import check_unpacked_size
from ruleout.retrieval.formats.blocks import TITLE, Block, level_of_size, passages_of, tidy
from ruleout.retrieval.formats.registry import Reading
from ruleout.retrieval.formats.rows import Row, row_blocks

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A drawing's fallback repeats its text.
_PASSED_OVER = {"del", "moveFrom", "pPr", "Fallback"}
_BODY_TEXT = "9"  # As an outline level.
_WIDEST = 63  # Word's own limit on columns.


def read(path: Path) -> Reading:
    check_unpacked_size(path)
    document = docx.Document(BytesIO(path.read_bytes()))
    return Reading(passages_of(_Reader(document).flow(document.element.body)))


class _Reader:
    def __init__(self, document: Any) -> None:
        self._styles = {_value(style, ".", "styleId"): style for style in document.styles.element}
        self._lineage = cache(self._style_and_bases)
        links = [link for link in document.part.rels.values() if link.reltype.endswith(("/footnotes", "/endnotes"))]
        notes = [note for link in links for note in parse_xml(link.target_part.blob)]
        self._notes = {(f"{_name(note)}Reference", _value(note, ".", "id")): note for note in notes}

    def flow(self, parent: Any) -> Iterator[Block]:
        for element in _below(parent, {"p", "tbl"}):
            yield from self._paragraph(element) if _name(element) == "p" else self._table(element)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        styles = self._lineage(_value(paragraph, "pPr/pStyle"))
        names = [(_value(style, "name") or "").lower() for style in styles]
        if not any(re.fullmatch(r"toc \d", name) for name in names):
            text = tidy("".join(map(_run_text, _below(paragraph, {"r"}))))
            if (level := self._level(paragraph, text, names)) is not None:
                yield Block(text, level=level)
            else:
                numbered = _first([paragraph, *styles], "pPr/numPr/numId") not in (None, "0")
                named = re.fullmatch(r"list \w+ (\d)", names[0]) if names else None
                depth = int(_first([paragraph, *styles], "pPr/numPr/ilvl") or 0) + 1 if not named else int(named[1])
                yield Block(text, depth=depth if numbered else 0, bold=self._bold_level(paragraph, text))
        for aside in _below(paragraph, {"txbxContent", "footnoteReference", "endnoteReference"}):
            yield from self.flow(self._notes.pop((_name(aside), _value(aside, ".", "id")), aside))

    def _level(self, paragraph: Any, text: str, names: list[str]) -> int | None:
        styles = self._lineage(_value(paragraph, "pPr/pStyle"))
        # Contracts often give a heading's style to whole clauses, which must stay quotable.
        if len(text) > 200 or (text.endswith((".", ";")) and text.count(" ") > 5):
            return None
        if names[:1] == ["title"]:
            return TITLE
        if (outline := _first([paragraph, *styles], "pPr/outlineLvl")) not in (None, _BODY_TEXT):
            return int(outline or 0) + 1
        if numbered := next(filter(None, (re.fullmatch(r"heading (\d)", name) for name in names)), None):
            return int(numbered[1])
        return None

    def _bold_level(self, paragraph: Any, text: str) -> int | None:
        if not text or not self._is_bold(paragraph):
            return None
        size = _first([*_below(paragraph, {"r"}), *self._lineage(_value(paragraph, "pPr/pStyle"))], "rPr/sz") or ""
        return level_of_size(int(size) / 2 if size.isdecimal() else 11)

    def _is_bold(self, paragraph: Any) -> bool:
        styles = self._lineage(_value(paragraph, "pPr/pStyle"))
        runs = [run for run in _below(paragraph, {"r"}) if _run_text(run).strip()]
        return all(_is_on([run, *self._lineage(_value(run, "rPr/rStyle")), *styles], "rPr/b") for run in runs)

    def _table(self, table: Any) -> Iterator[Block]:
        lines = [
            (line, list(_below(line, {"tc"}))) for line in _below(table, {"tr"}) if _find(line, "trPr/del") is None
        ]
        if all(len(cells) == 1 for _, cells in lines):  # A box around some text.
            yield from (block for _, cells in lines for block in self.flow(cells[0]))
            return
        rows: list[Row] = []
        for line, cells in lines:
            texts = [""] * min(int(_value(line, "trPr/gridBefore") or 0), _WIDEST)
            for cell in cells:
                text = "\n".join(block.text for block in self.flow(cell))
                if rows and _find(cell, "tcPr/vMerge") is not None and _value(cell, "tcPr/vMerge") != "restart":
                    text = "".join(rows[-1].cells[len(texts) : len(texts) + 1])
                texts += [text] * (min(int(_value(cell, "tcPr/gridSpan") or 1), _WIDEST) if cells[1:] else 1)
            bold = all(self._is_bold(paragraph) for cell in cells for paragraph in _below(cell, {"p"}))
            rows.append(Row(texts, marked=bold or _is_on([line], "trPr/tblHeader")))
        yield from row_blocks(rows)

    def _style_and_bases(self, name: str | None) -> list[Any]:
        styles: list[Any] = []
        while name and (style := self._styles.get(name)) is not None and style not in styles:
            styles.append(style)
            name = _value(style, "basedOn")
        return styles


def _run_text(run: Any) -> str:
    if any(_is_on([run], f"rPr/{unseen}") for unseen in ("vanish", "strike", "dstrike")):
        return ""
    text = "".join(child.text or "" if _name(child) == "t" else _SIGNS.get(_name(child), "") for child in run)
    return f"^{text}" if text.isdigit() and _value(run, "rPr/vertAlign") == "superscript" else text


def _below(parent: Any, names: set[str]) -> Iterator[Any]:
    """The nearest elements of these names, through content controls, links and insertions."""
    for child in parent:
        if (name := _name(child)) in names:
            yield child
        elif name not in _PASSED_OVER:
            yield from _below(child, names)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _find(element: Any, path: str) -> Any:
    return element if path == "." else element.find(_W + path.replace("/", f"/{_W}"))


def _value(element: Any, path: str, attribute: str = "val") -> str | None:
    found = _find(element, path)
    return None if found is None else str(found.get(_W + attribute, ""))


def _first(elements: list[Any], path: str) -> str | None:
    """The value that the first of an element and its styles sets."""
    return next((value for element in elements if (value := _value(element, path)) is not None), None)


def _is_on(elements: list[Any], path: str) -> bool:
    return _first(elements, path) not in (None, "0", "false", "off")
