"""Web search with Tavily, as a LangChain retriever."""

import os
import re
from typing import Annotated, Any

import requests
from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from tavily import TavilyClient, errors  # type: ignore[import-untyped, unused-ignore]

from ruleout.errors import CallError, InputError, RateLimitError, ServiceError, TransientError
from ruleout.language.sentences import one_line
from ruleout.services.connections import close_in_forked_child
from ruleout.services.keys import checked_url, fit_to_show, read_key, well_formed
from ruleout.services.retries import Service, pause_asked, retried
from ruleout.settings import Settings

_KEY = "TAVILY_API_KEY"
_HOST = "TAVILY_BASE_URL"
_LONGEST_QUERY = 400  # Characters. The service refuses more, and its client does not check.
_RESULTS = 5
_JOIN = re.compile(r"\s*\[(?:\.\.\.|…)\]\s*")  # Between chunks from different parts of a page.

_Text = Annotated[str, BeforeValidator(lambda text: well_formed(text) if isinstance(text, str) else text)]


class _Page(BaseModel):
    url: _Text
    title: _Text | None = None
    content: _Text | None = None


class _Found(BaseModel):
    results: list[_Page]


class WebRetriever(BaseRetriever):
    """`invoke` makes one request. `ainvoke`, which the graph uses, also retries and keeps the shared pace."""

    client: Any = Field(repr=False, exclude=True)
    timeout: float
    service: Any = Field(repr=False, exclude=True)

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        return self._search(query)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun
    ) -> list[Document]:
        service: Service = self.service
        return await retried(lambda: service.request(lambda send: send(lambda: self._search(query))))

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
            raise _timed_out() from None
        except requests.HTTPError as error:
            raise _http_fault(error.response) from None
        except (requests.JSONDecodeError, ValidationError, AttributeError):
            raise TransientError("Tavily's reply was malformed") from None
        except requests.RequestException:
            raise TransientError("Tavily could not be reached") from None
        return [
            Document(chunk, metadata={"source": page.url, "heading": one_line(page.title or "")[:200]})
            for page in pages
            for chunk in _JOIN.split(page.content or "")
            if chunk.strip()
        ]

    def _said(self, error: Exception) -> str:
        return fit_to_show(str(error), [self.client.api_key])


def web_retriever(settings: Settings) -> WebRetriever:
    # Without a key, the client would still send the query.
    if not (key := read_key(_KEY)):
        raise InputError(f"--web searches with Tavily, which needs a key; set {_KEY}.")
    host = os.environ.get(_HOST)
    client = TavilyClient(key, api_base_url=checked_url(host, _HOST) if host else None)
    close_in_forked_child(client)
    client.session.hooks["response"].append(_raise_if_limited)
    service = Service(f"tavily {host}", settings.concurrency, settings.timeout, _timed_out)
    return WebRetriever(client=client, timeout=settings.timeout, service=service)


def _timed_out() -> CallError:
    return TransientError("the web search timed out")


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
        said = fit_to_show(response.text, [str(response.request.headers.get("authorization", "")).rpartition(" ")[2]])
        raise RateLimitError(f"Tavily's rate limit was reached: {said}", pause_asked(response.headers))


def _http_fault(response: Any) -> CallError:
    message = f"Tavily answered HTTP {response.status_code}"
    return TransientError(message, pause_asked(response.headers)) if response.status_code >= 500 else CallError(message)
