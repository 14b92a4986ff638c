"""Scores one result against its key."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel

from ruleout.language.labels import answer_words
from ruleout.result import Result, Status, Step, UnsureReason

Form = Literal["one", "open", "all", "order"]


class Pruning(BaseModel):
    """Counts of candidates. An open question has a right one only if the model proposed it."""

    right: int
    right_after_first: int
    right_at_end: int
    wrong: int
    wrong_ruled_out: int


class Score(BaseModel):
    """One line of items.jsonl."""

    strategy: str
    id: str | None
    line: int | None
    form: Form
    status: Status
    unsure_reason: UnsureReason | None
    fallback: bool
    correct: bool
    confidence: float | None
    f1: float | None = None
    """Over words for an open question, over options for `all`."""
    options: tuple[int, int, int] | None = None
    """For `all`: how many options were both chosen and right, chosen, and right."""
    tau: float | None = None
    pruning: Pruning | None = None
    correct_before_backtracking: bool | None = None
    """None unless the run went back."""


def score(result: Result) -> Score:
    """An error is wrong, and earns an F1 and a tau of 0."""
    failed, key = result.status == "error", result.key or []
    scored = Score(
        **result.model_dump(include={"strategy", "id", "line", "status", "unsure_reason", "fallback", "confidence"}),
        form="open" if result.kind == "one" and not result.options else result.kind,
        correct=bool(result.correct),
    )
    if scored.form == "open":
        scored.f1 = 0.0 if failed else max((word_f1(result.answer_text, accepted) for accepted in key), default=0.0)
    elif scored.form == "all":
        scored.options = (len(set(result.answer) & set(key)), len(result.answer), len(key))
        scored.f1 = 0.0 if failed else f1(*scored.options)
    elif scored.form == "order":
        scored.tau = kendall_tau(result.answer, key) if result.answer else 0.0
    prunings = [step for step in result.steps if step.standing is not None]
    if prunings and not failed:
        scored.pruning = _pruning(result, prunings[0], prunings[-1])
        if any(step.node == "backtrack" for step in result.steps):
            scored.correct_before_backtracking = _was_right_at(result, prunings[0])
    return scored


def f1(shared: int, given: int, wanted: int) -> float:
    """Giving nothing is right when nothing is wanted."""
    return 2 * shared / (given + wanted) if given + wanted else 1.0


def word_f1(answer: str, accepted: str) -> float:
    given, wanted = Counter(answer_words(answer)), Counter(answer_words(accepted))
    return f1((given & wanted).total(), given.total(), wanted.total())


def kendall_tau(order: list[str], key: list[str]) -> float:
    from scipy import stats

    return float(stats.kendalltau(range(len(key)), [key.index(label) for label in order]).statistic)


def _pruning(result: Result, first: Step, last: Step) -> Pruning:
    right = _right_labels(result)
    early, late = set(first.standing or []), set(last.standing or [])
    # Only the best few of the n! orders are ever listed, so a share of them would mean nothing.
    wrong = set() if result.kind == "order" else {candidate.label for candidate in result.candidates} - right
    fell_first = (right & set(first.probabilities or {})) - early if not result.options else right - early
    return Pruning(
        right=len(right),
        right_after_first=len(right - fell_first),
        right_at_end=len(right & late),
        wrong=len(wrong),
        wrong_ruled_out=len(wrong - late),
    )


def _right_labels(result: Result) -> set[str]:
    if result.kind == "order":
        return {"-".join(result.key or [])}
    if result.options:
        return set(result.key or [])
    return {c.label for c in result.candidates if result.model_copy(update={"answer_text": c.text}).correct}


def _was_right_at(result: Result, step: Step) -> bool:
    """Whether the answer would have been right, had the run stopped at this step."""
    probabilities, standing, right = step.probabilities or {}, step.standing or [], _right_labels(result)
    if result.kind == "all":
        return {label for label, probability in probabilities.items() if probability > 0.5} == right
    return max(probabilities, key=lambda label: (label in standing, probabilities[label])) in right
