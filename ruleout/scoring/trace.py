"""The steps that a run has taken, and what they have left of its budget."""

import operator
from collections import Counter
from typing import Annotated, NotRequired, TypedDict

from ruleout.scoring.candidates import Standings


class StepState(TypedDict):
    node: str
    round: int
    summary: str
    calls: int
    input_tokens: int
    output_tokens: int
    by_model: NotRequired[dict[str, dict[str, int]]]
    """The same three counts for each of two models."""
    outage: NotRequired[bool]
    """It did without a web search that failed."""
    candidate: NotRequired[str]
    failure: NotRequired[str]
    probabilities: NotRequired[dict[str, float]]
    standing: NotRequired[list[str]]


class Spending(TypedDict):
    steps: Annotated[list[StepState], operator.add]
    budget: int
    """Model calls for the whole question."""


class Trace(Standings, Spending):
    """The standings, and how they came about."""


def calls_left(state: Spending) -> int:
    return state["budget"] - sum(step["calls"] for step in state["steps"])


def spent_by_model(state: Spending) -> dict[str, Counter[str]]:
    """Calls and tokens for each of two models. Empty where one model does all."""
    totals: dict[str, Counter[str]] = {}
    for step in state["steps"]:
        for name, counts in step.get("by_model", {}).items():
            totals.setdefault(name, Counter()).update(counts)
    return totals
