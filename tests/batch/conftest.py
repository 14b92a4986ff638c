import pytest
from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf

from ruleout.cli import batch as command
from ruleout.graphs.eliminator import make_dependencies


@pytest.fixture
def model(monkeypatch):
    """`ruleout batch` gets a model that believes in Oslo, and a shelf that says so."""
    scripted = Scripted({"Oslo": 50}, lambda premise, _: ENTAILED if premise == "Oslo" else CONTRADICTED)

    def scripted_dependencies(**keywords):
        scripted.deps = make_dependencies(**{**keywords, "model": scripted, "retriever": Shelf()})
        return scripted.deps

    monkeypatch.setattr(command, "make_dependencies", scripted_dependencies)
    return scripted
