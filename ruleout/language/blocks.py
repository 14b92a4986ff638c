"""Reads a passage as the units that a person would quote: a sentence, a list with its lead-in, a table's row."""

import re
from typing import NamedTuple

from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.sentences import TABLE_RULE, lines, one_line, sentence_spans

MARKER = re.compile(r"(?:[-*+•]{1,2}|\d{1,3}[.)]|\(?[a-z]\)) +")
_INLINE_MARKER = re.compile(
    r"(?:(?<=[:;,])|(?<= if)|(?<= that)|(?<= must)) (?:(?:and|or) )?(?=\((?:[a-h]|[ivx]{1,4}|\d)\) )"
)
CELL_BORDER = re.compile(r"(?<!\\)\|")
_DEEPEST = 6


class Item(NamedTuple):
    text: str
    items: list["Item"]


class Block(NamedTuple):
    quote: Quote
    text: str
    """A sentence, a list's lead-in or a row, on one line and without its marker."""
    items: list[Item]
    """Of a list."""
    cells: list[tuple[str, str]]
    """Of a row, each with its column's header."""


def blocks_of(passage: Passage) -> list[Block]:
    """In reading order. The items of a list that nothing introduces are read as paragraphs."""
    text = passage["text"]
    rows = [(start - text.rfind("\n", 0, start) - 1, start, end) for start, end in lines(text)]
    blocks: list[Block] = []
    header: list[str] = []
    place = 0
    while place < len(rows):
        indent, start, end = rows[place]
        place += 1
        if text.startswith("|", start):
            cells = [one_line(cell) for cell in CELL_BORDER.split(text[start:end].strip("|"))]
            if place < len(rows) and TABLE_RULE.fullmatch(text, *rows[place][1:]):
                header, place = cells, place + 1
            else:
                named = list(zip([*header, *[""] * len(cells)], cells, strict=False))
                blocks.append(Block(Quote(passage=passage, start=start, end=end), " | ".join(cells), [], named))
            continue
        marker, last = MARKER.match(text, start), place
        while last < len(rows) and MARKER.match(text, rows[last][1]) and (not marker or rows[last][0] > indent):
            last += 1
        start = marker.end() if marker else start
        blocks += [_sentence(passage, start + a, start + b) for a, b in sentence_spans(text[start:end])]
        if last > place and blocks:
            whole: Quote = {**blocks[-1].quote, "end": rows[last - 1][2]}
            blocks[-1] = blocks[-1]._replace(quote=whole, items=_items(text, rows[place:last], 0))
            place = last
    return blocks


def excerpt(quote: Quote) -> Passage:
    """The quote as a passage of the same length, unwrapped: a short one cannot show that its lines were wrapped."""
    text = list(whole_text := quote["passage"]["text"])
    for start, end in lines(whole_text):
        text[start:end] = whole_text[start:end].replace("\n", " ")
    return {**quote["passage"], "text": "".join(text[quote["start"] : quote["end"]])}


def shifted(inner: Quote, outer: Quote) -> Quote:
    """A quote from an excerpt, back in the whole passage."""
    return Quote(passage=outer["passage"], start=outer["start"] + inner["start"], end=outer["start"] + inner["end"])


def whole(passage: Passage) -> Quote:
    return Quote(passage=passage, start=0, end=len(passage["text"]))


def is_bare_list(passage: Passage) -> bool:
    """Whether it is a list whose only lead-in is its heading."""
    return bool(MARKER.match(passage["text"]))


def as_list(passage: Passage) -> Block:
    """A bare list, under its heading."""
    text = passage["text"]
    rows = [(start - text.rfind("\n", 0, start) - 1, start, end) for start, end in lines(text)]
    # A quote that starts at the first marker leaves off that line's indent.
    rows[0] = (min(row[0] for row in rows[1:] or rows), *rows[0][1:])
    return Block(whole(passage), last_heading(passage), _items(text, rows, 0), [])


def last_heading(passage: Passage) -> str:
    return passage["heading"].rpartition(" > ")[2]


def in_words(block: Block) -> str:
    """On one line, for a model: a row with its headers, a list with its items."""
    if block.cells:
        return "; ".join(f"{header}: {cell}" if header else cell for header, cell in block.cells if cell)
    return one_line(quoted(block.quote))


def inline_list(sentence: str) -> tuple[str, list[Item]]:
    """The lead-in and the items of "if: (a) this; or (b) that"."""
    joints = list(_INLINE_MARKER.finditer(sentence))
    if len(joints) < 2:
        return sentence, []
    ends = [*(joint.end() for joint in joints[1:]), len(sentence)]
    parts = [sentence[joint.end() : end].partition(") ")[2].strip() for joint, end in zip(joints, ends, strict=True)]
    return sentence[: joints[0].start()], [Item(part, []) for part in parts]


def _sentence(passage: Passage, start: int, end: int) -> Block:
    return Block(Quote(passage=passage, start=start, end=end), *inline_list(one_line(passage["text"][start:end])), [])


def _items(text: str, rows: list[tuple[int, int, int]], depth: int) -> list[Item]:
    firsts = [place for place, row in enumerate(rows) if row[0] <= rows[0][0] or depth == _DEEPEST]
    return [
        Item(
            MARKER.sub("", one_line(text[rows[first][1] : rows[first][2]]), count=1),
            _items(text, rows[first + 1 : end], depth + 1),
        )
        for first, end in zip(firsts, [*firsts[1:], len(rows)], strict=False)
    ]
