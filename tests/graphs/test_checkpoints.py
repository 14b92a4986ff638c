"""Real SQLite and PostgreSQL checkpointers."""

import json
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from graphs.killed_run import THREAD, saver_at
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command
from scripted import Scripted, Shelf
from services.servers import KEY, OpenAIServer

from ruleout import InputError, Result, create_eliminator


@pytest.fixture(scope="module")
def postgres():
    """A throwaway cluster that listens only on a socket in its own folder."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("PostgreSQL is not installed (apt install postgresql)")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, timeout=120)

        run("initdb", "--username=test", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
        run("pg_ctl", "start", "--log=log", "-o", f"-k {folder} -h '' -F")
        try:
            yield f"host={folder} user=test dbname=postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    return request.getfixturevalue("postgres") if request.param == "postgres" else str(tmp_path / "runs.sqlite")


@pytest.fixture
def thread(request):
    return {"configurable": {"thread_id": request.node.name}}


def test_a_killed_run_resumes_without_repeating_finished_work(address):
    program = Path(__file__).with_name("killed_run.py")
    environment = {**os.environ, "PYTHONPATH": str(program.parents[1])}
    killed = subprocess.run([sys.executable, program, address], env=environment, timeout=120, check=False)
    assert killed.returncode == -signal.SIGKILL

    model = Scripted()
    with saver_at(address) as saver:
        result = create_eliminator(model, checkpointer=saver).invoke(None, THREAD)["result"]

    assert [(method, arguments[0].premise) for method, arguments in model.calls] == [("judge", "Cairo")]
    assert (result.answer_text, result.usage.calls) == ("Oslo", 7)


def timeless(result):
    """Without what depends on the clock, or on which branch finished first."""
    return result.model_dump(exclude={"usage": {"seconds"}, "steps": True}), sorted(map(str, result.steps))


def test_a_second_question_starts_clean(address, asked, thread):
    def model():
        return Scripted({"Oslo": 0.9, "Rome": 0.9}, proposals=[["Rome", "Kyiv"]])

    first = {**asked, "kind": "all", "context": "It is cold.", "id": "q1", "answer": ["B"], "extra": {"row": 1}}
    second = {"question": "Where is the office?"}
    with saver_at(address) as saver:
        graph = create_eliminator(model(), checkpointer=saver)
        graph.invoke(first, thread)
        with pytest.raises(InputError):
            graph.invoke({**first, "options": ["Oslo"]}, thread)
        result = graph.invoke(second, thread)["result"]

    assert timeless(result) == timeless(create_eliminator(model()).invoke(second)["result"])


async def test_a_conversation_and_its_review_outlive_the_connection(address, model, thread, caplog):
    async def in_a_new_connection(given):
        async with (AsyncPostgresSaver if "host=" in address else AsyncSqliteSaver).from_conn_string(address) as saver:
            await saver.setup()
            return await create_eliminator(model, Shelf(), checkpointer=saver, review=True).ainvoke(given, thread)

    await in_a_new_connection({"messages": [("user", "Where is the depot? A) Lima B) Rome")]})
    with pytest.raises(InputError, match="no candidate"):
        await in_a_new_connection(Command(resume={"veto": ["Z"]}))
    await in_a_new_connection(Command(resume={"add": ["Oslo"]}))
    stored = await in_a_new_connection(None)

    assert (type(stored["result"]), stored["result"].answer) == (Result, ["C"])
    assert [message.text.partition("\n")[0] for message in stored["messages"]][1:] == ["Answer: C. Oslo"]
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_checkpoints_are_plain_json_and_hold_no_key(asked, thread, tmp_path):
    class Keyed(Shelf):
        api_key: str = KEY

    with OpenAIServer() as server, saver_at(str(tmp_path / "runs.sqlite")) as saver:
        model = ChatOpenAI(model="any", api_key=KEY, base_url=f"{server.url}/v1")
        create_eliminator(model, Keyed(), checkpointer=saver).invoke(asked, thread)
        final = saver.get(thread)["channel_values"]

    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert final["result"]["answer_text"] == "Oslo"
    assert json.loads(json.dumps(final)) == final
    assert b"The depot is in Oslo." in stored and KEY.encode() not in stored


def test_a_nul_is_read_as_a_space_and_a_huge_number_is_refused_by_name(address, asked, model, thread):
    with saver_at(address) as saver:
        graph = create_eliminator(model, checkpointer=saver)
        with pytest.raises(InputError, match="extra holds a number too large"):
            graph.invoke({**asked, "extra": {"serials": [10**30]}}, thread)
        given = {"question": "Where is\0the depot?", "options": ["Li\0ma", "Oslo"], "id": "\0q", "extra": {"a": "\0"}}
        result = graph.invoke(given, thread)["result"]
        reply = graph.invoke({"messages": [("user", "Where is\0it? A) Lima B) Oslo")]}, thread)["result"]

    assert (result.question, result.answer_text, reply.answer_text) == ("Where is the depot?", "Oslo", "Oslo")
    assert create_eliminator(model).invoke({**asked, "extra": {"n": 10**30}})["result"].extra == {"n": 10**30}
