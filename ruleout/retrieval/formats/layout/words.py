"""A PDF page's words, each with its place, as PDFium reports them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw  # type: ignore[import-untyped]

from ruleout.retrieval.formats.notation import UNREADABLE, symbols_of

_WORD = re.compile(r"[^\s\x02]+\x02?")  # PDFium writes a hyphen at the end of a line as \x02.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.I)
_THICKEST_RULE = 5  # points


class Word(NamedTuple):
    """Distances are in points, and `y` grows down the page. `start` and `end` count the page's characters."""

    text: str
    start: int
    end: int
    left: float
    right: float
    y: float
    height: float


class Rule(NamedTuple):
    """A thin level line."""

    y: float
    left: float
    right: float
    thickness: float


class PageText:
    def __init__(self, page: Any, textpage: Any) -> None:
        self._raw = textpage.raw
        # One by one, since PDFium's text of a whole page leaves some out, and the indexes would no longer match.
        codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(textpage.count_chars()))
        self.characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        starts = [word.start() for word in _WORD.finditer(self.characters)]
        matrices = [self._matrix(index) for index in starts[:: len(starts) // 9 + 1]]
        turns = Counter(round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4 for matrix in matrices)
        self._quarter_turns = turns.most_common(1)[0][0] if turns else 0
        self.rules: list[Rule] = []
        if any(map(_is_for_symbols, self._survey(page))):
            self.characters = "".join(map(self._drawn, range(len(self.characters))))

    def upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom as the reader holds the page."""
        for _ in range(self._quarter_turns):
            left, bottom, right, top = bottom, -right, top, -left
        return left, -top, right, -bottom

    def words(self) -> Iterator[Word]:
        """A word also ends where the baseline shifts: PDFium runs "10" into a raised "3", or into the line below."""
        x, y = ctypes.c_double(), ctypes.c_double()
        across = x if self._quarter_turns % 2 else y
        for match in _WORD.finditer(self.characters):
            start, end = match.span()
            levels = []
            for index in range(start, end):
                raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
                levels.append(across.value)
            shifts = [at for at, (level, after) in enumerate(pairwise(levels), start + 1) if abs(after - level) > 1]
            if shifts and not self._is_level(start):
                shifts = []
            yield from (self.word(first, last) for first, last in pairwise([start, *shifts, end]))

    def word(self, start: int, end: int) -> Word:
        first, last = raw.FS_RECTF(), raw.FS_RECTF()
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetLooseCharBox(self._raw, start, first)
        raw.FPDFText_GetLooseCharBox(self._raw, end - 1, last)
        raw.FPDFText_GetCharOrigin(self._raw, start, x, y)
        left, top, _, bottom = self.upright(first.left, first.bottom, first.right, first.top)
        right = self.upright(last.left, last.bottom, last.right, last.top)[2]
        baseline = self.upright(x.value, y.value, x.value, y.value)[1]
        return Word(self.characters[start:end], start, end, left, right, baseline, max(bottom - top, 1))

    def is_typed(self, index: int) -> bool:
        """PDFium adds a space of its own wherever it sees a gap."""
        return index < len(self.characters) and not raw.FPDFText_IsGenerated(self._raw, index)

    def size(self, index: int) -> float:
        matrix = self._matrix(index)
        size = abs(float(raw.FPDFText_GetFontSize(self._raw, index))) * math.hypot(matrix.c, matrix.d)
        return max(1.0, round(size, 1))

    def is_bold(self, index: int) -> bool:
        return bool(_BOLD.search(self._font(index)))

    def _survey(self, page: Any) -> set[str]:
        """Gathers the page's rules, and returns the names of its fonts."""
        fonts, name = set(), ctypes.create_string_buffer(256)
        sides = [ctypes.c_float() for _ in range(4)]
        for number in range(raw.FPDFPage_CountObjects(page.raw)):
            drawn = raw.FPDFPage_GetObject(page.raw, number)
            if (kind := raw.FPDFPageObj_GetType(drawn)) == raw.FPDF_PAGEOBJ_TEXT:
                raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(drawn), name, len(name))
                fonts.add(name.value.decode("latin-1"))
            elif kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(drawn, *sides):
                left, top, right, bottom = self.upright(*(side.value for side in sides))
                if bottom - top < min(_THICKEST_RULE, right - left):
                    self.rules.append(Rule((top + bottom) / 2, left, right, bottom - top))
        self.rules.sort()
        return fonts

    def _drawn(self, index: int) -> str:
        """A file may give a symbol the code of the key that typed it: "m" for "µ"."""
        character = self.characters[index]
        typed = (character.isascii() and character.isalpha()) or "\uf020" <= character <= "\uf0ff"
        if not typed or not _is_for_symbols(font := self._font(index)):
            return character
        unknown = UNREADABLE if character.isascii() else character
        return symbols_of(font.rpartition("+")[2]).get(ord(character), unknown)

    def _is_level(self, index: int) -> bool:
        matrix = self._matrix(index)
        return abs(math.sin(math.atan2(matrix.b, matrix.a) - self._quarter_turns * math.pi / 2)) < 0.02

    def _matrix(self, index: int) -> Any:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        return matrix

    def _font(self, index: int) -> str:
        name = ctypes.create_string_buffer(256)
        raw.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        return name.value.decode("latin-1")


def _is_for_symbols(font: str) -> bool:
    name = font.rpartition("+")[2]
    return name == "OpenSymbol" or bool(symbols_of(name))
