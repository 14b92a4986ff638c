"""Where a page may be written."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ruleout.errors import InputError
from ruleout.files.atomic import check_writable
from ruleout.files.text import PAGE_OPENING


def check_page_path(path: Path, in_use: Iterable[str | Path]) -> None:
    """A page may replace an earlier page, and nothing else. Call it before the work that the page will show."""
    check_writable(path)
    if os.path.realpath(path) in {os.path.realpath(other) for other in in_use}:
        raise InputError(f"The page would overwrite {path}, which this command uses; choose another --html.")
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            opening = file.read(len(PAGE_OPENING))
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if opening not in ("", PAGE_OPENING):
        raise InputError(f"{path} exists and is not a page that ruleout wrote; delete it or choose another --html.")


def settings_files(flags: Mapping[str, Any]) -> list[str]:
    named = [*(flags.get("docs") or []), flags.get("examples"), flags.get("prompts"), flags.get("calibration")]
    named += [str(flags["options"])] if isinstance(flags.get("options"), Path) else []
    return [path for path in named if path]
