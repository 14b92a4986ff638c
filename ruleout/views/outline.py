"""What a drawing shows of a compiled graph: its nodes, its edges, and which of those lead back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

from langchain_core.runnables.graph import Edge
from langchain_core.runnables.graph import Graph as Drawable
from langgraph.graph import END, START
from langgraph.graph.state import CompiledStateGraph

from ruleout.graphs.eliminator import compile_graph, make_dependencies
from ruleout.graphs.verify import Verifier

Hop = tuple[str, str]


@dataclass(frozen=True)
class Outline:
    drawable: Drawable
    """A subgraph's nodes are named `subgraph:node`."""
    ways_back: frozenset[Hop]
    branches_for: str = "candidate"

    @classmethod
    def of(cls, graph: CompiledStateGraph[Any, Any, Any, Any]) -> "Outline":
        drawable = graph.get_graph(xray=True)
        drawable = replace(drawable, edges=[_labelled(edge, drawable.edges) for edge in drawable.edges])
        # Nodes are declared in the order in which they first run.
        place = {name: number for number, name in enumerate([*graph.nodes, END])}
        hops = {(edge.source, edge.target) for edge in drawable.edges}
        upward = {(a, b) for a, b in hops if place[b.partition(":")[0]] < place[a.partition(":")[0]]}
        return cls(drawable, frozenset((a, b) for a, b in upward if a in _reached_from(b, hops)))

    @property
    def branches(self) -> dict[str, list[str]]:
        """Each subgraph's nodes. A subgraph runs once for each candidate."""
        branches: dict[str, list[str]] = {}
        for node in self.drawable.nodes:
            if ":" in node:
                branches.setdefault(node.partition(":")[0], []).append(node)
        return branches

    def hops_through(self, visited: Iterable[str]) -> frozenset[Hop]:
        """The edges that a run took, from the nodes that its steps name."""
        onward = {(edge.source, short_name(edge.target)): edge.target for edge in self.drawable.edges}
        path = [START]
        for name in [*visited, short_name(END)]:
            # The steps of a second branch lead nowhere from the end of the first, and are passed over.
            if (path[-1], name) in onward:
                path.append(onward[path[-1], name])
        return frozenset(pairwise(path))


@cache
def strategy_outline(strategy: str, review: bool = False) -> Outline:
    """Models load on a graph's first run, so this loads none."""
    if strategy == "verify":
        return replace(Outline.of(Verifier().graph), branches_for="claim")
    return Outline.of(compile_graph(make_dependencies(strategy=strategy).for_app(None, review)))


def short_name(node: str) -> str:
    return node.rpartition(":")[2].strip("_")


def _labelled(edge: Edge, edges: list[Edge]) -> Edge:
    """LangGraph drops a route's name where it equals that of the node it leads to."""
    named_routes = any(other.data for other in edges if other.source == edge.source)
    return edge._replace(data=edge.data or short_name(edge.target)) if named_routes else edge


def _reached_from(start: str, hops: set[Hop]) -> set[str]:
    reached = {start}
    while further := {target for source, target in hops if source in reached} - reached:
        reached |= further
    return reached
