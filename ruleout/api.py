"""The Python interface. SettingKeywords are the command line's flags; docs/command-line.md lists them."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from os import PathLike
from queue import SimpleQueue
from typing import Any, Unpack

from langchain_core.documents import Document
from langchain_core.retrievers import RetrieverLike
from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.types import Checkpointer

from ruleout.graphs.eliminator import Graph, compile_graph, make_dependencies
from ruleout.graphs.runtime.background import in_background
from ruleout.graphs.runtime.events import Event
from ruleout.graphs.verify import CheckKeywords, Verifier
from ruleout.language.forms import Kind
from ruleout.models.choice import Model
from ruleout.option_files import shared_options
from ruleout.options import Options
from ruleout.question import Question
from ruleout.result import Result
from ruleout.retrieval.context import read_context
from ruleout.settings import SettingKeywords
from ruleout.verification import Verification

Listener = Callable[[Event], object]

_QUESTION_FIELDS = ("context", "kind", "id", "answer", "extra")


class SolveKeywords(SettingKeywords, total=False):
    """What `solve` takes besides the settings: the rest of the question, the model and a retriever."""

    model: Model | None
    retriever: RetrieverLike | None
    context: str | Document | Sequence[str | Document] | None
    kind: Kind | None
    id: str | int | None
    answer: str | bool | Sequence[str] | None
    extra: Mapping[str, Any] | None


def create_eliminator(
    model: Model | None = None,
    retriever: RetrieverLike | None = None,
    *,
    checkpointer: Checkpointer = None,
    review: bool = False,
    options: Options | None = None,
    **settings: Unpack[SettingKeywords],
) -> Graph:
    """A compiled LangGraph graph from a question or messages to `{"result": Result}`. Models load on its first run."""
    return compile_graph(make_dependencies(model, retriever, **settings).for_app(options, review), checkpointer)


def solve(
    question: str,
    options: Options | None = None,
    *,
    on_event: Listener | None = None,
    config: RunnableConfig | None = None,
    **keywords: Unpack[SolveKeywords],
) -> Result:
    """Answers one question. Takes `context` and `kind`, and `model`, `retriever`, `docs` and the other settings."""
    graph, fields = _prepared(question, options, keywords)
    events: SimpleQueue[Event | None] = SimpleQueue()
    # Ctrl-C cancels an async run at once, where `invoke` would wait for the branches under way.
    with in_background(_run(graph, fields, config, events.put)) as run:
        run.add_done_callback(lambda _: events.put(None))
        while event := events.get():
            if on_event:
                on_event(event)
        return run.result()


async def asolve(
    question: str,
    options: Options | None = None,
    *,
    on_event: Listener | None = None,
    config: RunnableConfig | None = None,
    **keywords: Unpack[SolveKeywords],
) -> Result:
    """`solve`, without blocking the event loop."""
    graph, fields = await asyncio.to_thread(_prepared, question, options, keywords)
    return await _run(graph, fields, config, on_event)


def verify(
    text: str,
    *,
    question: str | None = None,
    context: str | Document | Sequence[str | Document] | None = None,
    config: RunnableConfig | None = None,
    **keywords: Unpack[CheckKeywords],
) -> Verification:
    """Gives each claim of a text a verdict and a quote, from `docs`, `context`, a `retriever` or the `web`."""
    return Verifier(**keywords).check({"text": text, "question": question, "context": context}, config)


async def averify(
    text: str,
    *,
    question: str | None = None,
    context: str | Document | Sequence[str | Document] | None = None,
    config: RunnableConfig | None = None,
    **keywords: Unpack[CheckKeywords],
) -> Verification:
    """`verify`, without blocking the event loop."""
    verifier = await asyncio.to_thread(Verifier, **keywords)
    return await verifier.acheck({"text": text, "question": question, "context": context}, config)


def _prepared(question: str, options: Options | None, given: SolveKeywords) -> tuple[Graph, dict[str, Any]]:
    """Checks the question before any download, and downloads in the caller's thread, where Ctrl-C works."""
    keywords: dict[str, Any] = dict(given)
    fields = {name: keywords.pop(name, None) for name in _QUESTION_FIELDS}
    text, documents = read_context(fields["context"])
    fixed = shared_options(options) if isinstance(options, PathLike) else []
    options = [option.text for option in fixed] or options
    asked = Question.parse({"question": question, "options": options, **fields, "context": text})
    deps = replace(make_dependencies(**keywords), fixed_options=fixed)
    deps.prepare()
    return compile_graph(deps), asked.model_dump() | ({"context": fields["context"]} if documents else {})


async def _run(graph: Graph, fields: dict[str, Any], config: RunnableConfig | None, listen: Listener | None) -> Result:
    stream: Any = graph.astream(
        fields, _unsaved(config or {}), stream_mode=["custom", "values"], output_keys=["result"]
    )
    async with aclosing(stream):
        async for mode, chunk in stream:
            if mode == "values":
                result: Result = chunk.get("result")
            elif listen:
                listen(chunk)
    return result


def _unsaved(config: RunnableConfig) -> RunnableConfig:
    """Called from a node, a run would borrow that graph's checkpointer, which may be sync only."""
    values = {**ensure_config()["configurable"], **config.get("configurable", {})}
    return {**config, "configurable": {k: v for k, v in values.items() if not isinstance(v, BaseCheckpointSaver)}}
