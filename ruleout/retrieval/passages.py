"""Cuts text into passages at headings, paragraphs, lines and, where it must, sentences."""

import re
from collections.abc import Iterator
from math import ceil

from markdown_it import MarkdownIt

from ruleout.records import Passage
from ruleout.sentences import Span, count_words, lines, one_line, sentence_spans

LONGEST_PASSAGE = 180
"""Words. About the 256 tokens that the embedder reads."""
_LONGEST_HEADING = 16
_BLOCK = re.compile(r"\S(?:.|\n(?![^\S\n]*\n))*")
_MARKDOWN = MarkdownIt("commonmark").disable("inline")


def cut_passages(text: str, source: str, markdown: bool = False) -> list[Passage]:
    sections = _markdown_sections(text) if markdown else _plain_sections(text)
    return [
        Passage(source=source, page=None, heading=heading, text=piece, metadata={})
        for heading, body in sections
        for block in _blocks(body)
        for piece in pieces(block)
    ]


def pieces(block: str) -> list[str]:
    """A short block stays whole. A long one is a list of separate lines, or prose to cut between sentences."""
    if count_words(block) <= LONGEST_PASSAGE:
        return [block]
    rows = [block[start:end] for start, end in lines(block)]
    return [row[start:end] for row in rows for start, end in _even_runs(row)]


def _even_runs(prose: str) -> Iterator[Span]:
    total = count_words(prose)
    aim = total / ceil(total / LONGEST_PASSAGE)
    first = last = words = 0
    for start, end in sentence_spans(prose):
        length = count_words(prose[start:end])
        if words and (words >= aim or words + length > LONGEST_PASSAGE):
            yield first, last
            first, words = start, 0
        last, words = end, words + length
    yield first, last


def _blocks(body: str) -> Iterator[str]:
    """Paragraphs. One that ends in a colon stays with what it introduces."""
    start = end = None
    for match in _BLOCK.finditer(body):
        start, end = match.start() if start is None else start, match.end()
        if not match[0].rstrip().endswith(":"):
            yield body[start:end].rstrip()
            start = None
    if start is not None:
        yield body[start:end].rstrip()


def _markdown_sections(text: str) -> Iterator[tuple[str, str]]:
    rows = text.split("\n")
    tokens = _MARKDOWN.parse(text)
    trail: dict[int, str] = {}
    start = 0
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.map:
            yield " > ".join(trail.values()), "\n".join(rows[start : token.map[0]])
            level, start = int(token.tag[1]), token.map[1]
            trail = {above: title for above, title in trail.items() if above < level}
            trail[level] = one_line(tokens[position + 1].content)[:200]
    yield " > ".join(trail.values()), "\n".join(rows[start:])


def _plain_sections(text: str) -> Iterator[tuple[str, str]]:
    """In plain text, a heading is a short line on its own that prose follows; the first is the title."""
    blocks = list(_BLOCK.finditer(text))
    title = heading = ""
    start = 0
    for position, block in enumerate(blocks):
        following = [later[0] for later in blocks[position + 1 : position + (2 if position else 3)]]
        if _could_be_heading(block[0], first=not position) and not all(map(_could_be_heading, following)):
            yield heading, text[start : block.start()]
            heading = f"{title} > {block[0].strip()}" if title else block[0].strip()
            title = title if position else heading
            start = block.end()
    yield heading, text[start:]


def _could_be_heading(block: str, first: bool = False) -> bool:
    """A heading cannot be quoted, so whatever might be a fact is not taken for one."""
    line = block.strip()
    ends_a_sentence = line.rstrip("\"'”’)").endswith((".", "!", ":", ";", ","))
    if "\n" in line or count_words(line) > _LONGEST_HEADING or ends_a_sentence:
        return False
    if not first and re.search(r"[:=]|\s\W?\d", line):
        return False
    capitalised = not re.search(r"(?:^|\s)(?!with|from|into|over|that)[a-z]{4}", line)
    return (capitalised or count_words(line) <= 4) and not re.search(r"\b(?:is|are|was|were|has|must|may)\b", line)
