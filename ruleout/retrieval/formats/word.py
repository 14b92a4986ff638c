"""DOCX, read by anydoc with tracked changes as if accepted, once each run holds what a reader sees of it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from ruleout.files.archives import packed, parse_xml, read_members
from ruleout.retrieval.formats.notation import UNREADABLE, Look, shown
from ruleout.retrieval.formats.office import hint, office_blocks
from ruleout.retrieval.formats.reading import Reading, reading_of

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT_PART = re.compile(r"word/(?:document|footnotes|endnotes)\d*\.xml")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def read(path: Path) -> Reading:
    members = shown_members(path)
    charts = any(name.startswith("word/charts/") for name in members)
    return reading_of([office_blocks(packed(members), "docx")], "charts are not read" if charts else "")


def shown_members(path: Path) -> dict[str, Any]:
    """The archive's files, with those that hold text parsed, and rewritten as a reader sees them."""
    members: dict[str, Any] = read_members(path)
    styles = _Styles(parse_xml(members.get("word/styles.xml", b"<none/>")))
    for name in filter(_TEXT_PART.fullmatch, members):
        members[name] = part = parse_xml(members[name])
        for control in part.findall(f".//{_W}sdtPr/{_W}showingPlcHdr/../.."):  # "Click here to enter text."
            for text in control.iter(f"{_W}t") if control.find(f".//{_W}sdt") is None else []:
                text.text = ""
        for row in part.findall(f".//{_W}trPr/{_W}del/../.."):
            row.getparent().remove(row)
        for paragraph in list(part.iter(f"{_W}p")):
            _rewrite(paragraph, styles)
    return members


def equation_text(equation: Any) -> str:
    """An Office equation on one line. Slides hold the same kind as Word does."""
    document = parse_xml(f'<document xmlns="{_W[1:-1]}"><body><p/></body></document>'.encode())
    document[0][0].append(equation)
    return " ".join(block.text for block in office_blocks(packed({"word/document.xml": document}), "docx"))


class _Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get(f"{_W}styleId"): style for style in root}
        self.lineage = cache(self._lineage)

    def _lineage(self, name: str | None) -> list[Any]:
        """A style, then those that it is based on."""
        styles: list[Any] = []
        while name and (style := self._styles.get(name)) is not None and style not in styles:
            styles.append(style)
            name = _first([style], "basedOn")
        return styles


def _rewrite(paragraph: Any, styles: _Styles) -> None:
    inherited = styles.lineage(_first([paragraph], "pPr/pStyle"))
    name = (_first(inherited, "name") or "").lower()
    in_contents = bool(re.fullmatch(r"toc (?:\d|heading)", name))
    hints = hint("title") * (name == "title")
    if nested := re.fullmatch(r"list \w+ (\d)", name):
        hints += hint("depth", int(nested[1]))
    row = paragraph.getparent().getparent()
    if row is not None and _is_on([row], "trPr/tblHeader"):
        hints += hint("header")
    for run in [run for run in paragraph.iter(f"{_W}r") if next(run.iterancestors(f"{_W}p")) is paragraph]:
        formats = [run, *styles.lineage(_first([run], "rPr/rStyle")), *inherited]
        hidden = in_contents or any(_is_on(formats, f"rPr/{unseen}") for unseen in ("vanish", "strike", "dstrike"))
        look = Look(hidden, _position(formats), _first(formats, "rPr/rFonts", "ascii") or "")
        size = _first(formats, "rPr/sz") or ""
        for child in list(run):
            if (text := _text(child, look)) is None:
                continue
            child.clear()
            child.tag = f"{_W}t"
            child.set(_SPACE, "preserve")
            child.text = text.strip() and hints + (hint("size", int(size) / 2) if size.isdecimal() else "")
            child.text += text


def _text(element: Any, look: Look) -> str | None:
    """What a part of a run shows, or None for one that is left to anydoc."""
    match element.tag.removeprefix(_W):
        case "t":
            return shown(element.text or "", look)
        case "sym":
            code = int(element.get(f"{_W}char", "F020"), 16)
            return shown(chr(code), look._replace(font=element.get(f"{_W}font", "")))
        case "noBreakHyphen":
            return shown("-", look._replace(font=""))
        case "object" if any(part.get("ProgID", "").startswith("Equation") for part in element):
            return shown(UNREADABLE, look)
        case "footnoteReference" | "endnoteReference" | "tab" | "br" if look.hidden:
            return ""
    return None


def _position(formats: list[Any]) -> str:
    """Text is raised by a superscript's format, or by hand, by some half points."""
    shift = _first(formats, "rPr/position") or ""
    by_hand = "superscript" if shift.isdecimal() and int(shift) >= 6 else ""
    return _first(formats, "rPr/vertAlign") or by_hand


def _first(elements: list[Any], path: str, attribute: str = "val") -> str | None:
    """The value that the first of an element and its styles sets."""
    steps = _W + path.replace("/", f"/{_W}")
    found = next((found for element in elements if (found := element.find(steps)) is not None), None)
    return None if found is None else str(found.get(_W + attribute, ""))


def _is_on(elements: list[Any], path: str) -> bool:
    return _first(elements, path) not in (None, "0", "false", "off")
