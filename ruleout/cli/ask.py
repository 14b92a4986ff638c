"""`ruleout ask`."""

import json as json_format
import sys
from typing import Any

from rich.console import Console

from ruleout.api import solve
from ruleout.cli.main import complain
from ruleout.views.terminal import print_result


def run(json: bool, html: Any, **keywords: Any) -> int:
    result = solve(**keywords)
    for warning in result.warnings:
        complain(warning)
    if json:
        sys.stdout.write(json_format.dumps(result.model_dump(mode="json"), indent=2) + "\n")
    else:
        print_result(result, Console())
    call_failed = result.unsure_reason == "check_failed" and not result.fallback
    return 1 if result.status == "error" or call_failed else 0
