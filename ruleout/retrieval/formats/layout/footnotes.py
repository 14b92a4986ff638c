"""Moves a PDF's footnotes from the foot of their page to the text that cites them, and so under its heading."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ruleout.retrieval.blocks import Block
from ruleout.retrieval.formats.layout.hyphens import Joiner
from ruleout.retrieval.formats.layout.lines import Line, Page
from ruleout.retrieval.pages import page_at

_MARK = re.compile(r"\^(\d{1,3})\b")
_OPENING = re.compile(r"\^?(\d{1,3}) ?(?=[^\d.,)])")

Notes = dict[tuple[int | None, str], list[Line]]
"""The lines of each note, by its page and its number."""


def without_notes(pages: list[Page]) -> tuple[list[Page], Notes]:
    """A note begins with a number that the page cites above it, and runs to the next note or the page's foot."""
    notes: Notes = {}
    kept = []
    for page in pages:
        cited: set[str] = set()
        body: list[Line] = []
        note: list[Line] = []
        foot = _foot(page)
        for line in page.lines:
            if (opening := _OPENING.match(line.text)) and opening[1] in cited and (line.text[0] == "^" or line in foot):
                cited.remove(opening[1])
                note = notes.setdefault((page.number, opening[1]), [])
                note.append(replace(line, text=f"[{opening[1]}] {line.text[opening.end() :]}"))
            elif note and 0 <= line.y - note[-1].y < 2 * line.size and line.size < 1.05 * note[-1].size:
                note.append(line)
            else:
                body.append(line)
                cited.update(_MARK.findall(line.text))
        kept.append(page._replace(lines=body))
    return kept, notes


def _foot(page: Page) -> list[Line]:
    """The close-set sentences that end a full page, where a note may stand whose number is not raised."""
    foot: list[Line] = []
    for line in reversed(page.lines):
        is_low = line.y > page.top + 0.7 * (page.bottom - page.top)
        if not is_low or line.bold or not (0 < foot[-1].y - line.y < 2.5 * line.size if foot else line.text[-1] == "."):
            break
        foot.append(line)
    return foot


def with_notes(blocks: Iterable[Block], notes: Notes, joiner: Joiner) -> Iterator[Block]:
    """Each note follows the paragraph, or the whole list or table, that cites it."""
    due: list[list[Line]] = []
    for block in blocks:
        if not block.depth and block.header is None:
            yield from map(joiner.paragraph, due)
            due = []
        yield block
        for mark in _MARK.finditer(block.text) if notes else []:
            if lines := notes.pop((page_at(mark.start(), block.page, block.turns), mark[1]), None):
                due.append(lines)
    yield from map(joiner.paragraph, [*due, *notes.values()])
