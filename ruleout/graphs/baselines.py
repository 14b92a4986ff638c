"""The baselines. All but `direct` read the same passages as the default strategy's survey."""

from dataclasses import replace

from ruleout.graphs.runtime.wiring import Builder, add_answer, add_nodes, new_graph, unless_failed
from ruleout.nodes.answer import answer_as_chosen
from ruleout.nodes.baselines import choose, extract, reason, retrieve
from ruleout.nodes.dependencies import Dependencies


def build_choice(deps: Dependencies) -> Builder:
    """`rag`; and `direct`, whose library has no retrievers and so yields only the question's own context."""
    graph = new_graph(deps)
    add_nodes(graph, deps, retrieve=retrieve, choose=choose)
    add_answer(graph, deps, answer_as_chosen)
    graph.add_edge("read", "retrieve")
    unless_failed(graph, "retrieve", "choose")
    graph.add_edge("choose", "answer")
    return graph


def build_direct(deps: Dependencies) -> Builder:
    return build_choice(replace(deps, sources=replace(deps.sources, retrievers=[], web=None)))


def build_chain(deps: Dependencies) -> Builder:
    """`cot` and `self-consistency`."""
    graph = new_graph(deps)
    add_nodes(graph, deps, retrieve=retrieve, reason=reason, extract=extract)
    add_answer(graph, deps, answer_as_chosen)
    graph.add_edge("read", "retrieve")
    unless_failed(graph, "retrieve", "reason")
    unless_failed(graph, "reason", "extract")
    graph.add_edge("extract", "answer")
    return graph
