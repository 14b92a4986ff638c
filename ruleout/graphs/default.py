"""The default strategy: compare, check each candidate, prune by degrees, and go back while in doubt."""

from typing import Literal

from langgraph.types import Send

from ruleout.graphs.review import add_reviewed_answer
from ruleout.graphs.runtime.branch import add_branch, branches
from ruleout.graphs.runtime.wiring import Builder, Run, add_answer, add_nodes, by_kind, new_graph, unless_failed
from ruleout.nodes.answer import answer
from ruleout.nodes.backtrack import backtrack, can_afford, revive, run_off, way_back
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.messages import on_evidence_alone
from ruleout.nodes.order import confirm, link, rank
from ruleout.nodes.plan import plan_with_logic
from ruleout.nodes.prune import prune
from ruleout.nodes.recalibrate import recalibrate
from ruleout.nodes.state import Candidate, Move, has_sources
from ruleout.nodes.survey import stand_alone, survey

_MOST_STEPS = 24  # Inside a pipe or a batch, LangGraph allows 25.
_STEPS_FOR_A_ROUND = 5
_STEPS_FOR_A_REVIEW = 4
_STEPS_TO_FINISH = 2
_COULD_WIN = 0.25
"""With this share of the leader's prior, a candidate is worth a check even in a fast run."""


def build(deps: Dependencies) -> Builder:
    def check_candidates(state: Run) -> list[Send] | Literal["prune"]:
        return branches(state, _worth_checking(state, deps)) or "prune"

    def check_revived(state: Run) -> list[Send]:
        return branches(state, [c for c in state["candidates"].values() if c["revived"]], wide=True)

    def settled_or_not(state: Run) -> Literal["settled", "in doubt"]:
        back = way_back(state, deps)
        goes_back = back and can_afford(state, back[0]) and _has_steps_for_a_round(state, deps)
        return "in doubt" if goes_back else "settled"

    graph = new_graph(deps)
    add_nodes(graph, deps, plan=plan_with_logic, survey=survey)
    add_branch(graph, deps)
    add_nodes(graph, deps, prune=prune, backtrack=backtrack, revive=revive, run_off=run_off)
    add_nodes(graph, deps, link=link, rank=rank, confirm=on_evidence_alone(confirm))
    if deps.review:
        add_reviewed_answer(graph, deps)
    else:
        add_answer(graph, deps, answer)
    finish = settled = "review" if deps.review else "answer"
    if deps.reasoner.calibration.fit:
        add_nodes(graph, deps, recalibrate=recalibrate)
        graph.add_edge(settled := "recalibrate", finish)

    graph.add_conditional_edges("read", by_kind, {"choose": "plan", "order": "link"})
    unless_failed(graph, "plan", "survey", finish)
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

    unless_failed(graph, "link", "rank", finish)
    graph.add_conditional_edges("rank", _with_evidence, {"evidence": "confirm", "none": finish})
    graph.add_edge("confirm", finish)
    return graph


def _has_steps_for_a_round(state: Run, deps: Dependencies) -> bool:
    """A long run ends at the same point however it was called, unless the caller's own limit is lower."""
    needed = _STEPS_FOR_A_ROUND + (_STEPS_FOR_A_REVIEW if deps.review else 0) + _STEPS_TO_FINISH
    taken = _STEPS_FOR_A_ROUND * state["round"]
    return taken + needed <= _MOST_STEPS and state["remaining_steps"] > needed


def _with_evidence(state: Run) -> Literal["evidence", "none"]:
    return "evidence" if state["passages"] else "none"


def _last_move(state: Run) -> Move:
    return state["moves"][-1]


def _worth_checking(state: Run, deps: Dependencies) -> list[Candidate]:
    plain = [candidate for candidate in state["candidates"].values() if candidate["combines"] is None]
    if state["round"] > 1:
        # The fallen have had their check, unless a second look has made one of them the favourite.
        favourite = max(plain, key=lambda candidate: candidate["prior"])
        plain = [c for c in plain if not c["fallen"] or c is favourite]
    if stand_alone(state):
        return plain
    finalists = sorted(plain, key=lambda candidate: -candidate["prior"])[: max(12, deps.reasoner.most_compared)]
    if deps.settings.effort == "fast" and not state["negated"]:
        finalists = [c for c in finalists if c["prior"] >= _COULD_WIN * finalists[0]["prior"]]
        if len(finalists) == 1 and not has_sources(state["problem"], deps):
            return []
    return [candidate for candidate in plain if candidate in finalists]
