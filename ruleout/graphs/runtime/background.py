"""One event loop on a thread of its own, so that sync callers can run async code, even inside a running loop."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ruleout-loop", daemon=True).start()
    return loop


@contextmanager
def in_background(work: Coroutine[Any, Any, T]) -> Iterator[Future[T]]:
    """The work sees the caller's context variables, and is cancelled if the caller leaves early."""
    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        yield future
    finally:
        future.cancel()


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    with in_background(work) as future:
        return future.result()
