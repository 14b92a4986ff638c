"""Finds the rule that a yes-or-no question asks about, or the faults or schemes that a person's case may fall under."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ruleout.language.asking import split_asked, split_message
from ruleout.language.blocks import is_bare_list, whole
from ruleout.language.conditions import Requirements
from ruleout.language.diagnoses import diagnosis_in
from ruleout.language.facts import Fact, read_facts
from ruleout.language.grammar import content_words, coverage, in_statement_order
from ruleout.language.limits import permits
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Passage, Quote, merged, quoted, sentence_quotes
from ruleout.language.rules import ELIGIBILITY, rules_in
from ruleout.language.schemes import is_a_scheme, offers_something, sets_conditions
from ruleout.language.sentences import sentences
from ruleout.language.situations import (
    ABOUT_A_SUBJECT,
    asks_for_a_diagnosis,
    asks_what_one_may_do,
    asks_whether_it_is,
    conditions_of,
    may_ask_for,
)
from ruleout.language.subjects import Subject, named_by, section_of, subjects_in
from ruleout.question import Problem
from ruleout.retrieval.embedding import embed
from ruleout.retrieval.index import searched_text
from ruleout.retrieval.reranking import relevance
from ruleout.retrieval.sources import Sources
from ruleout.scoring.candidates import SubjectState
from ruleout.services.pool import gather_all

_SHAPES_THAT_MIX = ("section", "table")
_MOST_SUBJECTS = 12
_RERANKED = 16
_DOCUMENTS_READ = 3
# Beside the reranker's logit for the question, which has a weight of 1.
_FOR_A_REPLY = 6.0
_FOR_THE_FACTS = 6.0
_LEAST_RELEVANCE = -4.0
_NAMED = 0.5
_SAME_FAULT = 0.45
_IS_THE_EFFECT = 0.65


class Case(NamedTuple):
    """A question with the facts that came with it, and the passages that they found."""

    sources: Sources
    problem: Problem
    asked: str
    facts: list[Fact]
    found: list[Passage]


async def search_case(sources: Sources, problem: Problem) -> Case:
    """The web is not asked: it may hear only the question, which `plan` will send it if need be."""
    facts, asked = read_facts(problem["facts"]), split_message(problem["question"])[1] or problem["question"]
    with_facts = " ".join([asked, *(fact.asked or fact.text for fact in facts)])
    rankings = await gather_all(sources.find(query, problem) for query in dict.fromkeys([with_facts, asked]))
    found = merged([passage for rank in zip_longest(*rankings) for passage in rank if passage])
    return Case(sources, problem, asked, facts, found[:_RERANKED])


def rule_for(case: Case) -> SubjectState | None:
    """The fault or scheme that the question names, or else the section whose conditions bear on it. It blocks."""
    if not case.found:
        return None
    ranked, asked = _ranked(case), split_asked(case.asked)[0]
    for family in _families(case, [passage for _, passage in ranked[:1]]):
        # In "A friend says it is scale. Is she right?", the name comes before the question.
        naming = asked if content_words(asked) - ABOUT_A_SUBJECT else case.problem["question"]
        if len(family) < 3 or (named := named_by(naming, family, _NAMED) or _fault_meant(asked, family)) is None:
            continue
        is_a_fault = _are_faults(family, asked) and not (sets_conditions(named.quotes) or asks_what_one_may_do(asked))
        state = _state(named, case, is_a_fault)
        is_tested = bool(case.facts) if is_a_fault else _says_who_qualifies(named) or _is_called_by_name(case, named)
        # A fault may be asked about in the guide's other words for it.
        name = " ".join([named.name, *map(quoted, named.quotes)]) if is_a_fault else named.name
        is_all = _is_all_that_is_asked(asked, name, bool(case.facts) and offers_something(named.quotes))
        if is_tested and is_all and conditions_for(state, case.sources, case.problem):
            return state
    score, passage = ranked[0]
    if case.facts and asks_whether_it_is(asked) and (mentioned := _mentioned(asked, [p for _, p in ranked[:3]])):
        return mentioned
    if _tells_faults([passage]) and not sets_conditions([whole(passage)]):
        return None  # Its "if" gives a symptom, and is no rule.
    in_passing = all(fact.quote["passage"]["source"] == "question" for fact in case.facts)
    limits = (permits(case.problem["question"], s) for _, other in ranked[1:3] for s in sentences(other["text"]))
    if in_passing and not find_quantities(passage["text"]) and any(allowed is not None for allowed in limits):
        return None  # The person's number is what the question turns on, and another rule sets its limit.
    state = SubjectState(name="", quotes=[whole(passage)], is_section=True, diagnosis=False)
    conditions = conditions_for(state, case.sources, case.problem)
    return state if conditions and score >= _LEAST_RELEVANCE and _calls_for_conditions(case, passage) else None


def subjects_for(case: Case, options: Sequence[str]) -> list[tuple[str, SubjectState | None]]:
    """Each option with its subject or, without options, the subjects nearest to the case. Empty if there are none."""
    families = _families(case, case.found)
    if options:
        everything = [subject for family in families for subject in family]
        matched = max(
            ([_meant_by(option, family) for option in options] for family in [*families, everything]),
            key=lambda m: sum(map(bool, m)),
        )
        subjects = [subject for subject in matched if subject]
        if len({subject.name for subject in subjects}) < max(2, len(subjects), len(options) / 2):
            return []
        faults = _are_faults(subjects, case.asked)
        return [
            (option, subject and _state(subject, case, faults))
            for option, subject in zip(options, matched, strict=True)
        ]
    for family in (_with_neighbours(family, families, case.asked) for family in families):
        faults = _are_faults(family, case.asked)
        # A handbook's sections have their "musts" too, and are nothing to choose among.
        are_choices = faults or 2 * sum(is_a_scheme(s.name) or offers_something(s.quotes) for s in family) >= len(
            family
        )
        if are_choices and may_ask_for(case.asked, faults, [subject.name for subject in family]):
            states = [_state(subject, case, faults) for subject in _nearest(family, case)]
            if len(kept := [s for s in states if conditions_for(s, case.sources, case.problem)]) > 1:
                return [(state["name"], state) for state in kept]
    return []


def gathered(subject: SubjectState, sources: Sources, problem: Problem) -> list[Quote]:
    """All that the documents say of it. It blocks."""
    if not subject["is_section"]:
        return subject["quotes"]
    seed = subject["quotes"][0]["passage"]
    section = [p for p in sources.around(seed, problem) if section_of(p) == section_of(seed)] or [seed]
    if not subject["name"]:  # A long section holds many rules, of which the one that was found is meant.
        place = section.index(seed) if seed in section else 0
        section = section[max(0, place - 1) : place + 3]
    return [*map(whole, section), *(quote for quote in subject["quotes"] if quote["passage"] not in section)]


def conditions_for(subject: SubjectState, sources: Sources, problem: Problem) -> Requirements:
    return conditions_of(
        subject["name"], gathered(subject, sources, problem), subject["diagnosis"], problem["question"]
    )


def _ranked(case: Case) -> list[tuple[float, Passage]]:
    """Best first. A rule fits better if it speaks of what the person has stated, or been asked."""
    texts = [searched_text(passage) for passage in case.found]
    replies = [content_words(fact.asked) for fact in case.facts if fact.asked]
    stated = [content_words(fact.text) for fact in case.facts if not fact.asked]
    scores = [
        logit
        + _FOR_A_REPLY * sum(coverage(reply, words) ** 2 for reply in replies)
        + _FOR_THE_FACTS * max((coverage(fact, words) ** 2 for fact in stated), default=0)
        for logit, words in zip(relevance(case.asked, texts), map(content_words, texts), strict=True)
    ]
    return sorted(zip(scores, case.found, strict=True), key=lambda scored: -scored[0])


def _calls_for_conditions(case: Case, passage: Passage) -> bool:
    """Most passages have an "if" somewhere, and most questions do not turn on it."""
    if any(fact.quote["passage"]["source"] != "question" for fact in case.facts):
        return True
    rules = [rule for rule in rules_in([passage]) if rule.role != "describes" or not case.facts]
    is_the_effect = any(
        coverage(content_words(case.asked), content_words(rule.effect)) >= _IS_THE_EFFECT for rule in rules
    )
    asks_who_qualifies = ELIGIBILITY.search(in_statement_order(case.asked))
    if all(fact.text in case.asked for fact in case.facts):
        by_name = re.search(r"\b(?:eligible|qualify|entitled)\b", case.asked, re.I)
        return (is_the_effect or bool(by_name)) and not find_quantities(case.asked)
    # Facts in passing ("I'm new here, can I …?") call for conditions only where a rule speaks of them.
    stated = content_words(" ".join(fact.text for fact in case.facts))
    conditions = [c for rule in rules for part in rule.conditions + rule.exceptions for c in part]
    speaks_of_them = any(coverage(content_words(c.text), stated) >= _NAMED for c in conditions)
    return bool(asks_who_qualifies) and (is_the_effect or speaks_of_them)


def _says_who_qualifies(subject: Subject) -> bool:
    """A section that only says what must be done, such as which form to use, decides nobody's case."""
    rules = rules_in([quote["passage"] for quote in subject.quotes])
    return (
        subject.family[0] != "section"
        or is_a_scheme(subject.name)
        or any(rule.effect.strip() and rule.role != "describes" for rule in rules)
        or any(
            coverage(content_words(subject.name), content_words(quoted(rule.origin)))
            for rule in rules
            if rule.role == "requires"
        )
        or any(is_bare_list(quote["passage"]) for quote in subject.quotes)
    )


