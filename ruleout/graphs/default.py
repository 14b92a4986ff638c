"""The default strategy: compare, check each candidate, prune by degrees, and go back while in doubt."""

from typing import Literal

from langgraph.types import Send

from ruleout.graphs.review import add_reviewed_answer
from ruleout.graphs.runtime.branch import add_branch, branches
from ruleout.graphs.runtime.limits import has_steps_for_a_round
from ruleout.graphs.runtime.schemas import Run
from ruleout.graphs.runtime.wiring import Builder, add_answer, add_nodes, new_graph, unless_failed
from ruleout.nodes import conditions
from ruleout.nodes.answer import answer
from ruleout.nodes.backtrack import backtrack, revive, run_off
from ruleout.nodes.check import entail, gather, infer
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.order import confirm, link, rank
from ruleout.nodes.plan import plan_with_logic
from ruleout.nodes.prune import prune, recalibrate
from ruleout.nodes.route import match, narrow
from ruleout.nodes.situate import situate
from ruleout.nodes.survey import survey
from ruleout.scoring.backtracking import can_afford, way_back, worth_checking, worth_checking_again
from ruleout.scoring.candidates import Move, failures


def build(deps: Dependencies) -> Builder:
    def check_candidates(state: Run) -> list[Send] | Literal["prune"]:
        return (
            branches(state, worth_checking(state, deps.policy(state["problem"]), deps.reasoner.most_compared))
            or "prune"
        )

    def check_revived(state: Run) -> list[Send]:
        return branches(state, worth_checking_again(state), wide=True)

    def settled_or_not(state: Run) -> Literal["settled", "in doubt"]:
        back = way_back(state, deps.policy(state["problem"]))
        goes_back = back and can_afford(state, back[0]) and has_steps_for_a_round(state, deps.review)
        return "in doubt" if goes_back else "settled"

    graph = new_graph(deps)
    add_nodes(graph, deps, situate=situate)
    add_branch(graph, deps, "test", gather=conditions.gather, infer=conditions.infer, entail=conditions.entail)
    add_nodes(graph, deps, plan=plan_with_logic, survey=survey)
    add_branch(graph, deps, "check", infer=infer, gather=gather, entail=entail)
    add_nodes(graph, deps, prune=prune, backtrack=backtrack, revive=revive, run_off=run_off)
    add_nodes(graph, deps, narrow=narrow, match=match)
    add_nodes(graph, deps, link=link, rank=rank, confirm=confirm)
    if deps.review:
        add_reviewed_answer(graph, deps)
    else:
        add_answer(graph, deps, answer)
    finish = settled = "review" if deps.review else "answer"
    if deps.calibration.fit:
        add_nodes(graph, deps, recalibrate=recalibrate)
        graph.add_edge(settled := "recalibrate", finish)

    graph.add_conditional_edges("read", _by_form, {"documents": "plan", "own case": "situate", "order": "link"})
    graph.add_conditional_edges("situate", _test_conditions, ["test", "plan"])
    graph.add_edge("test", "prune")
    graph.add_conditional_edges("plan", _after_plan, {"ok": "survey", "a message": "narrow", "no candidate": finish})
    graph.add_conditional_edges("survey", check_candidates, ["check", "prune"])
    graph.add_edge("check", "prune")
    graph.add_conditional_edges("prune", settled_or_not, {"settled": settled, "in doubt": "backtrack"})
    graph.add_conditional_edges(
        "backtrack",
        _last_move,
        {"look again": "survey", "revive": "revive", "run-off": "run_off", "plan again": "plan"},
    )
    graph.add_conditional_edges("revive", check_revived, ["check"])
    graph.add_edge("run_off", "prune")

    graph.add_conditional_edges("narrow", _clear_or_not, {"clear": settled, "in doubt": "match"})
    graph.add_edge("match", settled)

    unless_failed(graph, "link", "rank", finish)
    graph.add_conditional_edges("rank", _with_evidence, {"evidence": "confirm", "none": finish})
    graph.add_edge("confirm", finish)
    return graph


def _after_plan(state: Run) -> Literal["ok", "a message", "no candidate"]:
    if failures(state) or not state["candidates"]:
        return "no candidate"
    return "a message" if state["problem"]["is_message"] else "ok"


def _clear_or_not(state: Run) -> Literal["clear", "in doubt"]:
    return "clear" if "standing" in state["steps"][-1] else "in doubt"


def _by_form(state: Run) -> Literal["documents", "own case", "order"]:
    if state["problem"]["kind"] == "order":
        return "order"
    return "own case" if state["problem"]["own_case"] else "documents"


def _test_conditions(state: Run) -> list[Send] | Literal["plan"]:
    return branches(state, [c for c in state["candidates"].values() if "subject" in c], node="test") or "plan"


def _with_evidence(state: Run) -> Literal["evidence", "none"]:
    return "evidence" if state["passages"] else "none"


def _last_move(state: Run) -> Move:
    return state["moves"][-1]
