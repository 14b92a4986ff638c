"""The steps that a run has taken, and what they have left of its budget."""

import operator
from typing import Annotated, NotRequired, TypedDict

from ruleout.scoring.candidates import Standings


class StepState(TypedDict):
    node: str
    round: int
    summary: str
    calls: int
    input_tokens: int
    output_tokens: int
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
