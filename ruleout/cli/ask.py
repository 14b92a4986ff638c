"""`ruleout ask`."""

from pathlib import Path
from typing import Any

from ruleout.api import solve
from ruleout.cli.showing import show
from ruleout.views.live import live_events
from ruleout.views.saving import check_page_path, settings_files


def run(json: bool, html: Path | None, **keywords: Any) -> int:
    if html:
        check_page_path(html, settings_files(keywords))
    with live_events() as on_event:
        result = solve(**keywords, on_event=on_event)
    show(result, json, html)
    return 1 if result.failed else 0
