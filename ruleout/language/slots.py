"""Reads a list of things that each fill one place in its lead-in: "if you keep any of these at home: hens, ducks"."""

import re
from typing import NamedTuple

from ruleout.language.blocks import Block
from ruleout.language.conditions import (
    TAKES_A_THING,
    Condition,
    Joint,
    Requirements,
    all_of,
    any_of,
    are_things,
    item_text,
    joined,
)
from ruleout.language.grammar import PREPOSITION

_BLANK = "BLANK"
_GOES_ON = rf"(?:{PREPOSITION}|and|unless|except|provided)\b"
_POINTER = re.compile(
    rf"({TAKES_A_THING}) (?:at least )?(any|one|either|all|both|each)(?: one| or more)? of (?:these|the following)"
    rf"(?: (?!{_GOES_ON})[a-z-]+){{0,2}}(?=[,:]| {_GOES_ON}|$)"
)


class Slot(NamedTuple):
    sentence: str
    """The lead-in, with a blank for the things."""
    things: list[str]
    joint: Joint


def slot_in(block: Block) -> Slot | None:
    pointer = _POINTER.search(block.text)
    if pointer is None or not are_things(block.items):
        return None
    sentence = f"{block.text[: pointer.end(1)]} {_BLANK}{block.text[pointer.end() :]}".rstrip(":")
    things = [item_text(item).rstrip(".,;") for item in block.items]
    return Slot(sentence, things, "all" if pointer[2] in ("all", "both", "each") else "any")


def has_a_blank(requirements: Requirements) -> bool:
    return any(_BLANK in condition.text for alternatives in requirements for condition in alternatives)


def filled(requirements: Requirements, slot: Slot) -> Requirements:
    def for_each_thing(condition: Condition) -> Requirements:
        if _BLANK not in condition.text:
            return [[condition]]
        # Not to have any of them is to lack them all.
        joint: Joint = "any" if (slot.joint == "any") != condition.denied else "all"
        each = ([[condition._replace(text=condition.text.replace(_BLANK, thing), key=thing)]] for thing in slot.things)
        return joined(joint, each)

    return all_of(any_of(map(for_each_thing, alternatives)) for alternatives in requirements)
