"""A file of results as one page, to sort and filter.

Each row carries its result's whole view compressed, so the browser builds only the views that are opened.
"""

import base64
import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from ruleout.batch.output.summary import Summary
from ruleout.files.progress import track
from ruleout.result import Result
from ruleout.views.attention import FINDINGS, finding_of
from ruleout.views.page import asset, render, result_view

_URGENCY = {finding: place for place, finding in enumerate(FINDINGS)}


class _Row(NamedTuple):
    urgency: int
    line: int
    finding: str
    html: Markup


def batch_page(results: Iterable[Result], title: str) -> str:
    """Goes through `results` once, and keeps none of them."""
    rows: list[_Row] = []
    drawings: dict[Markup, int] = {}
    made_by: dict[str, None] = {}

    def shared(drawing: Markup) -> Markup:
        """Thousands of runs take only a few paths."""
        return Markup('<div data-drawing="{}"></div>').format(drawings.setdefault(drawing, len(drawings)))

    def listed(result: Result) -> Result:
        finding, line = finding_of(result), result.line or len(rows) + 1
        view = _base64(zlib.compress(result_view(result, shared).encode()))
        html = render("row.html", result=result, finding=finding, urgency=_URGENCY[finding], line=line, view=view)
        rows.append(_Row(_URGENCY[finding], line, finding, Markup(html)))
        made_by[f"{result.strategy} on {result.model}"] = None
        return result

    summary = Summary.of(map(listed, track(results, "page")))
    rows.sort()
    script = asset("batch.js")
    return render(
        "batch_page.html",
        title=title,
        summary=str(summary).splitlines(),
        made_by=made_by,
        rows=rows,
        counts=Counter(row.finding for row in rows),
        drawings=drawings,
        script=script,
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
