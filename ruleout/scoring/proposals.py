"""Merges a model's proposals into distinct answers."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleout.language.answers import same_answer

_LEAST_SHARE = 0.01


class Proposal(NamedTuple):
    text: str
    probability: float


def distinct(proposals: Sequence[Proposal], known: Sequence[str] = ()) -> list[Proposal]:
    """Merges rewordings of one answer into its likeliest wording, which takes their probability."""
    merged: dict[str, float] = {}
    for text, probability in proposals:
        if any(char.isalnum() for char in text) and not any(same_answer(text, old) for old in known):
            first = next((kept for kept in merged if same_answer(text, kept)), text)
            merged[first] = merged.get(first, 0.0) + probability
    # Where one answer is plain, the rest of a beam is noise.
    floor = _LEAST_SHARE * max(merged.values(), default=0.0)
    return sorted((Proposal(*item) for item in merged.items() if item[1] >= floor), key=lambda kept: -kept.probability)
