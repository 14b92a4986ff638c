"""The subgraph that checks one candidate, and how a run fans out into it."""

from collections.abc import Sequence
from itertools import pairwise

from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, StateGraph
from langgraph.types import Send

from ruleout.graphs.runtime.events import announce_check
from ruleout.graphs.runtime.schemas import BranchRun
from ruleout.graphs.runtime.wiring import Builder, add_nodes
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch, BranchReport, Node, State
from ruleout.scoring.candidates import CandidateState
from ruleout.scoring.trace import calls_left


def add_branch(graph: Builder, deps: Dependencies, node: str, **steps: Node) -> None:
    """A subgraph that takes one candidate through the steps, in order."""
    branch: Builder = StateGraph(BranchRun, output_schema=BranchReport)
    add_nodes(branch, deps, **steps)
    for step, following in pairwise([START, *steps]):
        branch.add_edge(step, following)

    # Events from inside a subgraph reach only callers who pass `subgraphs=True`.
    def announce(report: BranchReport) -> BranchReport:
        announce_check(report, deps.calibration)
        # Under `astream_events` the subgraph is streamed, and gives its whole state.
        return BranchReport(candidates=report["candidates"], steps=report["steps"])

    async def announce_in_loop(report: BranchReport) -> BranchReport:
        return announce(report)

    graph.add_node(node, branch.compile(name=node) | RunnableLambda(announce, announce_in_loop))


def branches(state: State, candidates: Sequence[CandidateState], wide: bool = False, node: str = "check") -> list[Send]:
    """The calls that are left are shared out in advance, so parallel branches cannot overspend."""
    each, spare = divmod(calls_left(state), len(candidates) or 1)
    return [
        Send(
            node,
            Branch(
                problem=state["problem"],
                negated=state["negated"],
                passages=state["passages"],
                wide=wide or state["wide"],
                round=state["round"],
                budget=each + (place < spare),
                candidate={**candidate, "failure": None},
                candidates={},
                steps=[],
            ),
        )
        for place, candidate in enumerate(candidates)
    ]
