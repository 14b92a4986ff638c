"""The Python interface. Keywords are the command line's flags; docs/python.md lists them."""

import asyncio
from collections.abc import Sequence
from typing import Any

from langchain_core.retrievers import RetrieverLike
from langgraph.types import Checkpointer

from ruleout.graphs.eliminator import Graph, compile_graph, make_tools
from ruleout.models.choice import Model
from ruleout.question import Question
from ruleout.result import Result

_QUESTION_FIELDS = ("context", "kind", "id", "answer", "extra")


def create_eliminator(
    model: Model | None = None,
    retriever: RetrieverLike | None = None,
    *,
    checkpointer: Checkpointer = None,
    **settings: Any,
) -> Graph:
    """A compiled LangGraph graph from a question to `{"result": Result}`. Models load on its first run."""
    return compile_graph(make_tools(model, retriever, **settings), checkpointer)


def solve(question: str, options: Sequence[str] | None = None, **keywords: Any) -> Result:
    """Answers one question. Takes `context` and `kind`, and `model`, `retriever`, `docs` and the other settings."""
    graph, fields = _prepared(question, options, keywords)
    result: Result = graph.invoke(fields)["result"]
    return result


async def asolve(question: str, options: Sequence[str] | None = None, **keywords: Any) -> Result:
    """`solve`, without blocking the event loop."""
    graph, fields = await asyncio.to_thread(_prepared, question, options, keywords)
    result: Result = (await graph.ainvoke(fields))["result"]
    return result


def _prepared(question: str, options: Sequence[str] | None, keywords: dict[str, Any]) -> tuple[Graph, dict[str, Any]]:
    """Checks the question before any download, and downloads in the caller's thread, where Ctrl-C works."""
    fields = {name: keywords.pop(name, None) for name in _QUESTION_FIELDS}
    asked = Question.parse({"question": question, "options": options, **fields})
    tools = make_tools(**keywords)
    tools.prepare()
    return compile_graph(tools), asked.model_dump()
