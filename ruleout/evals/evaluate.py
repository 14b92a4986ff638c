"""Runs several strategies on one sample of questions, and reports how they compare."""

import asyncio
import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ruleout.batch.cluster.recipe import check_for_cluster
from ruleout.batch.job import run_job
from ruleout.batch.output.results_file import read_results
from ruleout.batch.questions import Layout, Row
from ruleout.batch.runner import run_digest
from ruleout.errors import InputError, RuleoutError
from ruleout.evals import datasets
from ruleout.evals.extra import require_extra
from ruleout.evals.folder import Folder, holding_keys, open_folder
from ruleout.evals.loaders.items import MERGED, DataSet
from ruleout.evals.recording import timed, transcribed
from ruleout.evals.report import Report, write_report
from ruleout.evals.tables import code
from ruleout.files.progress import notify
from ruleout.graphs.eliminator import make_dependencies
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Question
from ruleout.result import Result
from ruleout.settings import Settings


def evaluate(
    file: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str],
    strategy: str | Sequence[str] | None = None,
    format: str | None = None,
    limit: int | None = None,
    seed: int = 0,
    keep_raw: bool = False,
    **keywords: Any,
) -> Report:
    """Writes results, tables and plots into `out`, resuming what is there. Takes `model` and the other settings."""
    require_extra()
    path, out = Path(file).expanduser(), Path(out).expanduser()
    strategies = list(dict.fromkeys([strategy] if isinstance(strategy, str) else strategy or ["ruleout"]))
    layout = Layout.take(keywords)
    settings = _checked_settings(strategies, limit, keywords)
    format = datasets.format_of(path, format, layout)
    data = datasets.load(path, format, seed, layout)
    rows = datasets.sample(data.rows, limit, seed)
    described = {
        "format": format,
        "data_sha256": datasets.data_hash(path, format),
        "seed": seed,
        "questions": len(rows),
        **layout.model_dump(mode="json", exclude_defaults=True),
    }
    examples = _upstream_examples(settings.examples, seed)
    if settings.examples:
        described["examples_sha256"] = datasets.data_hash(settings.examples, "questions")

    with open_folder(out) as folder:
        _write_inputs(folder, described, data, rows)
        keywords["docs"] = [*settings.docs, out / "docs"] if data.documents else settings.docs
        keywords["withheld"] = [*settings.withheld, path, *holding_keys(out, keywords["docs"])]
        if examples is not None:
            keywords["examples"] = folder.write_lines("examples.jsonl", (row.fields for row in examples))
        deps = make_dependencies(**keywords)
        deps.prepare()
        _record_conditions(folder, path, rows, deps)
        reported = _enter(folder, strategies)
        for name in strategies:
            _run(folder, rows, replace(deps, settings=deps.settings.model_copy(update={"strategy": name})), keep_raw)
        runs = {name: results for name in reported if (results := _finished(folder, name, rows))}
        if not runs:
            raise RuleoutError(f"The run stopped before {strategies[0]} had finished; the same command resumes it.")
        notes = [*_notes(described, data, rows, deps), *map(code, deps.sources.warnings)]
        notes += [f"{code(name)} has not finished, and is not shown." for name in reported if name not in runs]
        return write_report(folder, runs, path.resolve().name, notes)


def _checked_settings(strategies: Sequence[str], limit: int | None, keywords: dict[str, Any]) -> Settings:
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1.")
    given = {name: value for name, value in keywords.items() if name in Settings.model_fields}
    settings, *_ = [Settings.parse(**given, strategy=name) for name in strategies]
    check_for_cluster(settings, keywords)
    return settings


def _upstream_examples(path: Path | None, seed: int) -> list[Row] | None:
    """None for our own question files, which need no converting."""
    if path is None or (format := datasets.recognised(path)) in (None, "questions"):
        return None
    rows = datasets.load(path, format, seed).rows
    for row in rows:
        if isinstance(row.question, InputError):
            notify(f"Item {row.line} of {path} is not used as an example: {row.question}")
    return [row for row in rows if isinstance(row.question, Question)]


