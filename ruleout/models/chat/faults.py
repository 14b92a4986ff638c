"""Sorts what a chat model's client raises: try again, give up on this call, or stop the run."""

import logging
import re
import traceback
from contextlib import suppress
from typing import Any

from langchain_core import exceptions

from ruleout.errors import CallError, OverloadError, RateLimitError, RuleoutError, ServiceError, TransientError
from ruleout.models.chat.providers import Provider, Request
from ruleout.services.keys import fit_to_show, without_keys
from ruleout.services.retries import pause_asked

_log = logging.getLogger(__name__)

_STATUSES = {
    exceptions.ModelInvalidRequestError: 400,
    exceptions.ModelAuthenticationError: 401,
    exceptions.ModelPermissionDeniedError: 403,
    exceptions.ModelNotFoundError: 404,
    exceptions.ModelRateLimitError: 429,
    exceptions.ModelAPIError: 500,
}
# A status alone misleads: Gemini answers a wrong key with 400, and a spent quota comes as 400, 402, 403 or 429.
_WRONG_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")
_SPENT_QUOTA = re.compile(
    r"insufficient.(?:quota|credit|balance|funds)|billing_hard_limit|PerDay"
    r"|credits? (?:balance )?(?:is|are|has been|have been) (?:too low|depleted|exhausted)",
    re.I,
)
_FILTERED = re.compile(r"moderation|flagged|content.?(?:filter|policy|management)", re.I)
_TOO_LONG = re.compile(r"context_length_exceeded|exceed_context_size|request too large", re.I)
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_ABOUT_SCHEMAS = re.compile(r"response_?format|schema|json mode|structured output|\btool|function.call", re.I)
_ABOUT_LIMITS = re.compile(r"max_(?:completion_|output_)?tokens|maximum context length", re.I)
_UNSUPPORTED = re.compile(r"unsupported|not supported|\bboth\b", re.I)
_BROKEN_OFF = re.compile(r"Connection\w*Error|TransportError|NetworkError|ProtocolError|IncompleteStream")
_UNREADABLE = re.compile(r"Unexpected response type|'choices'")
_BUGS = TypeError, AttributeError, NameError, LookupError, AssertionError, NotImplementedError


class UnreachableError(TransientError):
    """No connection could be made."""


class CutOffError(TransientError):
    def __init__(self) -> None:
        super().__init__("the model's reply was cut off", pause=0)


class RejectedError(CallError):
    """The service turned a request down, and has not said whether for its text or for good."""

    def __init__(self, status: int, said: str) -> None:
        super().__init__(f"the model rejected the request with HTTP {status}: {said}")
        self.status, self.said = status, said


class _AdaptedError(TransientError):
    """The service turned down an extra, and the next attempt does without it."""

    counts = False

    def __init__(self, message: str) -> None:
        super().__init__(message, pause=0)


def timed_out() -> CallError:
    return OverloadError("the model timed out")


def refused(said: str = "") -> CallError:
    return CallError("the model refused, or a safety filter blocked it" + (f": {said}" if said else ""))


def fault_of(error: Exception, provider: Provider, request: Request) -> RuleoutError:
    """What an error from the client means. Also notes on the provider any extra that it turned down."""
    classes = " ".join(kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__)
    if "LengthFinishReasonError" in classes:
        return CutOffError()
    if "ContentFilterFinishReasonError" in classes or isinstance(error, exceptions.ModelRefusalError):
        return refused()
    if re.search(r"ConnectError|ConnectTimeout|ConnectionRefusedError", classes) or type(error) is ConnectionError:
        return UnreachableError("the model's server could not be reached")
    if "Timeout" in classes:
        return timed_out()
    body = _body(error)
    status, whole = _status(error, body), f"{error} {body}"
    if adapted := _adapt(status, whole, provider, request):
        return _AdaptedError(adapted)
    if isinstance(error, exceptions.ContextOverflowError) or _TOO_LONG.search(whole):
        return CallError("the prompt is longer than the model's window")
    if status is not None:
        said = body.get("message") or _detail(error, "message") or _detail(error, "error") or error
        return _http_fault(status, fit_to_show(str(said), provider.keys), whole, error, provider)
    if _BROKEN_OFF.search(classes):
        return TransientError("the connection to the model broke off")
    if "JSONDecodeError" in classes or _detail(error, "response") is not None or _UNREADABLE.search(whole):
        return TransientError("the server's reply was not a chat completion")
    return _unexpected(error, provider)


