"""Keeps a forked child off its parent's open connections, where each could read the other's replies."""

from collections.abc import Iterator
from types import ModuleType
from typing import Any
from weakref import WeakSet

from ruleout.files.forking import in_forked_child

_DEEPEST = 9
_POOLS = {("httpcore", "ConnectionPool"), ("httpcore2", "ConnectionPool"), ("requests", "Session")}
_pools: WeakSet[Any] = WeakSet()


def close_in_forked_child(client: object) -> None:
    """Notes the connection pools inside a client. Call it after a request, since some clients make theirs late.

    It looks for them, because each of LangChain's chat models keeps its pool somewhere else.
    """
    level, seen = [client], {id(client)}
    for _ in range(_DEEPEST):
        _pools.update(part for part in level if _is_a_pool(part))
        inside = {id(part): part for whole in level if not _is_a_pool(whole) for part in _parts(whole)}
        level = [part for key, part in inside.items() if key not in seen]
        seen |= inside.keys()


def _is_a_pool(part: object) -> bool:
    names = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(part).__mro__}
    return not names.isdisjoint(_POOLS)


def _parts(whole: object) -> Iterator[object]:
    fields = {**getattr(whole, "__dict__", {}), **(getattr(whole, "__pydantic_private__", None) or {})}
    values = [*fields.values(), *fields.get("_mounts", {}).values()]  # A proxy's transport is a mount.
    return (part for part in values if hasattr(part, "__dict__") and not isinstance(part, type | ModuleType))


def _close() -> None:
    """Closes only the child's copy of each socket, which sends nothing. The pools stay usable."""
    for pool in _pools:
        for part in getattr(pool, "connections", [pool]):  # httpcore's own `close` would take a lock.
            part.close()


in_forked_child(_close)
