"""The parts of a conversation: its turns, the case that it is about, and pleasantries."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

from ruleout.language.sentences import count_words, one_line

HISTORY_OPENING = "Earlier in the conversation:\n"
COURTESY = "Glad to help. Ask whenever you have a question."

_PLEASANTRY = re.compile(
    r"(?:\W*\b(?:hi|hello|hey|good (?:morning|afternoon|evening|day)|dear \w+|there|all|everyone|team|again|thanks?"
    r"|thank you|thx|ty|many|so much|very much|a lot|for (?:your|the) help|cheers|ok|okay|great|perfect|cool|nice"
    r"|brilliant|awesome|got it|understood|i see|bye|goodbye|that (?:helps|helped|worked|fixed it|(?:is|was) all)"
    r"|that['’]?s (?:all|great|helpful)|will do|please|sorry|very helpful|much appreciated)\b)+\W*",
    re.I,
)


class Case(TypedDict):
    """A question with all that a later turn needs to continue it. It is plain JSON, and travels with our reply."""

    question: str
    options: list[Any]
    kind: str
    context: list[Any]
    """The parts of the context that came with it: texts and documents."""
    earlier: list[str]
    """What the person stated before the question, message by message."""
    later: list[str]
    """Likewise after it. A short reply stands behind the follow-up that it answers."""
    follow_up: str | None


class Turn(NamedTuple):
    by_user: bool
    text: str
    is_ours: bool = False
    """It carries our metadata."""
    case: Case | None = None
    """Of one of our replies to a situation."""


def new_case(question: str, options: Sequence[Any] = (), kind: str = "one") -> Case:
    return Case(question=question, options=list(options), kind=kind, context=[], earlier=[], later=[], follow_up=None)


def only_acknowledges(turns: Sequence[Turn]) -> bool:
    """Whether the last turn is a pleasantry after a reply, which leaves nothing to answer."""
    replies = [turn for turn in turns if not turn.by_user and turn.text != COURTESY]
    return bool(replies) and turns[-1].by_user and is_pleasantry(turns[-1].text, replies[-1].text.endswith("?"))


def is_pleasantry(text: str, was_asked: bool = False) -> bool:
    """A greeting or thanks, which neither asks nor states anything. After a question, "That worked" is its answer."""
    return len(text) < 80 and bool(_PLEASANTRY.fullmatch(text)) and not (was_asked and "worked" in text.lower())


def show_history(turns: Sequence[Turn], most_words: int) -> str:
    """The latest turns that fit, for a model to read."""
    shown: list[str] = []
    for turn in reversed(turns):
        line = f"{'User' if turn.by_user else 'Assistant'}: {one_line(turn.text)}\n"
        if (most_words := most_words - count_words(line)) < 0:
            break
        shown.insert(0, line)
    return f"{HISTORY_OPENING}{''.join(shown)}\n" if shown else ""
