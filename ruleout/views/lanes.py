"""What the terminal and the page both need in order to draw a result's candidates."""

from typing import NamedTuple

from ruleout.language.labels import labels_for
from ruleout.language.wording import counted
from ruleout.result import Premise, Result
from ruleout.verification import Verification


class Link(NamedTuple):
    """An order's premise, that one sentence comes before another."""

    first: str
    second: str
    fault: str
    """Empty unless this is where the order fails."""


def options_of(result: Result) -> dict[str, str]:
    return dict(zip(labels_for(len(result.options)), result.options, strict=True))


def link_of(premise: Premise, result: Result) -> Link | None:
    if not premise.link:
        return None
    first, second = premise.link
    reverses_answer = [label for label in result.answer if label in premise.link] == [second, first]
    doubt = "weakest link" if reverses_answer else ""
    return Link(first, second, "broken link" if premise.verdict == "contradicted" else doubt)


def texts_of(result: Result) -> dict[str, str]:
    return {candidate.label: candidate.text for candidate in result.candidates}


def cost_of(result: Result | Verification) -> str:
    return f"{counted(result.usage.calls, 'model call')} in {result.usage.seconds:.1f} s"
