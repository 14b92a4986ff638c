import os

import pytest
from hosted.servers import KEY, GeminiServer, OpenAIServer, TavilyServer

from ruleout import services
from ruleout.models.chat import sharing

_PREFIXES = ("OPENAI_", "GOOGLE_", "GEMINI_", "TAVILY_", "LANGSMITH_", "LANGCHAIN_")


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    """Nobody's real keys, hosts or tracing; pauses that a test can afford; counts that hold on a busy machine."""
    for name in [name for name in os.environ if name.startswith(_PREFIXES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(services, "_FIRST_PAUSE", 0.002)
    monkeypatch.setattr(sharing, "_PATIENCE", 2)


@pytest.fixture
def impatient(monkeypatch):
    """For runs in which not every branch will ask."""
    monkeypatch.setattr(sharing, "_PATIENCE", 0.05)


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
