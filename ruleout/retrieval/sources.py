"""All the evidence that a run may read: its context and its retrievers, cut to what a model can take in."""

import asyncio
import logging
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from langchain_core.documents import Document
from langchain_core.retrievers import RetrieverLike
from langchain_core.runnables import RunnableLambda, ensure_config

from ruleout.errors import CallError, InputError, RuleoutError
from ruleout.language.labels import answer_words
from ruleout.language.overlap import rare_overlaps
from ruleout.language.quotes import Passage, merged
from ruleout.language.sentences import count_words
from ruleout.question import Problem
from ruleout.retrieval.context import as_passage, context_passages
from ruleout.retrieval.index import index_of
from ruleout.retrieval.outages import unless_down
from ruleout.retrieval.passages import pieces
from ruleout.retrieval.retriever import SCORE, DocumentRetriever, as_document, document_retrievers
from ruleout.services.pool import in_pool

# A passage this far behind the best is rarely the right one, and costs as much to read.
_SCORE_MARGIN = 0.12
# Other people's retrievers mostly wait on a network, and asyncio's own pool has only a few threads.
_SEARCHES_AT_ONCE = 32
_NEIGHBOURS = 40

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sources:
    retrievers: Sequence[RetrieverLike]
    words: int
    """How much retrieved text goes into one prompt."""
    web: RetrieverLike | None = None

    @property
    def searches(self) -> bool:
        return bool(self.retrievers) or self.web is not None

    def prepare(self) -> None:
        for retriever in self._own():
            retriever.collection.refresh()

    @property
    def warnings(self) -> list[str]:
        return [skipped for retriever in self._own() for skipped in retriever.collection.skipped]

    @property
    def digest(self) -> str:
        return "".join(retriever.collection.digest for retriever in self._own())

    def can_widen(self, context: str) -> bool:
        return bool(self.retrievers) or not self._reads_whole(context)

    async def search(self, query: str, problem: Problem, wide: bool = False, public: str = "") -> list[Passage]:
        """The context, or the best of a long one, then the best that the retrievers find.

        The web is asked only `public`, which callers make of the user's question and options alone:
        `query` may have been written in sight of private text.
        """
        if self._reads_whole(problem["context"]):
            given, rankings = context_passages(problem), []
        else:
            given, rankings = [], [await asyncio.to_thread(_search_context, problem, query)]
        rankings += await self._rankings(query, public, bool(given or rankings))
        return [*given, *self._select(rankings, query, wide)]

    async def find(self, query: str, problem: Problem, public: str = "") -> list[Passage]:
        """All that the retrievers and the web find, each one's best first. Without any, the context's passages."""
        if not self.searches:
            if self._reads_whole(problem["context"]):
                return context_passages(problem)
            rankings = [await asyncio.to_thread(_search_context, problem, query)]
        else:
            rankings = await self._rankings(query, public, bool(problem["context"]))
        found = (document for rank in zip_longest(*rankings) for document in rank if document)
        return merged([p for document in found for p in _nearest_first(_as_passages(document), query)[:3]])

    def around(self, passage: Passage, problem: Problem) -> list[Passage]:
        """The passage among its neighbours. Only our index knows them, and only unwrapped: a wrapper may filter."""
        if not self.searches:
            passages = context_passages(problem)
            place = passages.index(passage) if passage in passages else 0
            return passages[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]
        own = (r.collection.around(passage, _NEIGHBOURS) for r in self.retrievers if isinstance(r, DocumentRetriever))
        return next(filter(None, own), [passage])

    def corrected(self, query: str) -> str:
        """With its typos mended to words of the documents. It blocks."""
        for retriever in self._own():
            query = retriever.collection.corrected(query)
        return query

    async def _rankings(self, query: str, public: str, has_context: bool) -> list[list[Document]]:
        searches = [_retrieve(retriever, query) for retriever in self.retrievers]
        if self.web is not None and public:
            searches.append(unless_down(self.web.ainvoke(public), dispensable=has_context or bool(searches)))
        return list(await asyncio.gather(*searches))

    def _own(self) -> list[DocumentRetriever]:
        return document_retrievers(self.retrievers)

    def _reads_whole(self, context: str) -> bool:
        return count_words(context) <= self.words * (1 if self.searches else 2)

    def _select(self, rankings: list[list[Document]], query: str, wide: bool) -> list[Passage]:
        """Takes from each source in turn, until the words run out."""
        limit = self.words * 1.5 if wide else self.words
        best = max((found.metadata.get(SCORE, 0) for ranking in rankings for found in ranking), default=0)
        chosen: list[Passage] = []
        words = 0
        for document in (found for rank in zip_longest(*rankings) for found in rank if found):
            far_behind = document.metadata.get(SCORE, best) < best - _SCORE_MARGIN
            if far_behind and not wide and words >= self.words / 5:
                continue
            for passage in _nearest_first(_as_passages(document), query):
                length = count_words(passage["text"])
                if words + length <= limit and passage not in chosen:
                    chosen.append(passage)
                    words += length
        return chosen


async def _retrieve(retriever: RetrieverLike, query: str) -> list[Document]:
    try:
        found = await _invoke(retriever, query)
    except RuleoutError:
        raise
    except Exception as error:  # Anyone's retriever may raise anything, and its message may hold a key.
        frames = "".join(traceback.format_tb(error.__traceback__))
        _logger.warning("A search failed with %s.\n%s", type(error).__name__, frames)
        raise CallError(f"the search failed with {type(error).__name__}") from error
    if not isinstance(found, list | tuple) or not all(isinstance(document, Document) for document in found):
        raise InputError("The retriever must return a list of Documents; wrap each text as Document(text).")
    return list(found)


async def _invoke(retriever: RetrieverLike, query: str) -> list[Document]:
    """The sync call where there is one: an async client may be bound to another event loop than ours."""
    if isinstance(retriever, DocumentRetriever):
        return await asyncio.to_thread(retriever.invoke, query)
    if not isinstance(retriever, RunnableLambda) or hasattr(retriever, "func"):
        with suppress(NotImplementedError):
            return await in_pool(lambda: retriever.invoke(query, ensure_config()), _SEARCHES_AT_ONCE, "search")
    return await retriever.ainvoke(query, ensure_config())


def _search_context(problem: Problem, query: str) -> list[Document]:
    index = index_of(context_passages(problem))
    return [as_document(passage, score) for passage, score in index.search(query, 12)]


def _nearest_first(passages: list[Passage], query: str) -> list[Passage]:
    """A retriever may return a whole chapter, of which only a part will fit: the part with the query's rarer words."""
    if len(passages) < 2:
        return passages
    scores = rare_overlaps(set(answer_words(query)), (answer_words(passage["text"]) for passage in passages))
    return [passage for _, passage in sorted(zip(scores, passages, strict=True), key=lambda pair: -pair[0])]


def _as_passages(document: Document) -> list[Passage]:
    whole = as_passage(document, "retriever")
    whole["metadata"].pop(SCORE, None)
    return [{**whole, "text": piece} for piece in pieces(whole["text"]) if piece]