def _is_called_by_name(case: Case, subject: Subject) -> bool:
    """A name of several words in capitals, asked about with some facts, is a scheme's whatever its section says."""
    return (
        bool(case.facts)
        and subject.name.istitle()
        and " " in subject.name
        and subject.name.lower() in case.asked.lower()
    )


def _tells_faults(passages: Sequence[Passage]) -> bool:
    return any((found := diagnosis_in(quoted(quote))) and found.signs for quote in sentence_quotes(passages))


def _mentioned(asked: str, passages: Sequence[Passage]) -> SubjectState | None:
    """A fault that a guide names in a way that was not recognised. Its sentences are tested, not taken for a Yes."""
    quotes = sentence_quotes(passages) if _tells_faults(passages) else []
    words = {word[:5] for word in content_words(asked)}
    own = [quote for quote in quotes if words and words <= {word[:5] for word in content_words(quoted(quote))}]
    name = _thing_asked_about(asked)
    return SubjectState(name=name, quotes=own[:1], is_section=False, diagnosis=True) if own else None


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


def _fault_meant(asked: str, family: Sequence[Subject]) -> Subject | None:
    """By meaning, where it is asked about in other words: "Is it limescale?" for "Scale in the boiler"."""
    words = _thing_asked_about(asked)
    if not words or not _are_faults(family, asked) or asks_what_one_may_do(asked):
        return None
    best, second, *_ = sorted(
        ((float(embed(words) @ embed(s.name)), place) for place, s in enumerate(family)), reverse=True
    )
    return family[best[1]] if best[0] >= _SAME_FAULT and best[0] - second[0] >= _SAME_FAULT / 3 else None


