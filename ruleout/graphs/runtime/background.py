"""One event loop on a thread of its own, so that sync callers can run async code, even inside a running loop."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from ruleout.files.forking import per_process

T = TypeVar("T")


@per_process
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ruleout-loop", daemon=True).start()
    return loop


@contextmanager
def in_background(work: Coroutine[Any, Any, T]) -> Iterator[Future[T]]:
    """Starts the work, which sees the caller's context variables and is cancelled if the caller leaves early."""
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        yield future
    finally:
        future.cancel()


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    with in_background(work) as future:
        return future.result()
