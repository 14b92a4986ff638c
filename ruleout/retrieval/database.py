"""The SQLite files of the index: private, wiped where rows are deleted, and thrown away if damaged."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from ruleout.files.cache import CacheError, unwritable_cache

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_NO_ACCESS = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL),
    *(sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY),
)


class DamagedIndexError(CacheError):
    """A file of the index was damaged and has been removed, so the same call may be made again."""


class Database:
    def __init__(self, path: Path, tables: str) -> None:
        self._path = path
        self._damage: DamagedIndexError | None = None
        if not path.exists():
            path.touch(0o600)
        self._connection = sqlite3.connect(path, timeout=60)
        with self._faults():
            self._connection.execute("PRAGMA secure_delete = ON")
            if not self.rows("SELECT name FROM sqlite_master"):
                self._connection.executescript(f"PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; {tables} COMMIT;")

    def rows(self, statement: str, *values: object) -> list[Any]:
        with self._faults():
            return self._connection.execute(statement, values).fetchall()

    def change(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """Runs the statement for each row. It lasts once it is committed."""
        with self._faults():
            if rows:
                self._connection.executemany(statement, rows)

    def commit(self) -> None:
        with self._faults():
            self._connection.commit()

    def close(self) -> None:
        self._connection.close()

    def discard(self, cause: object) -> NoReturn:
        self.close()
        self._path.unlink(missing_ok=True)
        self._damage = DamagedIndexError(f"{self._path} was damaged ({cause}) and has been removed; try again.")
        raise self._damage

    @contextmanager
    def _faults(self) -> Iterator[None]:
        if self._damage:
            raise self._damage
        try:
            yield
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if kind in _DAMAGE:
                self.discard(error)
            if kind in _NO_ACCESS:
                raise unwritable_cache(str(error)) from error
            raise
