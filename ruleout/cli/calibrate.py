"""`ruleout calibrate`."""

import math
import sys
from pathlib import Path
from typing import Any

from ruleout.evals.calibrate import calibrate


def run(file: Path, out: Path, survival: float, **keywords: Any) -> int:
    fitted = calibrate(file, out=out, survival=survival, **keywords)
    # Rounded so that neither promises more than was shown.
    stands, wrong = math.floor(fitted.survival * 1000 + 1e-9) / 10, math.ceil(fitted.answered_wrong * 1000 - 1e-9) / 10
    lines = [
        f"Fitted {fitted.model} on {fitted.examples} questions. On others like them, on average:",
        f"  the right answer survives at least {stands}% of the time;",
        f"  at most {wrong}% are answered wrongly.",
    ]
    if fitted.survival < survival - 1e-9:
        lines.append("That is less than was asked for, because in some examples evidence contradicted every option.")
    sys.stdout.write("\n".join([*lines, f"Use it with --calibration {out}.\n"]))
    return 0
