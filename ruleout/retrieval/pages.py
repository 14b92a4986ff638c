"""Page numbers for text that runs from one page on to the next."""

from collections.abc import Sequence
from typing import Any

from ruleout.language.quotes import Quote

PAGE_TURNS = "page_turns"
"""In a passage's metadata: pairs of an offset in its text and the page that begins there."""


def page_at(offset: int, first: int | None, turns: Sequence[Sequence[int]]) -> int | None:
    return next((page for start, page in reversed(turns) if start <= offset), first)


def quote_place(quote: Quote) -> tuple[int | None, dict[str, Any]]:
    """The page on which the quote begins, and the rest of its passage's metadata."""
    metadata = dict(quote["passage"]["metadata"])
    return page_at(quote["start"], quote["passage"]["page"], metadata.pop(PAGE_TURNS, [])), metadata
