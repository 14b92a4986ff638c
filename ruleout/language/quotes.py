"""Passages, and quotes as spans of them. They are plain JSON, so that any checkpointer can store them."""

from collections.abc import Sequence
from typing import Any, TypedDict

from ruleout.language.sentences import sentence_spans


class Passage(TypedDict):
    source: str
    page: int | None
    heading: str
    text: str
    metadata: dict[str, Any]


class Quote(TypedDict):
    """A span of a passage's text. Models only point; the words are cut by code."""

    passage: Passage
    start: int
    end: int


def quoted(quote: Quote) -> str:
    return quote["passage"]["text"][quote["start"] : quote["end"]]


def sentence_quotes(passages: Sequence[Passage]) -> list[Quote]:
    return [Quote(passage=p, start=start, end=end) for p in passages for start, end in sentence_spans(p["text"])]


def merged(*lists: Sequence[Passage]) -> list[Passage]:
    return list({(passage["source"], passage["text"]): passage for passages in lists for passage in passages}.values())
