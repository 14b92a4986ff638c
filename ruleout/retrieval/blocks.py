"""Blocks: the headings, paragraphs, list items and table rows that every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from ruleout.language.sentences import one_line

TITLE = 0
_INVISIBLE = dict.fromkeys(map(ord, "\x01\u00ad\u200b\ufeff"))


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    page: int | None = None
    level: int | None = None
    """For a heading: it stands under the headings of lower levels."""
    depth: int = 0
    """For a list item, or a further paragraph of one: how deep it is nested, from 1."""
    marker: str = "-"
    """For a list item: "-", or a number such as "3.". Empty for a further paragraph of an item."""
    header: str | None = None
    """For a table row: the header row and the line under it, or "" where the header is in doubt."""
    lead: str | None = None
    """For a table row: the captions above it and the name of its group of rows. Empty for a caption."""
    turns: tuple[tuple[int, int], ...] = ()
    """Where in the text each further page begins."""
    bold: int | None = None
    """For a line that is all in bold: the level that it has if it is a heading."""

    @property
    def is_paragraph(self) -> bool:
        return bool(self.text) and self.level is None and not self.depth and self.header is None


BREAK = Block("")
"""Ends a list or a table, so that the next one is not taken for more of it."""


def list_marker(label: str) -> tuple[str, str]:
    """The marker for an item's label, and what must go before its text: "(b)" stays, since the text may cite it."""
    if (number := label.rstrip(".)")).isdecimal() and len(number) <= 3:
        return f"{number}.", ""
    return "-", f"{label} " if any(map(str.isalnum, label)) else ""


def table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(one_line(cell).replace("|", "\\|") for cell in cells) + " |"


def table_header(cells: Sequence[str]) -> str:
    return f"{table_row(cells)}\n{table_row(['---'] * len(cells))}" if any(cells) else ""


def tidy(text: str) -> str:
    """White space as a reader sees it, with the line breaks that the author typed."""
    return "\n".join(filter(None, map(one_line, normalize("NFC", text).translate(_INVISIBLE).splitlines())))


def level_of_size(points: float) -> int:
    """The level of a heading that is known only by its looks: below those with a style, and the larger the higher."""
    return max(10, 1000 - round(2 * points))


def joined(blocks: Sequence[Block], between: str = "\n\n") -> Block:
    """One block with the text of all, which remembers where each page begins."""
    turns: list[tuple[int, int]] = []
    offset, page = 0, blocks[0].page
    for block in blocks:
        if block.page and block.page != page:
            turns.append((offset, block.page))
        turns += [(offset + start, turned) for start, turned in block.turns]
        offset, page = offset + len(block.text) + len(between), turns[-1][1] if turns else page
    return replace(blocks[0], text=between.join(block.text for block in blocks), turns=tuple(turns))


def as_heading(text: str) -> str:
    return one_line(text)[:400].rstrip(":").replace(" > ", " › ")


def heading_trail(*headings: str) -> str:
    return " > ".join(filter(None, headings))
