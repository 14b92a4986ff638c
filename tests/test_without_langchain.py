"""`langchain` is an extra. Python treats a module that is None in `sys.modules` as not installed."""

import runpy
import sys

import pytest

from ruleout import InputError
from ruleout.models.choice import reasoner_for
from ruleout.settings import Settings


@pytest.fixture(autouse=True)
def no_langchain(monkeypatch):
    for name in ["langchain", *(name for name in sys.modules if name.startswith("langchain."))]:
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.parametrize("model", ["openai:any", "azure_openai:any", "google_genai:any"])
def test_the_installed_providers_do_without_it(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_VERSION", "2024-10-21")

    assert reasoner_for(model, Settings(base_url="http://127.0.0.1:9")).name == model


def test_another_provider_names_the_extra():
    with pytest.raises(InputError, match=r'^The model ollama:any needs the langchain extra; .*"\.\[langchain\]"\.$'):
        reasoner_for("ollama:any", Settings())


def test_the_middleware_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "ruleout.middleware", raising=False)

    with pytest.raises(ImportError, match="GroundingMiddleware needs the langchain extra"):
        runpy.run_module("ruleout.middleware")
