"""Runs calls side by side, with one limit on those in flight for the whole process."""

import asyncio
import contextvars
import threading
from asyncio import wrap_future
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future, wait
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from ruleout.files.forking import per_process

T = TypeVar("T")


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
            _fulfil(*self._waiting.get())


def _fulfil(future: Future[T], call: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)


_pool = per_process(_Pool)


async def in_pool(call: Callable[[], T], size: int, name: str = "hosted") -> T:
    """Runs a sync client in a pool that the whole process shares. Cancelling drops a call that is still queued.

    An async client would be bound to the event loop that first used it. The context carries LangChain's config.
    """
    return await wrap_future(_pool(name, size).start(call))


def within(call: Callable[[], T], seconds: float, timed_out: Callable[[], Exception]) -> T:
    """Gives up on a call after `seconds`, and leaves it to end on its own.

    A client's own time-out starts again with each byte, so it never ends a reply that trickles in.
    """
    future: Future[T] = Future()
    arguments = future, partial(contextvars.copy_context().run, call)
    threading.Thread(target=_fulfil, args=arguments, name="ruleout-request", daemon=True).start()
    if not wait([future], seconds).done:
        raise timed_out()
    return future.result()


async def gather_all(calls: Iterable[Awaitable[T]]) -> list[T]:
    """Runs the calls side by side, and waits for all even if one fails, so that each that was paid for is counted."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return cast(list[T], results)
