"""Web pages: what a visitor sees, without the site's menus."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ruleout.errors import InputError
from ruleout.files.text import PAGE_OPENING, read_text
from ruleout.language.sentences import one_line
from ruleout.retrieval.formats.blocks import TITLE, Block, level_of_size, passages_of, tidy
from ruleout.retrieval.formats.registry import Reading
from ruleout.retrieval.formats.rows import Row, row_blocks

_UNSEEN_TAGS = {"script", "style", "template", "noscript", "svg", "iframe", "select", "nav", "del", "s", "strike"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BREAKING = {
    *_LEVELS,
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "ol", "p"),
    *("pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_BOLD = level_of_size(12)
_WIDEST = 1000  # columns


def read(path: Path) -> Reading:
    text = read_text(path)
    if text.startswith(PAGE_OPENING):
        raise InputError("it is a page of results that ruleout wrote")
    page = LexborHTMLParser(text)
    blocks = [block for block in _flow(page.body) if block.text] if page.body else []
    title = tidy(node.text()) if (node := page.css_first("head > title")) else ""
    first = next((block.text for block in blocks if block.level == 1), None)
    if blocks and title and not (first and first in title):
        blocks.insert(0, Block(title, level=TITLE))
    return Reading(passages_of(blocks))


def _flow(root: LexborNode) -> Iterator[Block]:
    """Without recursion: tags that are never closed nest thousands deep."""
    text: list[str] = []
    bold: str | None = None  # The first text in bold since the last break.
    # Each node with the heading level, the list depth and the preformatting around it. None ends an element.
    waiting: list[tuple[LexborNode | None, int | None, int, bool]] = [(root, None, 0, False)]
    while waiting:
        node, level, depth, preformatted = waiting.pop()
        if node and node.is_text_node:
            content = node.text_content or ""
            text.append(content if preformatted else content.replace("\n", " "))
            continue
        if node and not _is_seen(node):
            continue
        tag = node.tag or "" if node else ""
        if node is None or tag in _BREAKING:
            # Two line breaks in a row are how old pages end a paragraph.
            for paragraph in re.split(r"\n\s*\n", "".join(text)):
                looks = _BOLD if (line := tidy(paragraph)) == bold else None
                yield Block(line, level=level, depth=depth if level is None else 0, bold=looks)
            text, bold = [], None
        if node is None:
            continue
        if tag == "table" and (rows := _rows(node)):
            yield from row_blocks(rows)
            continue
        if tag in ("b", "strong") and bold is None and _is_shallow(node):
            bold = one_line(node.text())
        if tag == "br" or (tag == "sup" and node.text().isdigit()):
            text.append("\n" if tag == "br" else "^")
        inside = _LEVELS.get(tag, level), depth + {"li": 1, "dt": 1, "dd": 2}.get(tag, 0), preformatted or tag == "pre"
        if tag in _BREAKING or node is root:
            waiting.append((None, *inside))
        waiting += [(child, *inside) for child in reversed(list(node.iter(include_text=True)))]


def _is_shallow(node: LexborNode) -> bool:
    """A tag that was never closed holds the rest of the page."""
    return next(islice(node.traverse(), 10, None), None) is None


def _is_seen(node: LexborNode) -> bool:
    if not node.is_element_node or node.tag in _UNSEEN_TAGS:
        return False
    attributes = node.attributes
    hidden = "hidden" in attributes or _UNSEEN_STYLE.search(attributes.get("style") or "")
    return not hidden and attributes.get("role") != "navigation"


def _rows(table: LexborNode) -> list[Row]:
    """Empty for a table that only lays out the page."""
    groups = [group for group in table.iter() if _is_seen(group)]
    lines = [(group, line) for group in groups for line in group.iter() if line.tag == "tr" and _is_seen(line)]
    if any(group.css_first("table, h1, h2, h3") for group in groups):
        return []
    rows = [Row([_cell_text(group)]) for group in groups if group.tag == "caption"]
    hanging: dict[int, tuple[str, int]] = {}
    for group, line in lines:
        cells = [cell for cell in line.iter() if cell.tag in ("td", "th") and _is_seen(cell)]
        places = {column: text for column, (text, _) in hanging.items()}
        hanging = {column: (text, left - 1) for column, (text, left) in hanging.items() if left > 1}
        alone, column = len(cells) == 1 and not places, 0
        for cell in cells:
            text, height = _cell_text(cell), _span(cell, "rowspan")
            for _ in range(1 if alone else _span(cell, "colspan")):
                while column in places:
                    column += 1
                if column >= _WIDEST:
                    raise InputError(f"it has a table with more than the limit of {_WIDEST:,} columns")
                places[column] = text
                if height > 1:
                    hanging[column] = text, height - 1
        marked = group.tag == "thead" or all(cell.tag == "th" or not cell.text(strip=True) for cell in cells)
        rows.append(Row([places.get(column, "") for column in range(max(places, default=-1) + 1)], marked=marked))
    return rows if any(len(row.cells) > 1 for row in rows) else []


def _cell_text(cell: LexborNode) -> str:
    return "\n".join(block.text for block in _flow(cell))


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()
    return max(1, int(value[:9])) if value.isdecimal() else 1
