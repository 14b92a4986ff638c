"""Writes figures as Markdown."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from ruleout.evals.figures import Figures, FormFigures
from ruleout.evals.marking import Form
from ruleout.evals.statistics import Rate

Columns = Mapping[str, Callable[[Figures], object]]

_NONE = "-"
_MOST_ERRORS = 5
_FORM_TITLES: dict[Form, str] = {
    "one": "One of several options",
    "open": "Open questions",
    "all": "All that apply",
    "order": "Order",
}


def markdown(runs: Sequence[Figures]) -> str:
    """The first run is the one that the others are tested against."""
    sections = {
        "Accuracy": _accuracy_columns(runs),
        **{title: _form_columns(form) for form, title in _FORM_TITLES.items() if _needs_table(form, runs)},
        "Outcomes": _OUTCOMES,
        "Accuracy against share answered": _SHARES,
        **({"Pruning and backtracking": _PRUNING} if any(run.survived or run.wrong_ruled_out for run in runs) else {}),
        "Cost of a question": _COST,
    }
    parts = [f"## {title}\n\n{_table(columns, runs)}" for title, columns in sections.items()]
    if errors := [line for run in runs for line in _error_lines(run)]:
        parts.append("## Errors, counted as wrong\n\n" + "\n".join(errors))
    return "\n\n".join(parts) + "\n"


def code(text: str) -> str:
    """Users' text as a code span, where neither Markdown nor a terminal finds anything to act on."""
    return "`" + "".join(char if char.isprintable() and char not in "`|" else " " for char in text).strip() + "`"


def _accuracy_columns(runs: Sequence[Figures]) -> Columns:
    own: Columns = {
        "Accuracy": lambda run: _counted(run.accuracy),
        "95% interval": lambda run: "{:.1%} to {:.1%}".format(*run.accuracy.interval),
    }
    compared: Columns = {
        f"Points against {code(runs[0].name)}": _points,
        "Gained, lost": lambda run: (change := run.against_first) and f"{change.gained}, {change.lost}",
        "p": lambda run: (change := run.against_first) and f"{change.p_value:.2g}",
    }
    return {**own, **compared} if len(runs) > 1 else own


def _points(run: Figures) -> str | None:
    if (change := run.against_first) is None:
        return None
    interval = " ({:+.1f} to {:+.1f})".format(*(100 * end for end in change.interval)) if change.interval else ""
    return f"{100 * change.difference:+.1f}{interval}"


def _needs_table(form: Form, runs: Sequence[Figures]) -> bool:
    """Where every question has options and one answer, accuracy has said it all."""
    return all(form in run.forms for run in runs) and (form != "one" or len(runs[0].forms) > 1)


def _form_columns(form: Form) -> Columns:
    def of(run: Figures) -> FormFigures:
        return run.forms[form]

    exact: Columns = {"Exact order" if form == "order" else "Exact match": lambda run: _counted(of(run).exact)}
    partial: dict[Form, Columns] = {
        "one": {},
        "open": {"F1 over words": lambda run: f"{of(run).f1:.1%}"},
        "all": {
            "F1 over options, pooled": lambda run: f"{of(run).pooled_f1:.1%}",
            "F1, mean of questions": lambda run: f"{of(run).f1:.1%}",
        },
        "order": {"Kendall's tau": lambda run: f"{of(run).tau:.3f}"},
    }
    return {**exact, **partial[form]}


def _counted(rate: Rate | None) -> str | None:
    return f"{rate.share:.1%} ({rate.count}/{rate.total})" if rate else None


def _surest(share: float) -> Callable[[Figures], str]:
    return lambda run: f"{run.accuracy_by_share[math.ceil(share * run.accuracy.total) - 1]:.1%}"


_OUTCOMES: Columns = {
    "Answered": lambda run: run.statuses.get("answered", 0),
    "Unsure": lambda run: run.statuses.get("unsure", 0),
    "None survives": lambda run: run.statuses.get("none_survives", 0),
    "Errors": lambda run: len(run.errors),
    "Fallback guesses": lambda run: run.fallbacks,
    "Failed checks": lambda run: run.failed_checks,
}
_SHARES: Columns = {
    "Share answered": lambda run: f"{run.statuses.get('answered', 0) / run.accuracy.total:.1%}",
    "Right among those": lambda run: _counted(run.accuracy_when_answered),
    **{f"Surest {share:.0%}": _surest(share) for share in (0.25, 0.5, 0.75)},
}
_PRUNING: Columns = {
    "Right answer survived the first pruning": lambda run: _counted(run.survived_first_pruning),
    "Stood at the end": lambda run: _counted(run.survived),
    "Wrong options ruled out": lambda run: _counted(run.wrong_ruled_out),
    "Went back": lambda run: run.backtracking.went_back,
    "Recovered": lambda run: run.backtracking.recovered,
    "Broke": lambda run: run.backtracking.broke,
}
_COST: Columns = {
    "Calls": lambda run: f"{run.cost.calls:.1f}",
    "Tokens read": lambda run: f"{run.cost.input_tokens:.0f}",
    "Tokens written": lambda run: f"{run.cost.output_tokens:.0f}",
    "Seconds": lambda run: None if run.cost.seconds is None else f"{run.cost.seconds:.2f}",
}


def _table(columns: Columns, runs: Sequence[Figures]) -> str:
    """Padded, to be as readable in a terminal as on a page."""
    cells = [[code(run.name), *(figure(run) for figure in columns.values())] for run in runs]
    rows = [["Strategy", *columns], *([_NONE if cell is None else str(cell) for cell in row] for row in cells)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _error_lines(run: Figures) -> Iterator[str]:
    yield from (f"- {code(run.name)}: {code(error)}" for error in run.errors[:_MOST_ERRORS])
    if (more := len(run.errors) - _MOST_ERRORS) > 0:
        yield f"- {code(run.name)}: {more} more, in its results file"
