"""From questions to a results file, taking up where an earlier run of the same job stopped."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ruleout.batch.estimate import estimate
from ruleout.batch.results_file import open_results
from ruleout.batch.runner import run_digest, run_rows
from ruleout.errors import ServiceError
from ruleout.nodes.state import Tools
from ruleout.progress import notify
from ruleout.question_files import Row
from ruleout.result import Result


def run_job(rows: Sequence[Row], tools: Tools, out: Path) -> None:
    tools.prepare()
    with open_results(out, run_digest(rows, tools)) as results:
        if results.done:
            notify(f"{out} already has {len(results.done)} of the {len(rows)} results.")
        waiting = [row for row in rows if row.line not in results.done]
        if expected := estimate(waiting, tools):
            notify(expected)
        with tqdm(
            total=len(rows), initial=len(results.done), desc=tools.settings.strategy, unit="q", smoothing=0
        ) as bar:

            def deliver(result: Result) -> None:
                results.write(result)
                bar.update()

            try:
                asyncio.run(run_rows(waiting, tools, deliver))
            except ServiceError as error:
                kept = f"{out} has {len(results.done)} of the {len(rows)} results, and the same command resumes."
                raise ServiceError(f"{error} {kept}") from None
