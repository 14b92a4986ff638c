"""Writes pages and pictures to files, whole or not at all."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ruleout.errors import InputError, RuleoutError

OPENING = "<!doctype html>\n<!-- Written by ruleout -->"


def check_page_path(path: Path, in_use: Iterable[str | Path]) -> None:
    """A page may replace an earlier page, and nothing else. Call it before the work that the page will show."""
    check_writable(path)
    if os.path.realpath(path) in {os.path.realpath(other) for other in in_use}:
        raise InputError(f"The page would overwrite {path}, which this command uses; choose another --html.")
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            opening = file.read(len(OPENING))
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if opening not in ("", OPENING):
        raise InputError(f"{path} exists and is not a page that ruleout wrote; delete it or choose another --html.")


def settings_files(flags: Mapping[str, Any]) -> list[str]:
    named = [*(flags.get("docs") or []), flags.get("examples"), flags.get("prompts")]
    return [path for path in named if path]


def check_writable(path: Path) -> None:
    target = Path(os.path.realpath(path))
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a regular file.")
        folder = next(parent for parent in target.parents if parent.exists())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that you can write to.")


def save(path: Path, content: bytes) -> None:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".ruleout-{os.getpid()}.draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RuleoutError(f"Cannot write {path}: {error.strerror}.") from error
