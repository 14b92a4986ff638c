"""The state of a run. All of it is plain JSON; clients and keys are bound to the nodes instead."""

import operator
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypedDict

from ruleout.errors import CallError
from ruleout.language.conversation import Case
from ruleout.language.quotes import Passage
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Problem
from ruleout.scoring.candidates import Candidates, CandidateState, Links, failure_of
from ruleout.scoring.review import Review
from ruleout.scoring.trace import StepState, Trace

Update = dict[str, Any]
"""What a node returns: changes to the state, and under "step" its entry in the trace."""

Node = Callable[[Any, Dependencies], Awaitable[Update]]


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
    candidate: CandidateState
    candidates: Annotated[Candidates, operator.or_]
    steps: Annotated[list[StepState], operator.add]


class BranchReport(TypedDict):
    candidates: Annotated[Candidates, operator.or_]
    steps: Annotated[list[StepState], operator.add]


class State(Trace):
    record: Record
    links: Links | None
    replies: list[str]
    chosen: list[str]
    fallback: bool
    review: Review | None
    replying_to: dict[str, str] | None
    """In a conversation, a digest of each other input, by which a later turn knows those that are left over."""
    case: Case | None
    """In a conversation, what the reply will carry if the question turns out to be a situation."""


def failed(action: str, error: CallError) -> Update:
    failure = failure_of(action, error)
    return {"failure": failure, "step": {"summary": failure["message"], "failure": failure["message"]}}


def standings_step(before: Candidates, after: Candidates) -> Update:
    """The trace's entry for a step that decides who stands."""
    standing = [label for label, candidate in after.items() if not candidate["fallen"]]
    was_out = {label for label, candidate in before.items() if candidate["fallen"]}
    changes = {
        "ruled out": [label for label in after if label not in standing and label not in was_out],
        "back in": [label for label in standing if label in was_out],
        "standing": standing,
    }
    parts = [f"{name}: {_listed(labels)}" for name, labels in changes.items() if labels or name == "standing"]
    probabilities = {label: candidate["probability"] for label, candidate in after.items()}
    return {"summary": "; ".join(parts), "probabilities": probabilities, "standing": standing}


def _listed(labels: list[str]) -> str:
    return f"{len(labels)} candidates" if len(labels) > 12 else ", ".join(labels) or "none"
