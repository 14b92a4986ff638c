"""The default strategy: compare, check each candidate, prune by degrees, and go back while in doubt."""

from typing import Literal

from langgraph.types import Send

from ruleout.graphs.branch import branch_graph, branches
from ruleout.graphs.wiring import Builder, Run, add_nodes, by_kind, new_graph, unless_failed
from ruleout.nodes.answer import answer
from ruleout.nodes.backtrack import backtrack, can_afford, revive, run_off, way_back
from ruleout.nodes.order import confirm, link, rank
from ruleout.nodes.plan import plan_with_logic
from ruleout.nodes.prune import prune
from ruleout.nodes.state import Candidate, Move, Tools, has_sources
from ruleout.nodes.survey import stand_alone, survey

_STEPS_FOR_A_ROUND = 7  # Five, the answer, and one to spare: inside a pipe, LangGraph allows 25 in all.


def build(tools: Tools) -> Builder:
    def check_candidates(state: Run) -> list[Send] | Literal["prune"]:
        return branches(state, _worth_checking(state, tools)) or "prune"

    def check_revived(state: Run) -> list[Send]:
        return branches(state, [c for c in state["candidates"].values() if c["revived"]], wide=True)

    def settled_or_not(state: Run) -> Literal["settled", "in doubt"]:
        back = way_back(state, tools)
        goes_back = back and can_afford(state, back[0]) and state["remaining_steps"] >= _STEPS_FOR_A_ROUND
        return "in doubt" if goes_back else "settled"

    graph = new_graph(tools)
    add_nodes(graph, tools, plan=plan_with_logic, survey=survey)
    graph.add_node("check", branch_graph(tools))
    add_nodes(graph, tools, prune=prune, backtrack=backtrack, revive=revive, run_off=run_off)
    add_nodes(graph, tools, link=link, rank=rank, confirm=confirm, answer=answer)

    graph.add_conditional_edges("read", by_kind, {"choose": "plan", "order": "link"})
    unless_failed(graph, "plan", "survey")
    graph.add_conditional_edges("survey", check_candidates, ["check", "prune"])
    graph.add_edge("check", "prune")
    graph.add_conditional_edges("prune", settled_or_not, {"settled": "answer", "in doubt": "backtrack"})
    graph.add_conditional_edges(
        "backtrack",
        _last_move,
        {"look again": "survey", "revive": "revive", "run-off": "run_off", "plan again": "plan"},
    )
    graph.add_conditional_edges("revive", check_revived, ["check"])
    graph.add_edge("run_off", "prune")

    unless_failed(graph, "link", "rank")
    graph.add_conditional_edges("rank", _with_evidence, {"evidence": "confirm", "none": "answer"})
    graph.add_edge("confirm", "answer")
    return graph


def _with_evidence(state: Run) -> Literal["evidence", "none"]:
    return "evidence" if state["passages"] else "none"


def _last_move(state: Run) -> Move:
    return state["moves"][-1]


def _worth_checking(state: Run, tools: Tools) -> list[Candidate]:
    plain = [candidate for candidate in state["candidates"].values() if candidate["combines"] is None]
    if state["round"] > 1:
        # The fallen have had their check, unless a second look has made one of them the favourite.
        favourite = max(plain, key=lambda candidate: candidate["prior"])
        plain = [c for c in plain if not c["fallen"] or c is favourite]
    if stand_alone(state):
        return plain
    finalists = sorted(plain, key=lambda candidate: -candidate["prior"])[: max(12, tools.reasoner.most_compared)]
    if tools.settings.effort == "fast" and not state["negated"]:
        finalists = [
            c for c in finalists if c["prior"] >= tools.reasoner.calibration.fall_below * finalists[0]["prior"]
        ]
        if len(finalists) == 1 and not has_sources(state["problem"], tools):
            return []
    return [candidate for candidate in plain if candidate in finalists]
