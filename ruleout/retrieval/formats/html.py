"""Web pages: the main text that a visitor sees, without the site's menus, banners and notices."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ruleout.errors import InputError
from ruleout.files.text import PAGE_OPENING, read_text
from ruleout.retrieval.blocks import TITLE, Block, tidy
from ruleout.retrieval.formats.html_blocks import html_blocks, parse_html
from ruleout.retrieval.formats.html_styles import class_rules
from ruleout.retrieval.formats.reading import Reading, reading_of

_DECLARED = re.compile(rb"<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*[\"']?([\w:.-]+)", re.I)
_WESTERN = re.compile(rb"^(?:iso[-_]?8859[-_]?1|latin-?1|(?:us-)?ascii)$", re.I)  # Browsers read these as one.
_SITE_ROLES = {"banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar"}
_NOTICE = re.compile(r"(?:cookie|consent|gdpr)s?[-_]?(?:$|\s|banner|bar|notice|popup|consent|message|law|sdk)", re.I)
_MENU = re.compile(r"nav|menu|sidebar|breadcrumb|skip|toc\b|pagination|share|social|footer|header", re.I)
_SITE_PART = re.compile(r"(?:site|global)[-_]?(?:header|footer)|masthead|footer", re.I)
_LARGEST_MENU = 2000  # nodes


def read(path: Path) -> Reading:
    text = _declared_text(path.read_bytes()) or read_text(path)
    if text.startswith(PAGE_OPENING):
        raise InputError("it is a page of results that ruleout wrote")
    page = parse_html(text)
    blocks = main_blocks(page)
    title = tidy(node.text()) if (node := page.css_first("head > title")) else ""
    first = next((block.text for block in blocks if block.level == 1), None)
    if title and not (first and first in title) and any(block.text for block in blocks):
        blocks.insert(0, Block(title, level=TITLE))
    return reading_of([blocks])


def main_blocks(page: LexborHTMLParser, *style_sheets: str) -> list[Block]:
    if not page.body:
        return []
    rules = class_rules([*style_sheets, *(style.text() for style in page.css("style:not([media=print])"))])
    main = next((node for node in page.css("main, [role=main]") if "hidden" not in node.attributes), None)
    root = main if main and main.text(strip=True) else page.body
    for node in list(_site_parts(root, whole_page=root is not main)):
        node.attrs["hidden"] = ""
    # The page's own title may stand in the site's header.
    blocks = list(html_blocks(root, rules))
    if all(block.level != 1 for block in blocks) and (heading := page.css_first("h1")):
        blocks[:0] = [block for block in html_blocks(heading, rules) if block.text]
    return blocks


def _declared_text(data: bytes) -> str:
    """The page in the encoding that it declares. An editor that saves a page as UTF-8 leaves the old declaration."""
    declared = _DECLARED.search(data[:8192])
    if not declared or declared[1].lower().startswith(b"utf"):
        return ""
    with suppress(UnicodeDecodeError):
        if not data.decode().isascii():
            return ""
    label = _WESTERN.sub(b"windows-1252", declared[1])
    page = LexborHTMLParser(b'<meta charset="%b"><plaintext>%b' % (label, data), encoding=True)
    text = page.raw_html.decode(errors="replace")
    return "" if "\ufffd" in text else text.partition("<plaintext>")[2]


def _site_parts(root: LexborNode, whole_page: bool) -> Iterator[LexborNode]:
    """What belongs to the site and not to the page. Within an article, a header or a footer is the article's own."""
    waiting = [(child, whole_page) for child in root.iter()]
    while waiting:
        node, outside = waiting.pop()
        if not node.is_element_node:
            continue
        if _is_site_part(node, outside):
            yield node
        else:
            waiting += [(child, outside and node.tag not in ("article", "section")) for child in node.iter()]


def _is_site_part(node: LexborNode, outside: bool) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    if (
        attributes.get("role") in _SITE_ROLES
        or "headerlink" in names
        or (node.tag == "dialog" and "open" not in attributes)
    ):
        return True
    if node.tag == "a" and (attributes.get("href") or "").startswith("#"):  # A heading's link to itself.
        return node.text(deep=False, strip=True) in ("#", "¶", "§", "🔗")
    if node.tag == "button":  # One that opens a section is that section's heading.
        return "aria-expanded" not in attributes and "aria-controls" not in attributes
    is_notice = node.tag != "section" and _NOTICE.search(names)
    is_frame = outside and (node.tag in ("header", "footer") or any(map(_SITE_PART.fullmatch, names.split())))
    is_list = node.tag in ("ul", "ol") and node.parent is not None and node.parent.tag != "li"
    if not (is_notice or is_frame or is_list or node.tag == "aside" or _MENU.search(names)):
        return False
    inner = list(islice(node.traverse(), _LARGEST_MENU))
    if len(inner) == _LARGEST_MENU:  # A tag that was never closed holds the rest of the page.
        return False
    links = [part for part in inner if part.tag == "a" and part.attributes.get("href")]
    if is_notice or is_frame:
        return bool(links) or any(part.tag in ("button", "input") for part in inner)
    if is_list and not _MENU.search(names):  # A list of links says something, unless it is a table of contents.
        links = [link for link in links if (link.attributes.get("href") or "").startswith("#")]
    is_heading = any(part.tag in ("h1", "h2", "h3", "h4") for part in inner[:2]) and len(links) == 1
    linked = sum(len(link.text(strip=True)) for link in links)
    return bool(links) and not is_heading and linked >= 0.8 * len(node.text(strip=True))
