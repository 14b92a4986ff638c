"""Keeps a run within LangGraph's limit on supersteps."""

from ruleout.graphs.runtime.schemas import Run

_MOST_STEPS = 24  # Inside a pipe or a batch, LangGraph allows 25.
_STEPS_FOR_A_ROUND = 5
_STEPS_FOR_A_REVIEW = 4
_STEPS_TO_FINISH = 2


def has_steps_for_a_round(state: Run, review: bool) -> bool:
    """A long run ends at the same point however it was called, unless the caller's own limit is lower."""
    needed = _STEPS_FOR_A_ROUND + (_STEPS_FOR_A_REVIEW if review else 0) + _STEPS_TO_FINISH
    taken = _STEPS_FOR_A_ROUND * state["round"]
    return taken + needed <= _MOST_STEPS and state["remaining_steps"] > needed
