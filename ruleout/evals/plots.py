"""Draws an evaluation's figures."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ruleout.evals.figures import Figures

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_SMALLEST_SHARE = 0.1  # Below it, accuracy is that of a handful of questions.


def plot_accuracy(runs: Sequence[Figures], title: str, path: Path) -> None:
    figure, axes = _canvas(title, height=1.3 + 0.45 * len(runs))
    for place, (run, colour) in enumerate(zip(runs, _COLOURS, strict=False)):
        axes.plot(run.accuracy.interval, [place, place], color=colour, linewidth=2)
        axes.plot(run.accuracy.share, place, "o", color=colour, clip_on=False)
        point = (run.accuracy.share, place)
        axes.annotate(f"{run.accuracy.share:.1%}", point, (0, 6), textcoords="offset points", ha="center", size=9)
    axes.set_yticks(range(len(runs)), [run.name for run in runs])
    axes.set(xlabel="Accuracy, with its 95% interval", ylim=(len(runs) - 0.5, -0.7))
    axes.grid(axis="x", alpha=0.3)
    figure.savefig(path)


def plot_share_answered(runs: Sequence[Figures], title: str, path: Path) -> None:
    figure, axes = _canvas(title, height=4.2)
    for run, colour in zip(runs, _COLOURS, strict=False):
        total = run.accuracy.total
        curve = [(count / total, accuracy) for count, accuracy in enumerate(run.accuracy_by_share, 1)]
        axes.plot(*zip(*(p for p in curve if p[0] >= _SMALLEST_SHARE), strict=True), color=colour, label=run.name)
        if answered := run.accuracy_when_answered:
            axes.plot(answered.total / total, answered.share, "o", color=colour, clip_on=False)
    axes.plot([], [], "o", color="grey", label="those it marked\nas answered")
    axes.set(xlabel="Share answered, surest first", ylabel="Accuracy", ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path)


def _canvas(title: str, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7.5, height), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, parse_math=False, loc="left", size=11, wrap=True)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
