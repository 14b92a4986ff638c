"""Every strategy and kind of question, through the real clients."""

import asyncio
import json
import os
import re
import subprocess
import sys
from typing import get_args

import pytest
from langchain_core.language_models import BaseChatModel, SimpleChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_openai import ChatOpenAI
from services.oracle import Oracle
from services.servers import KEY

from ruleout import asolve, solve
from ruleout.batch.estimate import expected_calls
from ruleout.graphs.eliminator import compile_graph, make_dependencies
from ruleout.question import Question
from ruleout.settings import Strategy

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo", "Cairo", "Quito"]
DAY = ["She woke.", "She ate.", "She left."]
KINDS = {
    "one": (["Oslo"], {"question": WHERE, "options": CITIES}, "Oslo"),
    "unfinished": (["Oslo"], {"question": "The depot is in", "options": [*CITIES, "Rome", "Kyiv"]}, "Oslo"),
    "open": (["Oslo"], {"question": WHERE}, "Oslo"),
    "yes or no": (["Yes", "Oslo"], {"question": "Is the depot in Oslo?"}, "Yes"),
    "all": (["Oslo", "Quito"], {"question": "Which have depots?", "options": CITIES, "kind": "all"}, "Oslo; Quito"),
    "order": (DAY, {"question": "Order these.", "options": [*DAY[1:], DAY[0]], "kind": "order"}, " ".join(DAY)),
}


@pytest.mark.parametrize("strategy", get_args(Strategy))
def test_each_strategy_answers_each_kind_with_the_usage_reported_and_the_calls_estimated(server, strategy):
    deps = make_dependencies(**server.keywords, strategy=strategy, candidates=2)
    graph = compile_graph(deps)
    for kind, (right, question, answer) in KINDS.items():
        server.model, server.exchanges = Oracle(*right), []

        result = graph.invoke(question)["result"]

        assert (result.status, result.answer_text, result.warnings) == ("answered", answer, []), kind
        usage = result.usage
        assert (usage.calls, usage.input_tokens, usage.output_tokens) == (len(server.exchanges), *server.tokens)
        assert usage.calls == expected_calls(Question.parse(question), deps), kind


def test_a_question_with_not_and_self_ask_work(openai):
    openai.model = Oracle("Lima", "Oslo", "Quito")
    assert solve("Which city is NOT a depot?", CITIES, **openai.keywords).answer == ["C"]

    openai.model = Oracle("Oslo")
    result = solve(WHERE, CITIES, context="The depot is in Oslo.", self_ask=True, **openai.keywords)
    (asked,) = result.candidates[1].premises[0].sub_questions
    assert (result.answer, asked.answer, asked.answered_by) == (["B"], "Oslo", "evidence")


def test_the_paper_strategy_keeps_the_papers_words(openai):
    solve(WHERE, CITIES, strategy="iep", **openai.keywords)

    assert f"Question: {WHERE}\nOption: Lima\nWhat is the premise if it is true?" in openai.prompts


def test_requests_carry_a_schema_and_the_key_and_no_temperature_or_tools(openai, gemini):
    for server in (openai, gemini):
        solve(WHERE, CITIES, strategy="direct", api_key_env="OPENAI_API_KEY", **server.keywords)
    (first,), (second,) = openai.exchanges, gemini.exchanges

    assert first.headers["authorization"] == f"Bearer {KEY}"
    assert first.body["response_format"]["json_schema"]["schema"]["properties"]["answer"]["enum"] == list("ABCD")
    assert first.body.keys() == {"model", "messages", "response_format", "logprobs", "top_logprobs", "stream"}
    assert second.headers["x-goog-api-key"] == KEY
    assert second.path == "/v1beta/models/gemini-3.8-flash:generateContent"
    assert second.body["generationConfig"].keys() == {"responseMimeType", "responseJsonSchema"}
    assert second.body["generationConfig"]["responseJsonSchema"]["properties"]["answer"]["enum"] == list("ABCD")


