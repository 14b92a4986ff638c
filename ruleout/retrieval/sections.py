"""Finds a document's headings, and the blocks that stand under each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ruleout.language.sentences import count_words
from ruleout.retrieval.blocks import TITLE, Block, as_heading, heading_trail

_LONGEST_HEADING = 16
_CAPTION = re.compile(r"(?:table|figure|fig\.?) \d", re.I)
_NUMBERED = re.compile(r"(?:section|chapter|part|article|appendix|unit|lesson) \d[\d.]*\s*[:–—-]?\s+(?=[^\W\d])", re.I)
_VERB = re.compile(r"\b(?:is|are|was|were|has|must|may)\b")


def sections(blocks: Iterable[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Each trail of headings, with the blocks under it."""
    trail: dict[int, str] = {}
    section: list[Block] = []
    last = None
    for block in chain(blocks, [Block("", level=TITLE - 1)]):
        if block.level is None:
            section.append(block)
            continue
        # A heading with nothing under it says something itself.
        if not section and last and last.level is not None and block.level <= last.level:
            section = [replace(last, level=None, depth=0)]
        yield heading_trail(*trail.values()), section
        trail = {above: name for above, name in trail.items() if above < block.level}
        if (name := as_heading(block.text)) not in list(trail.values())[-1:]:
            trail[block.level] = name
        section, last = [], block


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
