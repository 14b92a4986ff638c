"""What every strategy's graph is built from: its input and output, and nodes that count their calls."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from functools import cache
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from langchain_core.runnables import RunnableLambda
from langgraph.channels import EphemeralValue, LastValue
from langgraph.graph import START, StateGraph
from langgraph.managed import RemainingSteps
from langgraph.types import Overwrite

from ruleout.models.meter import Meter, current_meter
from ruleout.nodes.read import read
from ruleout.nodes.state import State, Tools, Update, calls_left, failures
from ruleout.result import Result

Builder = StateGraph[Any, Any, Any, Any]
Node = Callable[[Any, Tools], Awaitable[Update]]


class _StoredResult(LastValue[Any]):
    """Plain JSON in a checkpoint, where a class would need an allow-list, and a Result to whoever reads it."""

    def get(self) -> Result | None:
        stored = super().get()
        return stored and Result.model_validate(stored)


class Input(TypedDict):
    """Ephemeral, or a thread's second question would inherit the first one's options."""

    question: Annotated[str, EphemeralValue]
    options: NotRequired[Annotated[list[str], EphemeralValue]]
    context: NotRequired[Annotated[str, EphemeralValue]]
    kind: NotRequired[Annotated[str, EphemeralValue]]
    id: NotRequired[Annotated[str, EphemeralValue]]
    answer: NotRequired[Annotated[str | list[str], EphemeralValue]]
    extra: NotRequired[Annotated[dict[str, Any], EphemeralValue]]


class Output(TypedDict):
    result: Annotated[Result, _StoredResult]


class Run(State):
    remaining_steps: RemainingSteps


def new_graph(tools: Tools) -> Builder:
    """A graph that begins by reading the question."""
    graph: Builder = StateGraph(Run, input_schema=Input, output_schema=Output)
    graph.add_node("read", _runnable("read", read, tools), input_schema=Input)
    graph.add_edge(START, "read")
    return graph


def add_nodes(graph: Builder, tools: Tools, **nodes: Node) -> None:
    for name, node in nodes.items():
        graph.add_node(name, _runnable(name, node, tools))


def unless_failed(graph: Builder, source: str, target: str) -> None:
    """An edge that a failed call leaves for the answer."""

    def route(state: Run) -> Literal["ok", "failed"]:
        return "failed" if failures(state) else "ok"

    graph.add_conditional_edges(source, route, {"ok": target, "failed": "answer"})


def by_kind(state: Run) -> Literal["choose", "order"]:
    return "order" if state["problem"]["kind"] == "order" else "choose"


def _runnable(name: str, node: Node, tools: Tools) -> RunnableLambda[Any, Update]:
    async def run(state: Any) -> Update:
        meter = Meter(allowance=calls_left(state) if "budget" in state else 0)
        token = current_meter.set(meter)
        try:
            update = await node(state, tools)
        finally:
            current_meter.reset(token)
        step = {
            "node": name,
            "round": update.get("round") or state["round"],
            "calls": meter.calls,
            "input_tokens": meter.input_tokens,
            "output_tokens": meter.output_tokens,
            **update.pop("step"),
        }
        return {**update, "steps": Overwrite([step]) if name == "read" else [step]}

    return RunnableLambda(lambda state: _wait_for(run(state)), afunc=run, name=name)


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ruleout-loop", daemon=True).start()
    return loop


def _wait_for(work: Coroutine[Any, Any, Update]) -> Update:
    """Lets a sync caller run an async node, even from inside a running loop such as a notebook's."""
    future = asyncio.run_coroutine_threadsafe(work, _background_loop())
    try:
        return future.result()
    finally:
        future.cancel()
