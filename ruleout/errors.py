"""The errors that ruleout raises on purpose. Each message is one line that names the cause."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class RuleoutError(Exception):
    """Base of them all."""


class InputError(RuleoutError, ValueError):
    """The question, a setting or a file cannot be used as given."""


class ModelError(InputError):
    """The named model cannot be downloaded or loaded."""


class CallError(RuleoutError):
    """One call to a model or a search failed. The graph records it and goes on."""


class BudgetError(CallError):
    """The call was not made, because the budget is spent."""


class TransientError(CallError):
    """The same call may succeed if it is made again, after `pause` seconds where that is known."""

    def __init__(self, message: str, pause: float | None = None) -> None:
        super().__init__(message)
        self.pause = pause


class RateLimitError(TransientError):
    """The service asks for fewer calls."""


class ServiceError(RuleoutError):
    """No call can succeed until the user acts, as with a wrong key or a spent quota. The run stops."""


def invalid(error: "ValidationError") -> InputError:
    """The first of pydantic's complaints, as one line."""
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return cause
    return InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
