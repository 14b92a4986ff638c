"""Locks between processes. The system releases one even if its holder is killed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ruleout.errors import InputError
from ruleout.files.progress import notify

_LONGEST_NAME = 200  # bytes, which leaves room for the endings


class BusyError(InputError):
    """Another process holds the lock."""


def hidden_beside(path: Path, ending: str) -> Path:
    """A hidden file that belongs to `path`, and is the same whichever link leads there."""
    target = Path(os.path.realpath(path))
    name = os.fsencode(target.name)
    short = target.name if len(name) <= _LONGEST_NAME else hashlib.sha256(name).hexdigest()
    return target.with_name(f".{short}.{ending}")


@contextmanager
def locked(path: Path, doing: str | None = None) -> Iterator[None]:
    """Holds a lock that lies beside `path`, where every process finds it, whatever its cache or its user.

    With `doing`, it waits for another holder, and says so. Without, it raises BusyError.
    """
    lock_file = hidden_beside(path, "lock")
    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=2 if doing else 0)
    except Timeout:
        if not doing:
            raise BusyError(f"Another run is writing {path}.") from None
        notify(f"Waiting for another process that is {doing}.")
        lock.acquire()
    try:
        yield
    finally:
        # Removed while it is still held: a waiter that then locks the removed file notices, and starts again.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
