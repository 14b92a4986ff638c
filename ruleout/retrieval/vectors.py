"""Passage vectors, kept in the cache under a digest of their text.

That one rule follows edits and moves, resumes an interrupted build and can never be stale.
"""

import hashlib
import os
import sqlite3
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from ruleout.errors import InputError
from ruleout.files.cache import cache_folder
from ruleout.retrieval.embedding import EMBEDDER, embed

_CHUNK = 64


def stored_vectors(texts: Iterator[str]) -> Generator[bytes, None, None]:
    path = cache_folder("index") / f"{EMBEDDER.replace('/', '--')}.sqlite"
    threads = min(8, os.cpu_count() or 1)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store, ThreadPoolExecutor(threads) as pool:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
            while chunk := list(islice(texts, _CHUNK)):
                yield from _chunk(store, pool, chunk)
    except sqlite3.Error as error:
        raise InputError(f"Cannot use the index {path} ({error}); it is safe to delete.") from error


def _chunk(store: sqlite3.Connection, pool: ThreadPoolExecutor, texts: Sequence[str]) -> list[bytes]:
    digests = [hashlib.sha256(text.encode()).digest() for text in texts]
    marks = ",".join("?" * len(digests))
    known = dict(store.execute(f"SELECT digest, vector FROM vectors WHERE digest IN ({marks})", digests))
    missing = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in known}
    fresh = dict(zip(missing, (vector.tobytes() for vector in pool.map(embed, missing.values())), strict=True))
    with store:
        store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
    return [known.get(digest) or fresh[digest] for digest in digests]
