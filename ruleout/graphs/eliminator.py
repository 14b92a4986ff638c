"""Makes a compiled graph of a model, evidence and settings."""

from collections.abc import Callable
from typing import Any, cast

from langchain_core.retrievers import RetrieverLike
from langgraph.types import Checkpointer

from ruleout.errors import InputError
from ruleout.graphs import baselines, default, iep
from ruleout.graphs.runtime.compiled import Graph as Graph
from ruleout.graphs.runtime.wiring import Builder
from ruleout.models.choice import Model, calibrated, reasoner_for
from ruleout.models.examples import Examples
from ruleout.nodes.dependencies import Dependencies
from ruleout.retrieval.retriever import DocumentRetriever
from ruleout.retrieval.sources import Sources
from ruleout.settings import Settings, Strategy

_BUILDERS: dict[Strategy, Callable[[Dependencies], Builder]] = {
    "ruleout": default.build,
    "iep": iep.build,
    "iep-cot": iep.build,
    "direct": baselines.build_direct,
    "rag": baselines.build_choice,
    "cot": baselines.build_chain,
    "self-consistency": baselines.build_chain,
}


def make_dependencies(
    model: Model | None = None, retriever: RetrieverLike | None = None, judge: Model | None = None, **keywords: Any
) -> Dependencies:
    settings = Settings.parse(**keywords)
    if retriever is not None and not hasattr(retriever, "invoke"):
        given = type(retriever).__name__
        raise InputError(f"retriever must be a LangChain retriever, not a {given}; a vector store has as_retriever().")
    reasoner = reasoner_for(model, settings, judge)
    if settings.calibration is not None:
        reasoner = calibrated(reasoner, settings.calibration)
    retrievers: list[RetrieverLike] = []
    retrievers += [DocumentRetriever.from_paths(settings.docs, settings.withheld)] if settings.docs else []
    retrievers += [] if retriever is None else [retriever]
    sources = Sources(retrievers, reasoner.evidence_words, _web(settings))
    return Dependencies(reasoner, sources, settings, Examples.read(settings.examples, settings.shots))


def _web(settings: Settings) -> RetrieverLike | None:
    if not settings.web:
        return None
    from ruleout.retrieval.web import web_retriever

    return web_retriever(settings)


def compile_graph(deps: Dependencies, checkpointer: Checkpointer = None) -> Graph:
    if deps.settings.scheduler is not None:
        raise InputError("scheduler is for batch, eval and calibrate; one question runs where it is asked.")
    graph = _BUILDERS[deps.settings.strategy](deps).compile(checkpointer, name="ruleout")
    graph.__class__ = Graph  # Copies, such as those of `with_config`, keep their class.
    # Without this, a sync call runs only as many branches at once as a default thread pool has threads.
    return cast(Graph, graph).with_config(max_concurrency=256)
