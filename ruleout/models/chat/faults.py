"""Sorts what goes wrong with a chat model: try again, give up on this call, or stop the run."""

import re
from typing import Any

from langchain_core import exceptions
from langchain_core.messages import AIMessage

from ruleout.errors import CallError, RateLimitError, RuleoutError, ServiceError, TransientError
from ruleout.models.chat.providers import Provider, Request
from ruleout.services import pause_asked, without_keys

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
    # Gemini's client keeps the response on the cause, and lets its HTTP library's errors through.
    chain = [link for link in (error, error.__cause__) if link is not None]
    classes = " ".join(kind.__name__ for link in chain for kind in type(link).__mro__)
    if "LengthFinishReasonError" in classes:
        return CutOffError()
    if "ContentFilterFinishReasonError" in classes or isinstance(error, exceptions.ModelRefusalError):
        return _refusal()
    if isinstance(error, exceptions.ContextOverflowError):
        return CallError("the prompt is longer than the model's window")
    if "Timeout" in classes:
        return TransientError("the model timed out")
    if re.search(r"ConnectError|ConnectionRefusedError", classes):
        return UnreachableError("the model's server could not be reached")
    status = _status(chain)
    if status in (None, 400, 403, 422, 500, 501) and request.logprobs and "logprobs" in str(error).lower():
        provider.gives_logprobs = False
        return TransientError("the model gives no log-probabilities", pause=0)
    if status in (400, 422, 501) and request.schema and _ABOUT_SCHEMAS.search(str(error)):
        provider.takes_schema = False
        return TransientError("the model has no structured output", pause=0)
    if status is None:
        # Anyone's model may raise anything, and its message may hold a key.
        return TransientError(f"the model failed with {type(error).__name__}")
    return _http_fault(status, chain, provider)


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


def _status(chain: list[BaseException]) -> int | None:
    stated = [getattr(link, name, None) for link in chain for name in ("status_code", "code")]
    implied = [status for kind, status in _STATUSES.items() if isinstance(chain[0], kind)]
    return next((status for status in (*stated, *implied) if isinstance(status, int) and status >= 400), None)


def _http_fault(status: int, chain: list[BaseException], provider: Provider) -> RuleoutError:
    whole = str(chain[0])
    if status == 401 or _WRONG_KEY.search(whole):
        return ServiceError(f"{provider.name} did not accept the key; check {provider.key_name}.")
    said = without_keys(_message(chain), provider.keys)
    if status == 402 or _SPENT_QUOTA.search(whole):
        return ServiceError(f"The quota for {provider.name} is spent: {said}.")
    if status == 403:
        return ServiceError(f"{provider.name} denied access; check {provider.key_name}. It said: {said}.")
    if status in (404, 405):
        return ServiceError(f"{provider.name} was not found; check --model and --base-url. The server said: {said}.")
    if status not in (408, 409, 429) and status < 500:
        return CallError(f"the model rejected the request with HTTP {status}: {said}")
    pause = pause_asked(getattr(getattr(chain[-1], "response", None), "headers", {}))
    if pause is None and (delay := _RETRY_DELAY.search(whole)):
        pause = float(delay[1])
    if status == 429:
        return RateLimitError("the model's rate limit was reached", pause)
    return TransientError(f"the model's server answered HTTP {status}", pause)


def _message(chain: list[BaseException]) -> str:
    body: Any = getattr(chain[-1], "body", None)
    stated = body.get("message") if isinstance(body, dict) else getattr(chain[-1], "message", None)
    return str(stated or chain[0])
