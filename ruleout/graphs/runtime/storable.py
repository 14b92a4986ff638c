"""Makes a graph's input fit for a checkpoint. LangGraph saves it before any node can look at it."""

from typing import Any

from ruleout.errors import InputError
from ruleout.question import DEEPEST_EXTRA, is_too_deep, levels_of

_INTEGERS = range(-(2**63), 2**64)  # What MessagePack holds.


def storable(given: Any, checkpointed: bool) -> Any:
    """The input with a space for each NUL, which PostgreSQL refuses in text. Refuses what no saver can store."""
    if not isinstance(given, dict):
        return given
    for name, value in given.items() if checkpointed else ():
        if any(map(is_too_deep, value.values() if isinstance(value, dict) else [value])):
            raise InputError(f"The field {name} is nested deeper than the limit of {DEEPEST_EXTRA} levels.")
        if any(type(item) is int and item not in _INTEGERS for level in levels_of(value) for item in level):
            raise InputError(f"The field {name} holds a number too large for a checkpoint; give it as a string.")
    return {name: value.replace("\0", " ") if isinstance(value, str) else value for name, value in given.items()}
