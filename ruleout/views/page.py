"""One result as HTML: a self-contained page, or a fragment for a notebook. Neither needs a script."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import Any, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ruleout.files.text import PAGE_OPENING
from ruleout.language import wording
from ruleout.result import Result, Step
from ruleout.settings import Strategy
from ruleout.views import attention, lanes
from ruleout.views.chart import chart_of
from ruleout.views.drawing import svg
from ruleout.views.excerpts import address_of, excerpts
from ruleout.views.outline import Hop, strategy_outline
from ruleout.views.text import shortened, showable


def result_page(result: Result) -> str:
    return render("result_page.html", result=result, view=result_view(result))


def result_fragment(result: Result) -> str:
    return render("notebook.html", view=result_view(result))


def result_view(result: Result, place_drawing: Callable[[Markup], Markup] = Markup) -> Markup:
    drawing = _path_drawing(result)
    return Markup(render("result.html", result=result, drawing=drawing and place_drawing(drawing)))


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def asset(name: str) -> Markup:
    return Markup((files("ruleout.views") / "templates" / name).read_text(encoding="utf-8"))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("ruleout.views"),
        autoescape=True,
        finalize=lambda value: showable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(percent=wording.percent, shortened=shortened)
    templates.globals.update(wording=wording, lanes=lanes, attention=attention, asset=asset)
    templates.globals.update(chart_of=chart_of, excerpts=excerpts, address_of=address_of)
    templates.globals.update(status_of=_status, grouped_steps=_grouped_steps, opening=Markup(PAGE_OPENING))
    return templates


def _status(result: Result) -> str:
    """The headline without its answer, which the page sets apart."""
    return wording.doubt(result)


def _grouped_steps(result: Result) -> list[Step | dict[str, list[Step]]]:
    """Steps that ran side by side are gathered, by candidate."""
    grouped: list[Step | dict[str, list[Step]]] = []
    for shared, steps in groupby(result.steps, lambda step: step.candidate is None):
        if shared:
            grouped += steps
        else:
            branches: dict[str, list[Step]] = {}
            for step in steps:
                branches.setdefault(str(step.candidate), []).append(step)
            grouped.append(branches)
    return grouped


def _path_drawing(result: Result) -> Markup | None:
    if not result.steps or result.strategy not in get_args(Strategy):
        return None
    visited = [step.node for step in result.steps]
    review = result.strategy == "ruleout" and "review" in visited
    return _drawing(result.strategy, review, strategy_outline(result.strategy, review).hops_through(visited))


@lru_cache(maxsize=256)
def _drawing(strategy: str, review: bool, taken: frozenset[Hop]) -> Markup:
    return Markup(svg(strategy_outline(strategy, review), taken))
