"""Which passages a judge is sent. It trusts the retrievers' order, so it needs no model and knows no language."""

import zlib
from collections.abc import Sequence
from typing import cast

from ruleout.language.quotes import Passage, merged
from ruleout.language.sentences import count_words
from ruleout.models.reasoner import Claim
from ruleout.scoring.candidates import Judgement

_OWN_PASSAGES = 2
_NEW_WORDS = 300


class _Noted(Judgement, total=False):
    read: list[int]
    """A checksum of each passage that the premise has been judged on."""


def pooled(cases: Sequence[tuple[Claim, Sequence[Passage]]]) -> list[Passage]:
    """What was found for every claim, then the best that was found for each. A second look reads on from there.

    The passages that the candidates were compared on are among the first, so the prompts share a prefix.
    """
    common = set.intersection(*({_checksum(passage) for passage in passages} for _, passages in cases))
    return merged(*(_second_look(c.earlier, p) if c.earlier else _first_look(c, p, common) for c, p in cases))


def unread(earlier: Judgement, passages: Sequence[Passage]) -> list[Passage]:
    read = _read_for(earlier)
    return [passage for passage in passages if _checksum(passage) not in read]


def noted(judgement: Judgement, passages: Sequence[Passage], earlier: Judgement | None) -> Judgement:
    """What was read travels with the judgement, so it outlives a checkpoint and stays in its own run."""
    with_note: _Noted = {**judgement, "read": sorted(_read_for(earlier) | set(map(_checksum, passages)))}
    return with_note


def _first_look(claim: Claim, passages: Sequence[Passage], common: set[int]) -> list[Passage]:
    """The passages that answered its sub-questions come last, so a claim with notes keeps all."""
    own = [passage for passage in passages if _checksum(passage) not in common]
    left_out = [] if claim.notes else own[_OWN_PASSAGES:]
    return [passage for passage in passages if passage not in left_out]


def _second_look(earlier: Judgement, passages: Sequence[Passage]) -> list[Passage]:
    """The best of what is new, beside what it may have to be read with: the context, and what was cited."""
    wanted, words = [quote["passage"] for quote in earlier["quotes"]], 0
    for passage in unread(earlier, passages):
        if words < _NEW_WORDS:
            wanted.append(passage)
            words += count_words(passage["text"])
    return [passage for passage in passages if passage in wanted or passage["source"] == "context"]


def _read_for(judgement: Judgement | None) -> set[int]:
    return set(cast(_Noted, judgement or {}).get("read", []))


def _checksum(passage: Passage) -> int:
    return zlib.crc32(ascii((passage["source"], passage["text"])).encode())
