"""Checking a text: split it into claims, and take each through the steps that check a candidate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal, TypedDict

from langchain_core.retrievers import RetrieverLike
from langchain_core.runnables import RunnableConfig
from langgraph.constants import TAG_NOSTREAM
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from ruleout.errors import InputError
from ruleout.graphs.eliminator import make_dependencies
from ruleout.graphs.runtime.background import wait_for
from ruleout.graphs.runtime.wiring import Builder, add_nodes
from ruleout.models.choice import Model
from ruleout.nodes.check import entail, gather, infer
from ruleout.nodes.claims import TextInput, TextState, checked_input, read_text, report_claims, select
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch, BranchReport
from ruleout.settings import PathLike
from ruleout.verification import Verification

_CLAIMS_AT_ONCE = 64
_WORDS_SEARCHED = 1000
"""Of passages for one claim, where only the best of their sentences reach the judge."""


class CheckKeywords(TypedDict, total=False):
    """The model, the sources and the settings that bear on checking a text. None keeps a default."""

    model: Model | None
    judge: Model | None
    retriever: RetrieverLike | None
    docs: PathLike | Sequence[PathLike] | None
    withheld: Sequence[PathLike] | None
    web: bool | None
    base_url: str | None
    api_key_env: str | None
    prompts: PathLike | Mapping[str, str] | None
    max_calls: int | None
    max_total_tokens: int | None
    concurrency: int | None
    timeout: float | None


def build(deps: Dependencies) -> Builder:
    deps = replace(deps, verifies=True)
    if deps.calibration.claims.evidence_words:
        deps = replace(deps, sources=replace(deps.sources, words=_WORDS_SEARCHED))

    def check_claims(state: TextState) -> list[Send] | Literal["answer"]:
        # With an empty context, the judge would fall back on its common sense.
        return (deps.policy(state["problem"]).has_sources and _branches(state)) or "answer"

    check: Builder = StateGraph(Branch, output_schema=BranchReport)
    add_nodes(check, deps, infer=infer, gather=gather, select=select, entail=entail)
    for step, following in pairwise([START, "infer", "gather", "select", "entail"]):
        check.add_edge(step, following)

    graph: Builder = StateGraph(TextState, input_schema=TextInput)
    add_nodes(graph, deps, read=read_text)
    graph.add_node("check", check.compile(name="check"))
    add_nodes(graph, deps, answer=report_claims)
    graph.add_edge(START, "read")
    graph.add_conditional_edges("read", check_claims, ["check", "answer"])
    graph.add_edge("check", "answer")
    graph.add_edge("answer", END)
    return graph


class Verifier:
    """The graph with its model and sources, for checking any number of texts."""

    def __init__(self, **keywords: Any) -> None:
        """Takes `CheckKeywords`. Models load on the first check."""
        if unused := keywords.keys() - CheckKeywords.__annotations__.keys():
            raise InputError(f"Checking a text takes no setting named {min(unused)}.")
        self.deps = deps = make_dependencies(**keywords)
        # Called from another graph's node, it must neither borrow that graph's checkpointer nor stream to its caller.
        graph = build(deps).compile(checkpointer=False, name="verify")
        self.graph = graph.with_config(max_concurrency=_CLAIMS_AT_ONCE, tags=[TAG_NOSTREAM])

    def check(self, given: TextInput, config: RunnableConfig | None = None) -> Verification:
        """Checks the input before any download, and downloads in the caller's thread, where Ctrl-C works."""
        checked_input(given, self.deps)
        self.deps.prepare()
        return wait_for(self.acheck(given, config))

    async def acheck(self, given: TextInput, config: RunnableConfig | None = None) -> Verification:
        verification: Verification = (await self.graph.ainvoke(given, config))["verification"]
        return verification


def _branches(state: TextState) -> list[Send]:
    """Each claim is the one option of its own problem, which lets `gather` put it to the web."""
    claims = [claim for claim in state["candidates"].values() if not claim["failure"]]
    each, spare = divmod(state["budget"], len(claims) or 1)
    return [
        Send(
            "check",
            Branch(
                problem={**state["problem"], "options": [claim["text"]]},
                negated=False,
                passages=[],
                wide=True,
                round=1,
                budget=each + (place < spare),
                candidate=claim,
                candidates={},
                steps=[],
            ),
        )
        for place, claim in enumerate(claims)
    ]
