"""A page's characters as lines, in the order in which they were written. Each cell of a table has its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from ruleout.language.sentences import one_line
from ruleout.retrieval.formats.layout.fields import filled_fields
from ruleout.retrieval.formats.layout.marks import joined_words, with_fractions, without_struck
from ruleout.retrieval.formats.layout.words import PageText, Word
from ruleout.retrieval.formats.notation import Look, resolved, shown

MARKER = re.compile(r"[•◦▪■●○‣❖➢⮚⬥–*-]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
"""What begins an item of a list."""
DOTTED = re.compile(r" ?(?:\. ?){5,}")
"""What leads the eye from an entry to its number."""
_BULLET = re.compile("^[\uf020-\uf0ff](?= )")  # In a symbol font that is not known.
_MENDED = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys([*range(0x20), 0x200B, 0xFEFF, 0xFFFE, 0xFFFF], ""),
    0x02: "-",
}
_NO_GAP, _WIDE_GAP, _PLAIN_GAP = 0.05, 0.7, 2.5
_FIELD_SIZE = 10  # points
_UNMAPPED = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


@dataclass(frozen=True, slots=True)
class Line:
    """Distances are in points, and `y` grows down the page."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    bold: bool
    first_word: float
    """Its width, which tells whether it would have fitted on the line before."""


class Page(NamedTuple):
    number: int
    top: float
    bottom: float
    lines: list[Line]


def read_page(page: Any, number: int) -> tuple[Page, list[Line]]:
    """The page, and the values that were filled into it."""
    with closing(page), closing(page.get_textpage()) as textpage:
        text = PageText(page, textpage)
        _, top, _, bottom = text.upright(*page.get_bbox())
        # A font that does not say which letters it draws yields nonsense, which is no better than a scan.
        if 5 * len(_UNMAPPED.findall(text.characters)) > len(text.characters):
            return Page(number, top, bottom, []), []
        words = with_fractions(without_struck(list(text.words()), text), text)
        lines = [_line(cell, text, number) for cell in _cells(list(_rows(words)), text)]
        values = [_value_line(value, text.upright(*bounds), number) for value, bounds in filled_fields(page)]
    return Page(number, top, bottom, [line for line in lines if line.text]), values


