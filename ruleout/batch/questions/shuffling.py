"""Places a right answer that a file keeps apart among the wrong ones, without changing what any option means."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from ruleout.language.labels import label_of

_COMES_LAST = re.compile(
    r"\b(all|both|none|neither) (?:of )?(?:the (?:above|preceding|options|answers)\b|above\b|(?:these|them)\W*$)", re.I
)
_LETTER = r"\(?[A-H]\)?"
_CITES = re.compile(
    rf"(?:(?:both|either|neither|only|options?|answers?|choices?) ){{0,2}}{_LETTER}"
    rf"(?:(?:,? (?:and|or|nor|but not)|,| ?[&+]) ?{_LETTER})+(?: only| above| (?:are|is) (?:both )?\w+)?\.?",
    re.I,
)
_CITED = re.compile(r"\b[A-Ha-h]\b")


def shuffled(question: str, texts: Sequence[str], wrong: Sequence[int], right: Sequence[int]) -> list[int]:
    """The order in which to show these places of `texts`. It is the same in every run, wherever the question stands."""
    if not any(_CITES.fullmatch(texts[place]) for place in (*wrong, *right)):
        return sorted([*wrong, *right], key=lambda place: _lot(question, texts[place]))
    # "Both A and C" names the others by their places, so they stay where they are.
    end = len(wrong)
    while end and (_CITES.fullmatch(texts[wrong[end - 1]]) or _COMES_LAST.search(texts[wrong[end - 1]])):
        end -= 1
    if any(_CITES.fullmatch(texts[place]) or _COMES_LAST.search(texts[place]) for place in right):
        end = len(wrong) - bool(wrong and _rank(texts[wrong[-1]]) == 2)
    return [*wrong[:end], *right, *wrong[end:]]


def relettered(text: str, order: Sequence[int]) -> str:
    """`text` with the letters of "Both A and C" changed, where empty options before them have been left out."""
    if not _CITES.fullmatch(text):
        return text
    moved = {label_of(place): label_of(new) for new, place in enumerate(order) if new != place}
    return _CITED.sub(lambda letter: moved.get(letter[0].upper(), letter[0]), text)


def _rank(option: str) -> int:
    """ "All of the above" comes after the other options, and "None of the above" after that."""
    last = _COMES_LAST.search(option)
    return 0 if not last else 1 if last[1].lower() in ("all", "both") else 2


def _lot(question: str, option: str) -> tuple[int, bytes]:
    return _rank(option), hashlib.sha256(unicodedata.normalize("NFC", f"{question}\n{option}").encode()).digest()
