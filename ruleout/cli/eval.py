"""`ruleout eval`."""

import sys
from pathlib import Path
from typing import Any

from ruleout.evals.evaluate import evaluate


def run(out: Path, **keywords: Any) -> int:
    report = evaluate(out=out, **keywords)
    sys.stdout.write(f"{report}\nThe report, its plots and the results are in {out}.\n")
    return 1 if any(run.errors or run.failed_checks for run in report.strategies.values()) else 0
