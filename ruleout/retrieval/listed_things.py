"""Finds a rule book's lists of bare things, such as "if you live in one of these: Kent, Essex".

The tagger marks words that make a condition by themselves. These do not, so the reader of rules takes the whole list.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ruleout.language.blocks import Block, Item, blocks_of
from ruleout.language.conditions import are_things
from ruleout.language.rules import ELIGIBILITY, Rule, read_rule, requirements_of
from ruleout.language.segments import WORD, Segment
from ruleout.language.slots import slot_in
from ruleout.language.statements import Mark
from ruleout.retrieval.tagging.inputs import Stretch

_ENDS_OPEN = re.compile(r" (?:with|for|from|in|at|on|of|by):$")


class Listed(NamedTuple):
    lead_in: Stretch
    segments: range
    marks: list[Mark]


def listed_things(segments: Sequence[Segment], tagged: Sequence[Stretch]) -> Iterator[Listed]:
    """`tagged` are the tagger's marks. It keeps a list whose items it has marked, if they need no more words."""
    starts = [0, *accumulate(len(WORD.findall(segment.text)) for segment in segments)]
    for place, (lead_in, following) in enumerate(pairwise(segments)):
        block = block_of(lead_in) if following.kind == "item" and lead_in.text.endswith(":") else None
        if block is None or block.quote["start"] < lead_in.quote["start"]:
            continue
        own = range(place, place + sum(_is_within(segment, block) for segment in segments[place:]))
        has_a_slot = slot_in(block) is not None or any(map(_heads_things, block.items))
        is_unread = _ENDS_OPEN.search(block.text) or not any(mark.segment in own[1:] for mark in tagged)
        rule = read_rule(block) if has_a_slot or (is_unread and are_things(block.items)) else None
        if rule and _says_who_qualifies(rule, block.text, has_a_slot) and (marks := _marks_of(rule)):
            yield Listed(Stretch(place, starts[place], starts[place + 1], lead_in.text), own, marks)


def block_of(segment: Segment) -> Block | None:
    """Its sentence, its whole row, or its list with the lead-in."""
    start, end = segment.quote["start"], segment.quote["end"]
    blocks = blocks_of(segment.quote["passage"])
    return next((block for block in blocks if block.quote["start"] < end and start < block.quote["end"]), None)


def _heads_things(item: Item) -> bool:
    return bool(re.search(r"\b(?:these|following)\b", item.text)) and are_things(item.items)


def _is_within(segment: Segment, block: Block) -> bool:
    return segment.quote["passage"] is block.quote["passage"] and segment.quote["start"] < block.quote["end"]


def _says_who_qualifies(rule: Rule, lead_in: str, has_a_slot: bool) -> bool:
    """Not "The grant can be spent on:" or "Call us if you need any of these:"."""
    if rule.role == "requires":
        return has_a_slot
    is_conditional = re.search(r"\b(?:if|who|whose|unless|provided|long as)\b", lead_in, re.I)
    return bool(is_conditional and (rule.role == "denies" or ELIGIBILITY.search(rule.effect)))


def _marks_of(rule: Rule) -> list[Mark]:
    requirements = requirements_of([rule])
    is_another_way = rule.role == "grants" and len(requirements) == 1 and " also " in rule.effect
    return [
        Mark(
            statement=condition.text,
            role="bar" if condition.denied else "need",
            is_alternative=place > 0 or is_another_way,
            origin=rule.origin,
        )
        for alternatives in requirements
        for place, condition in enumerate(alternatives)
    ]
