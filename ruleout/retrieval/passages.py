"""Cuts text into passages at headings, paragraphs, lines and, where it must, sentences."""

import re
from collections.abc import Iterator
from math import ceil

from ruleout.language.quotes import Passage
from ruleout.language.sentences import ITEM, Span, count_words, lines, one_line, sentence_spans, sentences
from ruleout.retrieval.sections import BLOCK, markdown_sections, plain_sections

LONGEST_PASSAGE = 180
"""Words. About the 256 tokens that the embedder reads."""
_TABLE_HEADER = re.compile(r"^(.*\|.*)\n[ |:]*-[ |:-]*$", re.M)
_INTRODUCTION = re.compile(r":[^\S\n]*\n")


def cut_passages(text: str, source: str, markdown: bool = False) -> list[Passage]:
    sections = markdown_sections(text) if markdown else plain_sections(text)
    return [
        Passage(source=source, page=None, heading=heading_trail(heading, lead), text=piece, metadata={})
        for heading, body in sections
        for lead, block in _with_leads(_blocks(body))
        for piece in pieces(block)
    ]


def _with_leads(blocks: Iterator[str]) -> Iterator[tuple[str, str]]:
    """A row or a list item means little without its table's header or the line that introduces the list."""
    lead = ""
    for block in blocks:
        introductions = list(_INTRODUCTION.finditer(block))
        if header := _TABLE_HEADER.search(block[:2000]):
            lead = header[1]
        elif len(introductions) == 1 and not any(map(ITEM.match, block[: introductions[0].end()].split("\n"))):
            lead = sentences(block[: introductions[0].end()])[-1]
        elif introductions or not ITEM.match(block):
            lead = ""
        yield as_heading(lead), block


def as_heading(text: str) -> str:
    return one_line(text)[:200].rstrip(":")


def heading_trail(*headings: str) -> str:
    return " > ".join(filter(None, headings))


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
    for match in BLOCK.finditer(body):
        start, end = match.start() if start is None else start, match.end()
        if not match[0].rstrip().endswith(":"):
            yield body[start:end].rstrip()
            start = None
    if start is not None:
        yield body[start:end].rstrip()
