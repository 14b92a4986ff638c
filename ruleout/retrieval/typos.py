"""Mends the slips of typing in a query, against the words of the documents that it is to search."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from ruleout.files.forking import per_process
from ruleout.retrieval.embedding import is_common_word

WordsBeginning = Callable[[str], Mapping[str, int]]
"""The documents' words that begin with a prefix, in lower case, each with the number of passages that hold it."""

# Letters between spaces, with a sentence's punctuation round them. Codes, paths and addresses do not match.
_WORD = re.compile(r"""(?<!\S)([("'“‘]*)([A-Za-z]{4,30})(?=(?:['’]s)?[)"'”’.,;:?!]*(?!\S))""")
_LONG_WORD = 9  # From this many letters, two slips are allowed.
_CLEAR_LEAD = 3  # Of two words that are equally near, one must be this many times as frequent.


def corrected(query: str, words_beginning: WordsBeginning) -> str:
    """Replaces each word that is neither English nor in the documents by the documents' clearly nearest word."""

    def mend(match: re.Match[str]) -> str:
        opening, word = match[1], match[2]
        # A capital marks a name. On the first word it may not, but there only a long word is unlikely to be one.
        if not (word.islower() or (match.start() == 0 and word.istitle() and len(word) >= _LONG_WORD - 1)):
            return match[0]
        meant = _meant(word.lower(), words_beginning)
        return opening + (meant.title() if word.istitle() else meant)

    return _WORD.sub(mend, query)


def _meant(word: str, words_beginning: WordsBeginning) -> str:
    if is_common_word(word) or word in words_beginning(word):
        return word
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # People rarely mistype a first letter, though they may swap it with the second.
    known = {**words_beginning(word[0]), **words_beginning(word[1] + word[0])}
    most = 2 if len(word) >= _LONG_WORD else 1
    near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=most, limit=None)
    found = [other for other, _, _ in near if other.isalpha() and _may_be_a_slip(word, other)]
    if not found or _is_english(word):
        return word
    best, *others = sorted(found, key=lambda other: (_distance(word, other), -known[other]))
    distance = _distance(word, best)
    if any(_distance(word, other) == distance and known[other] * _CLEAR_LEAD > known[best] for other in others):
        return word
    # "recieve" is not "relieve" merely because the documents never say "receive".
    english = _dictionary().known(_dictionary().edit_distance_1(word))
    return word if any(other[0] == word[0] and _distance(word, other) < distance for other in english) else best


def _distance(word: str, other: str) -> tuple[int, int]:
    """The slips between them, then the letters that differ: a swap is likelier than a gap, and that than a misprint."""
    from rapidfuzz.distance import OSA

    ours, theirs = Counter(word), Counter(other)
    return OSA.distance(word, other), ((ours - theirs) + (theirs - ours)).total()


def _may_be_a_slip(word: str, other: str) -> bool:
    """A short word is near to many, so it counts only with the same letters in another order, or with one missing."""
    slips, letters = _distance(word, other)
    if len(word) < 6:
        return letters == 0 or len(other) > len(word)
    # "unpayable" is not "payable": two added letters are more often a prefix or an ending than two slips.
    return slips == 1 or (letters <= 2 and other not in word and word not in other)


def _is_english(word: str) -> bool:
    """The dictionary is American, so British endings are tried in their American form too."""
    american = re.sub(r"([iy])s(e|ing|ation)", r"\1z\2", word).replace("our", "or")
    return word in _dictionary() or american in _dictionary()


@per_process
def _dictionary() -> Any:
    """160,000 English words. It takes 0.3 s and 40 MB, so it is loaded only for a word that looks like a typo."""
    from spellchecker import SpellChecker

    return SpellChecker()
