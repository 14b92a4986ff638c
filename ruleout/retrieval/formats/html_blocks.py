"""Reads HTML into blocks, as a browser shows it. The parser is Lexbor, through selectolax."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ruleout.errors import InputError
from ruleout.retrieval.blocks import Block, level_of_size, list_marker, tidy
from ruleout.retrieval.formats.html_styles import Rules, is_bold, look_of, style_of
from ruleout.retrieval.formats.notation import PICTURE, UNREADABLE, Look, counted, fraction, grouped, resolved, shown
from ruleout.retrieval.formats.rows import Row, row_blocks, row_of

_UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "select", "nav", "rt", "rp"}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BREAKING = {
    *_LEVELS,
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "ol", "p"),
    *("pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_NEVER_NESTED = {
    "p",
    "li",
    "dd",
    "dt",
    "td",
    "th",
    "tr",
    "tbody",
    "thead",
    "table",
    "option",
    "a",
    "br",
    "hr",
    "img",
    "input",
}
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)[^<>]*+>")
_HIDES = re.compile(r"\shidden\b|display: *none|visibility: *hidden|line-through")
_NUMBERING = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}
_BOLD = level_of_size(12)
_DEEPEST = 256  # open elements of one kind
_WIDEST = 1000  # columns


def parse_html(html: str) -> LexborHTMLParser:
    """Flattens the deepest tags: left unclosed, they nest ever deeper, which takes a parser quadratic time."""
    depths: Counter[str] = Counter()

    def flattened(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in _NEVER_NESTED or tag[0].endswith("/>"):
            return tag[0]
        depth = depths[name] + (not tag[1])
        depths[name] = max(0, depth - bool(tag[1]))
        if depth <= _DEEPEST or _HIDES.search(tag[0]):
            return tag[0]
        return "<hr>" if name in _BREAKING else ""

    return LexborHTMLParser(_TAG.sub(flattened, html))


def fragment_blocks(html: str) -> list[Block]:
    """The blocks of HTML that stands in another format."""
    body = parse_html(html).body
    return [block for block in html_blocks(body, {}) if block.text] if body else []


class _Context(NamedTuple):
    look: Look = Look()
    level: int | None = None
    depth: int = 0
    bold: bool = False
    preformatted: bool = False

    def inside(self, tag: str, style: dict[str, str]) -> "_Context":
        return _Context(
            look_of(tag, style, self.look),
            _LEVELS.get(tag, self.level),
            self.depth + {"li": 1, "dt": 1, "dd": 2}.get(tag, 0),
            is_bold(tag, style, self.bold),
            self.preformatted or tag == "pre",
        )


def html_blocks(root: LexborNode, rules: Rules, around: _Context | None = None) -> Iterator[Block]:
    """Without recursion, since elements may nest thousands deep."""
    runs: list[tuple[str, bool]] = []  # Each piece of text since the last break, and whether it is in bold.
    label = ""  # Of the list item whose text is next.
    labels: dict[int, str] = {}
    # Each node with what is around it. None ends an element.
    waiting: list[tuple[LexborNode | None, _Context]] = [(root, around or _Context())]
    while waiting:
        node, context = waiting.pop()
        if node and node.is_text_node:
            text = shown(node.text_content or "", context.look)
            runs.append((text if context.preformatted else text.replace("\n", " "), context.bold))
            continue
        tag = node.tag or "" if node else ""
        inside = _entered(node, rules, context) if node else context
        if inside is None:
            continue
        if node is None or tag in _BREAKING:
            for block in _paragraphs(runs, context):
                marker, prefix = list_marker(label) if label and block.depth else ("", "")
                yield replace(block, text=prefix + block.text, marker=marker)
                label = ""
            runs = []
        if node is None:
            continue
        if tag == "table" and (rows := _rows(node, rules, inside)):
            yield from row_blocks(rows)
        elif (sign := _sign(node, tag)) is not None:
            runs.append((sign, tag != "math"))
        else:
            labels |= _labels(node) if tag == "ol" else {}
            label = labels.pop(node.mem_id, "-") if tag in ("li", "dt", "dd") else label
            if tag in _BREAKING or node is root:
                waiting.append((None, inside))
            waiting += [(child, inside) for child in reversed(list(node.iter(include_text=True)))]


def _entered(node: LexborNode, rules: Rules, around: _Context) -> _Context | None:
    """The context within an element, or None if it is not seen."""
    if not node.is_element_node or (tag := node.tag or "") in _UNSEEN:
        return None
    attributes = node.attributes
    inside = around.inside(tag, style_of(tag, attributes, rules))
    # KaTeX writes each formula twice: as MathML, and as letters moved into place.
    unseen = "hidden" in attributes or attributes.get("role") == "navigation" or attributes.get("class") == "katex-html"
    return None if unseen or inside.look.hidden else inside


def _paragraphs(runs: list[tuple[str, bool]], context: _Context) -> Iterator[Block]:
    text = resolved("".join(text for text, _ in runs))
    depth = context.depth if context.level is None else 0
    if context.preformatted and text.strip():
        yield Block("```\n" + text.strip("\n").rstrip() + "\n```", depth=depth)
        return
    bold = _BOLD if all(bold for text, bold in runs if text.strip()) else None
    for paragraph in re.split(r"\n\s*\n", text):  # Two line breaks in a row are how old pages end a paragraph.
        if line := tidy(paragraph):
            yield Block(line, level=context.level, depth=depth, bold=bold)


def _sign(node: LexborNode, tag: str) -> str | None:
    """The text of an element that is not read by its children."""
    if tag == "input" and node.attributes.get("type") in ("checkbox", "radio"):
        return "☒ " if "checked" in node.attributes else "☐ "
    if tag == "img" and (cell := node.parent) and cell.tag == "td" and not cell.text(deep=False, strip=True):
        return node.attributes.get("alt") or ""  # Such as a tick.
    return f" {_formula(node)}" if tag == "math" else {"br": "\n", "img": PICTURE}.get(tag)


def _formula(node: LexborNode, depth: int = 0) -> str:
    """MathML on one line."""
    if depth > 30:
        return UNREADABLE
    parts = [_formula(child, depth + 1) for child in node.iter() if not (child.tag or "").startswith("annotation")]
    match node.tag, parts:
        case _, []:
            return node.text(strip=True)
        case "mfrac", [above, below]:
            return f" {fraction(above, below)} "
        case "msup" | "msub", [base, script]:
            return f"{grouped(base)}{'^' if node.tag == 'msup' else '_'}{grouped(script, signed=True)}"
        case "msubsup" | "munderover", [base, lower, upper]:
            return f"{base}_{grouped(lower, signed=True)}^{grouped(upper, signed=True)} "
        case "msqrt", _:
            return f"√{grouped(''.join(parts))} "
        case "math" | "mrow" | "mstyle" | "semantics" | "mpadded", _:
            return "".join(parts).strip() if node.tag == "math" else "".join(parts)
    return UNREADABLE


def _labels(numbered: LexborNode) -> dict[int, str]:
    """The label of each item of a numbered list, by the item's id."""
    items = [item for item in numbered.iter() if item.tag == "li"]
    step = -1 if "reversed" in numbered.attributes else 1
    number = _number(numbered, "start", len(items) if step < 0 else 1) - step
    family = _NUMBERING.get(numbered.attributes.get("type") or "")
    labels = {}
    for item in items:
        number = _number(item, "value", number + step)
        labels[item.mem_id] = f"{counted(number, family) if family else number}."
    return labels


