"""Paces the calls to one service: they slow down together when it pushes back, and speed up as it recovers."""

import threading
import time
from asyncio import wrap_future
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import NamedTuple

from ruleout.errors import OverloadError, ServiceError
from ruleout.files.forking import per_process

FIRST_PAUSE = 0.5
_LONGEST_GAP = 120  # In first pauses: a minute, the window of most rate limits.
_LONGEST_PAUSE = 120  # Seconds.
_MOST_SETBACKS = 9  # The gaps between them add up to two minutes.
_EASING = 0.75


class Turn(NamedTuple):
    """Leave to send one request."""

    era: int
    """How often the pace had been cut by then. Requests of one era that fail together cut it only once."""
    crowd: int
    """The requests then in flight, this one included."""


class Pacer:
    """Keeps a limit on the requests in flight, and a gap between their starts. Any thread or event loop may use it."""

    _limit: float
    _gap: float
    _next_start: float

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._lock = threading.RLock()
        self._waiting: deque[Future[Turn]] = deque()
        self._alarm: threading.Timer | None = None
        self._in_flight = self._era = 0
        self._reset()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Turn]:
        """Waits in line, outside any thread pool, so that calls to other services go on."""
        place: Future[Turn] = Future()
        with self._lock:
            if not self._in_flight and time.monotonic() > self._next_start + _LONGEST_PAUSE:
                self._reset()
            self._waiting.append(place)
            self._admit()
        try:
            yield await wrap_future(place)
        finally:
            with self._lock:
                if not place.cancel():
                    self._in_flight -= 1
                self._admit()

    def answered(self, turn: Turn, share_of_timeout: float) -> None:
        """Speeds up, but to no more requests at once than a server that takes them one by one would finish in time."""
        with self._lock:
            self._setbacks = 0
            if turn.era == self._era:
                self._gap = self._gap * _EASING if self._gap > FIRST_PAUSE / 50 else 0.0
                affordable = turn.crowd * min(2.0, _EASING / max(share_of_timeout, 0.01))
                self._limit = min(self._concurrency, max(self._limit + 0.05, affordable))

    def limited(self, turn: Turn, error: OverloadError) -> None:
        """After a 429: half as many at once, twice as far apart, and none until the service's pause is over."""
        with self._lock:
            if error.pause is not None and error.pause > _LONGEST_PAUSE:
                raise ServiceError(f"Stopped, because of a pause of {error.pause:,.0f} s: {error}.")
            if self._set_back(turn, error):
                self._limit = max(1.0, min(self._limit, self._in_flight) / 2)
                self._gap = min(max(2 * self._gap, FIRST_PAUSE), _LONGEST_GAP * FIRST_PAUSE)
            self._next_start = max(self._next_start, time.monotonic() + max(self._gap, error.pause or 0))

    def timed_out(self, turn: Turn, error: OverloadError) -> None:
        """One request at a time, since the server may still be working through those that were given up."""
        with self._lock:
            if self._set_back(turn, error):
                self._limit = 1.0

    def _set_back(self, turn: Turn, error: OverloadError) -> bool:
        """Whether the request was sent at the present pace. Raises once slowing down has stopped helping."""
        if turn.era != self._era:
            return False
        self._era += 1
        self._setbacks += 1
        if self._setbacks >= _MOST_SETBACKS:
            self._reset()
            raise ServiceError(f"Stopped after {_MOST_SETBACKS} ever slower attempts in a row: {error}.")
        return True

    def _reset(self) -> None:
        self._limit = float(self._concurrency)
        self._gap = self._next_start = 0.0
        self._setbacks = 0

    def _admit(self) -> None:
        with self._lock:
            while self._waiting and self._in_flight + 1 <= self._limit:
                if (delay := self._next_start - time.monotonic()) > 0:
                    self._wake_in(delay)
                    return
                place = self._waiting.popleft()
                if place.set_running_or_notify_cancel():
                    self._in_flight += 1
                    self._next_start = time.monotonic() + self._gap
                    place.set_result(Turn(self._era, self._in_flight))

    def _wake_in(self, delay: float) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = threading.Timer(delay, self._admit)
        self._alarm.daemon = True
        self._alarm.start()


@per_process
def pacer_for(service: str, concurrency: int) -> Pacer:
    """The one that all graphs in the process share."""
    return Pacer(concurrency)
