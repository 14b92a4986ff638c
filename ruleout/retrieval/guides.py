"""Reads a guide or a rule book: its faults or schemes, and what it says of each."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ruleout.language.blocks import last_heading
from ruleout.language.bounds import sets_a_limit
from ruleout.language.cues import (
    binds,
    heads_a_remedy,
    is_a_further_duty,
    is_all_subject,
    is_waived,
    lists_alternatives,
    spared_by,
    speaks_against,
    turns_round,
)
from ruleout.language.exclusions import barred_by, reserved_for
from ruleout.language.grammar import content_words, has_a_negative
from ruleout.language.joints import Placed, continues, rejoined
from ruleout.language.lexicon import is_a_person
from ruleout.language.quotes import Passage, Quote, quoted
from ruleout.language.segments import WORD, Segment, lead_in_of, segments_of
from ruleout.language.sentences import one_line
from ruleout.language.statements import (
    Mark,
    Role,
    as_either_kind,
    can_open,
    in_column,
    is_plainly_a_condition,
    statement_of,
)
from ruleout.language.subjects import named_by
from ruleout.retrieval.tagging.decoding import MARK_BEGINS
from ruleout.retrieval.tagging.inputs import Stretch
from ruleout.retrieval.tagging.tagger import KINDS, OPENINGS, ROLES, Tagged, mean_of, ownership, tagged
from ruleout.retrieval.whole_rules import block_of, whole_rules

_LEADS_IN = re.compile(r":$|\b(?:following|these|below)\b")
_OWNS = 0.5
_UNGRAMMATICAL = 3.0
"""What an opening loses in log-odds if it seems not to go with its words."""
_SURE = 0.5
_COULD_OWN = 0.15
"""A mark that no name surely owns goes to the likeliest, unless even that falls short of this."""


class Subject(NamedTuple):
    name: str
    is_a_fault: bool
    marks: list[Mark]


def subjects_in(passages: Sequence[Passage], known: Sequence[str] = ()) -> list[Subject]:
    """In reading order. `known` names are looked for even where the tagger sees none. It blocks."""
    return _subjects_in(json.dumps(passages), tuple(known))


@lru_cache(maxsize=8)
def _tagged(passages: str) -> Tagged | None:
    segments = segments_of(json.loads(passages))
    return tagged(segments) if segments else None


@lru_cache(maxsize=64)
def _subjects_in(passages: str, known: tuple[str, ...]) -> list[Subject]:
    """Each candidate's branch and each turn of a conversation reads the same guide, so it is kept."""
    if (found := _tagged(passages)) is None:
        return []
    if not (names := sorted([*found.names, *_missed(found, known)])):
        return []
    faults = [mean_of(found.scores.kinds, name).argmax() == KINDS.index("fault") for name in names]
    keys = _keys(names, found.segments)
    subjects: dict[str, Subject] = {}
    for key, name, is_a_fault in zip(keys, names, faults, strict=True):
        subjects.setdefault(key, Subject(one_line(name.text), bool(is_a_fault), []))
    of_faults = 2 * sum(faults) > len(faults)
    marked = _marked(found, of_faults)
    owned = ownership(found._replace(marks=[stretch for stretch, _ in marked]), names)
    for (stretch, marks), chances in zip(marked, owned, strict=True):
        needed = min(_OWNS, max(chances.max(), _COULD_OWN))
        owners = {key for key, chance in zip(keys, chances, strict=True) if chance >= needed}
        if spared := spared_by((segment := found.segments[stretch.segment]).text, subjects):
            lines = {segment.line, *segment.above}
            around = {key for key, name in zip(keys, names, strict=True) if found.segments[name.segment].line in lines}
            owners = (around - spared) or (subjects.keys() - spared)
        # What is said before any fault is named, and of most of them, tells none apart. Often it describes health.
        is_a_preface = stretch.first < names[0].first and len(owners) > max(2, len(subjects) / 2)
        if is_a_preface and not of_faults:
            origin = quoted(marks[0]["origin"])
            is_a_preface = not binds(origin if stretch.text.endswith(":") else origin.replace(stretch.text, ""))
        for key in owners:
            subjects[key].marks.extend([] if is_a_preface else marks)
    return [subject for subject in subjects.values() if subject.marks]


