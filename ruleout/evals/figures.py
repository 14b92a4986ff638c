"""What an evaluation reports of each strategy."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from pydantic import BaseModel

from ruleout.evals.marking import Form, Pruning, Score, f1
from ruleout.evals.statistics import Difference, Rate, accuracy_by_share, paired, rate
from ruleout.result import Result


class FormFigures(BaseModel):
    """For the questions of one form."""

    exact: Rate
    f1: float | None
    """The mean over questions."""
    pooled_f1: float | None
    """Over the options of all questions together."""
    tau: float | None


class Backtracking(BaseModel):
    went_back: int
    recovered: int
    broke: int


class Cost(BaseModel):
    """For the average question."""

    calls: float
    input_tokens: float
    output_tokens: float
    seconds: float | None
    """The run's wall-clock time, shared out among its questions."""


class Figures(BaseModel):
    name: str
    accuracy: Rate
    against_first: Difference | None
    forms: dict[Form, FormFigures]
    statuses: dict[str, int]
    fallbacks: int
    failed_checks: int
    """Best guesses that were made after a call had failed or the budget had run out."""
    errors: list[str]
    accuracy_when_answered: Rate | None
    accuracy_by_share: list[float]
    survived_first_pruning: Rate | None
    survived: Rate | None
    wrong_ruled_out: Rate | None
    backtracking: Backtracking
    cost: Cost


def figures_of(
    name: str,
    results: Sequence[Result],
    scores: Sequence[Score],
    first: Sequence[Score] | None = None,
    seconds: float | None = None,
) -> Figures:
    """`first` holds the scores to compare with, question by question."""
    correct = [score.correct for score in scores]
    prunings = [score.pruning for score in scores if score.pruning]
    went_back = [score for score in scores if score.correct_before_backtracking is not None]
    forms = dict.fromkeys(score.form for score in scores)
    return Figures(
        name=name,
        accuracy=Rate.of(sum(correct), len(correct)),
        against_first=paired([score.correct for score in first], correct) if first else None,
        forms={form: _form_figures([score for score in scores if score.form == form]) for form in forms},
        statuses=Counter[str](score.status for score in scores),
        fallbacks=sum(score.fallback for score in scores),
        failed_checks=sum(s.unsure_reason in ("check_failed", "budget_spent") and not s.fallback for s in scores),
        errors=[_error(result) for result in results if result.status == "error"],
        accuracy_when_answered=rate([score.correct for score in scores if score.status == "answered"]),
        accuracy_by_share=accuracy_by_share([-1 if s.confidence is None else s.confidence for s in scores], correct),
        survived_first_pruning=_pooled(prunings, "right_after_first", "right"),
        survived=_pooled(prunings, "right_at_end", "right"),
        wrong_ruled_out=_pooled(prunings, "wrong_ruled_out", "wrong"),
        backtracking=Backtracking(
            went_back=len(went_back),
            recovered=sum(score.correct and not score.correct_before_backtracking for score in went_back),
            broke=sum(bool(score.correct_before_backtracking) and not score.correct for score in went_back),
        ),
        cost=Cost(
            calls=fmean(result.usage.calls for result in results),
            input_tokens=fmean(result.usage.input_tokens for result in results),
            output_tokens=fmean(result.usage.output_tokens for result in results),
            seconds=None if seconds is None else seconds / len(results),
        ),
    )


def _form_figures(scores: Sequence[Score]) -> FormFigures:
    options = [score.options for score in scores if score.options]
    return FormFigures(
        exact=Rate.of(sum(score.correct for score in scores), len(scores)),
        f1=_mean(score.f1 for score in scores),
        pooled_f1=f1(*map(sum, zip(*options, strict=True))) if options else None,
        tau=_mean(score.tau for score in scores),
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _pooled(prunings: Sequence[Pruning], part: str, whole: str) -> Rate | None:
    count, total = (sum(getattr(pruning, name) for pruning in prunings) for name in (part, whole))
    return Rate.of(count, total) if total else None


def _error(result: Result) -> str:
    message = result.error or ""
    where = "" if result.line is None or message.startswith("Line ") else f"Line {result.line}: "
    return f"{where}{message}" + (f" (id {result.id})" if result.id else "")
