"""`langgraph dev` serves the repository's langgraph.json, here with the real small model."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
from langgraph_sdk import get_sync_client

from ruleout import Result


@pytest.fixture(scope="module")
def client(examples, handbook, small_model, tmp_path_factory):
    # The server keeps its threads in the folder that it runs in.
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(examples.parent / "langgraph.json", folder)
    (folder / "ruleout").symlink_to(examples.parent / "ruleout")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Without a LangSmith key, analytics or a version check, it contacts no one.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("LANGSMITH", "LANGCHAIN"))}
    environment |= {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}
    environment |= {"RULEOUT_MODEL": small_model, "RULEOUT_DOCS": str(handbook)}
    command = [sys.executable, "-m", "langgraph_cli", "dev", "--no-browser", "--no-reload", "--port", str(port)]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 180
        while not is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
            time.sleep(0.2)
        with get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None) as client:
            yield client
    finally:
        server.kill()
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_sdk_gets_a_result_and_a_reply(client):
    thread = client.threads.create()["thread_id"]
    asked = {"question": "What colour of badge do visitors wear?", "options": ["Red", "Yellow"]}
    result = Result.model_validate(client.runs.wait(thread, "ruleout", input=asked)["result"])
    message = {"role": "user", "content": "What colour is a visitor's badge? A) Yellow B) Blue"}
    parts = list(client.runs.stream(thread, "ruleout", input={"messages": [message]}, stream_mode=["custom", "values"]))

    assert (result.status, result.answer_text) == ("answered", "Yellow")
    assert parts[-1].data["messages"][-1]["content"].startswith("Answer: A. Yellow")
    assert {part.data["event"] for part in parts if part.event == "custom"} >= {"checked"}


def test_the_server_knows_the_graphs_input_and_output(client):
    (assistant,) = client.assistants.search()
    schemas = client.assistants.get_schemas(assistant["assistant_id"])

    assert {"question", "options", "messages"} <= set(schemas["input_schema"]["properties"])
    assert set(schemas["output_schema"]["properties"]) == {"result", "messages"}
