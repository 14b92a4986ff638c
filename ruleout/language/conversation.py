"""Reads a conversation: what is asked in it, and what the person has stated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.asking import split_message
from ruleout.language.listed_options import split_options
from ruleout.language.sentences import count_words, one_line

HISTORY_OPENING = "Earlier in the conversation:\n"

_PLEASANTRY = re.compile(
    r"(?:\W*\b(?:hi|hello|hey|good (?:morning|afternoon|evening|day)|dear \w+|there|all|everyone|team|again|thanks?"
    r"|thank you|thx|ty|many|so much|very much|a lot|for (?:your|the) help|cheers|ok|okay|great|perfect|cool|nice"
    r"|brilliant|awesome|got it|understood|i see|bye|goodbye|that (?:helps|helped|worked|fixed it|(?:is|was) all)"
    r"|that['’]?s (?:all|great|helpful)|will do|please|sorry)\b)+\W*",
    re.I,
)


class Turn(NamedTuple):
    by_user: bool
    text: str


def is_pleasantry(text: str) -> bool:
    """A greeting or thanks, which neither asks nor states anything."""
    return len(text) < 80 and bool(_PLEASANTRY.fullmatch(text))


def statements_in(message: str) -> list[str]:
    """What a message states. Questions, their options and pleasantries state nothing."""
    return [stated for stated in split_message(split_options(message)[0])[0] if not is_pleasantry(stated)]


def show_history(turns: Sequence[Turn], most_words: int) -> str:
    """The latest turns that fit, for a model to read."""
    shown: list[str] = []
    for turn in reversed(turns):
        line = f"{'User' if turn.by_user else 'Assistant'}: {one_line(turn.text)}\n"
        if (most_words := most_words - count_words(line)) < 0:
            break
        shown.insert(0, line)
    return f"{HISTORY_OPENING}{''.join(shown)}\n" if shown else ""