def _marked(found: Tagged, of_faults: bool) -> list[tuple[Stretch, list[Mark]]]:
    """In reading order: the tagger's marks, and the rules that it cannot read."""
    marks = [(stretch, mark) for stretch, mark in zip(found.marks, _marks(found, of_faults), strict=True) if mark]
    if of_faults:
        return [(stretch, [mark]) for stretch, mark in marks]
    joined = [one for one in _by_their_sentences(found.segments, marks) if one[1]]
    rules = list(whole_rules(found, joined))
    taken = {place for rule in rules for place in rule.segments}
    kept = [one for one in joined if one[0].segment not in taken]
    return sorted([*kept, *((rule.stretch, rule.marks) for rule in rules)], key=lambda one: one[0].first)


def _by_their_sentences(
    segments: Sequence[Segment], marks: Sequence[tuple[Stretch, Mark]]
) -> Iterator[tuple[Stretch, list[Mark]]]:
    def sentence_of(one: tuple[Stretch, Mark]) -> int:
        place = one[0].segment
        return place - (place > 0 and segments[place - 1].kind != "heading" and continues(segments[place].text))

    for first, run in groupby(marks, sentence_of):
        own = list(run)
        text = " ".join(segment.text for segment in segments[first : own[-1][0].segment + 1])
        placed, end = [], 0
        for stretch, mark in own:
            start = text.find(stretch.text, end)
            end = start + len(stretch.text)
            placed.append(Placed(start, end, mark))
        yield from zip((stretch for stretch, _ in own), rejoined(text.replace("\n", " "), placed), strict=True)


def _marks(found: Tagged, of_faults: bool) -> Iterator[Mark | None]:
    """One for each of the tagger's marks. None for a stem, and for a doubtful sign that would rule a fault out."""
    before = stem = ""
    last = -1
    for stretch in found.marks:
        segment, words = found.segments[stretch.segment], one_line(stretch.text).rstrip(",;")
        words += ")" * (words.count("(") > words.count(")"))
        role, origin = _role_of(found, stretch, of_faults), _origin(segment)
        is_doubtful = of_faults and _certainty(found, stretch, role) < _SURE
        doubts = [_UNGRAMMATICAL * (not can_open(one, words, bool(stem), segment.header)) for one in OPENINGS]
        opening = OPENINGS[(mean_of(found.scores.openings, stretch) - doubts).argmax()]
        if barred := barred_by(found.segments, stretch.segment):
            role, opening = "bar", "you are" if is_a_person(barred.split()[-1]) else opening
        elif reserved_for(segment.text):
            role, opening = "need", "you are"
        if is_a_limit := sets_a_limit(segment.text):
            role, opening = "need", ""
        elif is_plainly_a_condition(segment.header, words):
            role, opening = "need", "#"
        # The tagger may cut "your income must be under £9" in two, and take each half for a condition.
        if not of_faults and is_all_subject(segment.text, stretch.text):
            role = "stem"
        elif (
            opening in ("", "it is")
            and last == stretch.segment
            and before == stem
            and f"must be {stretch.text}" in segment.text
        ):
            opening, words = "~", f"be {words}"
        if opening == "#" and segment.header:
            if (said := in_column(segment.header, words, of_faults)) is None:
                yield None
                continue
            before, is_denied = said
            role = "bar" if is_denied else role
        else:
            if (role, opening) == ("bar", "you are"):
                words = as_either_kind(words)
            before = statement_of(opening, words, before, stem)
        is_alternative = bool(mean_of(found.scores.alternatives, stretch).argmax())
        is_alternative &= last >= 0 and found.segments[last].passage == segment.passage
        is_alternative &= last == stretch.segment or not is_a_further_duty(segment.text, found.segments[last].text)
        if role == "need" and (listed := _by_its_lead_in(found.segments, stretch, last)) is not None:
            is_alternative = listed
        stem, last = before if role == "stem" else stem, stretch.segment
        is_a_remedy = heads_a_remedy(segment.header or last_heading(origin["passage"]))
        is_no_condition = role == "stem" or is_a_remedy or is_waived(segment.text.partition(stretch.text)[0])
        if is_no_condition or (is_doubtful and role == "bar") or (is_a_limit and of_faults):
            yield None
        else:
            role = "may" if is_doubtful else role
            yield Mark(statement=before, role=role, is_alternative=is_alternative, origin=origin)


