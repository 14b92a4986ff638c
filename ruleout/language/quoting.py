"""A passage as its reader would see it, for quoting. Results keep the exact text."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ruleout.language.sentences import lines, one_line

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_FENCE = re.compile(r"^ {0,3}(?:```|~~~).*\n?", re.M)
_LINE_MARKS = re.compile(r"^ {0,3}(?:> ?)*(?:#{1,6} )?", re.M)
_RULE = re.compile(r"[ |:]*---[ |:-]*")
_BULLET = re.compile(r"^[-*+•] ")
# A sentence may hold one end of a bold stretch.
_LOOSE_BOLD = re.compile(r"(?<!\S)\*\*(?=\w)|(?<=[\w.,:;!?])\*\*(?![^\s.,:;!?])")


@lru_cache(maxsize=1024)
def readable(text: str, source: str = "", passage: str = "") -> str:
    """Joins wrapped lines and, if the source is Markdown, drops the markup. `passage` is the text around it."""
    if not source.lower().endswith(_MARKDOWN_SUFFIXES):
        return "\n".join(_lines(text))
    if _FENCE.search(passage or text):  # In code, stars and underscores are not markup.
        return _FENCE.sub("", text).strip("\n")
    return "\n".join(_plain(line) for line in _lines(_LINE_MARKS.sub("", text)) if not _RULE.fullmatch(line))


def run_together(text: str) -> str:
    """Several lines as one, in which the items of a list can still be told apart."""
    text = re.sub(r"(?m)^(?![-*+•|]|\d+[.)] )(.*[^\W\d]) *\n(?=[a-z])", r"\1 ", text)  # Lines that were only wrapped.
    if len(items := [one_line(line) for line in text.splitlines() if line.strip()]) < 2:
        return one_line(text)
    *others, last = (_BULLET.sub("", item) for item in items)
    return " ".join([*(item if item.endswith(tuple(".,:;!?")) else f"{item};" for item in others), last])


def _lines(text: str) -> list[str]:
    return [one_line(text[start:end]) for start, end in lines(text)]


def _plain(line: str) -> str:
    line = line.strip("| ") if line.startswith("|") else _BULLET.sub("• ", line)
    return _LOOSE_BOLD.sub("", _words(_MARKDOWN.parseInline(line)[0].children or []))


def _words(tokens: list[Token]) -> str:
    words, within_a_word = "", False
    for token in tokens:
        if token.type in ("em_open", "strong_open"):
            within_a_word = words[-1:].isalnum()
        # Markdown takes 2*3*4 for emphasis, but 234 would be another number.
        words += token.markup if within_a_word and token.tag in ("em", "strong") else ""
        words += _words(token.children) if token.children else token.content
    return words
