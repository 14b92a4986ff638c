"""`ruleout show`."""

import sys
from pathlib import Path

from rich.console import Console

from ruleout.batch.output.results_file import read_results
from ruleout.batch.output.summary import Summary
from ruleout.cli.main import complain
from ruleout.errors import InputError
from ruleout.files.atomic import save
from ruleout.result import Result
from ruleout.views.saving import check_page_path
from ruleout.views.terminal import print_result


def run(file: Path, html: Path | None) -> int:
    if html:
        check_page_path(html, [file])
    results, console = _latest(file), Console()
    if html:
        from ruleout.views.batch_page import batch_page
        from ruleout.views.page import result_page

        save(html, (batch_page(results, file.name) if len(results) > 1 else result_page(results[0])).encode())
    if len(results) == 1:
        for warning in results[0].warnings:
            complain(warning)
        print_result(results[0], console)
        return 0
    summary = Summary.of(results)
    for warning in summary.warnings:
        complain(warning)
    for result in [] if html else results:
        print_result(result, console)
        console.print()
    sys.stdout.write(f"{summary}\n")
    return 0


def _latest(file: Path) -> list[Result]:
    """A run that was stopped may have left an error row and, further on, its second try."""
    results = {(r.run, r.line) if r.run else place: r for place, r in enumerate(read_results(file))}
    if not results:
        raise InputError(f"{file} has no results.")
    return sorted(results.values(), key=lambda result: result.line or 0)
