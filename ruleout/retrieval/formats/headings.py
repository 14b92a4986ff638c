"""Finds the headings that a formatted document shows only by their looks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ruleout.retrieval.blocks import TITLE, Block
from ruleout.retrieval.sections import could_be_bold_heading, could_be_heading, plain_headings

_STATES_A_NUMBER = re.compile(r"[:=] *\W?\d")
_UNMARKED = 2000  # The level of a heading that nothing marks as one.


def with_headings(blocks: list[Block]) -> list[Block]:
    """Where nothing but a title is marked as a heading, headings are found as in plain text."""
    bold = dict(_bold_headings(blocks))
    for position in list(bold):
        if could_be_heading(blocks[position].text):
            blocks[position] = replace(blocks[position], level=bold.pop(position), depth=0)
    if all(block.level is None for block in blocks[1:]):
        texts = [
            f"{block.text}." if block.depth or block.lead is not None or not block.text else block.text
            for block in blocks
        ]
        for position in (at for at in plain_headings(texts) if not _STATES_A_NUMBER.search(texts[at])):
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
