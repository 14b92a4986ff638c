"""Finds the faults or schemes that a person's case may fall under, or the one that they ask about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ruleout.language.asking import split_asked
from ruleout.language.blocks import last_heading, whole
from ruleout.language.grammar import content_words, coverage, in_statement_order
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Passage, quoted, sentence_quotes
from ruleout.language.rules import ELIGIBILITY
from ruleout.language.sentences import count_words, one_line
from ruleout.language.situations import (
    ABOUT_A_SUBJECT,
    asks_for_a_diagnosis,
    asks_for_a_verdict,
    asks_for_their_kind,
    asks_how_it_is,
    asks_what_one_may_do,
)
from ruleout.language.statements import Mark
from ruleout.language.subjects import could_be_named, named_by
from ruleout.question import Problem
from ruleout.retrieval.cases import Case
from ruleout.retrieval.embedding import embed
from ruleout.retrieval.guides import Subject, subjects_in
from ruleout.retrieval.sources import Sources
from ruleout.scoring.candidates import SubjectState

_MOST_SUBJECTS = 12
_WORDS_AT_ONCE = 3000
_SAME_FAULT = 0.45


class Found(NamedTuple):
    subject: Subject
    seed: Passage
    """The passage that the search found in its document."""

    @property
    def state(self) -> SubjectState:
        return SubjectState(name=self.subject.name, quotes=[whole(self.seed)], diagnosis=self.subject.is_a_fault)


def subjects_for(case: Case, options: Sequence[str]) -> list[tuple[str, SubjectState | None]]:
    """Each option with its subject or, without options, the subjects nearest to the case. It blocks."""
    if not options:
        for family in _families(case, case.found):
            names = [found.subject.name for found in family]
            if len(family) > 1 and (case.problem.get("asks_what_fits") or asks_for_their_kind(case.asked, names)):
                return [(found.subject.name, found.state) for found in _nearest(family, case)]
        return []
    # Reading a guide is slow, and most questions with options are about none.
    enough = max(2, len(options) / 2)
    mentions = [(seed, could_be_named(options, window)) for seed, window in _windows(case, case.found)]
    if len({option for _, mentioned in mentions for option in mentioned}) < enough:
        return []
    everything: list[Found] = []
    matched: list[Found | None] = []
    for guide in _guides(case, [seed for seed, mentioned in mentions if mentioned]):
        everything += guide
        matched = [_meant_by(option, everything) for option in options]
        if all(matched):
            break
    names = [found.subject.name for found in matched if found]
    if len(set(names)) < max(enough, len(names)):
        return []
    return [(option, found and found.state) for option, found in zip(options, matched, strict=True)]


def subject_asked_about(case: Case, best: Passage) -> tuple[SubjectState | None, bool]:
    """The fault or scheme that a yes-or-no question names, and whether its document tells of faults. It blocks."""
    asked = split_asked(case.asked)[0]
    if not (case.facts or ELIGIBILITY.search(in_statement_order(asked))):
        return None, False  # Nothing could be tested, so the guide need not be read.
    stated = " ".join(fact.text for fact in case.facts)
    family = next(_guides(case, [best]))
    of_faults = 2 * sum(found.subject.is_a_fault for found in family) > len(family)
    # In "A friend says it is scale. Is she right?", the name comes before the question.
    naming = asked if content_words(asked) - ABOUT_A_SUBJECT else f"{case.problem['question']} {stated}"
    place = named_by(naming, [found.subject.name for found in family])
    named = _fault_meant(asked, family) if place is None else family[place]
    if named is None:
        return None, of_faults
    subject = named.subject
    if subject.is_a_fault:
        # A fault may be asked about in the guide's other words for it.
        words = " ".join([subject.name, stated, *(mark["statement"] for mark in subject.marks)])
        is_all = asks_for_a_verdict(asked) or _is_all_that_is_asked(asked, words, False)
        is_tested = bool(case.facts) and is_all and not (asks_what_one_may_do(asked) or asks_how_it_is(asked))
    else:
        is_tested = (
            len(family) > 1
            and _is_all_that_is_asked(asked, subject.name, bool(case.facts))
            and not _names_another_section(naming, subject.name, _window(best, case.sources, case.problem))
        )
    return named.state if is_tested else None, of_faults


def marks_of(subject: SubjectState, sources: Sources, problem: Problem) -> list[Mark]:
    """All that its document says of it: under its name, in notes, and in rules for all. It blocks."""
    subjects = _read(subject["quotes"][0]["passage"], sources, problem)
    return next((found.marks for found in subjects if found.name == subject["name"]), [])


def described(descriptions: Mapping[str, str], question: str) -> dict[str, SubjectState]:
    """Options whose descriptions stand for a guide. Where nothing is marked, each sentence counts. It blocks."""
    passages = [Passage(source="options", page=None, heading=o, text=t, metadata={}) for o, t in descriptions.items()]
    subjects = subjects_in(passages, list(descriptions))
    marks = [mark for subject in subjects for mark in subject.marks]
    diagnosis = asks_for_a_diagnosis(question) or 2 * sum(s.is_a_fault for s in subjects) > len(subjects)
    return {
        option: SubjectState(
            name=option,
            quotes=[whole(passage)],
            diagnosis=diagnosis,
            marks=[mark for mark in marks if mark["origin"]["passage"] == passage] or _by_sentence(passage),
        )
        for option, passage in zip(descriptions, passages, strict=True)
    }


def _by_sentence(passage: Passage) -> list[Mark]:
    return [
        Mark(statement=one_line(quoted(quote)).rstrip("."), role="need", is_alternative=False, origin=quote)
        for quote in sentence_quotes([passage])
    ]


def _read(seed: Passage, sources: Sources, problem: Problem) -> list[Subject]:
    return subjects_in(_window(seed, sources, problem), problem["options"] if problem["form"] == "choice" else ())


def _window(seed: Passage, sources: Sources, problem: Problem) -> list[Passage]:
    """As much of its document as is read at once. Each name is weighed against each mark, so there must be a limit."""
    passages = sources.around(seed, problem)
    centre = next((place for place, passage in enumerate(passages) if passage["text"] == seed["text"]), 0)
    outwards = sorted(range(len(passages)), key=lambda place: abs(place - centre))
    totals = accumulate(count_words(passages[place]["text"]) for place in outwards)
    return [passages[place] for place in sorted(outwards[: max(1, sum(total <= _WORDS_AT_ONCE for total in totals))])]


def _windows(case: Case, seeds: Sequence[Passage]) -> Iterator[tuple[Passage, list[Passage]]]:
    """Each passage that is in no earlier window, with its own, as far as the allowance goes."""
    read: list[Passage] = []
    for seed in seeds:
        if sum(count_words(p["text"]) for p in read) < 2 * _WORDS_AT_ONCE and not any(
            (p["source"], p["text"]) == (seed["source"], seed["text"]) for p in read
        ):
            read += (window := _window(seed, case.sources, case.problem))
            yield seed, window


def _guides(case: Case, seeds: Sequence[Passage]) -> Iterator[list[Found]]:
    for seed, _ in _windows(case, seeds):
        yield [Found(subject, seed) for subject in _read(seed, case.sources, case.problem)]


def _families(case: Case, seeds: Sequence[Passage]) -> Iterator[list[Found]]:
    """Subjects of one kind that stand side by side: in one document, or each in a document of its own."""
    families: dict[tuple[bool, str], dict[str, Found]] = {}
    for guide in _guides(case, seeds):
        for found in guide:
            source = found.seed["source"] if len(guide) > 1 else ""
            families.setdefault((found.subject.is_a_fault, source), {}).setdefault(found.subject.name.lower(), found)
    for family in families.values():
        yield list(family.values())


def _names_another_section(asked: str, name: str, guide: Sequence[Passage]) -> bool:
    """ "Can I get the ride pass?" is not about the Senior Pass, even if no conditions were found for the Ride Pass."""
    words, own = content_words(asked), content_words(name)
    headings = (content_words(last_heading(passage)) for passage in guide)
    return not own <= words and any(other <= words and other & own and other - own for other in headings)


def _thing_asked_about(asked: str) -> str:
    """ "limescale" for "Is it limescale?"."""
    return " ".join(word for word in asked.rstrip("?").split() if content_words(word))


def _is_all_that_is_asked(asked: str, name: str, has_facts: bool) -> bool:
    """ "Can I get the Carer's Grant?", and not "Is the Carer's Grant taxed?"."""
    asks_for_it = re.search(
        r"\b(?:can|could|may|do|would) .*\b(?:get|have|borrow|claim|qualify)\b|\belig[ia]ble\b", asked, re.I
    )
    is_named_in_full = len(content_words(name)) > 1 and content_words(name) <= content_words(asked)
    if is_named_in_full and (asks_for_it or (has_facts and re.match(r"(?:can|could|may|will|would) ", asked, re.I))):
        return True
    for number in reversed(find_quantities(asked)):
        asked = asked[: number.start] + asked[number.end :]
    return len(content_words(asked) - content_words(name) - ABOUT_A_SUBJECT) <= 1


def _fault_meant(asked: str, family: Sequence[Found]) -> Found | None:
    """By meaning, where it is asked about in other words: "Is it limescale?" for "Scale in the boiler"."""
    words, faults = _thing_asked_about(asked), [found for found in family if found.subject.is_a_fault]
    if not words or not faults:
        return None
    nearness = [float(embed(words) @ embed(found.subject.name)) for found in faults]
    best, second, *_ = [*sorted(nearness, reverse=True), 0.0]
    return faults[nearness.index(best)] if best >= _SAME_FAULT and best - second >= _SAME_FAULT / 3 else None


def _meant_by(option: str, family: Sequence[Found]) -> Found | None:
    place = named_by(option, [found.subject.name for found in family])
    is_meant = place is not None and coverage(content_words(option), content_words(family[place].subject.name)) >= 0.5
    return family[place] if is_meant and place is not None else None


def _nearest(family: list[Found], case: Case) -> list[Found]:
    """In the documents' order."""
    if len(family) <= _MOST_SUBJECTS:
        return family
    stated = embed(" ".join(fact.text for fact in case.facts) or case.asked)
    nearness = [float(embed(". ".join(m["statement"] for m in found.subject.marks)) @ stated) for found in family]
    return [family[place] for place in sorted(sorted(range(len(family)), key=lambda p: -nearness[p])[:_MOST_SUBJECTS])]
