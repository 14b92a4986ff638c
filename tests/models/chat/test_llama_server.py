"""The graph through ChatOpenAI against llama.cpp's server: a peer that this project did not write."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest
import requests
from langchain_openai import ChatOpenAI

from ruleout import solve

PROGRAM = shutil.which(os.environ.get("LLAMA_SERVER", ""))
CONTEXT = "It snows in winter. The depot is in Oslo."

pytestmark = pytest.mark.skipif(not PROGRAM, reason="set LLAMA_SERVER to llama.cpp's llama-server to run this")


@pytest.fixture
def llama(tmp_path):
    from models.chat.smollm import gguf_file

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", tmp_path / "server.log"
    flags = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 2048 --metrics".split()
    with (
        log.open("w") as output,
        subprocess.Popen([PROGRAM, "--model", gguf_file(), *flags], stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _is_ready(url):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield url
        finally:
            process.kill()


def _is_ready(url):
    with suppress(requests.ConnectionError):
        return requests.get(f"{url}/health", timeout=10).ok
    return False


def test_the_graph_runs_on_a_real_server(llama):
    model = ChatOpenAI(model="smollm2", base_url=f"{llama}/v1", api_key="none", temperature=0, max_tokens=1000)

    result = solve("Where is the depot?", ["Lima", "Oslo"], context=CONTEXT, model=model, max_rounds=0)
    metrics = requests.get(f"{llama}/metrics", timeout=10).text

    # A model this small is no judge of anything. Its replies must still all be read, and all be counted.
    assert result.status != "error" and result.warnings == []
    premises = [premise for candidate in result.candidates for premise in candidate.premises]
    assert len(premises) >= 2 and all(premise.probability is not None for premise in premises)
    assert all(evidence.quote in CONTEXT for premise in premises for evidence in premise.evidence)
    assert result.usage.output_tokens == int(re.search(r"^llamacpp:tokens_predicted_total (\d+)", metrics, re.M)[1])
