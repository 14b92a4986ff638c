"""`ruleout compare`."""

import sys
from pathlib import Path

from ruleout.evals.compare import compare


def run(first: Path, second: Path) -> int:
    sys.stdout.write(str(compare(first, second)))
    return 0
