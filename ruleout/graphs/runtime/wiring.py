"""What every strategy's graph is built from: its first and last node, and nodes that count their calls."""

from typing import Any, Literal

from langchain_core.runnables import RunnableLambda
from langgraph.graph import END, START, StateGraph
from langgraph.types import Overwrite

from ruleout.graphs.runtime.background import wait_for
from ruleout.graphs.runtime.events import announce_changes
from ruleout.graphs.runtime.messages import acknowledge, asks_or_not, reading_messages, replying
from ruleout.graphs.runtime.schemas import Input, Output, Run
from ruleout.models.meter import Meter, current_meter
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.read import read
from ruleout.nodes.state import Node, Update
from ruleout.retrieval.outages import noting_outages
from ruleout.scoring.candidates import failures
from ruleout.scoring.trace import calls_left

Builder = StateGraph[Any, Any, Any, Any]


def new_graph(deps: Dependencies) -> Builder:
    """A graph that begins by reading the question."""
    graph: Builder = StateGraph(Run, input_schema=Input, output_schema=Output)
    graph.add_node("read", _runnable("read", reading_messages(read), deps), input_schema=Input)
    graph.add_node("acknowledge", RunnableLambda(acknowledge), input_schema=Input)
    graph.add_conditional_edges(START, asks_or_not, ["read", "acknowledge"])
    graph.add_edge("acknowledge", END)
    return graph


def add_nodes(graph: Builder, deps: Dependencies, **nodes: Node) -> None:
    for name, node in nodes.items():
        graph.add_node(name, _runnable(name, node, deps))


def add_answer(graph: Builder, deps: Dependencies, answer: Node) -> None:
    """The last node. Where there is a conversation, it also replies."""
    add_nodes(graph, deps, answer=replying(answer))
    graph.add_edge("answer", END)


def unless_failed(graph: Builder, source: str, target: str, otherwise: str = "answer") -> None:
    """An edge that a failed call leaves for the answer."""

    def route(state: Run) -> Literal["ok", "failed"]:
        return "failed" if failures(state) else "ok"

    graph.add_conditional_edges(source, route, {"ok": target, "failed": otherwise})


def by_kind(state: Run) -> Literal["choose", "order"]:
    return "order" if state["problem"]["kind"] == "order" else "choose"


def _runnable(name: str, node: Node, deps: Dependencies) -> RunnableLambda[Any, Update]:
    starts_afresh = name == "read"

    async def run(state: Any) -> Update:
        meter = Meter(allowance=0 if starts_afresh else calls_left(state))
        token = current_meter.set(meter)
        try:
            with noting_outages() as outages:
                update = await node(state, deps)
        finally:
            current_meter.reset(token)
        step = {
            "node": name,
            "round": update.get("round") or state["round"],
            "calls": meter.calls,
            "input_tokens": meter.input_tokens,
            "output_tokens": meter.output_tokens,
            **({"by_model": meter.by_model} if meter.by_model else {}),
            **({"outage": True, "failure": outages[0]} if outages else {}),
            **update.pop("step"),
        }
        if starts_afresh:
            return {**update, "candidates": Overwrite(update["candidates"]), "steps": Overwrite([step])}
        if "candidate" not in state:  # A branch sees no standings, and changes none.
            announce_changes(state["candidates"], update.get("candidates", {}), step["round"])
        return {**update, "steps": [step]}

    return RunnableLambda(lambda state: wait_for(run(state)), afunc=run, name=name)
