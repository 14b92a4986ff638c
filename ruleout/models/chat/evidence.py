"""Which passages a judge is sent. It trusts the retrievers' order, so it needs no model and knows no language."""

import zlib
from collections.abc import Sequence
from typing import cast

from ruleout.language.quotes import Passage
from ruleout.language.sentences import count_words
from ruleout.models.reasoner import Claim
from ruleout.scoring.candidates import Judgement

_NEW_WORDS = 300


class _Noted(Judgement, total=False):
    read: list[int]
    """A checksum of each passage that the premise has been judged on."""


def to_read(claim: Claim, passages: Sequence[Passage], words: int) -> list[Passage]:
    """The context, and the first of the other passages. Those that were compared on lead, so prompts share a prefix.

    A first look reads a little more than the `words` of one search. It reads all if they were chosen for the claim, or
    if the last of them answer its sub-questions. A second look reads what was cited and the best of what is new.
    """
    if claim.earlier:
        cited = [quote["passage"] for quote in claim.earlier["quotes"]]
        wanted = cited + _first(unread(claim.earlier, passages), _NEW_WORDS)
    else:
        wanted = list(passages) if claim.notes or claim.whole else _first(passages, words + _NEW_WORDS // 2)
    return [passage for passage in passages if passage in wanted or passage["source"] == "context"]


def unread(earlier: Judgement, passages: Sequence[Passage]) -> list[Passage]:
    """Those that the premise has not been judged on."""
    read = _read_for(earlier)
    return [passage for passage in passages if _checksum(passage) not in read]


def noted(judgement: Judgement, passages: Sequence[Passage], earlier: Judgement | None) -> Judgement:
    """The judgement with a note of what was read, which thus outlives a checkpoint and stays in its own run."""
    with_note: _Noted = {**judgement, "read": sorted(_read_for(earlier) | set(map(_checksum, passages)))}
    return with_note


def _first(passages: Sequence[Passage], words: int) -> list[Passage]:
    chosen = []
    for passage in passages:
        if words > 0:
            chosen.append(passage)
            words -= 0 if passage["source"] == "context" else count_words(passage["text"])
    return chosen


def _read_for(judgement: Judgement | None) -> set[int]:
    return set(cast(_Noted, judgement or {}).get("read", []))


def _checksum(passage: Passage) -> int:
    return zlib.crc32(ascii((passage["source"], passage["text"])).encode())
