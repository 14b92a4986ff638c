"""Quotes within their passages, and the addresses of their sources."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ruleout.result import Evidence

_MOST_AROUND = 300  # characters


class Piece(NamedTuple):
    text: str
    role: Literal["around", "first quote", "quote"]


class Excerpt(NamedTuple):
    evidence: Evidence
    pieces: list[Piece]


def excerpts(evidence: Sequence[Evidence]) -> list[Excerpt]:
    """One for each passage, however many quotes come from it."""
    by_passage: dict[tuple[str, int | None, str], list[Evidence]] = {}
    for cited in evidence:
        passage = cited.passage if cited.quote in cited.passage else cited.quote
        by_passage.setdefault((cited.source, cited.page, passage), []).append(cited)
    return [
        Excerpt(group[0], list(_pieces(passage, [cited.quote for cited in group])))
        for (_, _, passage), group in by_passage.items()
    ]


def address_of(evidence: Evidence) -> str | None:
    """An http, https or local file address, or None. Other retrievers' sources can be anything."""
    path = evidence.metadata.get("path")
    address = _file_address(path) if isinstance(path, str) else None
    address = address or _file_address(evidence.source) or _url(evidence.source)
    return f"{address}#page={evidence.page}" if address and evidence.page and "#" not in address else address


def _pieces(passage: str, quotes: list[str]) -> Iterator[Piece]:
    spans = [(start := passage.find(quote), start + len(quote)) for quote in quotes]
    for start, end in pairwise(sorted({0, len(passage), *(edge for span in spans for edge in span)})):
        text, within = passage[start:end], [opens <= start < closes for opens, closes in spans]
        if any(within):
            yield Piece(text, "first quote" if within[0] else "quote")
        elif len(text) > 2 * _MOST_AROUND:
            after = text[:_MOST_AROUND] if start else ""
            before = text[-_MOST_AROUND:] if end < len(passage) else ""
            yield Piece(f"{after} … {before}", "around")
        else:
            yield Piece(text, "around")


def _file_address(path: str) -> str | None:
    # Two slashes name another machine.
    is_local = path.isprintable() and Path(path).is_absolute() and not path.replace("\\", "/").startswith("//")
    return Path(path).as_uri() if is_local else None


def _url(source: str) -> str | None:
    try:
        parts = urlsplit(source)
    except ValueError:
        return None
    is_web = source.lower().startswith(("http://", "https://")) and parts.hostname
    is_local = source.lower().startswith("file:///") and not parts.path.replace("\\", "/").startswith("//")
    return source if source.isprintable() and (is_web or is_local) else None
