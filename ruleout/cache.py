"""Where ruleout keeps models and indexes."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path

from ruleout.errors import InputError


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("RULEOUT_CACHE") or user_cache_path("ruleout")).expanduser() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to the cache {folder} ({error.strerror}); set RULEOUT_CACHE.") from error
    return folder


def lock_path(file: Path) -> Path:
    """A lock for one of the user's files, kept out of the user's folder."""
    return cache_folder("locks") / hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:24]
