"""Algorithm 1 of the paper: plan, infer and check each candidate, eliminate, answer. It never goes back."""

from dataclasses import replace
from typing import Literal

from langgraph.types import Send

from ruleout.graphs.runtime.branch import add_branch, branches
from ruleout.graphs.runtime.schemas import Run
from ruleout.graphs.runtime.wiring import Builder, add_answer, add_nodes, by_kind, new_graph, unless_failed
from ruleout.models.paper import PaperReasoner
from ruleout.nodes.answer import answer_as_chosen
from ruleout.nodes.baselines import retrieve
from ruleout.nodes.check import entail, gather, infer
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.eliminate import conclude, eliminate
from ruleout.nodes.order import link
from ruleout.nodes.plan import plan


def build(deps: Dependencies) -> Builder:
    deps = replace(deps, reasoner=PaperReasoner(deps.reasoner, step_by_step=deps.settings.strategy == "iep-cot"))
    graph = new_graph(deps)
    add_nodes(graph, deps, retrieve=retrieve, plan=plan)
    add_branch(graph, deps, "check", infer=infer, gather=gather, entail=entail)
    add_nodes(graph, deps, link=link, eliminate=eliminate, conclude=conclude)
    add_answer(graph, deps, answer_as_chosen)

    graph.add_conditional_edges("read", by_kind, {"choose": "retrieve", "order": "link"})
    unless_failed(graph, "retrieve", "plan")
    graph.add_conditional_edges("plan", _check_candidates, ["check", "answer"])
    graph.add_edge("check", "eliminate")
    unless_failed(graph, "link", "eliminate")
    unless_failed(graph, "eliminate", "conclude")
    graph.add_edge("conclude", "answer")
    return graph


def _check_candidates(state: Run) -> list[Send] | Literal["answer"]:
    return branches(state, list(state["candidates"].values())) or "answer"
