"""`ruleout batch`."""

import sys
from pathlib import Path
from typing import Any

from ruleout.batch.job import run_job
from ruleout.batch.results_file import read_results
from ruleout.batch.summary import Summary
from ruleout.cli.main import complain
from ruleout.errors import InputError
from ruleout.graphs.eliminator import make_tools
from ruleout.question_files import read_questions
from ruleout.views.saving import check_page_path, save, settings_files


def run(file: Path, out: Path, html: Path | None, **keywords: Any) -> int:
    if out.suffix.lower() not in (".jsonl", ".ndjson"):
        raise InputError(f"Results are written as JSON Lines, so --out must end in .jsonl, not {out.name}.")
    if html:
        check_page_path(html, [file, out, *settings_files(keywords)])
    rows, tools = read_questions(file), make_tools(**keywords)
    run_job(rows, tools, out)
    summary = Summary.of(read_results(out))
    for message in [*tools.library.warnings, *summary.errors]:
        complain(message)
    sys.stdout.write(f"{summary}\nResults are in {out}.\n")
    if html:
        from ruleout.views.batch_page import batch_page

        save(html, batch_page(read_results(out), file.name).encode())
        sys.stdout.write(f"The page is {html}.\n")
    return 1 if summary.failed else 0
