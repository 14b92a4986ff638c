import os
from pathlib import Path

import pytest
from hypothesis import settings
from openpyxl import Workbook
from scripted import CONTRADICTED, ENTAILED, Scripted
from services.servers import KEY, GeminiServer, OpenAIServer, TavilyServer

from ruleout.cli.main import main
from ruleout.services import pacing

os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small_model():
    """The real embedded model at a size that tests can afford."""
    return "local:google/flan-t5-base"


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def handbook(examples):
    return examples / "handbook"


@pytest.fixture
def cli(capsys):
    """Runs the command in this process and returns its exit status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes or, as a workbook, {sheet: rows}. A cell may be (value, number format)."""

    def save(name, content):
        path = tmp_path / name
        if not isinstance(content, dict):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return path
        book = Workbook()
        book.remove(book.active)
        for title, rows in content.items():
            sheet = book.create_sheet(title)
            for number, row in enumerate(rows, 1):
                for column, given in enumerate(row, 1):
                    value, number_format = given if isinstance(given, tuple) else (given, "General")
                    sheet.cell(number, column, value).number_format = number_format
        book.save(path)
        return path

    return save


@pytest.fixture
def model():
    """Believes in Oslo, and finds Lima contradicted."""
    return Scripted({"Oslo": 99}, {"Oslo": ENTAILED, "Lima": CONTRADICTED})


@pytest.fixture
def asked():
    return {"question": "Where is the depot?", "options": ["Lima", "Oslo", "Cairo"]}


@pytest.fixture
def thread():
    return {"configurable": {"thread_id": "1"}}


_PREFIXES = ("OPENAI_", "GOOGLE_", "GEMINI_", "TAVILY_", "AZURE_", "ANTHROPIC_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_")


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    """Nobody's real keys, hosts or tracing, and pauses that a test can afford."""
    for name in [name for name in os.environ if name.startswith(_PREFIXES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(pacing, "FIRST_PAUSE", 0.002)


@pytest.fixture
def openai(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with OpenAIServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        yield server


@pytest.fixture
def gemini(monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", KEY)
    with GeminiServer() as server:
        yield server


@pytest.fixture(params=["openai", "gemini"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def tavily(monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    with TavilyServer() as server:
        monkeypatch.setenv("TAVILY_BASE_URL", server.url)
        yield server
