"""LangGraph's compiled graph, with some of its defaults changed."""

from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any, TypedDict

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Interrupt

from ruleout.graphs.runtime.storable import storable
from ruleout.result import Result

Configs = RunnableConfig | list[RunnableConfig] | None


GraphOutput = TypedDict(
    "GraphOutput", {"result": Result, "messages": list[AnyMessage], "__interrupt__": list[Interrupt]}
)
"""What a call returns. `messages` is there in a conversation, and `__interrupt__` while a review waits."""


class Graph(CompiledStateGraph[Any, Any, Any, Any]):
    if TYPE_CHECKING:  # LangGraph types its output as any dict.

        def invoke(self, input: Any, config: RunnableConfig | None = None, **keywords: Any) -> GraphOutput: ...  # type: ignore[override]

        async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **keywords: Any) -> GraphOutput: ...  # type: ignore[override]

        def batch(self, inputs: list[Any], config: Configs = None, **keywords: Any) -> list[GraphOutput]: ...

        async def abatch(self, inputs: list[Any], config: Configs = None, **keywords: Any) -> list[GraphOutput]: ...

    def stream(self, input: Any, config: RunnableConfig | None = None, **keywords: Any) -> Iterator[Any]:
        stream: Iterator[Any] = super().stream(storable(input, bool(self.checkpointer)), config, **keywords)
        return stream

    def astream(self, input: Any, config: RunnableConfig | None = None, **keywords: Any) -> AsyncIterator[Any]:
        """Under `astream_events`, a parent streams its node and would take our whole state for the output."""
        is_a_node = config and config.get("configurable", {}).get("checkpoint_ns")
        if is_a_node and keywords.get("stream_mode") is None:
            keywords.setdefault("output_keys", self.output_channels)
        stream: AsyncIterator[Any] = super().astream(storable(input, bool(self.checkpointer)), config, **keywords)
        return stream

    def _repr_mimebundle_(self, **keywords: Any) -> dict[str, Any]:
        """To display a graph in a notebook, LangGraph would send it to mermaid.ink."""
        from ruleout.views.drawing import graph_bundle

        return graph_bundle(self)
