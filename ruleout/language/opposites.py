"""Notices a claim that says the opposite of a text in nearly the same words, which a small model misses."""

import re

from ruleout.language.grammar import is_negative

_OPPOSITES = [
    (
        r"on top of|in addition to|as well as|additional to|extra to|separate from|exclud\w+|exclusive of",
        r"includ\w+|inclusive of|part of|counts? towards?",
    ),
    (r"unpaid", r"paid"),
    (r"optional|voluntary", r"mandatory|compulsory"),
]


def is_reversed(claim: str, text: str) -> bool:
    """Whether the claim has a term, and the text only its opposite, with neither of them negated."""

    def has(terms: str, words: str) -> bool:
        return bool(re.search(rf"\b(?:{terms})\b", words, re.I))

    return not (is_negative(claim) or is_negative(text)) and any(
        has(one, claim) and has(other, text) and not has(one, text) and not has(other, claim)
        for pair in _OPPOSITES
        for one, other in (pair, pair[::-1])
    )