def _adapt(status: int | None, whole: str, provider: Provider, request: Request) -> str | None:
    if status in (None, 400, 403, 422, 500, 501) and request.logprobs and "logprobs" in whole.lower():
        provider.gives_logprobs = False
        return "the model gives no log-probabilities"
    if status not in (400, 422, 501):
        return None
    if request.longest_reply and _ABOUT_LIMITS.search(whole):
        if provider.sends_old_limit and _UNSUPPORTED.search(whole):
            provider.sends_old_limit = False
            return "the model takes no max_tokens"
        if request.longest_reply > 1024:
            provider.highest_limit = request.longest_reply // 2
            return "the model takes no limit so high"
    if request.schema and _ABOUT_SCHEMAS.search(whole):
        provider.takes_schema = False
        return "the model has no structured output"
    return None


def _http_fault(status: int, said: str, whole: str, error: Exception, provider: Provider) -> RuleoutError:
    if status == 401 or _WRONG_KEY.search(whole):
        # Not in its own words, which may quote a part of the key.
        fault = "did not accept the key" if provider.has_key else "needs a key, and was sent none"
        return ServiceError(f"{provider.name} {fault}; {provider.key_advice}.")
    if status in (400, 403, 422) and _FILTERED.search(whole):
        return refused(said)
    if status == 402 or _SPENT_QUOTA.search(whole):
        return ServiceError(f"The quota for {provider.name} is spent: {said}.")
    if status in (404, 405):
        return ServiceError(f"{provider.name} was not found; check --model and --base-url. The server said: {said}.")
    if status not in (408, 409, 429) and status < 500:
        return RejectedError(status, said)
    pause = pause_asked(getattr(_detail(error, "response"), "headers", {}))
    if pause is None and (delay := _RETRY_DELAY.search(whole)):
        pause = float(delay[1])
    if status == 429:
        return RateLimitError(f"the rate limit of {provider.name} was reached: {said}", pause)
    return TransientError(f"the model's server answered HTTP {status}: {said}", pause)


def _unexpected(error: Exception, provider: Provider) -> CallError:
    """Logs the traceback. A result gets only the error's name, since anyone's message may hold a key."""
    name = type(error).__name__
    trace = without_keys("".join(traceback.format_exception(error)), provider.keys)
    _log.error("Unexpected %s in a call to %s\n%s", name, provider.name, trace.rstrip())
    if isinstance(error, _BUGS):
        return CallError(f"a bug in ruleout or in the model's client raised {name}; its traceback was logged")
    return TransientError(f"the model failed with {name}")


def _causes(error: BaseException | None, depth: int = 5) -> list[BaseException]:
    """LangChain's error wraps the client's, which wraps its HTTP library's. Each knows a part of what happened."""
    return [error, *_causes(error.__cause__, depth - 1)] if error is not None and depth else []


def _detail(error: Exception, name: str) -> Any:
    return next((value for cause in _causes(error) if (value := getattr(cause, name, None)) is not None), None)


def _body(error: Exception) -> dict[str, Any]:
    """The service's own account of the error. A gateway may send that inside a 200, on which the client trips."""
    body = _detail(error, "body") or next((part for part in error.args if isinstance(part, dict)), None)
    if body is None:
        with suppress(AttributeError, ValueError, RuntimeError):
            sent = _detail(error, "response").json()
            body = {"error": sent.get("error")}
    inner = body.get("error", body) if isinstance(body, dict) else body
    return inner if isinstance(inner, dict) else {"message": inner} if inner else {}


def _status(error: Exception, body: dict[str, Any]) -> int | None:
    implied = [status for kind, status in _STATUSES.items() if isinstance(error, kind)]
    stated = _detail(error, "status_code"), _detail(error, "code"), body.get("code")
    statuses = (*stated, *implied, 500 if body else None)
    return next((status for status in statuses if isinstance(status, int) and 400 <= status < 600), None)