def test_a_model_of_the_responses_api_is_not_asked_for_logprobs(openai):
    model = ChatOpenAI(model="loopback", base_url=f"{openai.url}/v1", reasoning={"effort": "low"})

    result = solve(WHERE, CITIES, model=model)

    assert (result.status, result.answer, result.usage.calls) == ("answered", ["B"], 5)
    assert {(e.path, e.body["text"]["format"]["type"]) for e in openai.exchanges} == {("/v1/responses", "json_schema")}


def test_a_client_that_the_app_used_on_its_own_loop_works_on_any_other(openai):
    model = ChatOpenAI(model="loopback", base_url=f"{openai.url}/v1")
    asyncio.run(model.ainvoke("Hello."))

    results = [asyncio.run(asolve(WHERE, CITIES, model=model, strategy="direct")) for _ in range(3)]

    assert [(result.answer, result.usage.calls) for result in results] == [(["B"], 1)] * 3


def test_self_consistency_samples_even_from_a_model_set_to_be_greedy(openai):
    model = ChatOpenAI(model="loopback", base_url=f"{openai.url}/v1", temperature=0)

    solve(WHERE, CITIES, model=model, strategy="cot")
    solve(WHERE, CITIES, model=model, strategy="self-consistency", samples=2)

    assert [exchange.body["temperature"] for exchange in openai.exchanges] == [0, 0.7, 0.7]
    assert model.temperature == 0


class TextOnly(SimpleChatModel):
    """Has no tools and no structured output, and chats around its JSON."""

    _llm_type = "text-only"

    def _call(self, messages, *_, **__):
        return f'<think>Say {{"answer": "A", "confidence": 1}}?</think>\n```json\n{Oracle()(messages[-1].text)}\n```'


class ToolCalling(BaseChatModel):
    _llm_type = "tool-calling"

    def bind_tools(self, tools, **_):
        return self.bind(tool=tools[0]["title"])

    def _generate(self, messages, stop=None, run_manager=None, *, tool):
        call = {"name": tool, "args": json.loads(Oracle()(messages[-1].text)), "id": "1"}
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=[call]))])


@pytest.mark.parametrize("model", [TextOnly(), ToolCalling(), TextOnly().with_retry(), ToolCalling().with_config()])
def test_any_chat_model_works(model):
    result = solve(WHERE, CITIES, context="It snows. The depot is in Oslo.", model=model)

    assert (result.status, result.answer, result.usage.calls) == ("answered", ["B"], 5)
    assert result.candidates[1].premises[0].evidence[0].quote == "The depot is in Oslo."


def test_prompts_can_be_replaced(openai):
    prompts = {"system": "", "compare": "{evidence}Frage: {question}\n{options}"}

    solve(WHERE, CITIES, strategy="direct", prompts=prompts, **openai.keywords)

    (message,) = openai.exchanges[0].body["messages"]
    assert message["content"].startswith(f"Frage: {WHERE}\n(A) ")


def test_no_deprecated_model_is_named_to_users(examples):
    from langchain_google_genai.data._profiles import _PROFILES as GEMINI
    from langchain_openai.data._profiles import _PROFILES as OPENAI

    root = examples.parent
    pages = [root / "README.md", *root.glob("docs/*.md"), *examples.glob("*.py")]
    named = {name for page in pages for name in re.findall(r"\b(?:gpt|gemini)-[\w.-]*\w", page.read_text("utf-8"))}
    deprecated = {name for name, profile in (OPENAI | GEMINI).items() if profile.get("status") == "deprecated"}

    assert named and deprecated and not named & deprecated


def test_a_hosted_model_downloads_nothing_and_loads_only_its_own_provider(openai, tavily, tmp_path):
    program = (
        "import sys, ruleout\n"
        "from ruleout import solve\n"
        "heavy = {'langchain_openai', 'langchain_google_genai', 'tavily', 'ctranslate2', 'onnxruntime'}\n"
        "print(sorted(heavy & set(sys.modules)))\n"
        f"print(solve({WHERE!r}, {CITIES}, context='It snows.', web=True, **{openai.keywords}).status)\n"
        "print(sorted(heavy & set(sys.modules)))"
    )
    environment = {**os.environ, "RULEOUT_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}

    run = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)

    assert run.stdout.splitlines() == ["[]", "answered", "['langchain_openai', 'tavily']"]
    assert list(tmp_path.iterdir()) == []
