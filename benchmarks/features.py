"""Situations, conversations, verify and routing through each interface, small and large, with the models loaded.

python benchmarks/features.py [--model local]
"""

import argparse
import asyncio
import json
import os
import random
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from mcp import Client, StdioServerParameters
from timing import command, row, table, timed

from ruleout import create_elimination_tool, create_eliminator, solve, verify
from ruleout.middleware import GroundingMiddleware

PARTS = ["pump", "valve", "fan", "belt", "filter", "sensor", "motor", "hose", "seal", "relay"]
STATES = ["Worn", "Blocked", "Loose", "Cracked", "Wet"]
COLOURS = ["red", "green", "blue", "amber", "white"]
FAULT = "The machine has stopped. What is the fault?"
REPLIES = ["its red", "no", "the fan is hot"]


def guide(folder, faults):
    """Each fault has a symptom of all, one of a few, and one of its own."""
    sections = [
        f"## {state} {part}\nThe machine stops and the lamp is {COLOURS[place % 5]}. The {part} is "
        f"{['hot', 'noisy', 'stiff', 'damp', 'dusty'][STATES.index(state)]}. Replace it."
        for place, (state, part) in enumerate(list(product(STATES, PARTS))[:faults])
    ]
    (file := folder / f"guide-{faults}.md").write_text("\n\n".join(["# Faults", *sections]))
    return file


def report(folder, sentences):
    """A source, and a text that gets one of its numbers in five wrong."""
    chance = random.Random(sentences)
    counts = [chance.randint(2, 90) for _ in range(sentences)]
    (file := folder / f"depots-{sentences}.txt").write_text(
        "\n\n".join(f"Depot {n} keeps {count} lorries and opens at six." for n, count in enumerate(counts))
    )
    return file, " ".join(f"Depot {n} has {count + (n % 5 == 4)} lorries." for n, count in enumerate(counts))


def seconds(model, work, /, *arguments, afresh=True, **keywords):
    with timed(model, afresh) as spent:
        work(*arguments, **keywords)
    return spent.wall


async def over_mcp(model, docs, tool, arguments):
    """The second call to a server, whose first has loaded the models."""
    flags = ["-m", "ruleout", "mcp", "--docs", str(docs), "--model", model]
    async with Client(StdioServerParameters(command=sys.executable, args=flags, env=dict(os.environ))) as client:
        await client.call_tool("rule_out", {"question": "The lid is open. Which problem is it?"})
        await client.call_tool("verify", {"text": "The lid is open."})
        started = time.perf_counter()
        await client.call_tool(tool, arguments)
        return time.perf_counter() - started


def show(name, *cells):
    row(name, *(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in cells))


def show_command(*arguments):
    wall, peak = command(*arguments)
    return f"{wall:.1f}", f"{peak:,.0f}"


def situations(folder, model):
    table("A fault among", "solve", "tool", "MCP", "A further turn, as a share", "Command", "Its peak MB")
    for faults in (5, 50):
        docs = guide(folder, faults)
        solve("The lid is open. Which problem is it?", docs=docs, model=model)
        graph = create_eliminator(model, docs=docs, checkpointer=InMemorySaver())
        thread = {"configurable": {"thread_id": "1"}}
        first, *later = (
            seconds(model, graph.invoke, {"messages": [("user", said)]}, thread, afresh=said == FAULT)
            for said in [FAULT, *REPLIES]
        )
        show(
            faults,
            seconds(model, solve, FAULT, docs=docs, model=model),
            seconds(model, create_elimination_tool(model, docs=docs).invoke, {"question": FAULT}),
            asyncio.run(over_mcp(model, docs, "rule_out", {"question": FAULT})),
            ", ".join(f"{turn / first:.2f}" for turn in later),
            *show_command("ask", FAULT, "--docs", docs, "--model", model),
        )


def texts(folder, model):
    table("Claims", "verify", "Middleware", "MCP", "Command", "Its peak MB")
    for sentences in (4, 40):
        docs, text = report(folder, sentences)
        verify("The lid is open.", docs=docs, model=model)
        writer = FakeMessagesListChatModel(responses=[AIMessage(text)])
        agent = create_agent(writer, middleware=[GroundingMiddleware(docs=docs, model=model)])
        (file := folder / "text.txt").write_text(text)
        show(
            sentences,
            seconds(model, verify, text, docs=docs, model=model),
            seconds(model, agent.invoke, {"messages": [("user", "Describe the depots.")]}),
            asyncio.run(over_mcp(model, docs, "verify", {"text": text})),
            *show_command("verify", file, "--docs", docs, "--model", model),
        )


def tickets(folder, model):
    table("Queues", "graph", "tool", "Command", "Its peak MB")
    ticket = "Something rattles near the fan and I think it has come loose."
    for count in (5, 50):
        options = [f"{state} {part}".lower() for state, part in product(STATES, PARTS)][:: 50 // count]
        graph, tool = (make(model, options=options) for make in (create_eliminator, create_elimination_tool))
        graph.invoke({"question": "The lid is open."})
        (file := folder / "options.json").write_text(json.dumps(options))
        show(
            count,
            *(seconds(model, ask.invoke, {"question": ticket}) for ask in (graph, tool)),
            *show_command("ask", ticket, "--options", file, "--model", model),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="local")
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as scratch:
        for part in (situations, texts, tickets):
            part(Path(scratch), model)


if __name__ == "__main__":
    main()
