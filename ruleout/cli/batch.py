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


def run(file: Path, out: Path, html: Any, **keywords: Any) -> int:
    if out.suffix.lower() not in (".jsonl", ".ndjson"):
        raise InputError(f"Results are written as JSON Lines, so --out must end in .jsonl, not {out.name}.")
    rows, tools = read_questions(file), make_tools(**keywords)
    run_job(rows, tools, out)
    summary = Summary.of(read_results(out))
    for message in [*tools.library.warnings, *summary.errors]:
        complain(message)
    sys.stdout.write(f"{summary}\nResults are in {out}.\n")
    return 1 if summary.statuses["error"] else 0
