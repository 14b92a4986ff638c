"""Prints one result, as text or JSON, and writes its page."""

import json as json_format
import sys
from pathlib import Path

from rich.console import Console

from ruleout.cli.main import complain
from ruleout.files.atomic import save
from ruleout.result import Result
from ruleout.verification import Verification
from ruleout.views.terminal import print_result
from ruleout.views.verification_terminal import print_verification


def show(result: Result | Verification, json: bool, html: Path | None) -> None:
    for warning in result.warnings:
        complain(warning)
    # Neither a closed pipe nor a full disk may cost the other copy of the result.
    try:
        if json:
            sys.stdout.write(json_format.dumps(result.model_dump(mode="json"), indent=2) + "\n")
        elif isinstance(result, Result):
            print_result(result, Console())
        else:
            print_verification(result, Console())
    finally:
        if html:
            from ruleout.views.page import result_page
            from ruleout.views.verification_page import verification_page

            save(html, (result_page(result) if isinstance(result, Result) else verification_page(result)).encode())
