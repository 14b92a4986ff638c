"""Which client a model's name selects, and which key it sends where."""

import json
import sys

import pytest
from langchain_openai import AzureChatOpenAI
from services.servers import KEY, AnthropicServer, GeminiServer, OllamaServer, OpenAIServer

from ruleout import InputError, ServiceError, create_eliminator, solve

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo"]
PROVIDERS_KEYS = [
    *("OPENAI_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY", "OLLAMA_API_KEY"),
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"),
]


class AzureServer(OpenAIServer):
    def __init__(self):
        super().__init__()
        self.keywords = {"model": "azure_openai:staging", "base_url": self.url}


@pytest.mark.parametrize("serve", [OpenAIServer, GeminiServer, AzureServer, AnthropicServer, OllamaServer])
def test_a_base_url_gets_only_the_key_that_is_named_for_it(serve, monkeypatch):
    for name in PROVIDERS_KEYS:
        monkeypatch.setenv(name, "the-providers-own")
    monkeypatch.setenv("OWN_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_VERSION", "2026-01-01")

    with serve() as server:
        for variable in (None, "OWN_KEY"):
            server.exchanges = []
            result = solve(WHERE, CITIES, context="The depot is in Oslo.", api_key_env=variable, **server.keywords)

            assert (result.status, result.answer, result.model) == ("answered", ["B"], server.keywords["model"])
            assert (result.usage.input_tokens, result.usage.output_tokens) == server.tokens
            sent = json.dumps([(exchange.path, exchange.headers) for exchange in server.exchanges])
            assert "the-providers-own" not in sent and (KEY in sent) == bool(variable)

        server.faults = lambda _: "wrong key"
        with pytest.raises(ServiceError, match=r"sent none.* api_key_env="):
            solve(WHERE, CITIES, **server.keywords)


def test_a_provider_gets_its_own_key_at_its_own_address(openai):
    solve(WHERE, CITIES, model="openai:loopback", strategy="direct")  # The environment points it at the loopback.

    assert openai.exchanges[0].headers["authorization"] == f"Bearer {KEY}"


def test_azure_is_treated_as_openai_and_named_by_its_deployment(openai):
    openai.faults = ["timeout"]
    model = AzureChatOpenAI(azure_deployment="staging", azure_endpoint=openai.url, api_version="1", api_key=KEY)

    result = solve(WHERE, CITIES, model=model, strategy="direct", timeout=2)

    sent = openai.exchanges[-1]
    assert (result.model, result.answer, result.usage.calls) == ("azure_openai:staging", ["B"], 2)
    assert sent.path.startswith("/openai/deployments/staging/chat/completions")
    assert sent.body["response_format"]["json_schema"]["strict"] and sent.body["logprobs"]


def test_gemini_is_sent_no_temperature_whatever_its_name(gemini):
    solve(WHERE, CITIES, model="google_genai:gemini-flash-latest", base_url=gemini.url, strategy="cot")

    assert gemini.exchanges[0].body["generationConfig"] == {}


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"model": "openai:"}, "Unknown model"),
        ({"model": "gpt"}, "openai:<name>"),
        ({"model": 7}, "of type int"),
        ({"judge": "gpt"}, "Unknown model 'gpt'"),
        ({"model": "opnai:x"}, "Supported model providers are: anthropic"),
        ({"model": "groq:x"}, "pip install langchain-groq"),
        ({"model": "anthropic:x"}, "set ANTHROPIC_API_KEY"),
        ({"model": "groq:x", "base_url": "http://127.0.0.1:9"}, "not with groq"),
        ({"model": "openai:x", "base_url": "localhost:8080"}, "http or https address"),
        ({"base_url": "http://127.0.0.1:9"}, "base_url= needs a model"),
        ({"model": "openai:x", "api_key_env": "NO_SUCH_KEY"}, "NO_SUCH_KEY, which is not set"),
        ({"model": "openai:x", "api_key_env": KEY}, "not the key"),
        ({"model": "openai:x", "api_key_env": "gsk_a1b2c3d4e5f6a7b8c9d0e1f2"}, "not the key"),
    ],
)
def test_a_badly_named_model_is_refused(keywords, complaint, monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_groq", None)

    with pytest.raises(InputError, match=complaint) as raised:
        create_eliminator(**keywords)

    assert KEY not in str(raised.value)
