"""Splits a document at its headings, into pairs of a heading trail and the text under it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ruleout.language.sentences import count_words, one_line

BLOCK = re.compile(r"\S(?:.|\n(?![^\S\n]*\n))*")

_LONGEST_HEADING = 16
_MARKDOWN = MarkdownIt("commonmark").disable("inline")
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:).*?\n(?:---|\.\.\.)\n", re.S)
_COMMENT = re.compile(r"(?<!`)<!--.*?-->", re.S)
_GAP = "\0"
_CAPTION = re.compile(r"(?:table|figure|fig\.?) \d", re.I)
_BOLD_LINE = re.compile(r"(\*\*|__)([^*_\n]+)\1:?")
_NUMBERED = re.compile(r"(?:section|chapter|part|article|appendix|unit|lesson) \d[\d.]*\s*[:–—-]?\s+(?=[^\W\d])", re.I)
_VERB = re.compile(r"\b(?:is|are|was|were|has|must|may)\b")


def markdown_sections(text: str) -> Iterator[tuple[str, str]]:
    """What a reader does not see is no evidence. The text breaks there, so that no quote spans the gap."""
    closed = text.rfind("-->") + 3
    text = _FRONT_MATTER.sub("", _COMMENT.sub(f"\n\n{_GAP}\n\n", text[:closed]) + text[closed:])
    rows, tokens = text.split("\n"), _MARKDOWN.parse(text)
    headings = _markdown_headings(tokens)
    trail: dict[int, str] = {}
    start, last_level, last_title = 0, 0, ""
    for level, title, (first, after) in [*headings, (0, "", [len(rows), len(rows)])]:
        body = "\n".join(rows[start:first])
        # A heading with nothing under it says something itself.
        if not body.strip() and level <= last_level and last_title in text:
            body = last_title
        for part in body.split(_GAP):
            yield " > ".join(trail.values()), part
        trail = {above: name for above, name in trail.items() if above < level} | {level: one_line(title)[:200]}
        start, last_level, last_title = after, level, title


def _markdown_headings(tokens: Sequence[Token]) -> Iterator[tuple[int, str, list[int]]]:
    """Level, title and rows. A line in bold on its own is the lowest heading."""
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.map:
            yield int(token.tag[1]), inline.content, token.map
        bold = _BOLD_LINE.fullmatch(inline.content) if token.type == "paragraph_open" and not token.level else None
        if bold and token.map and could_be_bold_heading(bold[2]):
            yield 7, bold[2].rstrip(":"), token.map


def plain_sections(text: str) -> Iterator[tuple[str, str]]:
    """In plain text, a heading at the very top is the title."""
    blocks = list(BLOCK.finditer(text))
    title = heading = ""
    start = 0
    for position in plain_headings([block[0] for block in blocks]):
        block = blocks[position]
        yield heading, text[start : block.start()]
        heading = f"{title} > {block[0].strip()}" if title else block[0].strip()
        title = title if position else heading
        start = block.end()
    yield heading, text[start:]


def plain_headings(paragraphs: Sequence[str]) -> Iterator[int]:
    """The positions of the short lines that prose follows."""
    for position, paragraph in enumerate(paragraphs):
        following = paragraphs[position + 1 : position + (2 if position else 3)]
        if could_be_heading(paragraph, first=not position) and not all(map(could_be_heading, following)):
            yield position


def could_be_heading(block: str, first: bool = False) -> bool:
    """A heading cannot be quoted, so whatever might be a fact is not taken for one."""
    line = block.strip()
    line = line[numbered.end() :] if (numbered := _NUMBERED.match(line)) else line
    if not _is_a_phrase(line) or (not first and re.search(r"[:=]|\s\W?\d", line)):
        return False
    capitalised = not re.search(r"(?:^|\s)(?!with|from|into|over|that)[a-z]{4}", line)
    return (capitalised or count_words(line) <= 4) and not _VERB.search(line)


def could_be_bold_heading(line: str) -> bool:
    """Less is asked of a line in bold, such as "Section 2: Contractors" or "Who may apply?"."""
    if line.endswith(":"):
        return could_be_heading(line[:-1])
    states = re.search(r"[:=]\s*\W?\d", line) or (_VERB.search(line) and not line.endswith("?"))
    return _is_a_phrase(line) and not states and not _CAPTION.match(line) and any(map(str.isalpha, line))


def _is_a_phrase(line: str) -> bool:
    ends_a_sentence = line.rstrip("\"'”’)").endswith((".", "!", ":", ";", ","))
    return "\n" not in line and count_words(line) <= _LONGEST_HEADING and not ends_a_sentence
