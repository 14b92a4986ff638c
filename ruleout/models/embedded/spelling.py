"""Spells out what Flan-T5 has no token for. To it, "x < y" and "x ≤ y" would be the same text."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from anyascii import anyascii

_WORDS = {
    "<=": "less than or equal to",
    "<": "less than",
    "≤": "less than or equal to",
    "≥": "greater than or equal to",
    "≠": "not equal to",
    "≈": "about",
    "~": "about",
    "^": "to the power of",
    "²": "squared",
    "³": "cubed",
    "×": "times",
    "÷": "divided by",
    "±": "plus or minus",
    "√": "square root of",
    "\\": "backslash",
    "{": "open brace",
    "}": "close brace",
}
_PUNCTUATION = {"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "−": "-", "`": "'"}
_LONE_GREEK = re.compile(r"(?<![Ͱ-Ͽ])[Α-Ωα-ω](?![Ͱ-Ͽ])")
_UNUSUAL = re.compile(r"<=|[^ -;=-\[\]_a-z|\n]")


class Spelling:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._spell = lru_cache(maxsize=4096)(self._spelt)

    def readable(self, text: str) -> str:
        return _UNUSUAL.sub(lambda match: self._spell(match[0]) or "", _name_greek(text))

    def unreadable(self, text: str) -> list[str]:
        """The characters that cannot be spelt: letters of other scripts, mostly."""
        return [char for char in _UNUSUAL.findall(_name_greek(text)) if self._spell(char) is None]

    def _spelt(self, char: str) -> str | None:
        if char in _WORDS:
            return f" {_WORDS[char]} "
        if char in _PUNCTUATION:
            return _PUNCTUATION[char]
        category, name = unicodedata.category(char), unicodedata.name(char, "")
        if char.isspace():
            return " "
        if category[0] in "CM":
            return ""
        if category[0] == "L" and not name.startswith(("LATIN", "MICRO", "MASCULINE", "FEMININE", "MODIFIER")):
            return None
        if self._tokenizer.token_to_id("<unk>") not in self._tokenizer.encode(char).ids:
            return char
        if category[0] == "S":
            return f" {name.lower()} "
        plain = anyascii(char)
        return None if _UNUSUAL.search(plain) else plain


def _name_greek(text: str) -> str:
    """A Greek letter on its own is a symbol, and has an English name."""
    composed = unicodedata.normalize("NFC", text)
    return _LONE_GREEK.sub(lambda match: f" {unicodedata.name(match[0], '?').split()[-1].lower()} ", composed)
