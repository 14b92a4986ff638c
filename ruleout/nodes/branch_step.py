"""What the steps of a candidate's branch have in common.

A call that fails marks the candidate and ends the branch's work. It never raises, which would cancel the others.
"""

from collections.abc import Awaitable, Callable
from functools import wraps

from ruleout.errors import CallError
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch, Update
from ruleout.scoring.candidates import PremiseState, failure_of

Work = Callable[[Branch, Dependencies], Awaitable[tuple[list[PremiseState], str]]]


def branch_step(work: Work) -> Callable[[Branch, Dependencies], Awaitable[Update]]:
    @wraps(work)
    async def step(branch: Branch, deps: Dependencies) -> Update:
        candidate = branch["candidate"].copy()
        label, summary = candidate["label"], "skipped"
        if candidate["failure"] is None:
            try:
                candidate["premises"], summary = await work(branch, deps)
            except CallError as error:
                failure = candidate["failure"] = failure_of(f"check {label}", error)
                summary = failure["message"]
        return {
            "candidate": candidate,
            "candidates": {label: candidate},
            "step": {"summary": summary, "candidate": label},
        }

    return step
