"""Lets the branches of one question share a request, so that evidence, wording and schema are sent once."""

import asyncio
import contextvars
import math
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from ruleout.models.meter import current_meter
from ruleout.question import Problem

Case = TypeVar("Case")
Outcome = TypeVar("Outcome")

_MOST_CANDIDATES = 5  # A longer reply is slower, so more candidates get more requests, side by side.
_PATIENCE = 0.25
"""Seconds to wait for the next branch, which may never come: it may have failed, or have nothing to ask."""


def requests_for(candidates: int) -> int:
    return math.ceil(candidates / _MOST_CANDIDATES)


class _Member(NamedTuple):
    candidate: str
    case: Any
    context: contextvars.Context
    """Its branch's call budget and callbacks."""


@dataclass
class _Group:
    problem: Problem
    """Held, so that no later run gets the id of one that was cancelled."""
    members: list[_Member] = field(default_factory=list)
    closed: asyncio.Event = field(default_factory=asyncio.Event)
    closing: asyncio.TimerHandle | None = None
    requests: dict[str, asyncio.Task[Any]] = field(default_factory=dict)

    def group_of(self, candidate: str) -> list[_Member]:
        """Sorted, so that who came first changes no prompt."""
        candidates = sorted({member.candidate for member in self.members})
        count = requests_for(len(candidates))
        chosen = candidates[candidates.index(candidate) % count :: count]
        return [member for name in chosen for member in self.members if member.candidate == name]


class Sharing(Generic[Case, Outcome]):
    """A branch that comes late makes a request of its own, so only the cost depends on timing."""

    def __init__(self, request: Callable[[list[Case]], Coroutine[Any, Any, list[Outcome]]]) -> None:
        self._request = request
        self._open: dict[int, _Group] = {}

    async def ask(self, problem: Problem, candidate: str, case: Case, expected: int) -> Outcome:
        """Waits until `expected` candidates have asked, or none has for a while."""
        # Equal questions may be two tenants'. Nodes copy a problem, but its list of options is one run's own.
        run, member = id(problem["options"]), _Member(candidate, case, contextvars.copy_context())
        party = self._open.setdefault(run, _Group(problem))
        party.members.append(member)
        if party.closing:
            party.closing.cancel()
        complete = len({other.candidate for other in party.members}) >= expected
        party.closing = asyncio.get_running_loop().call_later(0 if complete else _PATIENCE, self._close, run)
        await party.closed.wait()

        group = party.group_of(candidate)
        first = group[0].candidate
        if first not in party.requests:
            payer = max(group, key=_calls_left)
            request = self._request([other.case for other in group])
            party.requests[first] = asyncio.create_task(request, context=payer.context)
        outcomes: list[Outcome] = await party.requests[first]
        return next(outcome for other, outcome in zip(group, outcomes, strict=True) if other is member)

    def _close(self, run: int) -> None:
        self._open.pop(run).closed.set()


def _calls_left(member: _Member) -> int:
    meter = member.context.get(current_meter)
    return meter.allowance - meter.calls if meter else 0