def _families(case: Case, found: Sequence[Passage]) -> list[list[Subject]]:
    """Groups of subjects that stand side by side in the best documents. The group with the best passages is first."""
    seeds = list({passage["source"]: passage for passage in reversed(found)}.values())
    seeds.sort(key=found.index)
    passages = merged(*(case.sources.around(seed, case.problem) for seed in seeds[:_DOCUMENTS_READ]), found)
    families: dict[tuple[str, ...], list[Subject]] = {}
    for subject in subjects_in(passages):
        families.setdefault(subject.family, []).append(subject)

    def weight(family: list[Subject]) -> tuple[float, bool]:
        own = [quote["passage"] for subject in family for quote in subject.quotes]
        return -sum(1 / rank for rank, p in enumerate(found, 1) if p in own), family[0].family[0] != "table"

    return sorted((family for family in families.values() if len(family) > 1), key=weight)


def _with_neighbours(family: list[Subject], families: Sequence[list[Subject]], asked: str) -> list[Subject]:
    """One guide may give some faults in a table and others in sections."""
    if family[0].family[0] not in _SHAPES_THAT_MIX:
        return family
    alike = [
        other
        for other in families
        if other[0].family[:2] in {(shape, family[0].family[1]) for shape in _SHAPES_THAT_MIX}
        and _are_faults(other, asked) == _are_faults(family, asked)
    ]
    tables = [subject.quotes[0]["passage"] for other in alike for subject in other if subject.family[0] == "table"]
    return [
        subject
        for other in alike
        for subject in other
        if subject.family[0] == "table" or not any(quote["passage"] in tables for quote in subject.quotes)
    ] or family


def _are_faults(family: Sequence[Subject], asked: str) -> bool:
    schemes = sum(is_a_scheme(subject.name) or sets_conditions(subject.quotes) for subject in family)
    return 2 * schemes < len(family) + asks_for_a_diagnosis(asked)


def _meant_by(option: str, family: Sequence[Subject]) -> Subject | None:
    subject = named_by(option, family, _NAMED)
    return subject if subject and coverage(content_words(option), content_words(subject.name)) >= _NAMED else None


def _nearest(family: list[Subject], case: Case) -> list[Subject]:
    """In the documents' order."""
    if len(family) <= _MOST_SUBJECTS:
        return family
    stated = embed(" ".join(fact.text for fact in case.facts) or case.asked)
    nearness = [float(embed(" ".join(map(quoted, subject.quotes))) @ stated) for subject in family]
    return [family[place] for place in sorted(sorted(range(len(family)), key=lambda p: -nearness[p])[:_MOST_SUBJECTS])]


def _state(subject: Subject, case: Case, diagnosis: bool) -> SubjectState:
    is_section = subject.family[0] in ("section", "document")
    section = section_of(subject.quotes[0]["passage"])
    own = [quote for quote in subject.quotes if not is_section or section_of(quote["passage"]) == section]
    found = [quote for quote in own if quote["passage"] in case.found or not is_section]
    elsewhere = [quote for quote in subject.quotes if quote not in own]
    quotes = [*(found or own[:1]), *elsewhere, *(() if diagnosis else subject.shared)]
    return SubjectState(name=subject.name, quotes=quotes, is_section=is_section, diagnosis=diagnosis)
