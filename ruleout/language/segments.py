"""Reads a document as a row of segments: its headings, sentences and cells, each with its place in the layout."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ruleout.language.blocks import CELL_BORDER, MARKER, whole
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.sentences import TABLE_RULE, lines, one_line, sentence_spans

Kind = Literal["heading", "prose", "item", "cell"]

_Part = tuple[Kind, Quote, int, str]

_TYPED_HEADING = re.compile(r"(#{1,6}) +(.+)\s*")
WORD = re.compile(r"\d[\d,.]*\d|\w+(?:['’-]\w+)*|\S")


class Segment(NamedTuple):
    quote: Quote
    kind: Kind
    line: int
    """The same for the sentences of one paragraph or item, and for the cells of one row."""
    passage: int
    above: tuple[int, ...]
    """The lines of the headings that it stands under."""
    depth: int = 0
    """A heading's level, an item's indent or a cell's column."""
    header: str = ""
    """Of a cell's column."""

    @property
    def text(self) -> str:
        return quoted(self.quote)


def segments_of(passages: Sequence[Passage]) -> list[Segment]:
    """The passages are those of one document, in reading order."""
    segments: list[Segment] = []
    trail: list[Segment] = []
    line = 0
    for number, passage in enumerate(passages):
        headings = passage["heading"].split(" > ") if passage["heading"] else []
        kept = 0
        while kept < min(len(trail), len(headings)) and trail[kept].text == headings[kept]:
            kept += 1
        trail = trail[:kept]
        titles: list[list[_Part]] = [
            [("heading", whole({**passage, "text": text}), depth, "")]
            for depth, text in enumerate(headings[kept:], kept)
        ]
        for parts in [*titles, *_lines_of(passage, headings[kept:])]:
            for kind, quote, depth, header in parts:
                trail = [heading for heading in trail if kind != "heading" or heading.depth < depth]
                above = tuple(heading.line for heading in trail)
                segments += [Segment(quote, kind, line, number, above, depth, header)] if quoted(quote).strip() else []
                trail += segments[-1:] if kind == "heading" else []
            line += 1
    return segments


def lead_in_of(segments: Sequence[Segment], place: int) -> Segment | None:
    """The sentence, heading or outer item that a list's item stands under."""
    above = (segments[other] for other in reversed(range(place)))
    return next((one for one in above if one.kind != "item" or one.depth < segments[place].depth), None)


def _lines_of(passage: Passage, headings: Sequence[str]) -> Iterator[list[_Part]]:
    """Without a table's header, and without a heading in bold, which is in the text too."""
    text = passage["text"]
    spans, header = lines(text), [""]
    for (start, end), following in pairwise([*spans, (0, 0)]):
        if TABLE_RULE.fullmatch(text, start, end) or text[start:end] in headings:
            continue
        # Somebody else's retriever may hand over Markdown as it was typed.
        if title := _TYPED_HEADING.match(text, start, end):
            yield [("heading", _quote(passage, *title.span(2)), len(title[1]) - 1, "")]
            start = title.end()
        if text.startswith("|", start, end):
            borders = [*(border.start() for border in CELL_BORDER.finditer(text, start, end)), end]
            cells = [(first + 1, last) for first, last in pairwise(borders) if first + 1 < end]
            if TABLE_RULE.fullmatch(text, *following):
                header = [one_line(text[slice(*cell)]) for cell in cells]
            else:
                yield [("cell", _quote(passage, *cell), n, "".join(header[n : n + 1])) for n, cell in enumerate(cells)]
        else:
            kind: Kind = "item" if MARKER.match(text, start) else "prose"
            indent = start - text.rfind("\n", 0, start) - 1
            yield [
                (kind, _quote(passage, start + a, start + b), indent, "") for a, b in sentence_spans(text[start:end])
            ]


def _quote(passage: Passage, start: int, end: int) -> Quote:
    """Without the spaces around it."""
    part = passage["text"][start:end]
    return Quote(passage=passage, start=end - len(part.lstrip()), end=start + len(part.rstrip()))
