"""The documents under some paths, searchable, and followed as they change."""

import hashlib
import json
import threading
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from ruleout.errors import InputError
from ruleout.language.quotes import Passage
from ruleout.retrieval.documents import File, Listing, list_files, printable, version_of
from ruleout.retrieval.index import rank
from ruleout.retrieval.keywords import Keywords
from ruleout.retrieval.store import Entry, Store, open_store

_NEW_FILES_SECONDS = 2.0
_SMALL_FOLDER = 100  # files
_SHARE_SPENT_LISTING = 0.01


class Snapshot:
    """All that a search needs, in memory, so that it takes no lock and no other process can disturb it."""

    def __init__(self, store: Store, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._starts = list(accumulate((entry.size for entry in entries), initial=0))
        copies: Counter[str] = Counter()
        parts = {}
        for entry in entries:
            copies[entry.digest] += 1
            parts[f"{entry.digest} {copies[entry.digest]}"] = entry.size
        self._keywords = Keywords(parts, lambda part: store.texts(part.split()[0]), store.folder / "keywords")
        self._lines = [line for entry in entries for line in store.lines(entry.digest)]
        self._vectors = store.vectors(entries)

    def search(self, query: str, count: int) -> list[tuple[File, Passage, float]]:
        hits = []
        for position, score in rank(self._vectors, self._keywords, query, count):
            file = self.entries[bisect_right(self._starts, position) - 1].file
            passage: Passage = json.loads(self._lines[position])
            passage["source"] = file.source
            passage["metadata"]["path"] = printable(file.path.as_posix())
            hits.append((file, passage, score))
        return hits


class Collection:
    def __init__(self, roots: tuple[Path, ...], withheld: tuple[Path, ...] = ()) -> None:
        self._roots, self._withheld = roots, withheld
        self._lock = threading.Lock()
        self._listing = Listing()
        self._snapshot: Snapshot | None = None
        self._may_improve = False
        self._next_listing = self._next_glance = 0.0
        self.skipped: list[str] = []
        self.digest = ""
        """Of the passages and the names that they are cited under."""

    def refresh(self) -> Snapshot:
        """Cheap enough to call for every question: the larger the folder, the less often it is listed."""
        with self._lock:
            if self._snapshot is None or self._listing_is_due():
                return self._follow()
            return self._snapshot

    def search(self, query: str, count: int) -> list[tuple[Passage, float]]:
        """A file that was found is checked now, so no quote is stale."""
        snapshot = self._snapshot if self._snapshot and time.monotonic() < self._next_glance else self.refresh()
        for tries_left in (2, 1, 0):
            hits = snapshot.search(query, count)
            stale = {file for file in {file for file, _, _ in hits} if version_of(file.path) != file.version}
            if not stale or not tries_left:
                break
            with self._lock:
                snapshot = self._follow()
        return [(passage, score) for file, passage, score in hits if file not in stale]

    def _listing_is_due(self) -> bool:
        now = time.monotonic()
        if now >= self._next_listing or len(self._listing.files) <= _SMALL_FOLDER:
            return True
        if now < self._next_glance:
            return False
        self._next_glance = now + _NEW_FILES_SECONDS
        return any(version_of(folder) != version for folder, version in self._listing.folders.items())

    def _follow(self) -> Snapshot:
        self._next_listing = self._next_glance = 0.0  # If this fails, the old snapshot must not be served.
        started = time.monotonic()
        listing = list_files(self._roots, self._withheld)
        pause = (time.monotonic() - started) / _SHARE_SPENT_LISTING
        if self._snapshot is None or self._may_improve or listing.files != self._listing.files:
            self._may_improve = True
            with open_store(self._roots) as store:
                entries = store.update(listing.files, self._withheld)
                self._snapshot = self._take(store, entries)
            self._may_improve = any(entry.may_pass for entry in entries)
            listing.files = [entry.file for entry in entries]
        self._listing = listing
        self._next_listing, self._next_glance = started + pause, started + _NEW_FILES_SECONDS
        return self._snapshot

    def _take(self, store: Store, entries: list[Entry]) -> Snapshot:
        read = [entry for entry in entries if entry.size]
        skipped = [
            f"Skipped {'part of ' if entry.size else ''}{entry.file.source}: {entry.fault}."
            for entry in entries
            if entry.fault
        ]
        if not read:
            example = f" {skipped[0]}" if skipped else ""
            if not skipped and any(path.is_relative_to(root) for path in self._withheld for root in self._roots):
                example = " The run's own question and result files are not evidence."
            raise InputError(f"There is no text to read in {', '.join(map(str, self._roots))}.{example}")
        snapshot = self._snapshot if self._snapshot and self._snapshot.entries == read else Snapshot(store, read)
        cited = [(entry.file.source, entry.digest) for entry in read]
        self.skipped, self.digest = skipped, hashlib.sha256(json.dumps(cited).encode()).hexdigest()
        return snapshot
