"""The programs in examples/, with no key, on the real small model."""

import runpy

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

    assert output.lower().startswith("answer: a. yellow")
    assert "wear a yellow badge.” (security.txt)" in output


def test_subgraph(output_of):
    covered, not_covered = output_of("subgraph.py").split("canteen")

    assert "Answer: B. Every four years" in covered and "office team" not in covered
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
