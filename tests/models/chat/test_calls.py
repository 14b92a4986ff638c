"""How many calls a question takes, how they overlap, and what reaches them from the caller."""

import asyncio
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda
from services.oracle import Oracle

from ruleout import create_eliminator, solve
from ruleout.models.meter import current_transcript
from ruleout.services.pool import in_pool

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo", "Cairo", "Quito"]
ASKED = {"question": WHERE, "options": CITIES}
CONTEXT = "It snows. The depot is in Oslo."


@pytest.mark.parametrize("options", [4, 12])
def test_a_choice_takes_two_round_trips_and_each_statement_its_own_request(openai, options):
    everyone = threading.Barrier(options, timeout=20)

    def hold_until_all_have_asked(exchange):
        if "Which option is right?" not in exchange.prompt:
            everyone.wait()

    openai.faults = hold_until_all_have_asked

    result = solve(WHERE, ["Oslo", *(f"Town {n}" for n in range(1, options))], context=CONTEXT, **openai.keywords)

    assert (result.status, result.usage.calls, openai.round_trips) == ("answered", 1 + options, 2)
    assert [prompt.count("Statement: ") for prompt in openai.prompts[-options:]] == [1] * options
    for candidate in result.candidates:
        verdict = "entailed" if candidate.text == "Oslo" else "contradicted"
        premise = f'The answer to "{WHERE}" is: {candidate.text}'
        assert [(p.text, p.verdict) for p in candidate.premises] == [(premise, verdict)]


def test_proposed_answers_are_restated_all_at_once_and_each_in_its_own_request(openai):
    both = threading.Barrier(2, timeout=20)

    def hold_until_both_are_asked(exchange):
        if '"statement"' in exchange.prompt or "Statement: " in exchange.prompt:
            both.wait()

    openai.faults = hold_until_both_are_asked

    result = solve(WHERE, context=CONTEXT, **openai.keywords)

    assert (result.status, result.usage.calls, openai.round_trips) == ("answered", 6, 4)
    assert [p.text for c in result.candidates for p in c.premises] == ["The depot is in Oslo.", "The depot is in Lima."]


@pytest.mark.parametrize(
    ("question", "premise"),
    [("The depot is in", "The depot is in Oslo"), ("仓库在哪里？", 'The answer to "仓库在哪里？" is: Oslo')],
)
def test_code_completes_an_unfinished_sentence_but_no_question_in_another_script(openai, question, premise):
    result = solve(question, CITIES, context=CONTEXT, **openai.keywords)

    assert (result.answer, result.usage.calls, result.candidates[1].premises[0].text) == (["B"], 5, premise)


def test_the_users_order_changes_no_prompt_that_lists_options_or_statements(openai):
    towns, sent = [*CITIES, "Rome", "Kyiv", "Bern"], []
    for options in (towns, towns[::-1]):
        openai.exchanges = []
        solve(WHERE, options, kind="all", **openai.keywords)
        sent.append(sorted(openai.prompts))

    assert sent[0] == sent[1]


@pytest.mark.parametrize(("context", "calls"), [(CONTEXT, 2), ("", 1)])
def test_fast_takes_two_round_trips_with_evidence_and_one_without(server, context, calls):
    result = solve(WHERE, CITIES, context=context, effort="fast", **server.keywords)

    assert (result.status, result.answer, len(server.exchanges)) == ("answered", ["B"], calls)


def test_prompts_that_hold_the_evidence_share_it_as_a_prefix(openai):
    solve(WHERE, CITIES, context=CONTEXT, **openai.keywords)

    prefix = f"<evidence>\n[1] It snows.\n[2] The depot is in Oslo.\n</evidence>\n\nQuestion: {WHERE}\n"
    assert [prompt.startswith(prefix) for prompt in openai.prompts if "snows" in prompt] == [True] * 5
    assert len({exchange.body["messages"][0]["content"] for exchange in openai.exchanges}) == 1


def test_two_graphs_share_one_concurrency_limit(openai):
    openai.delay = 0.1
    graphs = [create_eliminator(**openai.keywords, concurrency=3, strategy="self-consistency") for _ in range(2)]

    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda graph: graph.invoke(ASKED), graphs))

    assert (len(openai.exchanges), openai.most_at_once) == (10, 3)


class Watcher(BaseCallbackHandler):
    def __init__(self):
        self.chains, self.calls = set(), []

    def on_chain_start(self, serialized, inputs, *, run_id, **_):
        self.chains.add(run_id)

    def on_chat_model_start(self, serialized, messages, *, parent_run_id, tags, metadata, **_):
        self.calls.append((parent_run_id, tags, metadata, repr(serialized)))


