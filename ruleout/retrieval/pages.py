"""Page numbers for text that runs from one page on to the next."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ruleout.language.quotes import Quote
from ruleout.retrieval.blocks import Block

PAGE_TURNS = "page_turns"
"""In a passage's metadata: pairs of an offset in its text and the page that begins there."""


def page_at(offset: int, first: int | None, turns: Sequence[Sequence[int]]) -> int | None:
    passed = bisect_right(turns, offset, key=lambda turn: turn[0])
    return turns[passed - 1][1] if passed else first


def part_of(block: Block, start: int, end: int) -> Block:
    """A slice of a block's text, on the pages where that slice stands."""
    within = block.turns[bisect_left(block.turns, (start + 1,)) : bisect_left(block.turns, (end,))]
    turns = tuple((offset - start, page) for offset, page in within)
    return replace(block, text=block.text[start:end], page=page_at(start, block.page, block.turns), turns=turns)


def quote_place(quote: Quote) -> tuple[int | None, dict[str, Any]]:
    """The page on which the quote begins, and the rest of its passage's metadata."""
    metadata = dict(quote["passage"]["metadata"])
    return page_at(quote["start"], quote["passage"]["page"], metadata.pop(PAGE_TURNS, [])), metadata
