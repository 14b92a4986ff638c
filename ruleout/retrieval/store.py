"""What was read from the files under some paths, kept in the cache.

A file points to a reading by a digest of its bytes, and a reading to its vectors by a digest of its passages.
Each row is true whatever else was written, so a build that was cut short anywhere is simply continued.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from ruleout.errors import InputError, ModelError
from ruleout.files.cache import cache_folder, lock_path, locked
from ruleout.files.progress import track
from ruleout.retrieval.documents import File, Version, version_of
from ruleout.retrieval.embedding import DIMENSIONS, EMBEDDER, Vector
from ruleout.retrieval.formats.registry import Reading, check_document, read_document
from ruleout.retrieval.index import searched_text
from ruleout.retrieval.vectors import stored_vectors

_TABLES = """
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version TEXT, content TEXT);
CREATE TABLE IF NOT EXISTS readings (content TEXT PRIMARY KEY, digest TEXT, size INTEGER, fault TEXT);
CREATE TABLE IF NOT EXISTS passages (digest TEXT PRIMARY KEY, lines BLOB);
CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, matrix BLOB);
COMMIT;
"""
_UNUSED_DAYS = 30


@dataclass(frozen=True)
class Entry:
    file: File
    digest: str = ""
    """Of its passages."""
    size: int = 0
    fault: str = ""
    """Why it, or a part of it, was skipped."""
    may_pass: bool = False


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        self._committed = time.monotonic()

    def update(self, files: Sequence[File], withheld: Sequence[Path]) -> list[Entry]:
        """Reads and embeds what is new, and forgets what is gone."""
        rows = self._database.execute("SELECT path, version, digest, size, fault FROM files NATURAL JOIN readings")
        known = {path: row for path, *row in rows}
        entries = []
        for file in track(files, "Reading", unit=" files"):
            version, *reading = known.pop(os.fsencode(file.path), [None])
            unchanged = version == _stamp(file.version) and not file.fault
            entries.append(Entry(file, *reading) if unchanged else self._entry(file))
        # What is only withheld from this run stays for the others.
        gone = [path for path in known if not any(map(Path(os.fsdecode(path)).is_relative_to, withheld))]
        self._database.executemany("DELETE FROM files WHERE path = ?", [(path,) for path in gone])
        self._database.executescript("""
            DELETE FROM readings WHERE content NOT IN (SELECT content FROM files);
            DELETE FROM passages WHERE digest NOT IN (SELECT digest FROM readings);
            DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM readings);
        """)
        self._embed(entries)
        return entries

    def lines(self, digest: str) -> list[bytes]:
        """The passages as JSON, which is smaller than they are and is parsed only when one is found."""
        (lines,) = self._database.execute("SELECT lines FROM passages WHERE digest = ?", [digest]).fetchone()
        return bytes(lines).split(b"\n")

    def texts(self, digest: str) -> Iterator[str]:
        return (searched_text(json.loads(line)) for line in self.lines(digest))

    def vectors(self, entries: Sequence[Entry]) -> Vector:
        vectors = np.empty((sum(entry.size for entry in entries), DIMENSIONS), dtype=np.float32)
        start = 0
        for entry in entries:
            (matrix,) = self._database.execute("SELECT matrix FROM vectors WHERE digest = ?", [entry.digest]).fetchone()
            vectors[start : start + entry.size] = np.frombuffer(matrix, dtype=np.float32).reshape(entry.size, -1)
            start += entry.size
        return vectors

    def _entry(self, file: File) -> Entry:
        if file.fault:
            return Entry(file, fault=file.fault)
        try:
            check_document(file.path)
            return self._read(replace(file, version=_settled_version(file.path)))
        except ModelError:
            raise
        except (InputError, OSError, MemoryError) as error:
            return Entry(file, fault=_reason(error, file.path), may_pass=_may_pass(error))

    def _read(self, file: File) -> Entry:
        with file.path.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest() + file.path.suffix.lower()
        query = "SELECT digest, size, fault FROM readings WHERE content = ?"
        row = self._database.execute(query, [content]).fetchone()
        reading = None if row else _reading(file.path)
        if version_of(file.path) != file.version:
            return Entry(file, fault="it changed while it was being read", may_pass=True)
        if reading:
            lines = "\n".join(json.dumps(passage) for passage in reading.passages).encode()
            row = hashlib.sha256(lines).hexdigest()[:32], len(reading.passages), reading.left_out
            self._write("passages", row[0], lines)
            self._write("readings", content, *row)
        self._write("files", os.fsencode(file.path), _stamp(file.version), content)
        return Entry(file, *row)

    def _embed(self, entries: Sequence[Entry]) -> None:
        done = {digest for (digest,) in self._database.execute("SELECT digest FROM vectors")}
        waiting = {entry.digest: entry.size for entry in entries if entry.size and entry.digest not in done}
        if not waiting:
            return
        with closing(stored_vectors(text for digest in waiting for text in self.texts(digest))) as embedded:
            vectors = track(embedded, "Indexing", sum(waiting.values()), " passages")
            for digest, size in waiting.items():
                self._write("vectors", digest, b"".join(islice(vectors, size)))
            next(vectors, None)  # Lets the bar finish.
        self._database.commit()

    def _write(self, table: str, *row: object) -> None:
        self._database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
        if time.monotonic() - self._committed > 1:
            self._database.commit()
            self._committed = time.monotonic()


@contextmanager
def open_store(roots: Sequence[Path]) -> Iterator[Store]:
    """One process at a time: a second would only repeat the work that it can wait for."""
    name = hashlib.sha256(b"\0".join([_code_digest(), *map(os.fsencode, roots)])).hexdigest()[:24]
    folder = cache_folder("index") / name
    try:
        with locked(lock_path(folder), "indexing the same documents"):
            if not folder.is_dir():
                _remove_unused(folder.parent)
                folder.mkdir(mode=0o700)  # It holds the documents' text.
            os.utime(folder)
            with closing(sqlite3.connect(folder / "documents.sqlite")) as database:
                database.executescript(_TABLES)
                yield Store(folder, database)
    except InputError:
        raise
    except (sqlite3.Error, OSError, ValueError) as error:  # tantivy raises ValueError.
        raise InputError(f"Cannot use the index {folder} ({error}); it is safe to delete.") from error


_READERS_USE = ("files/text", "files/number_formats", "files/sheets", "language/sentences")


@cache
def _code_digest() -> bytes:
    """Other code may read the same file differently, so it starts afresh. Vectors are still reused."""
    here = Path(__file__).parent
    modules = [here / f"{name}.py" for name in ("keywords", "passages", "sections", "store")]
    modules += [here.parent / f"{name}.py" for name in _READERS_USE]
    modules += sorted((here / "formats").rglob("*.py"))
    return hashlib.sha256(b"".join([EMBEDDER.encode(), *(path.read_bytes() for path in modules)])).digest()


def _remove_unused(home: Path) -> None:
    for folder in home.iterdir():
        with suppress(OSError):
            if folder.is_dir() and time.time() - folder.stat().st_mtime > _UNUSED_DAYS * 86400:
                shutil.rmtree(folder)


def _stamp(version: Version | None) -> str:
    return str(tuple(version or ()))


def _settled_version(path: Path) -> Version | None:
    """Waits out the file system's clock tick, within which a second edit would leave the version as it is."""
    if version := version_of(path):
        tick = 0.02 if version.modified % 10**9 else 2.0
        age = time.time() - max(version.modified, version.changed) / 1e9
        if 0 <= age < tick:
            time.sleep(tick - age)
    return version


def _reading(path: Path) -> Reading:
    """A fault in the content is part of the reading, and lasts as long as the content does."""
    try:
        return read_document(path)
    except InputError as error:
        if _may_pass(error) or isinstance(error, ModelError):
            raise
        return Reading([], _reason(error, path))


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, OSError | MemoryError) or isinstance(error.__cause__, OSError | MemoryError)


def _reason(error: Exception, path: Path) -> str:
    if isinstance(error, InputError):
        return str(error).replace(str(path), "it").rstrip(".")
    return f"cannot read it ({getattr(error, 'strerror', None) or type(error).__name__})"
