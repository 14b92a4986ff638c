"""The graph as a tool for an agent."""

import asyncio
from typing import Any, Unpack

from langchain_core.retrievers import RetrieverLike
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import BaseModel, Field

from ruleout.errors import InputError
from ruleout.graphs.eliminator import compile_graph, make_dependencies
from ruleout.graphs.runtime.compiled import GraphOutput
from ruleout.language import wording
from ruleout.models.choice import Model
from ruleout.models.routing import check_readable
from ruleout.nodes.read import read_problem
from ruleout.options import Options
from ruleout.question import Kind
from ruleout.result import Result
from ruleout.settings import SettingKeywords

_DESCRIPTION = (
    "Answers a question by checking each possible answer and ruling out those that fail, and gives the reasons. "
    'The reply begins with its status. Only one that begins with "Answer:" is an answer; '
    "otherwise do not pick one of the candidates yourself. "
    "If a fact is missing, the first line ends with a follow-up question. Put that to the person, then call again "
    "with the same question and options, and with all their facts so far in `context`, one to a line, "
    'each reply written as "follow-up question? reply". In any other case, say that the question could not be settled.'
)


class _FixedChoice(BaseModel):
    question: str = Field(description="The whole question, understandable without the conversation.")
    context: str = Field(
        "",
        description="Source text to use as evidence, and what the person has said of their case, word for word. "
        "Never your own beliefs.",
    )


class _FreeChoice(_FixedChoice):
    options: list[str] | None = Field(None, description="The possible answers, without labels. Omit if there are none.")
    kind: Kind = Field("one", description="one: a single answer; all: all that apply; order: the options in order.")


def create_elimination_tool(
    model: Model | None = None,
    retriever: RetrieverLike | None = None,
    *,
    name: str = "rule_out",
    description: str | None = None,
    options: Options | None = None,
    review: bool = False,
    **settings: Unpack[SettingKeywords],
) -> BaseTool:
    """A tool whose text leads with the status, and whose artifact is the whole Result."""
    deps = make_dependencies(model, retriever, **settings).for_app(options, review)
    graph = compile_graph(deps)

    def checked(fields: dict[str, Any]) -> dict[str, Any]:
        """The agent is told of a fault in its question, which it can mend. One in the set-up is raised."""
        deps.prepare()
        try:
            check_readable(deps.reasoner, read_problem(fields, deps)[1])
        except InputError as error:
            raise ToolException(f"Error: {error}") from None
        return fields

    def run(**fields: Any) -> tuple[str, Result]:
        return _told(graph.invoke(checked(fields)))

    async def arun(**fields: Any) -> tuple[str, Result]:
        return _told(await graph.ainvoke(await asyncio.to_thread(checked, fields)))

    fixed = f" The possible answers are: {'; '.join(deps.options)}." if deps.options else ""
    return StructuredTool.from_function(
        run,
        arun,
        name=name,
        description=description or _DESCRIPTION + fixed,
        args_schema=_FixedChoice if deps.options else _FreeChoice,
        response_format="content_and_artifact",
        handle_tool_error=True,
    )


def _told(output: GraphOutput) -> tuple[str, Result]:
    if output.get("result") is None:
        raise InputError("A tool with review=True must be called by an agent that has a checkpointer.")
    return wording.reply(output["result"]), output["result"]
