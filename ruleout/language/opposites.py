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
_LAMP = r"(?:red|green|blue|amber|white|off)"


def shows_another_colour(condition: str, fact: str) -> bool:
    """ "The LED is red" against "the LED is off". A model doubts that a lamp can be only one of these at a time."""
    wanted = re.fullmatch(rf"the ((?:\w+ )?(?:led|lamp|light|display|indicator)) is ({_LAMP})", condition, re.I)
    if wanted is None or re.search(rf"\b{wanted[2]}\b", fact, re.I):
        return False
    return bool(re.search(rf"(?:^|\b(?:the|my) ){wanted[1]} is {_LAMP}(?:\W*$|[,;]| and )", fact, re.I))


def is_reversed(claim: str, text: str) -> bool:
    """Whether the claim has a term, and the text only its opposite, with neither of them negated."""

    def has(terms: str, words: str) -> bool:
        return bool(re.search(rf"\b(?:{terms})\b", words, re.I))

    return not (is_negative(claim) or is_negative(text)) and any(
        has(one, claim) and has(other, text) and not has(one, text) and not has(other, claim)
        for pair in _OPPOSITES
        for one, other in (pair, pair[::-1])
    )