def _by_its_lead_in(segments: Sequence[Segment], mark: Stretch, last: int) -> bool | None:
    """Whether the first mark of an item is an alternative to the last item's. `last` is the last mark's segment."""
    item, before = segments[mark.segment], segments[last]
    if (
        last < 0
        or item.kind != "item"
        or item.line == before.line
        or (before.kind, before.depth) != ("item", item.depth)
    ):
        return None
    lead_in = lead_in_of(segments, mark.segment)
    if lead_in and lead_in.line < before.line and _LEADS_IN.search(lead_in.text):
        return lists_alternatives(lead_in.text)
    return None


def _role_of(found: Tagged, mark: Stretch, of_faults: bool) -> Role:
    """The tagger's, unless the words around the mark plainly say otherwise."""
    role, segment = ROLES[mean_of(found.scores.roles, mark).argmax()], found.segments[mark.segment]
    before, around = segment.text.partition(mark.text)[0], quoted(_origin(segment)).replace(mark.text, "")
    if role == "need" and turns_round(before) and not has_a_negative(mark.text):
        return "bar"
    return "need" if of_faults and role == "bar" and not speaks_against(around) else role


def _certainty(found: Tagged, mark: Stretch, role: Role) -> float:
    is_a_mark = mean_of(np.exp(found.scores.edges), mark)[MARK_BEGINS:].sum()
    return float(is_a_mark * np.exp(mean_of(found.scores.roles, mark))[ROLES.index(role)])


def _keys(names: Sequence[Stretch], segments: Sequence[Segment]) -> list[str]:
    """The same for names of one thing. In running text, "a worn gasket" is the "Worn lid gasket" named before."""
    keys: list[str] = []
    wordings: dict[str, set[str]] = {}
    for name in names:
        segment, words = segments[name.segment], content_words(name.text)
        is_in_passing = segment.kind in ("prose", "item") and not segment.text.startswith(name.text)
        fuller = [key for key, wording in wordings.items() if words <= wording] if is_in_passing else []
        keys.append(fuller[-1] if fuller else name.text.lower())
        wordings.setdefault(keys[-1], words)
    return keys


def _missed(found: Tagged, known: Sequence[str]) -> Iterator[Stretch]:
    """Where each known name stands that the tagger passed over: in a heading, or else where it first does."""
    names = [name.text for name in found.names]
    seen = {named_by(name, known) for name in names}
    words = [(place, word[0].lower()) for place, one in enumerate(found.segments) for word in WORD.finditer(one.text)]
    for name in (name for place, name in enumerate(known) if place not in seen):
        wanted = WORD.findall(name.lower())
        places = [
            Stretch(words[first][0], first, first + len(wanted), name)
            for first in range(len(words))
            if wanted and [word for _, word in words[first : first + len(wanted)]] == wanted
        ]
        yield from sorted(places, key=lambda place: found.segments[place.segment].kind != "heading")[:1]


def _origin(segment: Segment) -> Quote:
    """What a person would quote for it."""
    return (block_of(segment) or segment).quote
