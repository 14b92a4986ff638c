"""With `review=True`: wait for a person, and weigh their changes before answering."""

from typing import Literal

from langgraph.types import Send

from ruleout.graphs.runtime.branch import add_branch, branches
from ruleout.graphs.runtime.schemas import Run
from ruleout.graphs.runtime.wiring import Builder, add_answer, add_nodes
from ruleout.nodes.check import entail, gather, infer
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.review import answer_as_reviewed, reconsider, reorder, review, settle
from ruleout.scoring.candidates import is_situation
from ruleout.scoring.review import to_check_again


def add_reviewed_answer(graph: Builder, deps: Dependencies) -> None:
    add_nodes(graph, deps, review=review, reconsider=reconsider)
    add_branch(graph, deps, "recheck", infer=infer, gather=gather, entail=entail)
    add_nodes(graph, deps, settle=settle, reorder=reorder)
    add_answer(graph, deps, answer_as_reviewed)

    graph.add_conditional_edges(
        "review",
        _approved_or_not,
        {"approved": "answer", "changed": "reconsider", "situation changed": "settle", "order changed": "reorder"},
    )
    graph.add_conditional_edges("reconsider", _check_again, ["recheck", "settle"])
    graph.add_edge("recheck", "settle")
    graph.add_edge("settle", "answer")
    graph.add_edge("reorder", "answer")


def _approved_or_not(state: Run) -> Literal["approved", "changed", "situation changed", "order changed"]:
    if state["review"] is None:
        return "approved"
    if is_situation(state):  # Its conditions were tested against the facts, which a review does not change.
        return "situation changed"
    return "order changed" if state["problem"]["kind"] == "order" else "changed"


def _check_again(state: Run) -> list[Send] | Literal["settle"]:
    assert state["review"], "the graph comes here only after a change"
    return branches(state, to_check_again(state, state["review"]), wide=True, node="recheck") or "settle"
