"""The subgraph that checks one candidate, and how a run fans out into it."""

from collections.abc import Sequence
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Send

from ruleout.graphs.wiring import Builder, add_nodes
from ruleout.nodes.check import entail, gather, infer
from ruleout.nodes.state import Branch, BranchReport, Candidate, State, Tools, calls_left


def branch_graph(tools: Tools) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph: Builder = StateGraph(Branch, output_schema=BranchReport)
    add_nodes(graph, tools, infer=infer, gather=gather, entail=entail)
    graph.add_edge(START, "infer")
    graph.add_edge("infer", "gather")
    graph.add_edge("gather", "entail")
    return graph.compile(name="check")


def branches(state: State, candidates: Sequence[Candidate], wide: bool = False) -> list[Send]:
    """The calls that are left are shared out in advance, so parallel branches cannot overspend."""
    each, spare = divmod(calls_left(state), len(candidates) or 1)
    return [
        Send(
            "check",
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
