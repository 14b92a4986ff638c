"""Which candidates a view shows first, and how it reads an order's premises."""

from typing import NamedTuple

from ruleout.language.labels import labels_for
from ruleout.language.wording import counted
from ruleout.result import Candidate, Premise, Result

_MOST_FEATURED = 12


class Link(NamedTuple):
    """An order's premise, that one sentence comes before another."""

    first: str
    second: str
    fault: str
    """Empty unless this is where the order fails."""


def featured(result: Result) -> tuple[list[Candidate], list[Candidate]]:
    """Those to show at once, and the rest. A few keep their order; of many, the best come first, then the checked."""
    if len(result.candidates) <= _MOST_FEATURED:
        return result.candidates, []
    ranked = sorted(result.candidates, key=lambda c: (c.outcome == "ruled_out", not c.premises, -c.probability))
    labels = {*(candidate.label for candidate in ranked[:_MOST_FEATURED]), *result.answer, *(result.key or [])}
    return [c for c in ranked if c.label in labels], [c for c in ranked if c.label not in labels]


def options_of(result: Result) -> dict[str, str]:
    return dict(zip(labels_for(len(result.options)), result.options, strict=True))


def link_of(premise: Premise, result: Result) -> Link | None:
    if not premise.link:
        return None
    first, second = premise.link
    reverses_answer = [label for label in result.answer if label in premise.link] == [second, first]
    doubt = "weakest link" if reverses_answer else ""
    return Link(first, second, "broken link" if premise.verdict == "contradicted" else doubt)


def key_of(result: Result) -> str:
    """The user's key, spelt as the answer is."""
    key = result.key or []
    if result.kind == "order":
        return "-".join(key)
    options = options_of(result)
    return "; ".join(f"{part}. {options[part]}" if part in options else part for part in key) or "none"


def texts_of(result: Result) -> dict[str, str]:
    return {candidate.label: candidate.text for candidate in result.candidates}


def cost_of(result: Result) -> str:
    return f"{counted(result.usage.calls, 'model call')} in {result.usage.seconds:.1f} s"