def _write_inputs(folder: Folder, described: dict[str, Any], data: DataSet, rows: Sequence[Row]) -> None:
    if folder.record.data != described:
        folder.refuse_if_used(folder.record.data, described)
        if folder.record.data.get("format") == "xquad-folder":
            for stale in (folder.path / "docs").glob("[0-9][0-9][0-9]-*.txt"):
                stale.unlink()
        folder.record.data = described
        folder.save_record()
    folder.write_lines("questions.jsonl", (row.fields for row in rows))
    for name, text in data.documents.items():
        folder.write(f"docs/{name}", text)


def _record_conditions(folder: Folder, path: Path, rows: Sequence[Row], deps: Dependencies) -> None:
    settings = deps.settings.model_dump(mode="json", exclude={"strategy", "withheld"})
    if deps.settings.base_url:
        # The user name, the password and the query may each be a key.
        url = urlsplit(deps.settings.base_url)
        settings["base_url"] = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
    conditions = {
        "version": version("ruleout"),
        "file": str(path),
        "model": deps.reasoner.name,
        **settings,
        "documents_sha256": deps.sources.digest,
        "calibration": deps.reasoner.calibration.model_dump(mode="json"),
        "prompts": dict(deps.reasoner.prompts.templates),
        "digest": run_digest(rows, deps),
    }
    if folder.record.conditions.get("digest") != conditions["digest"]:
        folder.refuse_if_used(folder.record.conditions, conditions)
    folder.record.conditions = conditions


def _enter(folder: Folder, named: Sequence[str]) -> list[str]:
    """The report's order. Several named strategies lead it; a single one joins those already there."""
    earlier = {name: seconds for name, seconds in folder.record.seconds.items() if folder.has_results(name)}
    order = [*named, *earlier] if len(named) > 1 else [*earlier, *named]
    folder.record.seconds = {name: earlier.get(name, 0.0) for name in order}
    folder.save_record()
    return list(folder.record.seconds)


def _run(folder: Folder, rows: Sequence[Row], deps: Dependencies, keep_raw: bool) -> None:
    name = deps.settings.strategy
    raw = folder.path / f"{name}.raw.jsonl"
    if not folder.has_results(name):
        raw.unlink(missing_ok=True)
    elif keep_raw and not raw.exists():
        notify(f"The results that {name} already has were made without --keep-raw, and are not made again.")
    results = _finished(folder, name, rows)
    idle = results and all(result.status != "error" for result in results)
    with nullcontext() if idle else timed(folder, name), transcribed(raw) if keep_raw else nullcontext():
        if _inside_event_loop():
            # As in a notebook. The job needs a loop of its own.
            with ThreadPoolExecutor(1) as pool:
                pool.submit(copy_context().run, run_job, rows, deps, folder.results(name)).result()
        else:
            run_job(rows, deps, folder.results(name))


def _inside_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _finished(folder: Folder, strategy: str, rows: Sequence[Row]) -> list[Result] | None:
    """A result for each row, or None while some are missing."""
    try:
        latest = {result.line: result for result in read_results(folder.results(strategy))}
    except InputError:  # Not begun, or killed in the middle of its first row.
        return None
    if any(row.line not in latest for row in rows):
        return None
    return [latest[row.line] for row in rows]


def _notes(described: dict[str, Any], data: DataSet, rows: Sequence[Row], deps: Dependencies) -> list[str]:
    notes = [
        f"Questions: {len(rows)} of {len(data.rows)}, read as {described['format']}, seed {described['seed']}, "
        f"SHA-256 {described['data_sha256'][:12]}.",
        f"Model: {code(deps.reasoner.name)}. Settings and prompts are in run.json.",
        *data.notes,
    ]
    if merged := sum(MERGED in row.fields for row in rows):
        notes.append(f"Questions that repeat an option upstream, and are asked with it once: {merged}.")
    asked = [row.question for row in rows if isinstance(row.question, Question)]
    if refused := len(rows) - len(asked):
        notes.append(f"Items that are not valid questions, and count as errors for every strategy: {refused}.")
    if asked and all(question.kind == "one" and question.options for question in asked):
        ((label, count),) = Counter(label for question in asked for label in question.answer or []).most_common(1)
        notes.append(f"Always answering {label} would score {count / len(rows):.1%}.")
    return notes
