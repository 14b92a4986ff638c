"""What was read from the files under some paths, kept in the cache.

A file points to a reading by a digest of its bytes, and a reading to its vectors by a digest of its passages.
Each row is true whatever else was written, so a build that was cut short anywhere is simply continued.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from ruleout.errors import InputError, ModelError
from ruleout.files.cache import CacheError
from ruleout.files.progress import track
from ruleout.retrieval.database import Database
from ruleout.retrieval.documents import File, Version, version_of
from ruleout.retrieval.embedding import DIMENSIONS, Vector
from ruleout.retrieval.formats.reading import Reading
from ruleout.retrieval.formats.registry import check_document, read_document
from ruleout.retrieval.index import searched_text
from ruleout.retrieval.vectors import Vectors, unit_vectors

_TABLES = """
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version TEXT, content TEXT);
CREATE TABLE IF NOT EXISTS readings (content TEXT PRIMARY KEY, digest TEXT, size INTEGER, fault TEXT);
CREATE TABLE IF NOT EXISTS passages (digest TEXT PRIMARY KEY, lines BLOB);
CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, matrix BLOB);
"""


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
    """One index. Its caller holds the folder's lock."""

    def __init__(self, folder: Path, vectors: Vectors) -> None:
        self.keywords = folder / "keywords"
        self.outdated: list[Path] = []
        """The files that `update` found to be deleted or changed."""
        self._folder, self._vectors = folder, vectors
        self._database = Database(folder / "documents.sqlite", _TABLES)
        self._committed = time.monotonic()

    def close(self) -> None:
        self._database.close()

    def is_empty(self) -> bool:
        return not self._database.rows("SELECT 1 FROM files LIMIT 1")

    def update(self, files: Sequence[File], withheld: Sequence[Path]) -> list[Entry]:
        """Reads and embeds what is new, and forgets what is gone."""
        rows = self._database.rows("SELECT path, version, digest, size, fault FROM files NATURAL JOIN readings")
        known = {path: row for path, *row in rows}
        entries = []
        for file in track(files, "Reading", unit=" files"):
            version, *reading = known.pop(os.fsencode(file.path), [None])
            if version == _stamp(file.version) and not file.fault:
                entries.append(Entry(file, *reading))
                continue
            entries.append(entry := self._entry(file))
            if reading and not entry.digest:  # It can no longer be read, so its old text must not stay.
                known[os.fsencode(file.path)] = reading
            elif reading and reading[0] != entry.digest:
                self.outdated.append(file.path)
        # What is only withheld from this run stays for the others.
        gone = [Path(os.fsdecode(path)) for path in known]
        gone = [path for path in gone if not (any(map(path.is_relative_to, withheld)) and version_of(path))]
        self.outdated += gone
        self._delete(gone)
        self._embed(entries)
        self._release_vectors()  # Only now, since an edited file's passages are mostly the same.
        return entries

    def remove(self, paths: Sequence[Path], only_if_changed: bool = False) -> list[Path]:
        """Forgets the files at or under these paths, and returns them."""
        wanted = set(paths)
        rows = self._database.rows("SELECT path, version FROM files")
        stamps = {Path(os.fsdecode(path)): stamp for path, stamp in rows}
        files = [file for file in stamps if not wanted.isdisjoint([file, *file.parents])]
        if only_if_changed:
            files = [file for file in files if stamps[file] != _stamp(version_of(file))]
        self._delete(files)
        self._release_vectors()
        return files

    def lines(self, digest: str) -> list[bytes]:
        """The passages as JSON, which is smaller than they are and is parsed only when one is found."""
        lines = self._cell("SELECT lines FROM passages WHERE digest = ?", digest)
        if not isinstance(lines, bytes) or _digest(lines) != digest:
            self._database.discard("passages differ from their digest")
        return lines.split(b"\n")

    def texts(self, digest: str) -> Iterator[str]:
        return (searched_text(json.loads(line)) for line in self.lines(digest))

    def vectors(self, entries: Sequence[Entry]) -> Vector:
        vectors = np.empty((sum(entry.size for entry in entries), DIMENSIONS), dtype=np.float32)
        start = 0
        for entry in entries:
            matrix = unit_vectors(self._cell("SELECT matrix FROM vectors WHERE digest = ?", entry.digest), entry.size)
            if matrix is None:
                self._database.discard("vectors are missing")
            vectors[start : start + entry.size] = matrix
            start += entry.size
        return vectors

    def _cell(self, query: str, key: str) -> object:
        return next((cell for (cell,) in self._database.rows(query, key)), None)

    def _entry(self, file: File) -> Entry:
        if file.fault:
            return Entry(file, fault=file.fault)
        try:
            check_document(file.path)
            return self._read(replace(file, version=_settled_version(file.path)))
        except (ModelError, CacheError):
            raise
        except (InputError, OSError, MemoryError) as error:
            return Entry(file, fault=_reason(error, file.path), may_pass=_may_pass(error))

    def _read(self, file: File) -> Entry:
        with file.path.open("rb") as stream:
            content = f"{hashlib.file_digest(stream, 'sha256').hexdigest()}{file.path.suffix.lower()} {_code_digest()}"
        rows = self._database.rows("SELECT digest, size, fault FROM readings WHERE content = ?", content)
        reading = None if rows else _reading(file.path)
        if version_of(file.path) != file.version:
            return Entry(file, fault="it changed while it was being read", may_pass=True)
        if reading:
            lines = "\n".join(json.dumps(passage) for passage in reading.passages).encode()
            rows = [(_digest(lines), len(reading.passages), reading.left_out)]
            self._write("passages", rows[0][0], lines)
            self._write("readings", content, *rows[0])
        self._write("files", os.fsencode(file.path), _stamp(file.version), content)
        return Entry(file, *rows[0])

    def _delete(self, files: Sequence[Path]) -> None:
        """Deletes these files' rows, and then all that no file points to."""
        self._database.change("DELETE FROM files WHERE path = ?", [[os.fsencode(file)] for file in files])
        self._database.rows("DELETE FROM readings WHERE content NOT IN (SELECT content FROM files)")
        unused = self._database.rows("SELECT digest FROM passages WHERE digest NOT IN (SELECT digest FROM readings)")
        if unused:
            shutil.rmtree(self.keywords, ignore_errors=True)
        self._database.change("DELETE FROM passages WHERE digest = ?", unused)
        self._database.change("DELETE FROM vectors WHERE digest = ?", unused)
        self._database.commit()

    def _release_vectors(self) -> None:
        held = self._database.rows("SELECT digest FROM passages")
        self._vectors.keep_only(self._folder, {digest for (digest,) in held})

    def _embed(self, entries: Sequence[Entry]) -> None:
        done = {digest for (digest,) in self._database.rows("SELECT digest FROM vectors")}
        waiting = {entry.digest: entry.size for entry in entries if entry.size and entry.digest not in done}
        if not waiting:
            return
        texts = ((digest, text) for digest in waiting for text in self.texts(digest))
        with closing(self._vectors.of(self._folder, texts)) as embedded:
            vectors = track(embedded, "Indexing", sum(waiting.values()), " passages")
            for digest, size in waiting.items():
                self._write("vectors", digest, b"".join(islice(vectors, size)))
            next(vectors, None)  # Lets the bar finish.
        self._database.commit()

    def _write(self, table: str, *row: object) -> None:
        self._database.change(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", [row])
        if time.monotonic() - self._committed > 1:
            self._database.commit()
            self._committed = time.monotonic()


@cache
def _code_digest() -> str:
    """A digest of the code that reads documents. Other code may read a file differently, so it reads each again."""
    package = Path(__file__).parents[1]
    patterns = ("retrieval/**/*.py", "files/*.py", "language/sentences.py", "language/scripts.py")
    return _digest(b"".join(path.read_bytes() for pattern in patterns for path in sorted(package.glob(pattern))))


def _digest(lines: bytes) -> str:
    return hashlib.sha256(lines).hexdigest()[:32]


def _stamp(version: Version | None) -> str:
    return f"{tuple(version or ())} {_code_digest()}"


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
        if _may_pass(error) or isinstance(error, ModelError | CacheError):
            raise
        return Reading([], _reason(error, path))


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, OSError | MemoryError) or isinstance(error.__cause__, OSError | MemoryError)


def _reason(error: Exception, path: Path) -> str:
    if isinstance(error, InputError):
        return str(error).replace(str(path), "it").rstrip(".")
    return f"cannot read it ({getattr(error, 'strerror', None) or type(error).__name__})"
