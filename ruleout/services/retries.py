"""Makes a failed call again, or stops a run whose calls cannot succeed."""

import contextvars
import random
import re
import time
from asyncio import sleep
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

from ruleout.errors import CallError, RateLimitError, ServiceError, TransientError

T = TypeVar("T")

_ATTEMPTS = 3
_ATTEMPTS_WHEN_LIMITED = 8  # The pauses then add up to a minute, the window of most rate limits.
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 120


@dataclass
class Halt:
    """Shared by calls that must not be sent once one of them has met a fault that only the user can mend."""

    reason: ServiceError | None = None


batch_halt: contextvars.ContextVar[Halt | None] = contextvars.ContextVar("ruleout_batch_halt", default=None)


async def retried(attempt: Callable[[], Awaitable[T]]) -> T:
    """The only layer that retries. It pauses outside the pool, so other calls go on."""
    made = 0
    while True:
        made += 1
        try:
            return await attempt()
        except TransientError as error:
            if error.pause is not None and error.pause > _LONGEST_PAUSE:
                raise ServiceError(f"Stopped, because {error} and asks for a pause of {error.pause:,.0f} s.") from None
            if made >= (_ATTEMPTS_WHEN_LIMITED if isinstance(error, RateLimitError) else _ATTEMPTS):
                raise CallError(f"{error} ({made} attempts)") from error
            pause = _FIRST_PAUSE * 2 ** (made - 1) if error.pause is None else error.pause
            await sleep(pause * random.uniform(1, 1.25))


def pause_asked(headers: Mapping[str, str]) -> float | None:
    """Retry-After is a number of seconds or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0.0, mktime_tz(date) - time.time()) if date else None
