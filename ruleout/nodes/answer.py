"""The last node: writes the result."""

from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.report import report
from ruleout.nodes.state import State, Update
from ruleout.scoring.decision import after_outages, as_chosen, decide


async def answer(state: State, deps: Dependencies) -> Update:
    return report(state, deps, after_outages(decide(state, deps.policy(state["problem"])), state))


async def answer_as_chosen(state: State, deps: Dependencies) -> Update:
    """For the strategies that have no notion of doubt."""
    return report(state, deps, as_chosen(state, state["chosen"], state["fallback"]))
