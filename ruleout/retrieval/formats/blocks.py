"""What the readers of formatted documents find, and how it becomes passages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ruleout.language.quotes import Passage
from ruleout.language.sentences import count_words, sentences
from ruleout.retrieval.blocks import TITLE, Block, as_heading, heading_trail, joined, level_of_size, tidy
from ruleout.retrieval.pages import PAGE_TURNS, page_at
from ruleout.retrieval.passages import LONGEST_PASSAGE, pieces
from ruleout.retrieval.sections import could_be_bold_heading, could_be_heading, plain_headings

_UNMARKED = 2000
__all__ = ["TITLE", "Block", "joined", "level_of_size", "passages_of", "tidy"]


def passages_of(found: Iterable[Block]) -> list[Passage]:
    blocks = _with_headings([block for block in found if block.text])
    return [
        passage
        for heading, section in _sections(blocks)
        for lead, block in _gathered(section)
        for passage in _cut(block, heading_trail(heading, lead))
    ]


def _with_headings(blocks: list[Block]) -> list[Block]:
    """Where nothing but a title is marked as a heading, headings are found as in plain text."""
    bold = dict(_bold_headings(blocks))
    for position in list(bold):
        if could_be_heading(blocks[position].text):
            blocks[position] = replace(blocks[position], level=bold.pop(position), depth=0)
    if all(block.level is None for block in blocks[1:]):
        texts = [f"{block.text}." if block.depth or block.lead is not None else block.text for block in blocks]
        for position in plain_headings(texts):
            blocks[position] = replace(blocks[position], level=_UNMARKED if position else TITLE)
        bold = {position: _UNMARKED + level for position, level in bold.items()}
    elif blocks[1].level is not None:
        first = blocks[0]
        unmarked = first.level is None and first.lead is None and could_be_heading(first.text, first=True)
        if unmarked or first.level == blocks[1].level:
            blocks[0] = replace(first, level=TITLE - 1)
    headed = []
    for position, block in enumerate(blocks):
        if position in bold and block.level is None:
            headed.append(replace(block, level=bold[position], depth=0))
            if block.text.endswith(":"):
                continue
        headed.append(block)  # A heading that might be a fact can be quoted too.
    return headed


def _bold_headings(blocks: list[Block]) -> Iterator[tuple[int, int]]:
    """Their positions and levels. A list's items are headings only if all of them are, each with text under it."""

    def level(position: int) -> int | None:
        block = blocks[position]
        if block.bold is None or block.level is not None or not could_be_bold_heading(block.text):
            return None
        if not block.text.endswith(":"):
            return block.bold
        introduces = any(after.depth or after.lead is not None for after in blocks[position + 1 : position + 2])
        return None if introduces else block.bold + 1

    for listed, run in groupby(range(len(blocks)), key=lambda position: blocks[position].depth > 0):
        levels = {position: level(position) for position in run if blocks[position].depth <= 1}
        if not listed or all(found and position + 1 not in levels for position, found in levels.items()):
            yield from ((position, found) for position, found in levels.items() if found)


def _sections(blocks: list[Block]) -> Iterator[tuple[str, list[Block]]]:
    trail: dict[int, str] = {}
    section: list[Block] = []
    last = None
    for block in [*blocks, Block("", level=TITLE - 1)]:
        if block.level is None:
            section.append(block)
            continue
        # A heading with nothing under it says something itself.
        if not section and last and last.level is not None and block.level <= last.level:
            section = [last]
        yield heading_trail(*trail.values()), section
        trail = {above: name for above, name in trail.items() if above < block.level}
        trail[block.level] = as_heading(block.text)
        section, last = [], block


def _gathered(section: list[Block]) -> Iterator[tuple[str, Block]]:
    """Each passage to be, with what introduces it: the line before its list or table, and the items above it."""
    lead = ""
    parents: dict[int, str] = {}
    previous = Block("")
    for group in _groups(section):
        first = group[0]
        if _introduces(previous) and not _same_list(previous, first):
            lead = _introduction(previous)
        elif not _same_list(previous, first) and (previous.lead is None or first.lead is None):
            lead = ""
        above = [as_heading(text) for depth, text in parents.items() if depth < first.depth]
        introductions = [block for block in group[:-1] if _introduces(block) and not block.depth]
        if introductions:  # With two, the passage belongs under neither.
            lead = _introduction(introductions[-1])
        yield heading_trail("" if introductions[1:] else lead, *above, first.lead or ""), joined(group)
        for previous in group:
            parents = {depth: text for depth, text in parents.items() if depth < previous.depth}
            parents |= {previous.depth: previous.text} if previous.depth else {}


def _groups(section: list[Block]) -> Iterator[list[Block]]:
    """A list stays together and with the line that introduces it, as far as a passage has room."""
    group: list[Block] = []
    words = 0
    for block in section:
        length = count_words(block.text)
        belongs = group and block.lead is None and (_introduces(group[-1]) or _same_list(group[-1], block))
        if group and not (belongs and words + length <= LONGEST_PASSAGE):
            yield group
            group, words = [], 0
        group.append(block)
        words += length
    if group:
        yield group


def _introduces(block: Block) -> bool:
    return block.text.endswith(":") and block.lead is None


def _same_list(block: Block, following: Block) -> bool:
    return block.depth > 0 and following.depth > 0


def _introduction(block: Block) -> str:
    return as_heading(sentences(block.text)[-1])


def _cut(block: Block, heading: str) -> Iterator[Passage]:
    end = 0
    for text in pieces(block.text):
        start = block.text.index(text, end)
        end = start + len(text)
        turns = [[offset - start, page] for offset, page in block.turns if start < offset < end]
        page = page_at(start, block.page, block.turns)
        yield Passage(source="", page=page, heading=heading, text=text, metadata={PAGE_TURNS: turns} if turns else {})
