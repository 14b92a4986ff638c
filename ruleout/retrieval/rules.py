"""Finds the rule that a yes-or-no question turns on, where it names no fault or scheme."""

import re
from collections.abc import Sequence

from ruleout.language.blocks import whole
from ruleout.language.grammar import content_words, coverage, in_statement_order
from ruleout.language.limits import permits
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Passage, Quote
from ruleout.language.rules import ELIGIBILITY, rules_in
from ruleout.language.sentences import sentences
from ruleout.language.situations import conditions_of
from ruleout.language.subjects import section_of
from ruleout.question import Problem
from ruleout.retrieval.cases import Case
from ruleout.retrieval.sources import Sources
from ruleout.scoring.candidates import SubjectState

_LEAST_RELEVANCE = -4.0
_NAMED = 0.5
_IS_THE_EFFECT = 0.65


def rule_for(case: Case, ranked: Sequence[tuple[float, Passage]]) -> SubjectState | None:
    """The best passage, if the conditions of its section bear on the question. It blocks."""
    score, passage = ranked[0]
    in_passing = all(fact.quote["passage"]["source"] == "question" for fact in case.facts)
    limits = (permits(case.problem["question"], s) for _, other in ranked[1:3] for s in sentences(other["text"]))
    if in_passing and not find_quantities(passage["text"]) and any(allowed is not None for allowed in limits):
        return None  # The person's number is what the question turns on, and another rule sets its limit.
    if score < _LEAST_RELEVANCE or not _calls_for_conditions(case, passage):
        return None
    has_conditions = conditions_of(section_around(passage, case.sources, case.problem), case.problem["question"])
    return SubjectState(name="", quotes=[whole(passage)], diagnosis=False) if has_conditions else None


def section_around(seed: Passage, sources: Sources, problem: Problem) -> list[Quote]:
    """Only the part near it: a long section holds many rules, of which the one that was found is meant. It blocks."""
    section = [p for p in sources.around(seed, problem) if section_of(p) == section_of(seed)]
    place = section.index(seed) if seed in section else None
    return list(map(whole, [seed] if place is None else section[max(0, place - 1) : place + 3]))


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
