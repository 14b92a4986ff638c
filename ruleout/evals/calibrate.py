"""Fits the default strategy's thresholds to questions with known answers."""

import os
import random
from pathlib import Path
from typing import Any

from ruleout.batch.cluster.recipe import check_for_cluster
from ruleout.batch.job import prepare_job, run_job
from ruleout.batch.output.results_file import read_results
from ruleout.batch.questions import Layout, Row
from ruleout.errors import InputError, ServiceError
from ruleout.evals import datasets
from ruleout.evals.conformal import Example, check_enough, fit_thresholds
from ruleout.files.atomic import check_writable, save
from ruleout.files.cache import cache_folder
from ruleout.files.progress import notify
from ruleout.graphs.eliminator import make_dependencies
from ruleout.language.forms import read_form
from ruleout.language.labels import answer_words
from ruleout.language.wording import counted
from ruleout.question import Question
from ruleout.result import Result
from ruleout.scoring.calibration import CalibrationFile, Fit
from ruleout.settings import Settings


def calibrate(
    file: str | os.PathLike[str], *, out: str | os.PathLike[str] | None = None, survival: float = 0.95, **keywords: Any
) -> CalibrationFile:
    """Runs the questions, and saves the calibration to `out` if that is given. Takes `model` and the other settings."""
    path, target = Path(file).expanduser(), Path(out).expanduser() if out else None
    layout = Layout.take(keywords)
    rows = _usable(datasets.load(path, datasets.format_of(path, layout=layout), layout=layout).rows)
    check_enough(len(rows), survival)
    if target:
        _check_out(target)
    withheld = [*Settings.parse(withheld=keywords.pop("withheld", None)).withheld, path]
    deps = make_dependencies(**keywords, withheld=withheld)
    if deps.settings.strategy != "ruleout" or deps.settings.calibration:
        raise InputError("Only the strategy ruleout has thresholds to fit, and it fits them without --calibration.")
    check_for_cluster(deps.settings, keywords)
    run = prepare_job(rows, deps)
    # Kept until the end, so that a stopped run resumes.
    kept = cache_folder("calibrations") / f"{run}.jsonl"
    run_job(rows, deps, kept, run)
    examples = _examples(list(read_results(kept)))
    random.Random(0).shuffle(examples)
    found = fit_thresholds(examples, survival)
    fit = Fit(
        temperature=found.temperature,
        fall_below=found.fall_below,
        answer_above=found.answer_above,
        conditions=deps.fit_conditions,
    )
    calibration = CalibrationFile(
        model=deps.reasoner.name,
        prompts=deps.reasoner.prompts.digest,
        examples=len(examples),
        survival=found.survival,
        answered_wrong=found.answered_wrong,
        calibration=deps.reasoner.calibration.model_copy(update={"fit": fit}),
    )
    if target:
        save(target, f"{calibration.model_dump_json(indent=2)}\n".encode())
    kept.unlink()
    return calibration


def _usable(rows: list[Row]) -> list[Row]:
    """A question that is given twice would count as two witnesses."""
    distinct: dict[tuple[str, ...], Row] = {}
    for row in rows:
        if isinstance(asked := row.question, Question) and asked.answer and _is_a_choice(asked):
            distinct.setdefault((asked.question, asked.context, *sorted(asked.options)), row)
    if left_out := len(rows) - len(distinct):
        notify(f"Left out {counted(left_out, 'row')}: repeats, or not single-answer questions with options and a key.")
    return list(distinct.values())


def _is_a_choice(asked: Question) -> bool:
    yes_or_no = read_form(asked.question, []) == "yes_no" and answer_words(" ".join(asked.answer or [])) in (
        ["yes"],
        ["no"],
    )
    return asked.kind == "one" and (len(asked.answer or []) == 1 if asked.options else yes_or_no)


def _check_out(out: Path) -> None:
    check_writable(out)
    if out.exists() and out.stat().st_size:
        try:
            CalibrationFile.read(out)
        except InputError:
            raise InputError(f"{out} exists and is not a calibration; choose another --out.") from None


def _examples(results: list[Result]) -> list[Example]:
    if spoilt := sum(result.failed and result.status != "error" for result in results):
        raise ServiceError(f"A call failed for {spoilt} of the questions; the same command tries those again.")
    if refused := [result for result in results if result.status == "error"]:
        notify(f"Left out {len(refused)} questions that the model cannot take. {refused[0].error}")
    return [
        Example(
            probabilities=[candidate.probability for candidate in result.candidates],
            right=_place_of_key(result),
            refuted=result.status == "none_survives",
            answerable=result.status == "answered" or result.unsure_reason in ("close_call", "budget_spent"),
        )
        for result in results
        if result.status != "error"
    ]


def _place_of_key(result: Result) -> int:
    key = (result.key or [])[0]
    if result.options:
        return [candidate.label for candidate in result.candidates].index(key)
    return [answer_words(candidate.text) for candidate in result.candidates].index(answer_words(key))
