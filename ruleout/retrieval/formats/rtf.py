"""RTF, read by anydoc once each run holds what a reader sees of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from ruleout.retrieval.formats.notation import Look, shown, symbols_of
from ruleout.retrieval.formats.office import office_blocks
from ruleout.retrieval.formats.reading import Reading, reading_of

_TOKEN = re.compile(
    r"(?P<text>(?:\\u-?\d+ ?(?:\\'\w\w|\?)?|\\'\w\w|\\[\\{}_~]|\\(?:e[nm]dash|[lr](?:dbl)?quote) ?|[^\\{}])++)"
    r"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\?.",
    re.S,
)
_CHARACTER = re.compile(r"\\u(-?\d+) ?(?:\\'\w\w|\?)?|\\'(\w\w)|\\?([^\r\n])")
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{[^{}]*\})*+ ?([^\\{};]+)[;{]")
_NOT_TEXT = {"fonttbl", "colortbl", "stylesheet", "info", "pict", "listtable", "listtext", "pntext", "fldinst", "mmath"}
_POSITIONS = {"super": "superscript", "up": "superscript", "sub": "subscript", "dn": "subscript", "nosupersub": ""}


def read(path: Path) -> Reading:
    source = path.read_bytes().decode("latin-1")
    return reading_of([office_blocks("".join(_rewritten(source)).encode("latin-1"), "rtf")])


def _rewritten(source: str) -> Iterator[str]:
    fonts = dict(reversed(_FONT.findall(source)))
    groups: list[Look | None] = [Look()]  # The format in each open group; None where a group holds no text.
    for token in _TOKEN.finditer(source):
        look = groups[-1]
        if token[0] == "{":
            groups.append(look)
        elif token[0] == "}" and groups[1:]:
            groups.pop()
        elif token[0] == "\\*" or token["word"] in _NOT_TEXT:
            groups[-1] = None
        elif look and token["word"]:
            groups[-1] = _changed(look, token["word"], token["number"], fonts)
        elif look and token["text"] and (look.hidden or look.position or symbols_of(look.font)):
            yield _run(token["text"], look)
            continue
        yield token[0]


def _changed(look: Look, word: str, number: str | None, fonts: dict[str, str]) -> Look:
    if word in ("plain", "footnote"):
        return Look()
    if word in ("v", "deleted"):
        return look._replace(hidden=number != "0")
    if word in _POSITIONS:
        return look._replace(position="" if number == "0" else _POSITIONS[word])
    return look._replace(font=fonts.get(number or "", "")) if word == "f" else look


def _run(source: str, look: Look) -> str:
    if look.hidden or not source.strip():
        return "{}" if look.hidden else source
    if symbols_of(look.font):
        codes = (int(u) % 65536 if u else int(x, 16) if x else ord(c) for u, x, c in _CHARACTER.findall(source))
        return _escaped(shown("".join(map(chr, codes)), look))
    # Other text is in the file's code page, which is for anydoc to decode.
    before, after = shown("x", look).split("x")
    return _escaped(before) + source + _escaped(after)


def _escaped(text: str) -> str:
    data = text.encode("utf-16-be", "surrogatepass")
    units = (int.from_bytes(data[at : at + 2], signed=True) for at in range(0, len(data), 2))
    return "{\\uc0 " + "".join(f"\\u{unit} " for unit in units) + "}"
