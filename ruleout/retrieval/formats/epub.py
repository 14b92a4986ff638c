"""EPUB: the chapters in the order of the book's spine, each read as a web page."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote

from ruleout.errors import InputError
from ruleout.files.archives import parse_xml, read_members
from ruleout.retrieval.blocks import TITLE, Block, tidy
from ruleout.retrieval.formats.html import main_blocks
from ruleout.retrieval.formats.html_blocks import parse_html
from ruleout.retrieval.formats.reading import Reading, reading_of

# XHTML may close these in their own tag. As HTML, they would swallow the rest of the chapter.
_SELF_CLOSED = re.compile(r"<(title|script|style|a|span|div|sup|sub|h\d)\b([^<>]*)/>")


def read(path: Path) -> Reading:
    members = read_members(path)
    package_name = parse_xml(members["META-INF/container.xml"]).find(".//{*}rootfile").get("full-path")
    package = parse_xml(members[package_name])
    names = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(package_name), unquote(item.get("href"))))
        for item in package.iterfind("{*}manifest/{*}item")
    }
    chapters = [names[item.get("idref")] for item in package.iterfind("{*}spine/{*}itemref")]
    if any(name.encode() in members.get("META-INF/encryption.xml", b"") for name in chapters):
        raise InputError("it is encrypted")
    sheets = [data.decode(errors="replace") for name, data in members.items() if name.endswith(".css")]
    blocks = [Block(tidy(package.findtext(".//{*}title") or ""), level=TITLE)]
    for data in (members[name] for name in chapters):
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
        blocks += main_blocks(parse_html(_SELF_CLOSED.sub(r"<\1\2></\1>", text)), *sheets)
    return reading_of([blocks])
