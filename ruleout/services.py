"""What calls to hosted models and to web search share: keys, one limit on calls in flight, and retries."""

import asyncio
import contextvars
import os
import random
import re
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from itertools import count
from typing import TypeVar

from pydantic import HttpUrl, ValidationError

from ruleout.errors import CallError, InputError, RateLimitError, ServiceError, TransientError

T = TypeVar("T")

_ATTEMPTS = 3
_ATTEMPTS_WHEN_LIMITED = 8  # The pauses then add up to a minute, the window of most rate limits.
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 120


def read_key(*variables: str) -> str | None:
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            # An HTTP library's complaint about such a header would quote it.
            if not re.fullmatch(r"[!-~]+", key):
                raise InputError(f"{variable} holds a space or another character that no key has.")
            return key
    return None


def checked_url(url: str, name: str) -> str:
    try:
        HttpUrl(url)
    except ValidationError:
        raise InputError(f"{name} must be an http or https address, such as http://localhost:8080/v1.") from None
    return url.strip().rstrip("/")


def without_keys(message: str, keys: Iterable[str]) -> str:
    """A service's own words, fit to show: one short line."""
    for key in filter(None, keys):
        message = message.replace(key, "***")
    return " ".join(message.split())[:240].rstrip(".")


@cache
def _pool(name: str, size: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(size, thread_name_prefix=f"ruleout-{name}")


async def in_pool(call: Callable[[], T], size: int, name: str = "hosted") -> T:
    """Runs a sync client in a pool that the whole process shares. Cancelling drops a call that is still queued.

    An async client would be bound to the event loop that first used it. The context carries LangChain's config.
    """
    return await asyncio.wrap_future(_pool(name, size).submit(contextvars.copy_context().run, call))


async def retried(attempt: Callable[[], Awaitable[T]]) -> T:
    """The only layer that retries. It pauses outside the pool, so other calls go on."""
    for made in count(1):
        try:
            return await attempt()
        except TransientError as error:
            if error.pause is not None and error.pause > _LONGEST_PAUSE:
                raise ServiceError(f"Stopped, because {error} and asks for a pause of {error.pause:,.0f} s.") from None
            if made >= (_ATTEMPTS_WHEN_LIMITED if isinstance(error, RateLimitError) else _ATTEMPTS):
                raise CallError(f"{error} ({made} attempts)") from error
            pause = _FIRST_PAUSE * 2 ** (made - 1) if error.pause is None else error.pause
            await asyncio.sleep(pause * random.uniform(1, 1.25))
    raise AssertionError("unreachable")


def pause_asked(headers: Mapping[str, str]) -> float | None:
    """Retry-After is a number of seconds or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
