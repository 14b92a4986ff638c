"""Picks out and arranges a result's reasons, so that every view gives the same ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ruleout.language.labels import yes_and_no

if TYPE_CHECKING:
    from ruleout.result import Candidate, Evidence, Premise, Result, Verdict

_MOST_FEATURED = 12


class Requirement(NamedTuple):
    """One condition, or several alternatives of which one has to hold."""

    premises: list[Premise]

    @property
    def verdict(self) -> Verdict:
        verdicts = {premise.verdict for premise in self.premises}
        return "entailed" if "entailed" in verdicts else "unknown" if "unknown" in verdicts else "contradicted"

    @property
    def deciding(self) -> list[Premise]:
        """An alternative that failed says nothing against a candidate while another may hold."""
        return [premise for premise in self.premises if premise.verdict == self.verdict]


class GridRow(NamedTuple):
    candidate: Candidate
    cells: list[list[Premise]]
    """For each fact, the conditions that it settled."""
    unknown: list[Premise]


class FactGrid(NamedTuple):
    facts: list[Evidence]
    rows: list[GridRow]


def is_open(result: Result) -> bool:
    return result.form == "open" or (result.form is None and not result.options)


def is_not_stated(result: Result) -> bool:
    """An open question that the documents do not answer. Whatever a model made up for it is not shown."""
    return is_open(result) and result.unsure_reason == "no_evidence" and not backed(result)


def is_yes_or_no(result: Result) -> bool:
    return bool(yes_and_no(candidate.text for candidate in result.candidates))


def has_conditions(result: Result) -> bool:
    return result.form == "situation" and any(candidate.premises for candidate in result.candidates)


def was_checked(candidate: Candidate) -> bool:
    return any(p.probability is not None or p.verdict != "unknown" or p.origin for p in candidate.premises)


def backed(result: Result) -> list[Candidate]:
    """The candidates that have a quote in their favour."""
    return [candidate for candidate in result.candidates if quotes(candidate, "entailed")]


def featured(result: Result) -> tuple[list[Candidate], list[Candidate]]:
    """The candidates to show at once, and the rest. A few keep their order; of many, the best come first."""
    if is_not_stated(result):
        return [], []
    if len(result.candidates) <= _MOST_FEATURED:
        return result.candidates, []
    ranked = sorted(result.candidates, key=lambda c: (c.outcome == "ruled_out", not was_checked(c), -c.probability))
    telling = [c.label for c in ranked if c.outcome != "ruled_out" or was_checked(c)]
    labels = {*telling[:_MOST_FEATURED], *result.answer, *(result.key or [])}
    return [c for c in ranked if c.label in labels], [c for c in ranked if c.label not in labels]


def sole_subject(result: Result) -> Candidate | None:
    """In a yes-or-no situation, the one candidate that has the conditions. The other is only its opposite."""
    subjects = [candidate for candidate in result.candidates if candidate.premises]
    return subjects[0] if result.form == "situation" and is_yes_or_no(result) and len(subjects) == 1 else None


def keyed(result: Result) -> list[Candidate]:
    """The candidates that the user's key names."""
    if result.kind == "order":
        return [candidate for candidate in result.candidates if candidate.order == result.key]
    return [c for c in result.candidates if result.options and c.label in (result.key or [])]


def leading(result: Result) -> list[Candidate]:
    """The candidates of the answer, or of the best guess."""
    if result.kind == "order":
        return [candidate for candidate in result.candidates if candidate.order == result.answer]
    return [candidate for candidate in result.candidates if candidate.label in result.answer]


def requirements(candidate: Candidate) -> list[Requirement]:
    groups: dict[tuple[bool, int], list[Premise]] = {}
    for place, premise in enumerate(candidate.premises):
        groups.setdefault((False, place) if premise.any_of is None else (True, premise.any_of), []).append(premise)
    return [Requirement(premises) for premises in groups.values()]


def deciding(candidate: Candidate, verdict: Verdict) -> list[Premise]:
    return [premise for needed in requirements(candidate) if needed.verdict == verdict for premise in needed.deciding]


def quotes(candidate: Candidate, verdict: Verdict) -> list[Evidence]:
    """What the documents say for it (`entailed`) or against it (`contradicted`)."""
    premises = deciding(candidate, verdict)
    return [quote for premise in premises for quote in ([premise.origin] if premise.origin else premise.evidence)]


def fact_of(premise: Premise) -> Evidence | None:
    """The person's words that settled a condition. Words that were read and settled nothing are no reason."""
    return premise.evidence[0] if premise.evidence and premise.verdict != "unknown" else None


def fact_grid(result: Result) -> FactGrid | None:
    """Candidates by facts, for a situation in which several candidates have conditions."""
    candidates = [candidate for candidate in featured(result)[0] if candidate.premises]
    if result.form != "situation" or len(candidates) < 2:
        return None
    settled = [[p for needed in requirements(c) for p in needed.deciding if fact_of(p)] for c in candidates]
    facts = {premise.evidence[0].quote: premise.evidence[0] for premises in settled for premise in premises}
    rows = [
        GridRow(c, [[p for p in premises if p.evidence[0].quote == fact] for fact in facts], deciding(c, "unknown"))
        for c, premises in zip(candidates, settled, strict=True)
    ]
    return FactGrid(list(facts.values()), rows) if facts else None


def cell_verdict(premises: list[Premise]) -> Verdict:
    """One failed condition outweighs any that the same fact met."""
    return "contradicted" if any(premise.verdict == "contradicted" for premise in premises) else "entailed"
