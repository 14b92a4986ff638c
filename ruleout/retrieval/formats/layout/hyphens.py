"""Joins a paragraph's lines, telling a hyphen that broke a word from one that belongs to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ruleout.retrieval.blocks import Block, joined
from ruleout.retrieval.embedding import is_common_word
from ruleout.retrieval.formats.layout.lines import Line

_BROKEN = re.compile(r"([^\W\d_]+)-$")
_LETTERS = re.compile(r"[^\W\d_]+")
_PREFIXES = {"over", "under", "super", "inter", "counter"}
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er", "ers")


class Joiner:
    """Goes by how the document spells the word elsewhere, and failing that by a dictionary."""

    def __init__(self, lines: Sequence[Line]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        self._words = set(_LETTERS.findall(re.sub(r"(?<!\w)\w+-\n\w+", " ", text)))
        self._compounds = set(re.findall(r"(?<!\w)(?=(\w+-\w+))", text))
        breaks = [parts for line, after in pairwise(lines) if (parts := _parts(line.text, after.text))]
        self._hyphenates = any(self._is_word(first + second) for first, second in breaks)

    def paragraph(self, lines: Sequence[Line]) -> Block:
        blocks = [Block(self._leading_to(line.text, after.text), line.page) for line, after in pairwise(lines)]
        return joined([*blocks, Block(lines[-1].text, lines[-1].page)], between="")

    def _leading_to(self, line: str, after: str) -> str:
        parts = _parts(line, after)
        if line.endswith("\u00ad") or (parts and self._is_one_word(*parts)):
            return line[:-1]
        suspended = parts and parts[1] in ("and", "or")  # As in "pre- and post-war".
        return line if re.search(r"\S[-–—/]$", line) and not suspended else f"{line} "

    def _is_one_word(self, first: str, second: str) -> bool:
        if f"{first}-{second}" in self._compounds:
            return False
        if self._is_word(first + second):
            return True
        are_words = all(part in self._words or (len(part) > 3 and self._is_word(part)) for part in (first, second))
        return self._hyphenates and (first in _PREFIXES or not are_words) and second not in ("and", "or")

    def _is_word(self, word: str) -> bool:
        stems = [word, *(word.removesuffix(ending) for ending in _ENDINGS)]
        return any(stem in self._words or is_common_word(stem) for stem in stems if stem == word or len(stem) > 4)


def _parts(line: str, after: str) -> tuple[str, str] | None:
    first, second = _BROKEN.search(line[-60:]), _LETTERS.match(after)
    if first and second and (second[0].islower() or (first[1] + second[0]).isupper()):
        return first[1].lower(), second[0].lower()
    return None
