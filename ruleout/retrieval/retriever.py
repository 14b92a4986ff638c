"""A LangChain retriever over files and folders, which follows them as they change."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from ruleout.errors import InputError
from ruleout.records import Passage
from ruleout.retrieval.documents import File, find_files, read_passages, version_of
from ruleout.retrieval.index import Index
from ruleout.retrieval.vectors import stored_vectors

SCORE = "ruleout_score"
_RESCAN_SECONDS = 2.0


class Collection:
    """The documents under some paths, with their index."""

    def __init__(self, roots: tuple[Path, ...]) -> None:
        self._roots = roots
        self._lock = threading.Lock()
        self._files: dict[str, File] = {}
        self._index: Index | None = None
        self._scanned = 0.0
        self.skipped: list[str] = []
        self.digest = ""

    def refresh(self) -> Index:
        with self._lock:
            files = {file.source: file for file in find_files(self._roots)}
            if self._index is None or files != self._files:
                passages = self._read(list(files.values()))
                self._index, self._files = Index(passages, stored_vectors), files
                self.digest = hashlib.sha256(json.dumps(passages).encode()).hexdigest()
            self._scanned = time.monotonic()
            return self._index

    def search(self, query: str, count: int) -> list[tuple[Passage, float]]:
        """New files are noticed within seconds; a file that was found is checked now, so no quote is stale."""
        if self._index is not None and time.monotonic() - self._scanned < _RESCAN_SECONDS:
            files, hits = self._files, self._index.search(query, count)
            found = {files.get(passage["source"]) for passage, _ in hits}
            if all(file and version_of(file.path) == file.version for file in found):
                return hits
        return self.refresh().search(query, count)

    def _read(self, files: list[File]) -> list[Passage]:
        passages, skipped = [], []
        for file in files:
            try:
                passages += read_passages(file)
            except InputError as error:
                skipped.append(f"Skipped {file.source}: {str(error).replace(str(file.path), 'it').rstrip('.')}.")
        if not passages:
            example = f" {skipped[0]}" if skipped else ""
            raise InputError(f"There is no text to read in {', '.join(map(str, self._roots))}.{example}")
        self.skipped = skipped
        return passages


_collection = lru_cache(maxsize=8)(Collection)


class DocumentRetriever(BaseRetriever):
    """Passages from text and Markdown files, best first. Indexes on first use."""

    collection: Collection
    k: int = 12

    @classmethod
    def from_paths(cls, paths: Sequence[str | os.PathLike[str]]) -> "DocumentRetriever":
        for path in paths:
            if not Path(path).expanduser().exists():
                raise InputError(f"The documents path {path} does not exist.")
        return cls(collection=_collection(tuple(Path(path).expanduser().resolve() for path in paths)))

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        return [as_document(passage, score) for passage, score in self.collection.search(query, self.k)]


def as_document(passage: Passage, score: float) -> Document:
    place = {"source": passage["source"], "page": passage["page"], "heading": passage["heading"]}
    return Document(passage["text"], metadata={**passage["metadata"], **place, SCORE: score})
