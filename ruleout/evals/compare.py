"""Compares two saved runs on the questions that they share."""

import json
from collections import Counter
from pathlib import Path

from ruleout.batch.output.results_file import read_results
from ruleout.errors import InputError
from ruleout.evals.extra import require_extra
from ruleout.evals.figures import figures_of
from ruleout.evals.marking import score
from ruleout.evals.report import Report
from ruleout.evals.tables import code
from ruleout.result import Result


def compare(first: Path, second: Path) -> Report:
    require_extra()
    paths = {"first": first, "second": second}
    runs = {name: _by_question(path) for name, path in paths.items()}
    shared = [question for question in runs["first"] if question in runs["second"]]
    if not shared:
        raise InputError(f"{first} and {second} have no question in common, with the same id, options and key.")
    results = {name: [run[question] for question in shared] for name, run in runs.items()}
    scores = {name: [score(result) for result in results[name]] for name in runs}
    notes = []
    for name, path in paths.items():
        one, alone = results[name][0], len(runs[name]) - len(shared)
        left_out = f" Left out, as the other run lacks them: {alone} of its {len(runs[name])}." if alone else ""
        notes.append(f"{code(name)} is {code(str(path))}: {code(one.strategy)} on {code(one.model)}.{left_out}")
    figures = {
        name: figures_of(name, results[name], scores[name], None if name == "first" else scores["first"])
        for name in runs
    }
    return Report(heading=f"Two runs compared, n = {len(shared)}", notes=notes, strategies=figures)


def _by_question(path: Path) -> dict[tuple[str, int], Result]:
    """Results that have a key, by their question and how often it has come before."""
    # A run that was stopped may hold an error and then its retry.
    latest = {result.line or -place: result for place, result in enumerate(read_results(path))}
    seen: Counter[str] = Counter()
    found = {}
    for _, result in sorted(latest.items(), key=lambda entry: abs(entry[0])):
        if result.key is not None:
            question = json.dumps([result.id, result.question, result.options, result.key])
            found[question, seen[question]] = result
            seen[question] += 1
    if not found:
        raise InputError(f"{path} has no result with a key to score it against.")
    return found
