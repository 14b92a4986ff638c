"""Holds what a forked child cannot share with its parent: threads, locks, and models that have threads inside."""

import os
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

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
