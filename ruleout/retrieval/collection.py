"""The documents under some paths, searchable, and followed as they change."""

import hashlib
import json
import os
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from ruleout.errors import InputError
from ruleout.files.cache import CacheError
from ruleout.files.forking import ProcessLock
from ruleout.files.progress import notify
from ruleout.language.quotes import Passage
from ruleout.retrieval.database import DamagedIndexError
from ruleout.retrieval.documents import File, Listing, list_files, printable, version_of
from ruleout.retrieval.index import rank
from ruleout.retrieval.indexes import forget, open_store
from ruleout.retrieval.keywords import Keywords
from ruleout.retrieval.store import Entry, Store
from ruleout.retrieval.typos import corrected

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
        self.keywords = Keywords(parts, lambda part: store.texts(part.split()[0]), store.keywords)
        self._lines = [line for entry in entries for line in store.lines(entry.digest)]
        self._vectors = store.vectors(entries)
        self._places = {entry.file.source: place for place, entry in enumerate(entries)}

    def search(self, query: str, count: int) -> list[tuple[File, Passage, float]]:
        return [(*self._at(position), score) for position, score in rank(self._vectors, self.keywords, query, count)]

    def around(self, passage: Passage, reach: int) -> list[Passage]:
        """The passages of its document that lie within `reach` of it, in order."""
        if (place := self._places.get(passage["source"])) is None:
            return []
        positions = range(self._starts[place], self._starts[place + 1])
        text = json.dumps(passage["text"][:60])[1:-1].encode()
        found = (p for p in positions if b"\\" in text or text in self._lines[p])
        centre = next((p for p in found if self._at(p)[1]["text"] == passage["text"]), None)
        return [] if centre is None else [self._at(p)[1] for p in positions if abs(p - centre) <= reach]

    def _at(self, position: int) -> tuple[File, Passage]:
        file = self.entries[bisect_right(self._starts, position) - 1].file
        passage: Passage = json.loads(self._lines[position])
        passage["source"] = file.source
        passage["metadata"]["path"] = printable(file.path.as_posix())
        return file, passage


class Collection:
    def __init__(self, roots: tuple[Path, ...], withheld: tuple[Path, ...] = ()) -> None:
        """The paths are absolute. Links in them are followed anew each time, since one may be pointed elsewhere."""
        self._named = roots, withheld
        self._roots, self._withheld = resolved(roots), resolved(withheld)
        self._lock = ProcessLock()
        self._listing = Listing()
        self._snapshot: Snapshot | None = None
        self._may_improve = False
        self._next_listing = self._next_glance = 0.0
        self.skipped: list[str] = []
        self.digest = ""
        """Of the passages and the names that they are cited under."""

    def refresh(self) -> Snapshot:
        """Brings the index up to date. It is cheap enough for every question: a large folder is listed less often."""
        with self._lock:
            if self._snapshot is None or self._listing_is_due():
                return self._follow()
            return self._snapshot

    def search(self, query: str, count: int) -> list[tuple[Passage, float]]:
        """The best passages with their scores. A file that was found is checked now, so no quote is stale."""
        snapshot = self._recent()
        for tries_left in (2, 1, 0):
            hits = snapshot.search(query, count)
            stale = {file for file in {file for file, _, _ in hits} if version_of(file.path) != file.version}
            if not stale or not tries_left:
                break
            with self._lock:
                snapshot = self._follow()
        return [(passage, score) for file, passage, score in hits if file not in stale]

    def around(self, passage: Passage, reach: int) -> list[Passage]:
        """A passage that a search has just found, among its neighbours in the document. It blocks."""
        return self._recent().around(passage, reach)

    def corrected(self, query: str) -> str:
        """The query with its typos mended to words of the documents. It blocks, as a search does."""
        return corrected(query, self._recent().keywords.words_beginning)

    def _recent(self) -> Snapshot:
        snapshot = self._snapshot
        return snapshot if snapshot and time.monotonic() < self._next_glance and not self._moved() else self.refresh()

    def _moved(self) -> bool:
        return resolved(self._named[0]) != self._roots

    def _listing_is_due(self) -> bool:
        now = time.monotonic()
        if now >= self._next_listing or self._moved() or len(self._listing.files) <= _SMALL_FOLDER:
            return True
        if now < self._next_glance:
            return False
        self._next_glance = now + _NEW_FILES_SECONDS
        return any(version_of(folder) != version for folder, version in self._listing.folders.items())

    def _follow(self) -> Snapshot:
        self._next_listing = self._next_glance = 0.0  # If this fails, the old snapshot must not be served.
        started = time.monotonic()
        self._roots, self._withheld = map(resolved, self._named)
        check_exist(self._roots)
        listing = list_files(self._roots, self._withheld)
        pause = (time.monotonic() - started) / _SHARE_SPENT_LISTING
        if self._snapshot is None or self._may_improve or listing.files != self._listing.files:
            self._may_improve = True
            entries, snapshot = self._update(listing.files)
            self._snapshot = self._accept(entries, snapshot)
            self._may_improve = any(entry.may_pass for entry in entries)
            listing.files = [entry.file for entry in entries]
        self._listing = listing
        self._next_listing, self._next_glance = started + pause, started + _NEW_FILES_SECONDS
        return self._snapshot

    def _update(self, files: list[File], repairs_left: int = 2) -> tuple[list[Entry], Snapshot | None]:
        """An entry for each file, and a snapshot if any has text. Either of the two databases may need making anew."""
        try:
            with open_store(self._roots) as store:
                entries = store.update(files, self._withheld)
                read = [entry for entry in entries if entry.size]
                if self._snapshot and self._snapshot.entries == read:
                    return entries, self._snapshot
                return entries, Snapshot(store, read) if read else None
        except DamagedIndexError:
            if not repairs_left:
                raise
            notify("The index was damaged, and is being made again.")
            return self._update(files, repairs_left - 1)

    def _accept(self, entries: list[Entry], snapshot: Snapshot | None) -> Snapshot:
        skipped = [
            f"Skipped {'part of ' if entry.size else ''}{entry.file.source}: {entry.fault}."
            for entry in entries
            if entry.fault
        ]
        if snapshot is None:
            example = f" {skipped[0]}" if skipped else ""
            if not skipped and any(path.is_relative_to(root) for path in self._withheld for root in self._roots):
                example = " The run's own question and result files are not evidence."
            raise InputError(f"There is no text to read in {', '.join(map(str, self._roots))}.{example}")
        cited = [(entry.file.source, entry.digest) for entry in snapshot.entries]
        self.skipped, self.digest = skipped, hashlib.sha256(json.dumps(cited).encode()).hexdigest()
        return snapshot


def resolved(paths: Sequence[Path]) -> tuple[Path, ...]:
    return tuple(Path(os.path.realpath(path)) for path in paths)


def check_exist(roots: Sequence[Path]) -> None:
    """Refuses a path that is gone, once what was read from it has left the cache."""
    for root in roots:
        if not root.exists():
            with suppress(CacheError):
                forget(resolved([root]))
            raise InputError(f"The documents path {root} does not exist.")
