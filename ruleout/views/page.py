"""One result as HTML: a self-contained page, or a fragment for a notebook. Neither needs a script."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import Any, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ruleout.batch.output import tasks
from ruleout.files.text import PAGE_OPENING
from ruleout.language import reasons, wording
from ruleout.result import Evidence, Result, Step
from ruleout.settings import Strategy
from ruleout.views import lanes
from ruleout.views.chart import chart_of
from ruleout.views.drawing import svg
from ruleout.views.excerpts import address_of, excerpts
from ruleout.views.outline import Hop, strategy_outline
from ruleout.views.text import shortened, showable


def result_page(result: Result) -> str:
    view = result_view(result)
    script = asset("links.js") if 'href="file:' in view.lower() else None
    return render("result_page.html", result=result, view=view, script=script)


def result_fragment(result: Result) -> str:
    """A notebook is a served page, from which no link to a file opens."""
    return render("notebook.html", view=result_view(result, links_files=False))


def result_view(result: Result, place_drawing: Callable[[Markup], Markup] = Markup, links_files: bool = True) -> Markup:
    def link(evidence: Evidence) -> str | None:
        address = address_of(evidence)
        return address if links_files or not (address or "").lower().startswith("file:") else None

    drawing = _path_drawing(result)
    return Markup(render("result.html", result=result, drawing=drawing and place_drawing(drawing), link=link))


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
    templates.filters.update(percent=wording.percent, shortened=shortened, digest=_digest)
    templates.globals.update(wording=wording, reasons=reasons, tasks=tasks, lanes=lanes, asset=asset)
    templates.globals.update(chart_of=chart_of, excerpts=excerpts, grouped_steps=_grouped_steps)
    templates.globals.update(opening=Markup(PAGE_OPENING))
    return templates


def _digest(script: str) -> str:
    """By which a page's security policy allows its own script, and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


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
