"""Finds the rules that must be read whole, and gives them to the reader of rules.

The tagger marks words that make a condition by themselves. The things in "if you live in one of these: Kent, Essex" do
not. Nor do the items under "you cannot apply if all of these are so", or the "receipt" that a claim is refused without.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ruleout.language.blocks import Block, Item, blocks_of
from ruleout.language.conditions import are_things
from ruleout.language.rules import ELIGIBILITY, Rule, read_rule, requirements_of
from ruleout.language.segments import WORD, Segment
from ruleout.language.slots import slot_in
from ruleout.language.statements import Mark, to_the_reader
from ruleout.retrieval.tagging.inputs import Stretch
from ruleout.retrieval.tagging.tagger import Tagged

_RUNNING_TEXT = ("prose", "item")
_ENDS_OPEN = re.compile(r" (?:with|for|from|in|at|on|of|by):$")
_EXCEPTS = re.compile(r"\b(?:unless|except)\b", re.I)
_LACKING = re.compile(r"^\w+(?: \w+)? without |\b(?:apply|qualify|eligible|claim|application) without ")
_SHUTS_OUT = re.compile(r"\b(?:\w*eligible|qualify|apply|claim|excluded|refused|rejected)$")
_OF_THE_PERSON = re.compile(r"(?:your?|they|their|the) (?!.*(?:\b(?:must|if|unless)\b|;)).+")


class WholeRule(NamedTuple):
    stretch: Stretch
    """The words by which its owners are found."""
    segments: range
    marks: list[Mark]


def whole_rules(found: Tagged, marks: Sequence[tuple[Stretch, list[Mark]]]) -> Iterator[WholeRule]:
    """`marks` are those of the tagger's that are conditions."""
    segments = found.segments
    starts = [0, *accumulate(len(WORD.findall(segment.text)) for segment in segments)]
    names, tagged = Counter(name.segment for name in found.names), {mark.segment for mark in found.marks}
    marks_in: dict[int, list[tuple[Stretch, Mark]]] = defaultdict(list)
    for stretch, own_marks in marks:
        marks_in[stretch.segment] += [(stretch, mark) for mark in own_marks]
    passages = {segment.passage: segment.quote["passage"] for segment in segments if segment.kind in _RUNNING_TEXT}
    blocks = {number: blocks_of(passage) for number, passage in passages.items()}
    end = 0
    for place, segment in enumerate(segments):
        if place < end or segment.kind not in _RUNNING_TEXT:
            continue
        block = _block_among(blocks[segment.passage], segment)
        if block is None or block.quote["start"] < segment.quote["start"]:
            continue
        after = (other for other in range(place, len(segments)) if not _is_within(segments[other], block))
        own = range(place, next(after, len(segments)))
        stretch = Stretch(place, starts[place], starts[place + 1], segment.text)
        rule = _list_of_things(block, not tagged.isdisjoint(own[1:])) if segment.text.endswith(":") else None
        if rule is None and sum(names[other] for other in own) < 2:
            marked = [one for other in own for one in marks_in[other]]
            rule = _misread(block, [mark for _, mark in marked], place in tagged)
            stretch = marked[0][0] if marked else stretch
        if rule and (read := _marks_of(rule)):
            end = own.stop
            yield WholeRule(stretch, own, read)


def _list_of_things(block: Block, is_tagged: bool) -> Rule | None:
    """The tagger keeps a list whose items it has marked, if they need no more words."""
    has_a_slot = slot_in(block) is not None or any(map(_heads_things, block.items))
    is_unread = _ENDS_OPEN.search(block.text) or not is_tagged
    rule = read_rule(block) if block.items and (has_a_slot or (is_unread and are_things(block.items))) else None
    return rule if rule and _says_who_qualifies(rule, block.text, has_a_slot) else None


def _misread(block: Block, marks: Sequence[Mark], is_tagged: bool) -> Rule | None:
    """One that the tagger passes over or turns round. The reader of rules miscuts long sentences, so it is checked."""
    is_missed = _LACKING.search(block.text) or (not marks and _EXCEPTS.search(block.text))
    if not (is_missed or block.items) or (rule := read_rule(block)) is None:
        return None
    requirements = requirements_of([rule])
    bars_together = len(requirements) == 1 and len(requirements[0]) >= len(block.items) > 1
    is_sound = all(_OF_THE_PERSON.fullmatch(condition.text) for part in requirements for condition in part)
    if rule.role != "denies":
        return rule if rule.role == "requires" and is_missed and is_tagged and not marks and is_sound else None
    # "You do not pay the fee if …" denies something too.
    is_a_bar = _SHUTS_OUT.search(rule.effect) or any(mark["role"] == "bar" for mark in marks)
    return rule if (is_missed or bars_together) and is_sound and is_a_bar else None


def block_of(segment: Segment) -> Block | None:
    """Its sentence, its whole row, or its list with the lead-in."""
    return _block_among(blocks_of(segment.quote["passage"]), segment)


def _block_among(blocks: Sequence[Block], segment: Segment) -> Block | None:
    start, end = segment.quote["start"], segment.quote["end"]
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
    of_the_reader = any(c.text.startswith("you ") for alternatives in requirements for c in alternatives)
    return [
        Mark(
            statement=to_the_reader(condition.text) if of_the_reader else condition.text,
            role="bar" if condition.denied else "need",
            is_alternative=place > 0 or is_another_way,
            origin=rule.origin,
        )
        for alternatives in requirements
        for place, condition in enumerate(alternatives)
    ]
