"""A file of results as one page: a list of things to do, to sort, filter, export and print.

Each row carries its result's whole view compressed, so the browser builds only the views that are opened.
"""

import base64
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from ruleout.batch.output.grounds import at_stake, grounds
from ruleout.batch.output.summary import Summary
from ruleout.batch.output.tasks import CHECK, TASKS, Task, task_of
from ruleout.files.progress import track
from ruleout.result import Result
from ruleout.views.excerpts import address_of
from ruleout.views.page import asset, render, result_view


class _Row(NamedTuple):
    urgency: tuple[int, int]
    line: int
    task: Task
    html: Markup


def batch_page(results: Iterable[Result], title: str) -> str:
    """Goes through `results` once, and keeps none of them."""
    rows: list[_Row] = []
    drawings: dict[Markup, int] = {}
    made_by: dict[str, None] = {}
    summary, lines = Summary(), Counter[int]()

    def shared(drawing: Markup) -> Markup:
        """Thousands of runs take only a few paths."""
        return Markup('<div data-drawing="{}"></div>').format(drawings.setdefault(drawing, len(drawings)))

    for result in track(results, "page"):
        line = result.line or len(rows) + 1
        lines[line] += 1
        name = f"{line}-{lines[line]}" if lines[line] > 1 else str(line)  # Results of several runs may share a line.
        view = base64.b64encode(zlib.compress(result_view(result, shared).encode())).decode()
        helpers = {"grounds": grounds, "at_stake": at_stake, "address_of": address_of}
        html = render("row.html", result=result, line=line, name=name, view=view, **helpers)
        rows.append(_Row(_urgency(result), line, task_of(result), Markup(html)))
        made_by[f"{result.strategy} on {result.model}"] = None
        summary.add(result)

    rows.sort(key=lambda row: (row.urgency, row.line))
    script = asset("links.js") + asset("batch.js")
    page = {"title": title, "summary": summary, "made_by": made_by, "rows": rows, "drawings": drawings}
    return render("batch_page.html", script=script, **page)


def _urgency(result: Result) -> tuple[int, int]:
    """Among the rows to check, those whose key is in doubt come first, and those that were not judged last."""
    task = task_of(result)
    in_doubt = result.correct is False or result.audit in ("several_hold", "none_holds")
    return TASKS.index(task), 0 if task != CHECK else 2 if result.status == "error" else int(not in_doubt)
