"""Holds what a forked child cannot share with its parent: threads, locks, and models that have threads inside."""

import os
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet

P = ParamSpec("P")
T = TypeVar("T")


def in_forked_child(reset: Callable[[], object]) -> None:
    """Has `reset` called in each child, straight after the fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reset)


def abandon(inherited: object) -> None:
    """Keeps a parent's object alive for good, since its destructor would wait for threads that the child lacks."""
    import ctypes

    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


def on_new_thread(call: Callable[[], T]) -> T:
    """Runs a call that uses OpenMP. That ties its workers to the calling thread, and a child would wait for them."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


class ProcessLock:
    """A lock between threads that a forked child finds free, though a thread of its parent held it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        _locks.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


def _free_locks() -> None:
    for lock in _locks:
        lock._lock = threading.Lock()


_locks: WeakSet[ProcessLock] = WeakSet()
in_forked_child(_free_locks)


def per_process(make: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but `make` runs once however many threads ask, and again in a forked child."""
    made: dict[Hashable, Any] = {}
    lock = threading.RLock()

    def reset() -> None:
        nonlocal made, lock
        abandon(made)
        made, lock = {}, threading.RLock()

    @wraps(make)
    def get(*args: P.args, **kwargs: P.kwargs) -> T:
        key = (args, tuple(kwargs.items()))
        if key not in made:
            with lock:
                if key not in made:
                    made[key] = make(*args, **kwargs)
        value: T = made[key]
        return value

    in_forked_child(reset)
    return get
