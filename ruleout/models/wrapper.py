"""The base of Reasoners that pass their work on to others. It follows the protocol, so a new method needs no code."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any, TypeVar

from ruleout.models.reasoner import Reasoner

T = TypeVar("T")
Method = Callable[..., Awaitable[Any]]

_MEMBERS = [name for name in (*Reasoner.__annotations__, *vars(Reasoner)) if not name.startswith("_")]


class Wrapper:
    def __init__(self, model: Reasoner, method: Callable[[str], Method] | None = None) -> None:
        """Takes from `model` each member that the subclass lacks; or, if it is async, from `method` by its name."""
        for name in _MEMBERS:
            if not hasattr(type(self), name):
                is_async = iscoroutinefunction(getattr(Reasoner, name, None))
                setattr(self, name, method(name) if method and is_async else getattr(model, name))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...


def with_variable(method: Method, variable: ContextVar[T], value: T) -> Method:
    """The method, with a context variable set while it runs."""

    async def call(*arguments: Any, **keywords: Any) -> Any:
        token = variable.set(value)
        try:
            return await method(*arguments, **keywords)
        finally:
            variable.reset(token)

    return call
