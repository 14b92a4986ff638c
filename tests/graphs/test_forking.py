import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest
from services import servers

from ruleout import create_eliminator

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can fork a process with threads")
OPENMP = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}  # With one thread it has no workers to lose.


def test_a_forked_child_answers_and_exits_and_its_parent_goes_on(small_model, write):
    program, docs = Path(__file__).with_name("forked_run.py"), write("depot.txt", "The depot is in Oslo.")
    paths = os.pathsep.join(filter(None, [str(program.parents[1]), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": paths, **OPENMP}

    output = subprocess.check_output([sys.executable, program, small_model, docs], env=environment, text=True)

    assert output.splitlines() == ["parent Oslo Oslo True", "child Oslo Oslo True", "status 0", "parent Oslo Oslo True"]


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_a_child_shares_no_connection_with_its_parent(request, provider, tavily, asked, monkeypatch):
    server, clients, answer = request.getfixturevalue(provider), [], servers._Handler.do_POST
    monkeypatch.setattr(servers._Handler, "do_POST", lambda self: clients.append(self.connection) or answer(self))
    named = {"model": "openai:any"} if provider == "openai" else {"model": "google_genai:any", "base_url": server.url}
    graph = create_eliminator(**named, web=True, strategy="rag")
    graph.invoke(asked)
    parents = set(clients)
    clients.clear()

    child = multiprocessing.get_context("fork").Process(target=graph.invoke, args=[asked])
    child.start()
    child.join(60)
    child.kill()

    assert (child.exitcode, len(clients) >= 2, parents & set(clients)) == (0, True, set())
    assert graph.invoke(asked)["result"].answer_text == "Oslo"
