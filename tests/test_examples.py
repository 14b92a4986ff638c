"""The programs in examples/, with no key, on the real small model."""

import runpy
import subprocess
import sys

import pytest


@pytest.fixture
def output_of(examples, small_model, monkeypatch, capsys):
    monkeypatch.setenv("RULEOUT_MODEL", small_model)
    monkeypatch.delenv("AGENT_MODEL", raising=False)

    def run(name):
        runpy.run_path(str(examples / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_tool_in_agent(output_of):
    output = output_of("tool_in_agent.py")

    assert output.lower().startswith("answer: yellow")
    assert "wear a yellow badge.” (security.txt > " in output


def test_subgraph(output_of):
    covered, not_covered = output_of("subgraph.py").split("canteen")

    assert "Answer: B. Yellow" in covered and "office team" not in covered
    assert "Answer:" not in not_covered and "passed your question to the office team" in not_covered


def test_own_retriever(output_of):
    assert output_of("own_retriever.py").splitlines() == [
        "north: answered",
        "  Oslo: “Orders are shipped from the depot in Oslo.” (north/terms)",
        "south: answered",
        "  Lima: “Orders are shipped from the depot in Lima.” (south/terms)",
    ]


def test_route_tickets(output_of):
    queues = [line.partition(" -> ")[2] for line in output_of("route_tickets.py").splitlines()]

    assert queues == ["billing", "delivery", "a person (none_survives)"]


def test_verify_answer(output_of):
    assert output_of("verify_answer.py").splitlines() == [
        "contradicted: Employees get 30 days of paid leave a year.",
        "  leave.md: Employees get 25 days of paid annual leave each year.",
        "entailed: Visitors must wear a yellow badge.",
        "  security.txt: Visitors must sign in at reception and wear a yellow badge.",
        "unknown: Lunch is free.",
        "grounded: False",
    ]


def test_grounded_agent(output_of):
    assert output_of("grounded_agent.py").splitlines() == [
        "contradicted: You can return goods within 60 days.",
        "entailed: You can return goods within 30 days.",
        "Sent: You can return goods within 30 days.",
    ]


def test_mcp_client(examples, small_model, monkeypatch):
    """A real client and the real command, over stdio. The client needs a standard error that is a real file."""
    monkeypatch.setenv("RULEOUT_MODEL", small_model)

    asked, headline, claim = subprocess.check_output(
        [sys.executable, examples / "mcp_client.py"], text=True
    ).splitlines()

    assert asked == "answered Yellow"
    assert headline == "Not grounded. Of 1 claim: 1 contradicted."
    assert "Contractors get 10 days of unpaid leave each year." in claim
