"""ODT, ODP and ODS, read by anydoc once each run holds what a reader sees of it."""

import re
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from ruleout.errors import InputError
from ruleout.files.archives import packed, parse_xml, read_members
from ruleout.files.sheets import Sheet
from ruleout.retrieval.formats.notation import Look, shown
from ruleout.retrieval.formats.office import Flow, hint, office_blocks, office_document
from ruleout.retrieval.formats.placement import Box, reading_order
from ruleout.retrieval.formats.reading import Reading, hidden_note, reading_of
from ruleout.retrieval.formats.sheets import sheets_reading

_UNSEEN = ("{*}table-of-content", "{*}annotation", "{*}tracked-changes", "{*}placeholder", "{*}hidden-text")
_ON_EVERY_SLIDE = ("page-number", "date-time", "footer", "header")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}


def read(path: Path) -> Reading:
    members: dict[str, Any] = read_members(path)
    if b"encryption-data" in members.get("META-INF/manifest.xml", b""):
        raise InputError("it is encrypted; save it without a password")
    members["content.xml"] = content = parse_xml(members["content.xml"])
    styles = _Styles(content, parse_xml(members.get("styles.xml", b"<none/>")))
    for element in list(content.iter(*_UNSEEN)):
        element.clear(keep_tail=True)
    parts = content.findall("{*}body/{*}presentation/{*}page") + content.findall("{*}body/{*}spreadsheet/{*}table")
    hidden = {number: part for number, part in enumerate(parts, 1) if styles.look(part, Look()).hidden}
    _rewrite(content.find("{*}body"), Look(), styles)
    for part in hidden.values():
        part.getparent().remove(part)
    if path.suffix.lower() == ".ods":
        names = {_attributes(part).get("name", ""): number in hidden for number, part in enumerate(parts, 1)}
        return _spreadsheet(packed(members), names)
    if path.suffix.lower() == ".odt":
        return reading_of([office_blocks(packed(members), "odt")])
    for number, slide in enumerate(parts, 1):
        _arrange(slide, number)
    blocks, page = office_blocks(packed(members), "odp"), None
    blocks = [replace(block, page=(page := block.page or page)) for block in blocks]
    slides = (slide for _, slide in groupby(blocks, key=lambda block: block.page))
    return reading_of(slides, hidden_note("slides", list(hidden)), guess_headings=False)


class _Styles:
    def __init__(self, content: Any, common: Any) -> None:
        styles = [*common.iterfind("{*}styles/{*}style"), *content.iterfind("{*}automatic-styles/{*}style")]
        self._styles = {_attributes(style).get("name"): style for style in styles}
        self._properties = cache(self._inherited)

    def look(self, element: Any, around: Look) -> Look:
        attributes = _attributes(element)
        found = self._properties(attributes.get("style-name")) | attributes
        struck = found.get("text-line-through-style", "none") != "none"
        unseen = found.get("display") in ("none", "false") or found.get("visibility") == "hidden"
        position = around.position
        if shift := found.get("text-position", "").partition(" ")[0]:
            position = "" if shift == "0%" else "subscript" if shift.startswith(("sub", "-")) else "superscript"
        hidden = around.hidden or struck or unseen or found.get("showing-place-holder") == "true"
        return Look(hidden, position, found.get("font-name", around.font))

    def is_title(self, element: Any) -> bool:
        return self._properties(_attributes(element).get("style-name")).get("name") == "Title"

    def _inherited(self, name: str | None) -> dict[str, str]:
        """A style's properties over those of its parents, with the name of the nearest that is called "Title"."""
        properties: dict[str, str] = {}
        seen = set()
        while name and name not in seen and (style := self._styles.get(name)) is not None:
            seen.add(name)
            for group in style.iterchildren("{*}text-properties", "{*}table-properties", "{*}drawing-page-properties"):
                properties = _attributes(group) | properties
            name = _attributes(style).get("parent-style-name")
        return properties | ({"name": "Title"} if "Title" in seen else {})


def _rewrite(element: Any, around: Look, styles: _Styles) -> None:
    look = styles.look(element, around)
    if element.tag.endswith("}note"):  # Its mark is raised; its text is not.
        look = Look(look.hidden)
    element.text = element.text and shown(element.text, look)
    if element.tag.endswith("}p") and styles.is_title(element):
        element.text = hint("title") + (element.text or "")
    for child in element:
        _rewrite(child, look, styles)
        child.tail = child.tail and shown(child.tail, look)


def _arrange(slide: Any, number: int) -> None:
    """Puts a slide's frames in reading order, and has each paragraph tell its slide's number."""
    for frame in list(slide.iter("{*}frame")):
        if _attributes(frame).get("class") in _ON_EVERY_SLIDE:
            frame.getparent().remove(frame)
    boxes = []
    for shape in slide:
        left, top, width, height = (_length(_attributes(shape).get(side, "")) for side in ("x", "y", "width", "height"))
        boxes += [Box(left, top, left + width, top + height, shape)] if width else []
    slide[:0] = [box.content for row in reading_order(boxes) for box in row]
    for paragraph in slide.iter("{*}p", "{*}h"):
        paragraph.text = hint("page", number) + (paragraph.text or "")


def _spreadsheet(data: bytes, is_hidden: dict[str, bool]) -> Reading:
    sheets, flow = [Sheet(name, [[""]], hidden=True) for name, hidden in is_hidden.items() if hidden], Flow()
    name = next((name for name, hidden in is_hidden.items() if not hidden), "")  # anydoc does not name an only sheet.
    for block in office_document(data, "ods").blocks:
        if block.table is None:
            name, _ = flow.cell([block])
            continue
        rows: list[list[str]] = []
        spans = set()
        for number, slots in enumerate(block.table.grid, 1):
            rows.append([])
            for left, slot in enumerate(slots):
                from_above = slot.origin_row is not None and slot.origin_col == left
                above = "".join(rows[slot.origin_row or 0][left : left + 1]) if from_above else ""
                rows[-1].append(flow.cell(slot.cell.blocks)[0] if slot.cell else above)
                if slot.cell and slot.cell.col_span > 1:
                    spans.add((number, left, left + slot.cell.col_span))
            while rows[-1] and not rows[-1][-1]:
                rows[-1].pop()
        sheets.append(Sheet(name, rows, spans=frozenset(spans)))
    return sheets_reading(sheets)


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _length(text: str) -> float:
    found = re.fullmatch(r"(-?[\d.]+)(cm|mm|in|pt)", text)
    return float(found[1]) * _POINTS[found[2]] if found else 0
