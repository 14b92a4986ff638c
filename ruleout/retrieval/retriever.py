"""A LangChain retriever over files and folders, which follows them as they change."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import (
    RouterRunnable,
    Runnable,
    RunnableBranch,
    RunnableLambda,
    RunnableParallel,
    RunnableWithFallbacks,
)
from langchain_core.runnables.configurable import RunnableConfigurableAlternatives

from ruleout.language.quotes import Passage
from ruleout.retrieval.collection import Collection, check_exist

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
        check_exist([Path(path).expanduser() for path in paths])
        return cls(collection=_collection(_absolute(paths), _absolute(without)))

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        return [as_document(passage, score) for passage, score in self.collection.search(query, self.k)]


def _absolute(paths: Paths) -> tuple[Path, ...]:
    return tuple(Path(path).expanduser().absolute() for path in paths)


def document_retrievers(retrievers: Sequence[object]) -> list[DocumentRetriever]:
    """Those among the retrievers, and inside them, that are ours: under a binding, in a pipe, behind a reranker."""
    found: dict[int, DocumentRetriever] = {}
    waiting, seen = list(retrievers), {}
    while waiting:
        if id(retriever := waiting.pop(0)) in seen:
            continue
        seen[id(retriever)] = retriever
        if isinstance(retriever, DocumentRetriever):
            found.setdefault(id(retriever.collection), retriever)
        else:
            waiting += _wrapped(retriever)
    return list(found.values())


def _wrapped(wrapper: object) -> list[object]:
    """What a wrapper always searches. One that chooses may serve several tenants, whose warnings must not mix."""
    if isinstance(wrapper, RunnableBranch | RouterRunnable | RunnableConfigurableAlternatives):
        return []
    if isinstance(wrapper, RunnableWithFallbacks):
        return [wrapper.runnable]
    if isinstance(wrapper, RunnableParallel):
        return list(wrapper.steps__.values())
    if isinstance(wrapper, RunnableLambda):
        return list(wrapper.deps) if len({id(used) for used in wrapper.deps}) == 1 else []
    values = getattr(wrapper, "__dict__", {}).values()
    parts = [part for value in values for part in (value if isinstance(value, list | tuple) else [value])]
    return [part for part in parts if isinstance(part, Runnable)]


def as_document(passage: Passage, score: float) -> Document:
    place = {"source": passage["source"], "page": passage["page"], "heading": passage["heading"]}
    return Document(passage["text"], metadata={**passage["metadata"], **place, SCORE: score})
