"""A page's characters as lines, in the order in which they were written. Each cell of a table has its own."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw  # type: ignore[import-untyped]

MARKER = re.compile(r"[•◦▪■●○‣–*-]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
"""What begins an item of a list."""
DOTTED = re.compile(r" ?(?:\. ?){5,}")
"""What leads the eye from an entry to its number."""
_WORD = re.compile(r"[^\s\x02]+\x02?")  # PDFium writes a hyphen at the end of a line as \x02.
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.I)
_MENDED = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys([*range(0x20), 0x200B, 0xFEFF, 0xFFFE, 0xFFFF], ""),
    **dict.fromkeys([0xF0A7, 0xF0B7, 0xF076, 0xF0D8, 0xF0FC], "•"),  # Word's bullets, in symbol fonts.
    0x02: "-",
}
_WIDE_GAP, _PLAIN_GAP = 0.7, 2.5
_UNREADABLE = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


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


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    left: float
    right: float
    y: float
    height: float


def read_page(page: Any, number: int) -> Page:
    with closing(page), closing(page.get_textpage()) as textpage:
        text = _Text(textpage)
        _, top, _, bottom = text.upright(*page.get_bbox())
        # A font that does not say which letters it draws yields nonsense, which is no better than a scan.
        if 5 * len(_UNREADABLE.findall(text.characters)) > len(text.characters):
            return Page(number, top, bottom, [])
        lines = [text.line(words, number) for words in _cells(list(_rows(text.words())), text)]
    return Page(number, top, bottom, [line for line in lines if line.text])


class _Text:
    def __init__(self, textpage: Any) -> None:
        self._raw = textpage.raw
        # One by one, since PDFium's text of a whole page leaves some out, and the indexes would no longer match.
        codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(textpage.count_chars()))
        self.characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        starts = [word.start() for word in _WORD.finditer(self.characters)]
        matrices = [self._matrix(index) for index in starts[:: len(starts) // 9 + 1]]
        turns = Counter(round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4 for matrix in matrices)
        self._quarter_turns = turns.most_common(1)[0][0] if turns else 0

    def upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom as the reader holds the page."""
        for _ in range(self._quarter_turns):
            left, bottom, right, top = bottom, -right, top, -left
        return left, -top, right, -bottom

    def words(self) -> Iterator[_Word]:
        first, last = raw.FS_RECTF(), raw.FS_RECTF()
        x, y = ctypes.c_double(), ctypes.c_double()
        for match in _WORD.finditer(self.characters):
            start, end = match.span()
            raw.FPDFText_GetLooseCharBox(self._raw, start, first)
            raw.FPDFText_GetLooseCharBox(self._raw, end - 1, last)
            raw.FPDFText_GetCharOrigin(self._raw, start, x, y)
            left, top, _, bottom = self.upright(first.left, first.bottom, first.right, first.top)
            right = self.upright(last.left, last.bottom, last.right, last.top)[2]
            baseline = self.upright(x.value, y.value, x.value, y.value)[1]
            yield _Word(match[0], start, end, left, right, baseline, max(bottom - top, 1))

    def is_typed(self, index: int) -> bool:
        """PDFium adds a space of its own wherever it sees a gap."""
        return index < len(self.characters) and not raw.FPDFText_IsGenerated(self._raw, index)

    def line(self, words: list[_Word], page: int) -> Line:
        text = " ".join(word.text for word in words).translate(_MENDED).strip()
        if words[1:] and text.endswith(" -") and not self.is_typed(words[-2].end):  # Justifying set it apart.
            text = f"{text[:-2]}-"
        text = text.replace("\u00ad", "") + "\u00ad" * text.endswith("\u00ad")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        samples = [words[0], words[len(words) // 2], words[-1]]
        size = sorted(self._size(word.start) for word in samples)[1]
        numbered = bool(words[1:] and re.fullmatch(r"[\d.]+\.", words[0].text))  # Word leaves the number plain.
        bold = all(self._is_bold(word.start) for word in samples[numbered:])
        y = sorted(word.y for word in samples)[1]
        return Line(text, page, words[0].left, words[-1].right, y, size, bold, words[0].right - words[0].left)

    def _matrix(self, index: int) -> Any:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        return matrix

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        return max(
            1.0, round(abs(float(raw.FPDFText_GetFontSize(self._raw, index))) * math.hypot(matrix.c, matrix.d), 1)
        )

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(256)
        raw.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        return bool(_BOLD.search(name.value))


def _rows(words: Iterator[_Word]) -> Iterator[list[_Word]]:
    row: list[_Word] = []
    for word in words:
        if row and (abs(word.y - row[-1].y) > 0.5 * max(word.height, row[-1].height) or word.right < row[-1].left):
            yield row
            row = []
        row.append(word)
    if row:
        yield row


def _cells(rows: list[list[_Word]], text: _Text) -> Iterator[list[_Word]]:
    """A gap parts two cells if it is very wide, or if it is wider than a space and lines up with another."""
    spaces = sorted(gap for row in rows for gap in _gaps(row))
    space = spaces[len(spaces) // 4] if spaces else 0
    wide = [dict(_wide_gaps(row, text, space)) for row in rows]
    edges = Counter(edge for row, gaps in zip(rows, wide, strict=True) for _, edge in _edges(row, gaps))
    for row, gaps, below in zip(rows, wide, [*rows[1:], []], strict=False):
        aligned = {at for at, edge in _edges(row, gaps) if edges[edge] > 1}
        aligned |= {at for at in gaps if below and abs(below[0].left - row[at].left) < 0.5}  # The cell's second line.
        starts = {at for at, gap in gaps.items() if gap > _PLAIN_GAP or (gap > _WIDE_GAP and at in aligned)}
        if starts:  # In a table's row, less will do than in what may be prose with a change of font.
            starts |= aligned | {at for at, gap in gaps.items() if gap > _WIDE_GAP}
        yield from (row[start:end] for start, end in pairwise([0, *sorted(starts), len(row)]))


def _gaps(row: list[_Word]) -> list[float]:
    """In heights of the type."""
    return [(word.left - before.right) / word.height for before, word in pairwise(row)]


def _wide_gaps(row: list[_Word], text: _Text, space: float) -> Iterator[tuple[int, float]]:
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


def _edges(row: list[_Word], gaps: dict[int, float]) -> Iterator[tuple[int, tuple[str, int]]]:
    for at, end in pairwise([*gaps, len(row)]):
        yield at, ("left", round(row[at].left))
        if end - at < 4 and gaps[at] > _WIDE_GAP:  # Numbers and headers are often set to the right or centred.
            yield at, ("right", round(row[end - 1].right))
            yield at, ("centre", round((row[at].left + row[end - 1].right) / 2))
