"""Quotes within their passages, and the addresses of their sources."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ruleout.language import wording
from ruleout.language.quoting import readable
from ruleout.result import Evidence

_MOST_AROUND = 300  # characters


class Piece(NamedTuple):
    text: str
    role: Literal["around", "first quote", "quote"]


class Excerpt(NamedTuple):
    evidence: Evidence
    pieces: list[Piece]


def excerpts(evidence: Sequence[Evidence]) -> list[Excerpt]:
    """One for each passage, however many quotes come from it. Neither has its source's markup."""
    by_passage: dict[tuple[str, int | None, str], list[Evidence]] = {}
    for cited in evidence:
        quote, passage = wording.quote(cited), readable(cited.passage, cited.source)
        shown = passage if _unbroken(quote) in _unbroken(passage) else quote
        by_passage.setdefault((cited.source, cited.page, shown), []).append(cited)
    return [
        Excerpt(group[0], list(pieces(passage, [wording.quote(cited) for cited in group])))
        for (_, _, passage), group in by_passage.items()
    ]


def address_of(evidence: Evidence) -> str | None:
    """An http, https or local file address, or None. Other retrievers' sources can be anything."""
    path = evidence.metadata.get("path")
    address = _file_address(path) if isinstance(path, str) else None
    address = address or _file_address(evidence.source) or _url(evidence.source)
    return f"{address}#page={evidence.page}" if address and evidence.page and "#" not in address else address


def pieces(passage: str, quotes: list[str]) -> Iterator[Piece]:
    """The passage cut at its quotes' edges, with long stretches between them shortened."""
    spans = [(start := _unbroken(passage).find(_unbroken(quote)), start + len(quote)) for quote in quotes]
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


def _unbroken(text: str) -> str:
    """Of the same length. A quote alone may break its lines elsewhere than its passage does."""
    return text.replace("\n", " ")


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
