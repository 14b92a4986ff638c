"""The state of a run. All of it is plain JSON; clients and keys are bound to the nodes instead."""

import operator
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from ruleout.errors import BudgetError, CallError
from ruleout.language.quotes import Passage, Quote
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Problem
from ruleout.scoring.candidates import Judgement

Update = dict[str, Any]
"""What a node returns: changes to the state, and under "step" its entry in the trace."""

Move = Literal["look again", "revive", "run-off", "plan again"]


Node = Callable[[Any, Dependencies], Awaitable[Update]]


class Failure(TypedDict):
    reason: Literal["check_failed", "budget_spent"]
    message: str


class SubQuestion(TypedDict):
    question: str
    answer: str
    quotes: list[Quote]


class Premise(TypedDict):
    text: str
    denied: bool
    """The candidate needs this statement to be false. Models judge positive statements; code turns them round."""
    passages: list[Passage]
    sub_questions: list[SubQuestion]
    judgement: Judgement | None


class Candidate(TypedDict):
    label: str
    text: str
    combines: list[str] | None
    """For an option such as "both A and B", the labels that it says are right."""
    proposed: float
    prior: float
    probability: float
    fallen: bool
    revived: bool
    premises: list[Premise]
    failure: Failure | None


class Step(TypedDict):
    node: str
    round: int
    summary: str
    calls: int
    input_tokens: int
    output_tokens: int
    candidate: NotRequired[str]
    probabilities: NotRequired[dict[str, float]]
    standing: NotRequired[list[str]]


class Links(TypedDict):
    """For `order`, by the sentences' positions: the Reasoner's `precedes` and `continuity`, openings last."""

    before: list[list[float]]
    next_to: list[list[float]]


class RunOff(TypedDict):
    labels: list[str]
    log_odds: float


class Review(TypedDict):
    """The labels of the candidates that a person has changed."""

    vetoed: list[str]
    revived: list[str]
    added: list[str]


class Record(TypedDict):
    """What the result repeats, and no model sees."""

    id: str | None
    question: str
    key: list[str] | None
    extra: dict[str, Any]
    started: float


class Branch(TypedDict):
    """What one candidate's branch reads and writes."""

    problem: Problem
    negated: bool
    passages: list[Passage]
    wide: bool
    round: int
    budget: int
    candidate: Candidate
    candidates: Annotated[dict[str, Candidate], operator.or_]
    steps: Annotated[list[Step], operator.add]


class BranchReport(TypedDict):
    candidates: Annotated[dict[str, Candidate], operator.or_]
    steps: Annotated[list[Step], operator.add]


class State(BranchReport):
    record: Record
    problem: Problem
    negated: bool
    """The user asked which is NOT; `problem` then holds the positive question."""
    passages: list[Passage]
    wide: bool
    round: int
    budget: int
    moves: list[Move]
    run_off: RunOff | None
    failure: Failure | None
    """Of a step that serves all candidates."""
    links: Links | None
    replies: list[str]
    chosen: list[str]
    fallback: bool
    review: Review | None
    replying_to: dict[str, str] | None
    """In a conversation, a digest of each other input, by which a later turn knows those that are left over."""


def new_candidate(label: str, text: str, proposed: float = 1.0) -> Candidate:
    return Candidate(
        label=label,
        text=text,
        combines=None,
        proposed=proposed,
        prior=0.0,
        probability=0.0,
        fallen=False,
        revived=False,
        premises=[],
        failure=None,
    )


def new_premise(text: str, denied: bool = False, judgement: Judgement | None = None) -> Premise:
    return Premise(text=text, denied=denied, passages=[], sub_questions=[], judgement=judgement)


def failure_of(action: str, error: CallError) -> Failure:
    reason: Literal["check_failed", "budget_spent"] = (
        "budget_spent" if isinstance(error, BudgetError) else "check_failed"
    )
    return Failure(reason=reason, message=f"Could not {action}: {str(error).rstrip('.')}.")


def failed(action: str, error: CallError) -> Update:
    failure = failure_of(action, error)
    return {"failure": failure, "step": {"summary": failure["message"]}}


def failures(state: State) -> list[Failure]:
    marked = [state["failure"], *(candidate["failure"] for candidate in state["candidates"].values())]
    return [failure for failure in marked if failure]


def calls_left(state: State | Branch) -> int:
    return state["budget"] - sum(step["calls"] for step in state["steps"])


def ranked(state: State) -> list[Candidate]:
    return sorted(state["candidates"].values(), key=lambda candidate: (candidate["fallen"], -candidate["probability"]))


def has_sources(problem: Problem, deps: Dependencies) -> bool:
    return deps.sources.searches or bool(problem["context"])
