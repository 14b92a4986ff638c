"""`ruleout chat`."""

import io
import sys
from collections.abc import Iterator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any

from langchain_core.messages import AnyMessage, HumanMessage

from ruleout.api import Listener
from ruleout.cli.main import complain
from ruleout.cli.showing import show
from ruleout.errors import InputError
from ruleout.graphs.eliminator import Graph, compile_graph, make_dependencies
from ruleout.graphs.runtime.background import wait_for
from ruleout.graphs.runtime.messages import turns_of
from ruleout.language.conversation import COURTESY, Turn, only_acknowledges
from ruleout.options import Options
from ruleout.views.live import live_events
from ruleout.views.saving import check_page_path, settings_files


def run(
    json: bool, html: Path | None, options: Options | None, context: str | None, kind: str | None, **keywords: Any
) -> int:
    if html:
        check_page_path(html, settings_files({**keywords, "options": options}))
    deps = make_dependencies(**keywords).for_app(options, review=False)
    deps.prepare()
    graph, status = compile_graph(deps), 0
    messages: list[AnyMessage] = []
    greeting = Turn(by_user=False, text="")  # So that an opening "Hello" starts no run either.
    for line in _lines():
        if only_acknowledges([greeting, *turns_of([*messages, HumanMessage(line)])]):
            (sys.stderr if json else sys.stdout).write(f"{COURTESY}\n")
            sys.stdout.flush()
            continue
        asked = {"messages": [*messages, HumanMessage(line)], "context": context, "kind": kind}
        try:
            with live_events() as on_event:
                output = wait_for(_answer(graph, asked, on_event))
        except InputError as error:  # One bad message does not end the conversation.
            complain(str(error))
            status = 2
            continue
        messages = output["messages"]
        show(output["result"], json, html)
        sys.stdout.flush()
        status = max(status, output["result"].failed)
    return status


def _lines() -> Iterator[str]:
    """The person's messages, until the input ends."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    prompt = "\n> " if sys.stdin.isatty() and sys.stdout.isatty() else ""
    if prompt:
        with suppress(ImportError):
            import readline  # noqa: F401  Gives `input` line editing and a history.
        sys.stdout.write("Say what you see or ask a question. Ctrl-D ends the conversation.\n")
    with suppress(EOFError):
        while True:
            if line := input(prompt).lstrip("\ufeff").strip():
                yield line
    sys.stdout.write("\n" if prompt else "")


async def _answer(graph: Graph, asked: dict[str, Any], listen: Listener | None) -> dict[str, Any]:
    stream: Any = graph.astream(asked, stream_mode=["custom", "values"], output_keys=["result", "messages"])
    async with aclosing(stream):
        async for mode, chunk in stream:
            if mode == "values":
                output: dict[str, Any] = chunk
            elif listen:
                listen(chunk)
    return output