def _line(words: list[Word], page_text: PageText, page: int) -> Line:
    text = one_line(resolved(joined_words(words, page_text).translate(_MENDED)))
    text = shown(_BULLET.sub("•", text), Look())
    if words[1:] and text.endswith(" -") and not page_text.is_typed(words[-2].end):  # Justifying set it apart.
        text = f"{text[:-2]}-"
    text = text.replace("\u00ad", "") + "\u00ad" * text.endswith("\u00ad")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    tallest = max(word.height for word in words)
    level = [word for word in words if word.height > 0.8 * tallest]  # Not those that are raised or lowered.
    level = level if 2 * len(level) >= len(words) else words
    samples = [level[0], level[len(level) // 2], level[-1]]
    size = sorted(page_text.size(word.start) for word in samples)[1]
    numbered = bool(words[1:] and re.fullmatch(r"[\d.]+\.", words[0].text))  # Word leaves the number plain.
    bold = all(page_text.is_bold(word.start) for word in samples[numbered:])
    y = sorted(word.y for word in samples)[1]
    return Line(text, page, words[0].left, words[-1].right, y, size, bold, words[0].right - words[0].left)


def _value_line(value: str, bounds: tuple[float, float, float, float], page: int) -> Line:
    """Its first line is taken to be in the middle of a low box, and at the top of a tall one."""
    left, top, right, bottom = bounds
    width = min(right - left, 0.5 * _FIELD_SIZE * len(value)) if value[1:] else right - left
    y = top + min((bottom - top) / 2, _FIELD_SIZE) + 0.3 * _FIELD_SIZE
    return Line(value, page, left, left + width, y, _FIELD_SIZE, False, width)


def _rows(words: Iterator[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    for word in words:
        if row and not _is_in_row(word, row):
            yield row
            row = []
        row.append(word)
    if row:
        yield row


def _is_in_row(word: Word, row: list[Word]) -> bool:
    """A word that touches the last may stand further above or below it, as an exponent does."""
    last = row[-1]
    height = max(word.height, last.height)
    reach = 0.8 if abs(word.left - last.right) < 0.25 * height else 0.5
    shift = min(abs(word.y - other.y) for other in row[-2:])
    return shift <= reach * height and word.right >= last.left


def _cells(rows: list[list[Word]], text: PageText) -> Iterator[list[Word]]:
    """A gap parts two cells if it is very wide, or if it is wider than a space and lines up with another."""
    spaces = sorted(gap for row in rows for gap in _gaps(row) if gap > _NO_GAP)
    space = spaces[len(spaces) // 4] if spaces else 0
    wide = [dict(_wide_gaps(row, text, space)) for row in rows]
    edges = Counter(edge for row, gaps in zip(rows, wide, strict=True) for _, edge in _edges(row, gaps))
    parted = []
    for row, gaps, below in zip(rows, wide, [*rows[1:], []], strict=False):
        aligned = {at for at, edge in _edges(row, gaps) if edges[edge] > 1}
        aligned |= {at for at in gaps if below and abs(below[0].left - row[at].left) < 0.5}  # The cell's second line.
        starts = {at for at, gap in gaps.items() if gap > _PLAIN_GAP or (gap > _WIDE_GAP and at in aligned)}
        if starts:  # In a table's row, less will do than in what may be prose with a change of font.
            starts |= aligned | {at for at, gap in gaps.items() if gap > _WIDE_GAP}
        parted.append(starts)
    lefts = [{round(row[at].left) for at in {0, *starts} if starts} for row, starts in zip(rows, parted, strict=True)]
    for number, (row, starts) in enumerate(zip(rows, parted, strict=True)):
        if starts:  # Cells may stand no further apart than words, where the rows around show a column's edge.
            near = Counter(left for other in lefts[max(0, number - 3) : number + 4] for left in other)
            for at, gap in enumerate(_gaps(row), 1):
                needed = 1 if gap > _WIDE_GAP else inf if text.is_typed(row[at - 1].end) else 2
                starts = starts | {at} if near[round(row[at].left)] >= needed else starts
        yield from (row[start:end] for start, end in pairwise([0, *sorted(starts), len(row)]))


def _gaps(row: list[Word]) -> list[float]:
    """In heights of the type."""
    return [(word.left - before.right) / max(word.height, before.height) for before, word in pairwise(row)]


def _wide_gaps(row: list[Word], text: PageText, space: float) -> Iterator[tuple[int, float]]:
    """Those that stand out, by the position of the next word. Justifying widens all of a line's gaps alike."""
    gaps = _gaps(row)
    if not gaps or DOTTED.search(text.characters, row[0].start, row[-1].end):
        return
    if len(gaps) > 3 or (len(gaps) > 1 and max(gaps) < 1.1 * min(gaps)):
        space = min(sorted(gaps)[len(gaps) // 4], 1.4)
    for at, (before, gap) in enumerate(zip(row, gaps, strict=False), 1):
        is_marker = at == 1 and MARKER.fullmatch(before.text.translate(_MENDED))
        least = _PLAIN_GAP if is_marker else 3 * space if before.text[-1] in ".,:;?!" else 1.35 * space + 0.03
        if gap > min(least, _PLAIN_GAP) and not (is_marker and len(before.text) == 1):
            yield at, gap


def _edges(row: list[Word], gaps: dict[int, float]) -> Iterator[tuple[int, tuple[str, int]]]:
    for at, end in pairwise([*gaps, len(row)]):
        yield at, ("left", round(row[at].left))
        if end - at < 4 and gaps[at] > _WIDE_GAP:  # Numbers and headers are often set to the right or centred.
            yield at, ("right", round(row[end - 1].right))
            yield at, ("centre", round((row[at].left + row[end - 1].right) / 2))
