"""Makes a call to a service at the shared pace, again if it fails, or stops a run whose calls cannot succeed."""

import contextvars
import random
import re
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from ruleout.errors import CallError, OverloadError, RateLimitError, ServiceError, TransientError
from ruleout.services import pacing
from ruleout.services.pool import in_pool, within

T = TypeVar("T")

_ATTEMPTS = 3
_LONGEST_WAIT = 120  # Seconds.


@dataclass
class Halt:
    """Shared by calls that must not be sent once one of them has met a fault that only the user can mend."""

    reason: ServiceError | None = None


batch_halt: contextvars.ContextVar[Halt | None] = contextvars.ContextVar("ruleout_batch_halt", default=None)

Send = Callable[[Callable[[], T]], T]
"""Sends a request, and returns its reply or raises within the time-out."""


class Service:
    """One user's way to a service. All that have the same `identity` share their pace."""

    def __init__(self, identity: str, concurrency: int, timeout: float, timed_out: Callable[[], CallError]) -> None:
        self._identity, self._concurrency = identity, concurrency
        self._timeout, self._timed_out = timeout, timed_out
        self._halt = Halt()

    async def request(self, work: Callable[[Send[T]], T]) -> T:
        """Runs `work` in the pool when its turn comes. It may block before it sends, and that time is not counted."""
        halt, cancelled = batch_halt.get() or self._halt, threading.Event()
        pacer, seconds = pacing.pacer_for(self._identity, self._concurrency), 0.0

        def send(request: Callable[[], T]) -> T:
            nonlocal seconds
            if halt.reason:
                raise ServiceError(*halt.reason.args)
            if cancelled.is_set():
                raise CallError("the call was cancelled")
            started = time.monotonic()
            try:
                return within(request, self._timeout, self._timed_out)
            finally:
                seconds = time.monotonic() - started

        def paced(turn: pacing.Turn) -> T:
            try:
                reply = work(send)
            except OverloadError as error:
                error.counts = turn.crowd == 1 and not isinstance(error, RateLimitError)
                (pacer.limited if isinstance(error, RateLimitError) else pacer.timed_out)(turn, error)
                raise
            pacer.answered(turn, seconds / self._timeout)
            return reply

        def halting(turn: pacing.Turn) -> T:
            try:
                return paced(turn)
            except ServiceError as error:
                if not halt.reason:
                    halt.reason, self._halt = error, Halt()  # A later run tries afresh.
                raise

        try:
            async with pacer.turn() as turn:
                return await in_pool(lambda: halting(turn), self._concurrency)
        finally:
            cancelled.set()


async def retried(attempt: Callable[[], Awaitable[T]]) -> T:
    """The only layer that retries. Any error but a TransientError, and so any bug, passes through at once."""
    failures = 0

    def is_spent(state: RetryCallState) -> bool:
        nonlocal failures
        failures += _error(state).counts
        return failures >= _ATTEMPTS

    def give_up(state: RetryCallState) -> T:
        raise CallError(f"{_error(state)} ({state.attempt_number} attempts)") from _error(state)

    async def once() -> T:
        return await attempt()

    retrying = AsyncRetrying(
        retry=retry_if_exception_type(TransientError), stop=is_spent, wait=_pause, retry_error_callback=give_up
    )
    return await retrying(once)


def _pause(state: RetryCallState) -> float:
    error = _error(state)
    if isinstance(error, OverloadError):
        return 0.0  # The pacer holds it back, with all the others.
    doubling = pacing.FIRST_PAUSE * 2.0 ** min(state.attempt_number - 1, _ATTEMPTS)
    return (doubling if error.pause is None else min(error.pause, _LONGEST_WAIT)) * random.uniform(1, 1.25)


def _error(state: RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error


def pause_asked(headers: Mapping[str, str]) -> float | None:
    """Retry-After is a number of seconds or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
