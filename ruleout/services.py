"""What calls to hosted models and to web search share: keys, one limit on calls in flight, and retries."""

import contextvars
import os
import random
import re
import threading
import time
from asyncio import sleep, wrap_future
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

from pydantic import HttpUrl, ValidationError

from ruleout.errors import CallError, InputError, RateLimitError, ServiceError, TransientError
from ruleout.sentences import one_line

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
    return one_line(message)[:240].rstrip(".")


@dataclass
class Halt:
    """Shared by calls that must not be sent once one of them has met a fault that only the user can mend."""

    reason: ServiceError | None = None


batch_halt: contextvars.ContextVar[Halt | None] = contextvars.ContextVar("ruleout_batch_halt", default=None)


class _Pool:
    """A ThreadPoolExecutor would hold a stopped program until its calls in flight had timed out."""

    def __init__(self, name: str, size: int) -> None:
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        for _ in range(size):
            threading.Thread(target=self._work, name=f"ruleout-{name}", daemon=True).start()

    def start(self, call: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.put((future, partial(contextvars.copy_context().run, call)))
        return future

    def _work(self) -> None:
        while True:
            future, call = self._waiting.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)


_pool = cache(_Pool)
_opening = threading.Lock()


async def in_pool(call: Callable[[], T], size: int, name: str = "hosted") -> T:
    """Runs a sync client in a pool that the whole process shares. Cancelling drops a call that is still queued.

    An async client would be bound to the event loop that first used it. The context carries LangChain's config.
    """
    with _opening:
        pool = _pool(name, size)
    return await wrap_future(pool.start(call))


async def retried(attempt: Callable[[], Awaitable[T]]) -> T:
    """The only layer that retries. It pauses outside the pool, so other calls go on."""
    made = 0
    while True:
        made += 1
        try:
            return await attempt()
        except TransientError as error:
            if error.pause is not None and error.pause > _LONGEST_PAUSE:
                raise ServiceError(f"Stopped, because {error} and asks for a pause of {error.pause:,.0f} s.") from None
            if made >= (_ATTEMPTS_WHEN_LIMITED if isinstance(error, RateLimitError) else _ATTEMPTS):
                raise CallError(f"{error} ({made} attempts)") from error
            pause = _FIRST_PAUSE * 2 ** (made - 1) if error.pause is None else error.pause
            await sleep(pause * random.uniform(1, 1.25))


def pause_asked(headers: Mapping[str, str]) -> float | None:
    """Retry-After is a number of seconds or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
