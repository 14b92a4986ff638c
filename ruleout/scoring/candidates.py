"""Candidates and their premises while a run weighs them."""

import operator
from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired, TypedDict

from ruleout.errors import BudgetError, CallError
from ruleout.language.labels import is_no, labels_for
from ruleout.language.quotes import Passage, Quote
from ruleout.language.statements import Mark
from ruleout.question import Problem

Move = Literal["look again", "revive", "run-off", "plan again"]


class Judgement(TypedDict):
    """Two probabilities; what they leave is that of `unknown`."""

    entailed: float
    contradicted: float
    quotes: list[Quote]


class Failure(TypedDict):
    reason: Literal["check_failed", "budget_spent"]
    message: str


class SubQuestionState(TypedDict):
    question: str
    answer: str
    quotes: list[Quote]


class PremiseState(TypedDict):
    text: str
    denied: bool
    """The candidate needs this statement to be false. Models judge positive statements; code turns them round."""
    passages: list[Passage]
    sub_questions: list[SubQuestionState]
    whole: NotRequired[bool]
    """Its passages are short and were chosen for it, so the judge reads all of them."""
    judgement: Judgement | None
    link: NotRequired[list[str]]
    """In an order, the labels of the two sentences that it puts first and second."""
    origin: NotRequired[Quote]
    """For a condition, where the documents set it. Its judgement then quotes the person's facts."""
    requirement: NotRequired[int]
    """Conditions with the same number are alternatives."""
    settled_above: NotRequired[float]
    """For one that was judged on excerpts: how likely it must be entailed, or contradicted."""
    is_phrase: NotRequired[bool]
    """The condition names a kind of thing or person, and is no statement."""
    thresholds: NotRequired[list[float]]
    """How likely a fault's or scheme's condition must be to hold, and to fail, given how its others stand."""
    optional: NotRequired[bool]
    """A symptom that only some cases show. It counts for its fault, and never against it."""
    key: NotRequired[str]
    """The words that tell a condition from those beside it."""


class SubjectState(TypedDict):
    """What the documents say of a candidate in a situation."""

    name: str
    """Of the fault or scheme. Empty for the rule that a yes-or-no question asks about."""
    quotes: list[Quote]
    """The passage that the search found. For a rule, `gather` adds its neighbours."""
    marks: NotRequired[list[Mark]]
    """For a fault or scheme, what `gather` found of it."""
    diagnosis: bool
    """Its conditions are symptoms, of which a person may not have noticed every one."""


class Match(TypedDict):
    """How an option compares with a message that is being routed."""

    nearness: float
    examples: list[str]
    """The few of its examples that a model is shown."""


class CandidateState(TypedDict):
    label: str
    text: str
    combines: list[str] | None
    """For an option such as "both A and B", the labels that it says are right."""
    match: NotRequired[Match]
    proposed: float
    prior: float
    probability: float
    fallen: bool
    revived: bool
    premises: list[PremiseState]
    failure: Failure | None
    order: NotRequired[list[str]]
    """For kind `order`, the sentences' labels."""
    subject: NotRequired[SubjectState]
    grounds: NotRequired[Quote]
    """For an answer that was found in the documents, where it stands."""


class Links(TypedDict):
    """For `order`, by the sentences' positions: the Reasoner's `precedes` and `continuity`, openings last."""

    before: list[list[float]]
    next_to: list[list[float]]


class RunOff(TypedDict):
    labels: list[str]
    log_odds: float


Candidates = dict[str, CandidateState]
"""By label."""


class Standings(TypedDict):
    """The part of a run's state that scoring reads."""

    problem: Problem
    negated: bool
    """The user asked which is NOT; `problem` then holds the positive question."""
    candidates: Annotated[Candidates, operator.or_]
    passages: list[Passage]
    wide: bool
    """Searches go further than in the first round."""
    round: int
    moves: list[Move]
    run_off: RunOff | None
    failure: Failure | None
    """Of a step that serves all candidates."""


def new_candidate(label: str, text: str, proposed: float = 1.0) -> CandidateState:
    return CandidateState(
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


def new_premise(text: str, denied: bool = False, judgement: Judgement | None = None) -> PremiseState:
    return PremiseState(text=text, denied=denied, passages=[], sub_questions=[], judgement=judgement)


def failure_of(action: str, error: CallError) -> Failure:
    reason: Literal["check_failed", "budget_spent"] = (
        "budget_spent" if isinstance(error, BudgetError) else "check_failed"
    )
    return Failure(reason=reason, message=f"Could not {action}: {str(error).rstrip('.')}.")


def given_candidates(options: Sequence[str]) -> Candidates:
    return {label: new_candidate(label, text) for label, text in zip(labels_for(len(options)), options, strict=True)}


def failures(state: Standings) -> list[Failure]:
    marked = [state["failure"], *(candidate["failure"] for candidate in state["candidates"].values())]
    return [failure for failure in marked if failure]


def ranked(state: Standings) -> list[CandidateState]:
    """The best first. Of equals, the text decides, so that the order of the options cannot."""
    return sorted(state["candidates"].values(), key=lambda c: (c["fallen"], -c["probability"], c["text"]))


def plain_candidates(state: Standings) -> list[CandidateState]:
    """All but those that speak of others."""
    return [candidate for candidate in state["candidates"].values() if candidate["combines"] is None]


def stand_alone(state: Standings) -> bool:
    """Whether several options may be right, so that one's gain is not another's loss."""
    return state["problem"]["kind"] == "all" or len(plain_candidates(state)) < len(state["candidates"])


def is_open(problem: Problem) -> bool:
    """Whether its candidates are proposed, not given."""
    return problem["form"] == "open"


def is_situation(state: Standings) -> bool:
    """Whether conditions are tested against facts."""
    return any("subject" in candidate for candidate in state["candidates"].values())


def is_claim(problem: Problem) -> bool:
    """Whether it is one claim, which the evidence entails, contradicts or leaves open."""
    return problem["form"] in ("yes_no", "statement")


def claim_of(state: Standings) -> CandidateState | None:
    """Of Yes and No, the one that is checked. The other denies its premise, and needs no check of its own."""
    if not is_claim(state["problem"]) or len(state["candidates"]) != 2:
        return None
    return next(candidate for candidate in state["candidates"].values() if not is_no(candidate["text"]))
