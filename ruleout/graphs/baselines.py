"""The baselines. All but `direct` read the same passages as the default strategy's survey."""

from dataclasses import replace

from ruleout.graphs.wiring import Builder, add_answer, add_nodes, new_graph, unless_failed
from ruleout.nodes.answer import answer_as_chosen
from ruleout.nodes.baselines import choose, extract, reason, retrieve
from ruleout.nodes.state import Tools


def build_choice(tools: Tools) -> Builder:
    """`rag`; and `direct`, whose library has no retrievers and so yields only the question's own context."""
    graph = new_graph(tools)
    add_nodes(graph, tools, retrieve=retrieve, choose=choose)
    add_answer(graph, tools, answer_as_chosen)
    graph.add_edge("read", "retrieve")
    unless_failed(graph, "retrieve", "choose")
    graph.add_edge("choose", "answer")
    return graph


def build_direct(tools: Tools) -> Builder:
    return build_choice(replace(tools, library=replace(tools.library, retrievers=[], web=None)))


def build_chain(tools: Tools) -> Builder:
    """`cot` and `self-consistency`."""
    graph = new_graph(tools)
    add_nodes(graph, tools, retrieve=retrieve, reason=reason, extract=extract)
    add_answer(graph, tools, answer_as_chosen)
    graph.add_edge("read", "retrieve")
    unless_failed(graph, "retrieve", "reason")
    unless_failed(graph, "reason", "extract")
    graph.add_edge("extract", "answer")
    return graph
