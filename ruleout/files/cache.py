"""Where ruleout keeps models and indexes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from ruleout.errors import InputError
from ruleout.files.progress import notify


def cache_home() -> Path:
    return Path(os.environ.get("RULEOUT_CACHE") or user_cache_path("ruleout")).expanduser()


def cache_folder(name: str) -> Path:
    folder = cache_home() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to the cache {folder} ({error.strerror}); set RULEOUT_CACHE.") from error
    return folder


def lock_path(file: Path) -> Path:
    """A lock for one of the user's files, kept out of the user's folder."""
    return cache_folder("locks") / hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:24]


@contextmanager
def locked(path: Path, doing: str) -> Iterator[None]:
    """Holds the lock at `path`, which the system releases even if the process is killed."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        notify(f"Waiting for another process that is {doing}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