@pytest.mark.parametrize("sync", [True, False])
async def test_callbacks_tags_and_metadata_reach_every_model_call(server, sync):
    graph, watcher = create_eliminator(**server.keywords), Watcher()
    config = {"callbacks": [watcher], "tags": ["mine"], "metadata": {"user": "u1"}}

    graph.invoke(ASKED, config) if sync else await graph.ainvoke(ASKED, config)

    assert len(watcher.calls) == len(server.exchanges) == 5
    for parent, tags, metadata, serialized in watcher.calls:
        assert parent in watcher.chains
        assert {"mine", "nostream"} <= set(tags) and metadata["user"] == "u1"
        assert "sk-loopback" not in serialized


async def test_model_calls_do_not_leak_into_a_stream_of_messages(server):
    graph = create_eliminator(**server.keywords)

    streamed = [part async for _, part in graph.astream(ASKED, stream_mode="messages", subgraphs=True)]

    assert [message for message, _ in streamed if "confidence" in message.text] == []
    assert len(server.exchanges) == 5


async def test_a_stream_of_events_shows_every_model_call(openai):
    events = [event async for event in create_eliminator(**openai.keywords).astream_events(ASKED)]

    assert sum(event["event"] == "on_chat_model_end" for event in events) == len(openai.exchanges) == 5


@pytest.mark.parametrize("keywords", [{"concurrency": 1}, {"concurrency": 2, "max_total_tokens": 5000}])
async def test_cancelling_drops_the_calls_that_are_waiting(openai, keywords):
    arrived, release = threading.Event(), threading.Event()

    def hold(_):
        arrived.set()
        release.wait(20)

    openai.faults = hold
    graph = create_eliminator(**openai.keywords, strategy="self-consistency", **keywords)
    run = asyncio.create_task(graph.ainvoke(ASKED))
    await asyncio.to_thread(arrived.wait, 20)

    run.cancel()
    await asyncio.wait([run])
    release.set()
    size = keywords["concurrency"]
    drained = threading.Barrier(size, timeout=20)
    await asyncio.gather(*(in_pool(drained.wait, size) for _ in range(size)))

    assert run.cancelled() and len(openai.exchanges) == 1


def test_ctrl_c_ends_the_command_while_a_call_is_still_in_flight(openai):
    arrived, release = threading.Event(), threading.Event()
    openai.faults = lambda _: arrived.set() or release.wait(120)
    command = [sys.executable, "-m", "ruleout", "ask", WHERE, "--model", "openai:x", "--base-url", f"{openai.url}/v1"]

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert arrived.wait(60)
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=30)
        finally:
            release.set()

    assert (process.returncode, err) == (130, "ruleout: Stopped.\n")


async def test_every_exchange_can_be_kept(openai):
    kept = []
    current_transcript.set(lambda prompt, reply: kept.append((prompt, reply)))

    await create_eliminator(**openai.keywords).ainvoke(ASKED)

    assert sorted(kept) == sorted((prompt, Oracle()(prompt)) for prompt in openai.prompts)


@pytest.mark.parametrize("sync", [True, False])
async def test_two_tenants_at_once_each_get_only_their_own_documents(openai, sync):
    def search(query, config):
        return [Document(f"The depot of {config['configurable']['tenant']} is in Oslo.")]

    async def search_async(query, config):
        return search(query, config)

    openai.delay = 0.02
    retriever = RunnableLambda(search if sync else search_async)
    graph = create_eliminator(retriever=retriever, options=CITIES, **openai.keywords)
    configs = [{"configurable": {"tenant": tenant}} for tenant in ("Acme", "Birch")]

    asked = [{"question": WHERE}] * 2
    outputs = graph.batch(asked, configs) if sync else await graph.abatch(asked, configs)

    quotes = [output["result"].candidates[1].premises[0].evidence[0].quote for output in outputs]
    assert quotes == ["The depot of Acme is in Oslo.", "The depot of Birch is in Oslo."]
    assert not any("Acme" in prompt and "Birch" in prompt for prompt in openai.prompts)


def test_the_branches_search_someone_elses_retriever_all_at_once(openai):
    everyone, met = threading.Barrier(12, timeout=20), []

    def search(query):
        if not query.startswith(WHERE):
            met.append(everyone.wait())
        return [Document(CONTEXT)]

    options = ["Oslo", *(f"Town {n}" for n in range(11))]

    assert solve(WHERE, options, retriever=RunnableLambda(search), **openai.keywords).status == "answered"
    assert len(met) == 12
