"""A DocumentRetriever inside other runnables still reports what it skipped, and when its documents change."""

import pytest
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import ConfigurableField, RunnableLambda
from scripted import Shelf

from ruleout import DocumentRetriever, solve
from ruleout.graphs.eliminator import make_dependencies
from ruleout.retrieval.retriever import document_retrievers


class Reversing(BaseRetriever):
    parts: list[BaseRetriever]

    def _get_relevant_documents(self, query, *, run_manager):
        return [found for part in self.parts for found in part.invoke(query)][::-1]


def in_a_function(retriever):
    def search(query):
        return retriever.invoke(query.lower())

    return RunnableLambda(search)


WRAPPERS = {
    "config": lambda ours: ours.with_config(tags=["policy"]).with_retry(),
    "pipe": lambda ours: RunnableLambda(str.lower) | ours | (lambda found: found[:3]),
    "fields": lambda ours: ours.configurable_fields(k=ConfigurableField("k")),
    "fallback": lambda ours: ours.with_fallbacks([Shelf()]),
    "reranker": lambda ours: Reversing(parts=[Shelf(), ours, ours]),
    "function": in_a_function,
}


@pytest.fixture
def ours(write, tmp_path):
    write("depot.txt", "The depot is in Oslo.")
    write("scan.xyz", "?")
    return DocumentRetriever.from_paths([tmp_path])


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_warnings_and_the_digest_come_through_a_wrapper(ours, wrap, model, asked):
    (warning,) = solve(**asked, model=model, retriever=wrap(ours)).warnings

    assert warning.startswith("Skipped scan.xyz")
    assert make_dependencies(model, wrap(ours)).sources.digest == ours.collection.digest != ""


def test_one_tenants_warnings_do_not_reach_another(ours):
    assert document_retrievers([ours.configurable_alternatives(ConfigurableField("tenant"), south=Shelf())]) == []
