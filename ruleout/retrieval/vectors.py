"""Passage vectors, shared by all indexes and found by a digest of their text.

That one rule follows edits and moves, resumes an interrupted build and can never be stale. A vector gives away
much of its text, so each is kept only as long as its owner, the reading of a document in some index.
"""

import hashlib
import os
from collections.abc import Collection, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np

from ruleout.retrieval.database import Database
from ruleout.retrieval.embedding import DIMENSIONS, EMBEDDER, Vector, embed

_CHUNK = 64
_TABLES = """
CREATE TABLE IF NOT EXISTS vectors (digest BLOB, folder TEXT, reading TEXT, vector BLOB);
CREATE INDEX IF NOT EXISTS by_digest ON vectors (digest);
CREATE UNIQUE INDEX IF NOT EXISTS by_owner ON vectors (folder, reading, digest);
"""


class Vectors:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._database = Database(home / f"{EMBEDDER.replace('/', '--')}.sqlite", _TABLES)

    def close(self) -> None:
        self._database.close()

    def of(self, folder: Path, texts: Iterator[tuple[str, str]]) -> Generator[bytes, None, None]:
        """The vector for each pair of a reading and a text, embedding only those that no index has."""
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            while chunk := list(islice(texts, _CHUNK)):
                yield from self._chunk(folder, chunk, pool)

    def keep_only(self, folder: Path, readings: Collection[str]) -> None:
        held = self._database.rows("SELECT DISTINCT folder, reading FROM vectors WHERE folder = ?", folder.name)
        gone = [row for row in held if row[1] not in readings]
        self._database.change("DELETE FROM vectors WHERE folder = ? AND reading = ?", gone)
        self._database.commit()

    def drop_orphans(self) -> None:
        """Deletes the vectors of the indexes that have been removed."""
        for (name,) in self._database.rows("SELECT DISTINCT folder FROM vectors"):
            if not (self._home / name).is_dir():
                self.keep_only(self._home / name, ())

    def _chunk(self, folder: Path, chunk: Sequence[tuple[str, str]], pool: ThreadPoolExecutor) -> list[bytes]:
        digests = [hashlib.sha256(text.encode()).digest() for _, text in chunk]
        vectors = {digest: vector for digest in digests if (vector := self._known(digest))}
        missing = {digest: text for digest, (_, text) in zip(digests, chunk, strict=True) if digest not in vectors}
        vectors |= zip(missing, (vector.tobytes() for vector in pool.map(embed, missing.values())), strict=True)
        rows = [(key, folder.name, reading, vectors[key]) for key, (reading, _) in zip(digests, chunk, strict=True)]
        self._database.change("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
        self._database.commit()
        return [vectors[digest] for digest in digests]

    def _known(self, digest: bytes) -> bytes | None:
        rows = self._database.rows("SELECT vector FROM vectors WHERE digest = ? LIMIT 1", digest)
        return rows[0][0] if rows and unit_vectors(rows[0][0], 1) is not None else None


def unit_vectors(stored: object, count: int) -> Vector | None:
    """The matrix in stored bytes, or None if they are not `count` vectors of length 1, and so are damaged."""
    if not isinstance(stored, bytes) or len(stored) != count * DIMENSIONS * 4:
        return None
    matrix = np.frombuffer(stored, dtype=np.float32).reshape(count, DIMENSIONS)
    return matrix if (abs(np.einsum("ij,ij->i", matrix, matrix) - 1) < 1e-4).all() else None
