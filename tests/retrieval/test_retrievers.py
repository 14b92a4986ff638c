"""Anyone's retriever works, and hears the config of the call that it serves."""

import asyncio
import threading

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.runnables import ConfigurableField, Runnable, RunnableLambda, ensure_config
from langchain_core.vectorstores import InMemoryVectorStore
from langgraph.graph import START, StateGraph
from scripted import ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import InputError, asolve, create_eliminator, solve
from ruleout.tool import create_elimination_tool

DEPOTS = {"north": "Oslo", "south": "Lima"}


def reader():
    def weights(candidates, passages):
        return {text: 99 for text in candidates if text in str(passages)}

    return Scripted(weights, lambda premise, passages: ENTAILED if premise in str(passages) else UNKNOWN)


def quotes(result):
    return {e.quote for candidate in result.candidates for premise in candidate.premises for e in premise.evidence}


def test_a_vector_store_works_and_its_metadata_is_kept(asked):
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    store.add_documents([Document("The depot is in Oslo.", metadata={"source": "wiki", "page": 3, "team": "ops"})])
    result = solve(**asked, model=reader(), retriever=store.as_retriever())

    (evidence,) = result.candidates[1].premises[0].evidence
    assert (result.status, evidence.source, evidence.page, evidence.metadata) == (
        "answered",
        "wiki",
        3,
        {"team": "ops"},
    )
    with pytest.raises(InputError, match="as_retriever"):
        create_eliminator(reader(), store)


def test_a_retrievers_configurable_fields_are_set_by_the_call(asked):
    graph = create_eliminator(reader(), Shelf().configurable_fields(texts=ConfigurableField("texts")))

    assert graph.invoke(asked, {"configurable": {"texts": ["It is in Cairo."]}})["result"].answer_text == "Cairo"


def test_a_retriever_that_is_only_async_works_in_a_sync_call(asked):
    async def search(query, config):
        return [Document(f"The depot is in {DEPOTS[config['configurable']['tenant']]}.")]

    output = create_eliminator(reader(), RunnableLambda(search)).invoke(asked, {"configurable": {"tenant": "south"}})

    assert (output["result"].status, output["result"].answer_text) == ("answered", "Lima")


async def ask(way, retriever, asked, config):
    model = reader()
    graph, tool = create_eliminator(model, retriever), create_elimination_tool(model, retriever)
    call = {"type": "tool_call", "name": tool.name, "args": asked, "id": "1"}

    def node(state):
        return {"result": solve(**state, model=model, retriever=retriever)}

    parent = StateGraph(dict).add_node(node).add_edge(START, "node").compile()
    sync_ways = {
        "invoke": lambda c: graph.invoke(asked, c)["result"],
        "tool": lambda c: tool.invoke(call, c).artifact,
        "solve": lambda c: solve(**asked, model=model, retriever=retriever, config=c),
        "solve in a node": lambda c: parent.invoke(asked, c)["result"],
    }
    if way in sync_ways:
        return await asyncio.gather(*(asyncio.to_thread(sync_ways[way], c) for c in config))
    if way == "asolve":
        return await asyncio.gather(*(asolve(**asked, model=model, retriever=retriever, config=c) for c in config))
    if way == "async tool":
        return [message.artifact for message in await asyncio.gather(*(tool.ainvoke(call, c) for c in config))]
    outputs = graph.batch([asked] * 2, config) if way == "batch" else await graph.abatch([asked] * 2, config)
    return [output["result"] for output in outputs]


@pytest.mark.parametrize(
    "way", ["invoke", "batch", "abatch", "tool", "async tool", "solve", "asolve", "solve in a node"]
)
async def test_two_tenants_at_once_see_only_their_own_documents(asked, way):
    both_searching, heard = threading.Barrier(2, timeout=20), []

    def search(query, config):
        tenant = config["configurable"]["tenant"]
        heard.append(tenant)
        if heard.count(tenant) == 1:
            both_searching.wait()
        return [Document(f"The depot is in {DEPOTS[tenant]}.")]

    configs = [{"configurable": {"tenant": tenant}} for tenant in DEPOTS]
    north, south = await ask(way, RunnableLambda(search), asked, configs)

    assert (north.answer_text, quotes(north)) == ("Oslo", {"The depot is in Oslo."})
    assert (south.answer_text, quotes(south)) == ("Lima", {"The depot is in Lima."})
    assert heard.count("north") == heard.count("south") == 4


@pytest.mark.parametrize("way", ["invoke", "abatch", "tool", "async tool", "solve"])
async def test_callbacks_tags_and_metadata_reach_every_search(asked, way):
    seen, searches = [], []

    class Listener(BaseCallbackHandler):
        def on_retriever_start(self, serialized, query, *, tags, metadata, parent_run_id, **kwargs):
            seen.append((tags.count("mine"), metadata["user"], parent_run_id is not None))

    class Counting(Shelf):
        def _get_relevant_documents(self, query, *, run_manager):
            searches.append(ensure_config()["configurable"]["tenant"])
            return super()._get_relevant_documents(query, run_manager=run_manager)

    config = {"callbacks": [Listener()], "tags": ["mine"], "metadata": {"user": "u1"}, "configurable": {"tenant": "t"}}
    await ask(way, Counting(), asked, [config] * 2)

    assert searches == ["t"] * 8
    assert seen == [(1, "u1", True)] * 8


def test_a_retriever_with_its_own_invoke_gets_the_config():
    tenants = []

    class Own(Runnable):
        def invoke(self, input, config=None, **keywords):
            tenants.append(config["configurable"]["tenant"])
            return []

    solve("Where?", ["Oslo", "Lima"], model=Scripted(), retriever=Own(), config={"configurable": {"tenant": "north"}})

    assert set(tenants) == {"north"}
