"""`ruleout ask`."""

import json as json_format
import sys
from pathlib import Path
from typing import Any

from rich.console import Console

from ruleout.api import solve
from ruleout.cli.main import complain
from ruleout.files.atomic import save
from ruleout.views.live import live_events
from ruleout.views.saving import check_page_path, settings_files
from ruleout.views.terminal import print_result


def run(json: bool, html: Path | None, **keywords: Any) -> int:
    if html:
        check_page_path(html, settings_files(keywords))
    with live_events() as on_event:
        result = solve(**keywords, on_event=on_event)
    for warning in result.warnings:
        complain(warning)
    # Neither a closed pipe nor a full disk may cost the other copy of the result.
    try:
        if json:
            sys.stdout.write(json_format.dumps(result.model_dump(mode="json"), indent=2) + "\n")
        else:
            print_result(result, Console())
    finally:
        if html:
            from ruleout.views.page import result_page

            save(html, result_page(result).encode())
    return 1 if result.failed else 0
