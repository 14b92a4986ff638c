"""`ruleout batch`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruleout.batch.cluster.recipe import check_for_cluster
from ruleout.batch.job import prepare_job, run_job
from ruleout.batch.output import spreadsheet
from ruleout.batch.output.results_file import read_results
from ruleout.batch.output.summary import Summary
from ruleout.batch.preview import count_errors, preview
from ruleout.batch.questions import Bank, Layout, read_bank
from ruleout.batch.shared_options import with_options
from ruleout.cli.main import complain
from ruleout.errors import InputError
from ruleout.files.atomic import check_writable, save
from ruleout.graphs.eliminator import make_dependencies
from ruleout.option_files import shared_options
from ruleout.options import Option
from ruleout.views.saving import check_page_path, settings_files
from ruleout.views.text import showable

_MOST_NOTES = 20


def run(file: Path, out: Path | None, html: Path | None, dry_run: bool, **keywords: Any) -> int:
    layout = Layout.take(keywords)
    if dry_run:
        options = shared_options(keywords["options"])
        rows = _read(file, layout, options).rows
        sys.stdout.writelines(f"{showable(line)}\n" for line in preview(rows, options))
        return 1 if count_errors(rows) else 0
    if out is None:
        raise InputError("Name a file for the results with --out, or see what was read with --dry-run.")
    sheet = spreadsheet.Spreadsheet(out) if out.suffix.lower() in spreadsheet.SUFFIXES else None
    journal, inputs = sheet.journal if sheet else out, [file, *map(Path, settings_files(keywords))]
    _check_out(out, journal, inputs)
    if html:
        check_page_path(html, [out, journal, *inputs])
    if sheet:
        sheet.check()
    options = shared_options(keywords.pop("options"))
    bank = _read(file, layout, options)
    deps = make_dependencies(**keywords, withheld=[file, out, journal, *filter(None, [html])])
    deps = replace(deps, fixed_options=options)
    check_for_cluster(deps.settings, keywords)
    digest = prepare_job(bank.rows, deps)
    if sheet:
        sheet.check(digest)
    run_job(bank.rows, deps, journal, digest)
    summary = Summary.of(read_results(journal))
    for message in [*deps.sources.warnings, *summary.errors]:
        complain(message)
    sys.stdout.write(f"{summary}\n")
    # A spreadsheet that cannot be written must not cost the page.
    try:
        if sheet:
            sheet.write(bank, file, digest)
        sys.stdout.write(f"Results are in {out}{f', and in full in {journal}' if sheet else ''}.\n")
    finally:
        if html:
            from ruleout.views.batch_page import batch_page

            save(html, batch_page(read_results(journal), file.name).encode())
            sys.stdout.write(f"The page is {html}.\n")
    return 1 if summary.failed else 0


def _read(file: Path, layout: Layout, options: list[Option]) -> Bank:
    bank = with_options(read_bank(file, layout), options)
    more = len(bank.notes) - _MOST_NOTES
    for note in bank.notes[:_MOST_NOTES] + [f"There are {more} more notes."] * (more > 0):
        complain(note)
    return bank


def _check_out(out: Path, journal: Path, inputs: list[Path]) -> None:
    if out.suffix.lower() not in (".jsonl", ".ndjson", *spreadsheet.SUFFIXES):
        raise InputError(f"--out must end in .jsonl, .csv or .xlsx, not {out.name}.")
    for path in (out, journal):
        if os.path.realpath(path) in map(os.path.realpath, inputs):
            raise InputError(f"The results would overwrite {path}, which this command reads; choose another --out.")
        check_writable(path)
