"""Web search with Tavily, as a LangChain retriever."""

import os
from typing import Any

import requests
from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from pydantic import BaseModel, Field, ValidationError
from tavily import TavilyClient, errors  # type: ignore[import-untyped, unused-ignore]

from ruleout.errors import CallError, InputError, RateLimitError, ServiceError, TransientError
from ruleout.language.sentences import one_line
from ruleout.services.keys import checked_url, read_key, without_keys
from ruleout.services.pool import in_pool
from ruleout.services.retries import pause_asked, retried
from ruleout.settings import Settings

_KEY = "TAVILY_API_KEY"
_HOST = "TAVILY_BASE_URL"
_LONGEST_QUERY = 400  # Characters. The service refuses more, and its client does not check.
_RESULTS = 5


class _Page(BaseModel):
    url: str
    title: str | None = None
    content: str | None = None


class _Found(BaseModel):
    results: list[_Page]


class WebRetriever(BaseRetriever):
    """`invoke` makes one request. `ainvoke`, which the graph uses, also retries and keeps the concurrency limit."""

    client: Any = Field(repr=False, exclude=True)
    timeout: float
    concurrency: int

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        return self._search(query)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun
    ) -> list[Document]:
        return await retried(lambda: in_pool(lambda: self._search(query), self.concurrency))

    def _search(self, query: str) -> list[Document]:
        try:
            reply = self.client.search(shortened(query), max_results=_RESULTS, timeout=self.timeout)
            pages = _Found.model_validate(reply).results
        except errors.InvalidAPIKeyError:
            raise ServiceError(f"Tavily did not accept the key; check {_KEY}.") from None
        except errors.ForbiddenError as error:
            raise ServiceError(f"Tavily denied the search; its quota may be spent: {self._said(error)}.") from None
        except errors.BadRequestError as error:
            raise CallError(f"Tavily rejected the search: {self._said(error)}") from None
        except errors.TimeoutError:
            raise TransientError("the web search timed out") from None
        except requests.HTTPError as error:
            raise _http_fault(error.response) from None
        except (requests.JSONDecodeError, ValidationError, AttributeError):
            raise TransientError("Tavily's reply was malformed") from None
        except requests.RequestException:
            raise TransientError("Tavily could not be reached") from None
        return [
            Document(page.content, metadata={"source": page.url, "heading": one_line(page.title or "")[:200]})
            for page in pages
            if page.content
        ]

    def _said(self, error: Exception) -> str:
        return without_keys(str(error), [self.client.api_key]) or "it gave no reason"


def web_retriever(settings: Settings) -> WebRetriever:
    # Without a key, the client would still send the query.
    if not (key := read_key(_KEY)):
        raise InputError(f"--web searches with Tavily, which needs a key; set {_KEY}.")
    host = os.environ.get(_HOST)
    client = TavilyClient(key, api_base_url=checked_url(host, _HOST) if host else None)
    client.session.hooks["response"].append(_raise_if_limited)
    return WebRetriever(client=client, timeout=settings.timeout, concurrency=settings.concurrency)


def shortened(query: str) -> str:
    """Cuts from the middle: a long question ends with what it asks, and an option stands at either end."""
    query = one_line(query)
    if len(query) <= _LONGEST_QUERY:
        return query
    half = (_LONGEST_QUERY - 1) // 2
    return f"{query[:half].rsplit(' ', 1)[0]} {query[-half:].split(' ', 1)[-1]}"


def _raise_if_limited(response: requests.Response, **_: Any) -> None:
    """The client's own error for a 429 drops the Retry-After header."""
    if response.status_code == 429:
        response.close()
        raise RateLimitError("Tavily's rate limit was reached", pause_asked(response.headers))


def _http_fault(response: Any) -> CallError:
    message = f"Tavily answered HTTP {response.status_code}"
    return TransientError(message, pause_asked(response.headers)) if response.status_code >= 500 else CallError(message)
