"""Sorts what goes wrong with a chat model: try again, give up on this call, or stop the run."""

import re
from typing import Any

from langchain_core import exceptions
from langchain_core.messages import AIMessage

from ruleout.errors import CallError, RateLimitError, RuleoutError, ServiceError, TransientError
from ruleout.models.chat.providers import Provider, Request
from ruleout.services.keys import without_keys
from ruleout.services.retries import pause_asked

_STATUSES = {
    exceptions.ModelInvalidRequestError: 400,
    exceptions.ModelAuthenticationError: 401,
    exceptions.ModelPermissionDeniedError: 403,
    exceptions.ModelNotFoundError: 404,
    exceptions.ModelRateLimitError: 429,
    exceptions.ModelAPIError: 500,
}
# Gemini answers a wrong key with 400. Both services answer 429 to a rate limit and to a spent quota.
_WRONG_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")
_SPENT_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|PerDay")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_ABOUT_SCHEMAS = re.compile(r"response_?format|schema|json mode|structured output|\btool|function.call", re.I)
_CUT_OFF = {"length", "max_tokens"}
_REFUSED = {"refusal", "content_filter"}


class UnreachableError(TransientError):
    """No connection could be made."""


class CutOffError(TransientError):
    def __init__(self) -> None:
        super().__init__("the model's reply was cut off", pause=0)


def fault_of(error: Exception, provider: Provider, request: Request) -> RuleoutError:
    """Also notes on the provider any feature that it turned down, so that the next attempt does without."""
    classes = " ".join(kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__)
    if "LengthFinishReasonError" in classes:
        return CutOffError()
    if "ContentFilterFinishReasonError" in classes or isinstance(error, exceptions.ModelRefusalError):
        return _refusal()
    status, whole = _status(error), _whole_text(error)
    if isinstance(error, exceptions.ContextOverflowError) or "context_length_exceeded" in whole:
        return CallError("the prompt is longer than the model's window")
    if re.search(r"ConnectError|ConnectionRefusedError", classes):
        return UnreachableError("the model's server could not be reached")
    if "Timeout" in classes:
        return TransientError("the model timed out")
    if status in (None, 400, 403, 422, 500, 501) and request.logprobs and "logprobs" in whole.lower():
        provider.gives_logprobs = False
        return TransientError("the model gives no log-probabilities", pause=0)
    if status in (400, 422, 501) and request.schema and _ABOUT_SCHEMAS.search(whole):
        provider.takes_schema = False
        return TransientError("the model has no structured output", pause=0)
    if status is None:
        # Anyone's model may raise anything, and its message may hold a key.
        return TransientError(f"the model failed with {type(error).__name__}")
    return _http_fault(status, error, provider)


def check_finish(reply: AIMessage) -> None:
    """A reply can be cut off or blocked and still arrive as a success, even with JSON that parses."""
    details = reply.response_metadata
    names = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason")
    reasons = {str(details.get(name)).lower() for name in names}
    blocked = (details.get("prompt_feedback") or {}).get("block_reason")
    if reasons & _REFUSED or blocked or any(block["type"] == "refusal" for block in reply.content_blocks):
        raise _refusal()
    if reasons & _CUT_OFF:
        raise CutOffError
    if not reply.text.strip() and not reply.tool_calls:
        raise TransientError("the model's reply was empty", pause=0)


def _refusal() -> CallError:
    return CallError("the model refused, or a safety filter blocked it")


def _http_fault(status: int, error: Exception, provider: Provider) -> RuleoutError:
    whole = _whole_text(error)
    if status == 401 or _WRONG_KEY.search(whole):
        return ServiceError(f"{provider.name} did not accept the key; check {provider.key_name}.")
    body = _detail(error, "body")
    message = body.get("message") if isinstance(body, dict) else _detail(error, "message")
    said = without_keys(str(message or error), provider.keys)
    if status == 402 or _SPENT_QUOTA.search(whole):
        return ServiceError(f"The quota for {provider.name} is spent: {said}.")
    if status == 403:
        return ServiceError(f"{provider.name} denied access; check {provider.key_name}. It said: {said}.")
    if status in (404, 405):
        return ServiceError(f"{provider.name} was not found; check --model and --base-url. The server said: {said}.")
    if status not in (408, 409, 429) and status < 500:
        return CallError(f"the model rejected the request with HTTP {status}: {said}")
    pause = pause_asked(getattr(_detail(error, "response"), "headers", {}))
    if pause is None and (delay := _RETRY_DELAY.search(whole)):
        pause = float(delay[1])
    if status == 429:
        return RateLimitError("the model's rate limit was reached", pause)
    return TransientError(f"the model's server answered HTTP {status}", pause)


def _causes(error: BaseException | None, depth: int = 5) -> list[BaseException]:
    """LangChain's error wraps the client's, which wraps its HTTP library's. Each knows a part of what happened."""
    return [error, *_causes(error.__cause__, depth - 1)] if error is not None and depth else []


def _detail(error: Exception, name: str) -> Any:
    return next((value for cause in _causes(error) if (value := getattr(cause, name, None)) is not None), None)


def _status(error: Exception) -> int | None:
    implied = [status for kind, status in _STATUSES.items() if isinstance(error, kind)]
    stated = _detail(error, "status_code"), _detail(error, "code")
    return next((status for status in (*stated, *implied) if isinstance(status, int) and status >= 400), None)


def _whole_text(error: Exception) -> str:
    """OpenAI's client keeps an error's code out of its message."""
    return f"{error} {_detail(error, 'body')}"
