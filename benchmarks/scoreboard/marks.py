"""The marks that several sets share."""

import re
from collections.abc import Iterable

from benchmarks.scoreboard.items import Marks
from ruleout import Result

_WORDS_IN_A_ROW = 5


def basic(result: Result, right: bool) -> Marks:
    return {"right": right and result.status != "error", "answered": result.status == "answered"}


def among(condition: bool, mark: bool | int) -> bool | int | None:
    """A mark that counts only for the items that meet the condition."""
    return mark if condition else None


def words(text: str) -> list[str]:
    """Without case, punctuation or markup. 2,000 is 2000, and 0.25 is one word."""
    return re.findall(r"\d+(?:\.\d+)+|[^\W_]+", re.sub(r"(?<=\d),(?=\d{3})", "", text.casefold()))


def holds(text: str, phrase: str) -> bool:
    """Whether the text has the phrase, as whole words."""
    return bool(words(phrase)) and f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def holds_any(text: str, phrases: Iterable[str]) -> bool:
    return any(holds(text, phrase) for phrase in phrases)


def first_quote(result: Result, evidence: str) -> Marks:
    """Compares the first quote with the deciding text, whose pieces are joined by ` ... `."""
    quote = result.evidence[0].quote if result.evidence else ""
    pieces = evidence.split(" ... ")
    runs = [
        " ".join(piece[at : at + _WORDS_IN_A_ROW])
        for piece in map(words, pieces)
        for at in range(max(1, len(piece) - _WORDS_IN_A_ROW + 1))
    ]
    return {
        "first quote holds the deciding text": all(holds(quote, piece) for piece in pieces),
        "first quote overlaps it": holds_any(quote, runs),
        "median words in the first quote": among(bool(quote), len(quote.split())),
    }
