"""From questions to a results file, taking up where an earlier run of the same job stopped."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ruleout.batch.estimate import estimate
from ruleout.batch.output.results_file import open_results
from ruleout.batch.questions import Row, UnjudgeableError
from ruleout.batch.runner import run_digest, run_rows
from ruleout.batch.unanswered import unanswered
from ruleout.errors import RuleoutError, ServiceError
from ruleout.files.progress import notify
from ruleout.nodes.dependencies import Dependencies
from ruleout.result import Result


def prepare_job(rows: Sequence[Row], deps: Dependencies) -> str:
    """Returns the run's digest."""
    deps.prepare()
    return run_digest(rows, deps)


def run_job(rows: Sequence[Row], deps: Dependencies, out: Path, run: str | None = None) -> None:
    """`run` is from `prepare_job`, if the caller has needed it already."""
    with open_results(out, run or prepare_job(rows, deps)) as results:
        resumed, documents = bool(results.done), deps.sources.digest
        for row in rows:
            if isinstance(row.question, UnjudgeableError):
                results.write(unanswered(row, row.question, deps))
                results.done.add(row.line)
        if resumed:
            notify(f"{out} already has {len(results.done)} of the {len(rows)} results.")
        waiting = [row for row in rows if row.line not in results.done]
        places = {row.line: row.place for row in waiting if row.place}
        if expected := estimate(waiting, deps):
            notify(expected)

        def kept() -> str:
            return f"{out} has {len(results.done)} of the {len(rows)} results, and the same command resumes."

        with tqdm(
            total=len(rows), initial=len(results.done), desc=deps.settings.strategy, unit="q", smoothing=0
        ) as bar:

            def deliver(result: Result) -> None:
                if deps.sources.digest != documents:
                    raise RuleoutError(
                        f"The documents changed during the run, so it stopped. {out} keeps the {len(results.done)} "
                        "results from before; choose another --out, or undo the change to resume."
                    )
                if result.error and (place := places.get(result.line or 0)):
                    result.error = f"{place}: {result.error.removeprefix(f'Line {result.line}: ')}"
                results.write(result)
                bar.update()

            try:
                asyncio.run(run_rows(waiting, deps, deliver))
            except ServiceError as error:
                raise ServiceError(f"{error} {kept()}") from None
            except KeyboardInterrupt:
                notify(kept())
                raise
