"""Lets a run go on with its other evidence while the web search is down, and keeps a note of that."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from langchain_core.documents import Document

from ruleout.errors import CallError

_notes: ContextVar[list[str] | None] = ContextVar("ruleout_outages", default=None)


@contextmanager
def noting_outages() -> Iterator[list[str]]:
    """Yields the list that gains a warning for each search that is done without."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


async def unless_down(search: Awaitable[list[Document]], dispensable: bool) -> list[Document]:
    """What the search finds. If it fails, nothing, provided that it is dispensable and somebody takes note."""
    try:
        return await search
    except CallError as error:
        if not dispensable or (notes := _notes.get()) is None:
            raise
        notes.append(f"Could not search the web: {error}.")
        return []
