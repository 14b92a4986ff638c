"""Tells which fault or scheme a text names, and which section a passage belongs to."""

import re
from collections import Counter
from collections.abc import Sequence

from ruleout.language.blocks import last_heading
from ruleout.language.grammar import content_words, coverage
from ruleout.language.quotes import Passage

_PART_OF_A_SECTION = re.compile(
    r"(?:symptoms?|signs?|eligibility|who\b.*|conditions|criteria|exclusions?|exceptions?|restrictions|requirements"
    r"|what (?:you|we|it|is|to look)\b.*|amount|value|benefits?|overview|description|when you .*)\W*",
    re.I,
)
_NAMED = 0.5
_LONGEST_NAME = 5  # content words


def section_of(passage: Passage) -> str:
    """Its heading or, under one such as "Eligibility", the heading above."""
    parent, last = passage["heading"].rpartition(" > ")[0], last_heading(passage)
    is_a_part = _PART_OF_A_SECTION.fullmatch(last) or (" > " in parent and last.endswith((" if", " when")))
    return parent if parent and is_a_part else passage["heading"]


def named_by(text: str, names: Sequence[str]) -> int | None:
    """The place of the one name that has half its words in the text, or half of those that only it has."""
    words, wordings = content_words(text), [content_words(name) for name in names]
    shared = Counter(word for wording in wordings for word in wording)
    own = [{word for word in wording if shared[word] == 1} for wording in wordings]
    scores = [
        (max(coverage(name, words), 0.99 * coverage(alone, words)), len(name & words))
        if alone & words or name <= words
        else (0, 0)
        for name, alone in zip(wordings, own, strict=True)
    ]
    best = max(scores, default=(0, 0))
    return scores.index(best) if best[0] >= 0.99 * _NAMED and scores.count(best) == 1 else None


def could_be_named(options: Sequence[str], passages: Sequence[Passage]) -> set[str]:
    """Those with half their words close together somewhere, as they would be in a fault's or scheme's name."""
    words = [
        stems for p in passages for word in f"{p['heading']} {p['text']}".split() if (stems := content_words(word))
    ]
    runs = [set().union(*words[first : first + _LONGEST_NAME]) for first in range(len(words))]
    wordings = {option: content_words(option) for option in options}
    return {option for option, own in wordings.items() if any(coverage(own, run) >= _NAMED for run in runs)}
