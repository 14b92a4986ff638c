"""The steps that a run has taken, and what they have left of its budget."""

import operator
import time
from collections import Counter
from typing import Annotated, NotRequired, TypedDict

from ruleout.result import ModelUsage, Usage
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


def usage_of(state: Spending, started: float) -> Usage:
    """What the steps have cost, in all and for each of two models, and the time since `started`."""
    by_model: dict[str, Counter[str]] = {}
    for step in state["steps"]:
        for name, counts in step.get("by_model", {}).items():
            by_model.setdefault(name, Counter()).update(counts)
    return Usage(
        calls=sum(step["calls"] for step in state["steps"]),
        input_tokens=sum(step["input_tokens"] for step in state["steps"]),
        output_tokens=sum(step["output_tokens"] for step in state["steps"]),
        seconds=round(time.time() - started, 3),
        by_model={name: ModelUsage(**counts) for name, counts in by_model.items()},
    )