def _rows(table: LexborNode, rules: Rules, around: _Context) -> list[Row]:
    """Empty for a table that only lays out the page."""

    def seen(parent: LexborNode, *tags: str) -> list[LexborNode]:
        return [child for child in parent.iter() if child.tag in tags and _entered(child, rules, around)]

    def read(cell: LexborNode) -> tuple[str, bool]:
        blocks = [block for block in html_blocks(cell, rules, _Context(around.look)) if block.text]
        text = "\n".join(block.text for block in blocks).replace("```", "")
        return text, cell.tag == "th" or all(block.bold for block in blocks)

    if any(inner.tag in ("table", "h1", "h2", "h3") for part in table.iter() for inner in part.traverse()):
        return []
    rows = [Row([read(caption)[0]]) for caption in seen(table, "caption")]
    hanging: dict[int, tuple[tuple[str, bool], int]] = {}  # Cells from rows above, and how many rows they still cover.
    for group in seen(table, "thead", "tbody", "tfoot"):
        for line in seen(group, "tr"):
            cells = seen(line, "td", "th")
            places = {column: content for column, (content, _) in hanging.items()}
            hanging = {column: (content, left - 1) for column, (content, left) in hanging.items() if left > 1}
            alone, column = len(cells) == 1 and not places, 0
            for cell in cells:
                content, height = read(cell), _number(cell, "rowspan", 1)
                for _ in range(1 if alone else max(1, _number(cell, "colspan", 1))):
                    while column in places:
                        column += 1
                    if column >= _WIDEST:
                        raise InputError(f"it has a table with more than the limit of {_WIDEST:,} columns")
                    places[column] = content
                    if height > 1:
                        hanging[column] = content, height - 1
            row = [places.get(column, ("", False)) for column in range(max(places, default=-1) + 1)]
            rows.append(row_of([text for text, _ in row], [marked or group.tag == "thead" for _, marked in row]))
    return rows if any(len(row.cells) > 1 for row in rows) else []


def _number(node: LexborNode, name: str, default: int) -> int:
    value = (node.attributes.get(name) or "").strip()
    return int(value[:9]) if value.isdecimal() else default
