"""A LangChain retriever over files and folders, which follows them as they change."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from ruleout.errors import InputError
from ruleout.language.quotes import Passage
from ruleout.retrieval.collection import Collection

SCORE = "ruleout_score"

Paths = Sequence[str | os.PathLike[str]]

_collection = lru_cache(maxsize=8)(Collection)


class DocumentRetriever(BaseRetriever):
    """Passages from documents, best first. Indexes on first use."""

    collection: Collection
    k: int = 12

    @classmethod
    def from_paths(cls, paths: Paths, without: Paths = ()) -> "DocumentRetriever":
        """`without` names files and folders that are not evidence. They need not exist yet."""
        for path in paths:
            if not Path(path).expanduser().exists():
                raise InputError(f"The documents path {path} does not exist.")
        return cls(collection=_collection(_resolved(paths), _resolved(without)))

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        return [as_document(passage, score) for passage, score in self.collection.search(query, self.k)]


def _resolved(paths: Paths) -> tuple[Path, ...]:
    return tuple(Path(os.path.realpath(Path(path).expanduser())) for path in paths)


def as_document(passage: Passage, score: float) -> Document:
    place = {"source": passage["source"], "page": passage["page"], "heading": passage["heading"]}
    return Document(passage["text"], metadata={**passage["metadata"], **place, SCORE: score})
