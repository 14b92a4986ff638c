"""Every way to call the graph, its events, and stopping it."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
import time
from typing import TypedDict

import pytest
from langchain_core.runnables import RunnablePassthrough
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf

from ruleout import InputError, asolve, create_eliminator, solve
from ruleout.errors import CallError
from ruleout.views.live import live_events


def by_sync_calls(graph, asked):
    *_, streamed = graph.stream(asked, stream_mode="values")
    return [graph.invoke(asked), *graph.batch([asked, asked]), streamed]


async def by_async_calls(graph, asked):
    streamed = [chunk async for chunk in graph.astream(asked, stream_mode="values")]
    return [await graph.ainvoke(asked), *await graph.abatch([asked, asked]), streamed[-1]]


def answers(outputs):
    return [output["result"].answer_text for output in outputs]


def test_every_call_works_in_a_script_and_in_one_loop_after_another(model, asked):
    graph = create_eliminator(model, Shelf())
    outputs = by_sync_calls(graph, asked) + [o for _ in range(2) for o in asyncio.run(by_async_calls(graph, asked))]

    assert answers(outputs) == ["Oslo"] * 12


async def test_every_call_works_inside_a_running_loop(model, asked):
    graph = create_eliminator(model, Shelf())

    assert answers(by_sync_calls(graph, asked) + await by_async_calls(graph, asked)) == ["Oslo"] * 8
    assert solve(**asked, model=model).answer_text == "Oslo"


def test_a_batch_keeps_its_questions_apart_and_survives_a_bad_one(model, asked):
    batch = [asked, {"question": "?"}, {"messages": ["Where? A) Oslo B) Rome"]}]
    first, bad, last = create_eliminator(model).batch(batch, return_exceptions=True)

    assert (first["result"].answer, type(bad), last["result"].answer) == (["B"], InputError, ["A"])


def test_solve_works_in_a_node_of_a_graph_with_a_sync_checkpointer(model, asked, thread):
    def node(state):
        return {"text": solve(**asked, model=model).answer_text}

    with SqliteSaver.from_conn_string(":memory:") as saver:
        parent = StateGraph(dict).add_node(node).add_edge(START, "node").compile(saver)
        assert parent.invoke({}, thread) == {"text": "Oslo"}


def never_satisfied():
    return Scripted(verdicts=lambda *_: CONTRADICTED, proposals=[[f"town{n}"] for n in range(50)])


async def test_the_longest_run_is_the_same_in_a_pipe_and_in_a_batch():
    def graph():
        return create_eliminator(never_satisfied(), max_rounds=40)

    asked = {"question": "Where is the depot?"}
    outputs = [graph().invoke(asked), (RunnablePassthrough() | graph()).invoke(asked), *await graph().abatch([asked])]

    assert [len(output["result"].candidates) for output in outputs] == [4, 4, 4]


@pytest.mark.parametrize("review", [False, True])
def test_the_longest_run_fits_in_24_supersteps(review, thread):
    graph = create_eliminator(never_satisfied(), max_rounds=40, review=review, checkpointer=InMemorySaver())
    output = graph.invoke({"question": "Where is the depot?"}, thread)
    if review:
        output = graph.invoke(Command(resume={"add": ["Oslo"]}), thread)

    assert output["result"].status == "none_survives"
    assert 20 <= graph.get_state(thread).metadata["step"] <= 24


def test_a_run_with_no_branch_to_send_still_answers(model, asked):
    result = create_eliminator(model, effort="fast").invoke(asked)["result"]

    assert (result.answer_text, model.called("judge")) == ("Oslo", [])


def test_a_failed_branch_is_not_retried_by_the_graph_and_spares_the_others(asked):
    model = Scripted({"Oslo": 99}, {"Oslo": ENTAILED, "Lima": CallError("it timed out")}, delay=0.01)
    events = []
    result = solve(**asked, model=model, on_event=events.append)

    assert sorted(claim.premise for claim, _ in model.called("judge")) == ["Cairo", "Lima", "Oslo"]
    assert result.candidates[1].premises[0].verdict == "entailed"
    assert [event["failure"] for event in events if event["label"] == "A"] == ["Could not check A: it timed out."]


@pytest.mark.parametrize("call", ["stream", "astream", "solve", "asolve"])
async def test_events_tell_of_each_check_fall_and_revival(asked, call):
    # Lima falls narrowly, and is revived when the favourite is contradicted.
    model = Scripted({"Lima": 1, "Oslo": 200, "Cairo": 0.001}, {"Oslo": (0.05, 0.85), "Cairo": CONTRADICTED})
    events = []
    if call == "stream":
        events = list(create_eliminator(model).stream(asked, stream_mode="custom"))
    elif call == "astream":
        events = [event async for event in create_eliminator(model).astream(asked, stream_mode="custom")]
    elif call == "solve":
        solve(**asked, model=model, on_event=events.append)
    else:
        await asolve(**asked, model=model, on_event=events.append)

    told = [(event["event"], event["text"], event["round"]) for event in events]
    assert sorted(told[:3]) == [("checked", "Cairo", 1), ("checked", "Lima", 1), ("checked", "Oslo", 1)]
    assert told[3:] == [("fell", "Lima", 1), ("fell", "Cairo", 1), ("revived", "Lima", 2), ("checked", "Lima", 2)]
    assert [event["verdicts"] for event in events if event["text"] == "Oslo"] == [["contradicted"]]


class Stuck(Scripted):
    """Waits to judge Cairo until it is released or cancelled."""

    def __init__(self):
        super().__init__({"Oslo": 99})
        self.waiting, self.released, self.cancelled = threading.Event(), threading.Event(), threading.Event()

    async def judge(self, claim, passages):
        if claim.premise == "Cairo":
            self.waiting.set()
            try:
                assert await asyncio.to_thread(self.released.wait, 20)
            except asyncio.CancelledError:
                self.cancelled.set()
                self.released.set()
                raise
        return await super().judge(claim, passages)


def test_a_check_is_announced_while_others_still_run(asked):
    model = Stuck()
    events = create_eliminator(model).stream(asked, stream_mode="custom")

    assert {next(events)["text"], next(events)["text"]} == {"Lima", "Oslo"}
    model.released.set()
    assert next(events)["text"] == "Cairo"
    events.close()


async def test_only_the_reply_reaches_the_stream_of_messages(model):
    graph, given = create_eliminator(model), {"messages": ["Where? A) Lima B) Oslo"]}
    chunks = list(graph.stream(given, stream_mode="messages"))
    chunks += [chunk async for chunk in graph.astream(given, stream_mode="messages")]

    assert [message.text.splitlines()[0] for message, _ in chunks] == ["Answer: B. Oslo"] * 2


async def test_astream_events_follows_a_run_into_its_branches(model, asked):
    ends = [event async for event in create_eliminator(model).astream_events(asked) if event["event"] == "on_chain_end"]

    assert {"survey", "entail", "prune"} <= {event["name"] for event in ends}
    assert ends[-1]["data"]["output"]["result"].usage.calls == len(model.calls)


def test_a_parent_that_streams_its_subgraphs_hears_the_events(model, asked):
    class State(TypedDict):
        question: str
        options: list[str]

    parent = StateGraph(State).add_node("ruleout", create_eliminator(model)).add_edge(START, "ruleout").compile()
    events = [event["event"] for _, event in parent.stream(asked, stream_mode="custom", subgraphs=True)]

    assert events == ["checked"] * 3 + ["fell"] * 2


@pytest.mark.parametrize("call", ["ainvoke", "asolve"])
async def test_cancelling_stops_the_work(asked, call):
    model = Stuck()
    run = asyncio.ensure_future(
        create_eliminator(model).ainvoke(asked) if call == "ainvoke" else asolve(**asked, model=model)
    )
    assert await asyncio.to_thread(model.waiting.wait, 20)
    run.cancel()
    with pytest.raises(asyncio.CancelledError):
        await run
    calls = len(model.calls)
    await asyncio.sleep(0.1)

    assert model.cancelled.is_set()
    assert len(model.calls) == calls


def test_ctrl_c_stops_the_work_of_solve(asked):
    model = Stuck()

    def press(event):
        assert model.waiting.wait(20)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        solve(**asked, model=model, on_event=press)
    assert model.cancelled.wait(20)


def test_leaving_a_stream_stops_the_work(model, asked):
    for update in create_eliminator(model).stream(asked):
        if "survey" in update:
            break
    time.sleep(0.1)

    assert [method for method, _ in model.calls] == ["compare"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_events_as_text(model, monkeypatch):
    screen, device = os.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    with os.fdopen(device, "w", encoding="utf-8") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        with live_events() as show:
            solve("Where?", ["Oslo", "[red]Lima\x1b]0;title\x07"], model=model, on_event=show)
        terminal.write("end\n")
        terminal.flush()
        shown = b""
        while b"end" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)

    assert b"A. Oslo: entailed" in shown
    assert b"fell    B. [red]Lima" in shown
    assert b"\x1b]0" not in shown


def test_without_a_terminal_no_event_is_shown(model, asked, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    with live_events() as show:
        solve(**asked, model=model, on_event=show)

    assert capsys.readouterr() == ("", "")


def test_a_notebook_draws_the_graph_locally_and_whole(model):
    graph = create_eliminator(model, review=True).with_config(tags=["mine"])
    drawing = graph._repr_mimebundle_()["image/svg+xml"]

    assert all(name in drawing for name in ["survey", "entail", "review", "approved"])


def test_importing_loads_no_provider_and_no_model():
    heavy = {"openai", "langchain_openai", "langchain_google_genai", "tavily", "ctranslate2", "onnxruntime"}
    program = "import sys, ruleout.api, ruleout.tool; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()

    assert "ruleout.tool" in loaded
    assert not heavy & set(loaded)
