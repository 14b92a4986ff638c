"""Where ruleout keeps models and indexes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from ruleout.errors import InputError


class CacheError(InputError):
    """The cache cannot be used. It is no fault of the file that was being read."""


def cache_home() -> Path:
    return Path(os.environ.get("RULEOUT_CACHE") or user_cache_path("ruleout")).expanduser()


def cache_folder(name: str, private: bool = True) -> Path:
    """Makes a folder of the cache. Only its owner can enter a private one, even if the cache itself is open."""
    folder = cache_home() / name
    with writing_to_cache():
        cache_home().mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700 if private else 0o777, exist_ok=True)
        if private and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    return folder


@contextmanager
def writing_to_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unwritable_cache(error.strerror or str(error)) from error


def unwritable_cache(cause: str) -> CacheError:
    return CacheError(f"Cannot write to the cache {cache_home()} ({cause}); set RULEOUT_CACHE to another folder.")
