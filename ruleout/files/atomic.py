"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ruleout.errors import InputError, RuleoutError
from ruleout.files.locks import hidden_beside, locked


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A hidden draft that takes the file's place when the block ends well. Links and permissions are kept.

    A file's draft always has the same name, so the next write clears away one that a kill left behind.
    """
    target = Path(os.path.realpath(path))
    draft = hidden_beside(target, "draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with locked(draft, f"writing {path}"):
            draft.unlink(missing_ok=True)
            try:
                with draft.open("x+b") as file:
                    if target.exists():
                        shutil.copymode(target, draft)
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise RuleoutError(f"Cannot write {path}: {error.strerror}.") from error


def save(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def check_writable(path: Path) -> None:
    """Call it before the work whose outcome the file will hold."""
    target = Path(os.path.realpath(path))
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a regular file.")
        folder = next(parent for parent in target.parents if parent.exists())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that you can write to.")
