"""The errors that ruleout raises on purpose. Each message is one line that names the cause."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_FLAG = re.compile(
    r"(?<![\w-])--(max-[a-z-]+|base-url|api-key-env|self-ask|model|judge|docs|web|context|strategy|effort|examples"
    r"|shots|prompts|calibration|timeout|concurrency|scheduler|survival|format|limit|out)\b(?!-)"
)
_on_command_line = False


@contextmanager
def command_line() -> Iterator[None]:
    """While it lasts, errors name settings as flags. It holds for every thread."""
    global _on_command_line
    _on_command_line = True
    try:
        yield
    finally:
        _on_command_line = False


class RuleoutError(Exception):
    """Base of them all. A message names a setting as `--max-calls`, which a Python caller reads as `max_calls=`."""

    def __str__(self) -> str:
        message = super().__str__()
        return message if _on_command_line else _FLAG.sub(lambda flag: f"{flag[1].replace('-', '_')}=", message)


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

    counts = True
    """Towards the call's few attempts. One that failed only because of the pace, or of an extra, does not."""

    def __init__(self, message: str, pause: float | None = None) -> None:
        super().__init__(message)
        self.pause = pause


class OverloadError(TransientError):
    """The service has more calls than it can take, so all of them should slow down."""


class RateLimitError(OverloadError):
    """The service asks for fewer calls."""


class ServiceError(RuleoutError):
    """No call can succeed until the user acts, as with a wrong key or a spent quota. The run stops."""


def invalid(error: "ValidationError") -> InputError:
    """The first of pydantic's complaints, as one line."""
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return cause
    return InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
