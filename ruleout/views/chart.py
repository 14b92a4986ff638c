"""Where to draw each candidate's probability, step by step. Across in percent and down in pixels, to fit any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ruleout.result import Result, Step

_MOST_LINES = 8
_TOP, _BOTTOM, _LABEL_HEIGHT = 10, 210, 18
_WIDEST, _NARROWEST = 5e-4, 0.05
"""How near to certainty the axis goes. It stops short where the probabilities do."""
_TICKS = {"99.9%": 0.999, "99%": 0.99, "90%": 0.9, "50%": 0.5, "10%": 0.1, "1%": 0.01, "0.1%": 0.001}


class Stage(NamedTuple):
    step: Step
    probabilities: dict[str, float]
    fallen: set[str]


class Point(NamedTuple):
    x: float
    y: float
    probability: float
    fallen: bool
    event: str
    """`fell`, `came back`, or empty."""


@dataclass
class Line:
    label: str
    points: dict[int, Point] = field(default_factory=dict)
    """By stage. A candidate proposed in a later round has none for the first stages."""
    label_y: float = 0.0

    @property
    def last(self) -> Point:
        return self.points[max(self.points)]


class Chart(NamedTuple):
    columns: list[tuple[float, Step]]
    ticks: dict[str, float]
    lines: list[Line]
    left_out: int
    bottom: int = _BOTTOM


def chart_of(result: Result) -> Chart | None:
    """None if the probabilities were set only once, and so did not move."""
    stages = _stages(result.steps)
    if len(stages) < 2:
        return None
    peaks: dict[str, float] = {}
    for stage in stages:
        peaks |= {label: max(peaks.get(label, 0.0), p) for label, p in stage.probabilities.items()}
    shown = sorted(peaks, key=lambda label: (label not in result.answer, -peaks[label]))[:_MOST_LINES]
    across = [round(8 + 84 * place / (len(stages) - 1), 2) for place in range(len(stages))]
    nearest = min(min(p, 1 - p) for stage in stages for p in stage.probabilities.values())
    edge = min(max(_WIDEST, nearest / 2), _NARROWEST)
    lines = [_line(label, stages, across, edge) for label in peaks if label in shown]
    _spread_labels(lines)
    columns = [(x, stage.step) for x, stage in zip(across, stages, strict=True)]
    ticks = {name: _height(p, edge) for name, p in _TICKS.items() if edge <= p <= 1 - edge}
    return Chart(columns, ticks, lines, len(peaks) - len(lines))


def _stages(steps: Sequence[Step]) -> list[Stage]:
    stages: list[Stage] = []
    probabilities: dict[str, float] = {}
    fallen: set[str] = set()
    shared_step = None
    for step in steps:
        if step.candidate is None:
            shared_step = step
        if step.probabilities:
            probabilities = probabilities | step.probabilities
            fallen = fallen if step.standing is None else set(probabilities) - set(step.standing)
            stages.append(Stage(step, probabilities, fallen))
        elif step.candidate in fallen and shared_step:
            # It is being checked again, so the step that sent it there brought it back.
            fallen = fallen - {step.candidate}
            stages = [stage for stage in stages if stage.step is not shared_step]
            stages.append(Stage(shared_step, probabilities, fallen))
    return stages


def _line(label: str, stages: list[Stage], across: list[float], edge: float) -> Line:
    line, was_out = Line(label), False
    for place, stage in enumerate(stages):
        if (probability := stage.probabilities.get(label)) is not None:
            is_out = label in stage.fallen
            event = "" if is_out == was_out else "fell" if is_out else "came back"
            line.points[place] = Point(across[place], _height(probability, edge), probability, is_out, event)
            was_out = is_out
    return line


def _height(probability: float, edge: float) -> float:
    """Log-odds, or all the unlikely candidates would lie on top of one another."""
    kept = min(max(edge, probability), 1 - edge)
    share = 0.5 + math.log(kept / (1 - kept)) / (2 * math.log(edge / (1 - edge)))
    return round(_TOP + share * (_BOTTOM - _TOP), 1)


def _spread_labels(lines: list[Line]) -> None:
    floor = -math.inf
    for place, line in enumerate(sorted(lines, key=lambda line: line.last.y), 1):
        room_for_the_rest = _BOTTOM - (len(lines) - place) * _LABEL_HEIGHT
        floor = line.label_y = min(max(line.last.y, floor + _LABEL_HEIGHT), room_for_the_rest)
