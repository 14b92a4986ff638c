"""The indexes in the cache, one folder for each set of paths: opening one, and removing those that must go."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ruleout.files.cache import cache_folder, cache_home, writing_to_cache
from ruleout.files.locks import BusyError, locked
from ruleout.retrieval.database import DamagedIndexError
from ruleout.retrieval.documents import printable
from ruleout.retrieval.embedding import EMBEDDER
from ruleout.retrieval.store import Store
from ruleout.retrieval.vectors import Vectors

_HOME = "indexes"
_ROOTS = "paths.json"
_NAMES = "[0-9a-f]" * 24
_UNUSED_DAYS = 30
_DOING = "indexing the same documents"


@contextmanager
def open_store(roots: Sequence[Path]) -> Iterator[Store]:
    """The index of these paths, for one process at a time: a second would only repeat the work that it can wait for.

    Afterwards, what the store found to be gone is removed from the rest of the cache too.
    """
    with writing_to_cache():
        folder = _home() / hashlib.sha256(b"\0".join([EMBEDDER.encode(), *map(bytes, roots)])).hexdigest()[:24]
        with locked(folder, _DOING), closing(Vectors(folder.parent)) as vectors:
            folder.mkdir(0o700, exist_ok=True)
            if _roots(folder):
                (folder / _ROOTS).touch()  # Dates its last use.
            else:
                (folder / _ROOTS).write_text(json.dumps(list(map(str, roots))), encoding="ascii")
            with closing(Store(folder, vectors)) as store:
                yield store
            if store.outdated:
                _remove_from_others(store.outdated, folder, vectors)
    # Only now, so that a folder that was moved has taken over its vectors.
    _remove_abandoned()


def forget(paths: Sequence[Path]) -> int:
    """Removes all that the cache holds of the files under these resolved paths. Returns how many files it knew."""
    forgotten: set[Path] = set()
    with writing_to_cache():
        _remove_released_layout()
        _remove_journals(paths)
        with closing(Vectors(_home())) as vectors:
            for folder in _indexes_of(paths):
                with locked(folder, _DOING):
                    with suppress(DamagedIndexError), closing(Store(folder, vectors)) as store:
                        forgotten.update(store.remove(paths))
                        if not store.is_empty():
                            continue
                    shutil.rmtree(folder)
            vectors.drop_orphans()
    return len(forgotten)


def _remove_abandoned() -> None:
    """Removes each index that is long unused, or one of whose paths has been deleted."""
    with writing_to_cache():
        for folder in filter(_is_abandoned, _folders()):
            with suppress(BusyError), locked(folder):
                if _is_abandoned(folder):  # It may only have been half made.
                    shutil.rmtree(folder, ignore_errors=True)
        with suppress(DamagedIndexError), closing(Vectors(_home())) as vectors:
            vectors.drop_orphans()


def _home() -> Path:
    if not (cache_home() / _HOME).exists():
        _remove_released_layout()
    return cache_folder(_HOME)


def _folders() -> list[Path]:
    return list(_home().glob(_NAMES))


def _remove_released_layout() -> None:
    """0.2 kept its indexes elsewhere, with no record of whose text they hold."""
    for name in ("index", "locks"):
        old = cache_home() / name
        # RULEOUT_CACHE may be a folder with other things in it, so only names that 0.2 gave are touched.
        for path in [*old.glob(_NAMES), *old.glob("Xenova--all-MiniLM-L6-v2.sqlite*")]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        with suppress(OSError):
            old.rmdir()


def _roots(folder: Path) -> list[Path]:
    """Empty if the record is missing or damaged."""
    try:
        return [Path(root) for root in json.loads((folder / _ROOTS).read_bytes())]
    except (OSError, ValueError):
        return []


def _is_abandoned(folder: Path) -> bool:
    try:
        roots = _roots(folder)
        unused = time.time() - (folder / _ROOTS).stat().st_mtime > _UNUSED_DAYS * 86400
        return unused or not roots or not all(root.exists() for root in roots)
    except OSError as error:  # A path that cannot be looked at may still be there.
        return isinstance(error, FileNotFoundError)


def _indexes_of(paths: Sequence[Path]) -> Iterator[Path]:
    """The indexes that may hold a file under these paths."""
    for folder in _folders():
        roots = _roots(folder)
        if not roots or any(a.is_relative_to(b) or b.is_relative_to(a) for a in roots for b in paths):
            yield folder


def _remove_from_others(files: Sequence[Path], own: Path, vectors: Vectors) -> None:
    """A file is in several indexes if it was named both alone and through its folder."""
    _remove_journals(files)
    for folder in _indexes_of(files):
        if folder != own:
            # One that is busy is being brought up to date anyway.
            with suppress(BusyError, DamagedIndexError), locked(folder), closing(Store(folder, vectors)) as store:
                store.remove(files, only_if_changed=True)


def _remove_journals(paths: Sequence[Path]) -> None:
    """The results of an unfinished calibration quote the documents, and name each one's path."""
    for journal in cache_home().glob("calibrations/*.jsonl"):
        with suppress(FileNotFoundError):
            text = journal.read_text("utf-8", "replace")
            names = (json.dumps(printable(path.as_posix()), ensure_ascii=False)[:-1] for path in paths)
            if any(f'{name}"' in text or f"{name}/" in text for name in names):
                journal.unlink()
