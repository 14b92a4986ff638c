"""Budgets of calls and tokens, and batches that stop and resume."""

import json
import threading

import pytest
from langchain_anthropic import ChatAnthropic
from langchain_openai import ChatOpenAI
from scripted import Scripted
from services.servers import AnthropicServer

from ruleout import create_eliminator, solve

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo", "Cairo", "Quito"]


@pytest.fixture
def batch(openai, cli, tmp_path):
    """Runs the same 12 questions, and returns the exit status, the errors and the results so far."""
    questions, out = tmp_path / "questions.jsonl", tmp_path / "results.jsonl"
    rows = [{"question": f"Where is depot {n}?", "options": ["Lima", "Oslo"]} for n in range(12)]
    questions.write_text("".join(json.dumps(row) + "\n" for row in rows))

    def run(*flags):
        openai.exchanges = []
        model = "--model", "openai:loopback", "--base-url", f"{openai.url}/v1"
        status, _, err = cli("batch", questions, "--out", out, *model, *flags)
        return status, err, [json.loads(line) for line in out.read_text().splitlines()]

    return run


@pytest.mark.parametrize("limit", [1, 2, 4])
def test_max_calls_holds_and_retries_count(openai, limit):
    openai.faults = ["500", None, "malformed"]

    result = solve(WHERE, CITIES, max_calls=limit, **openai.keywords)

    assert result.usage.calls == len(openai.exchanges) <= limit
    assert (result.status, result.unsure_reason) == ("unsure", "budget_spent")


def test_max_total_tokens_holds_over_all_the_questions_of_a_graph(server):
    graph = create_eliminator(**server.keywords, max_total_tokens=1500)

    outputs = graph.batch([{"question": WHERE, "options": CITIES}] * 3)

    assert 800 < sum(server.tokens) <= 1500
    assert "budget_spent" in {output["result"].unsure_reason for output in outputs}


def test_max_total_tokens_holds_against_a_model_that_never_stops_writing(server):
    server.model = lambda _: "and so on " * 10_000

    result = solve(WHERE, CITIES, strategy="self-consistency", max_total_tokens=9000, **server.keywords)

    assert result.usage.input_tokens + result.usage.output_tokens == sum(server.tokens) <= 9000
    assert result.status == "error"


@pytest.mark.parametrize("own", [None, 20_000])
def test_a_budget_with_room_leaves_a_replys_limit_alone(openai, own):
    openai.model = lambda _: "Hm. " * 6000 + "So the answer is (B)."
    model = ChatOpenAI(model="loopback", base_url=f"{openai.url}/v1", max_tokens=own)

    result = solve(WHERE, CITIES, model=model, strategy="cot", max_total_tokens=100_000)

    (exchange,) = openai.exchanges
    assert (result.answer, exchange.body.get("max_completion_tokens")) == (["B"], own)


def test_a_reply_that_the_budget_cut_off_is_not_paid_for_again(openai):
    openai.model = lambda _: "Hm. " * 6000

    result = solve(WHERE, CITIES, context="It rains. " * 300, strategy="cot", max_total_tokens=5000, **openai.keywords)

    (exchange,) = openai.exchanges
    assert exchange.body["max_tokens"] == exchange.body["max_completion_tokens"]  # Ollama reads only the first.
    assert "token budget is spent" in result.error


@pytest.mark.parametrize(
    ("fault", "refuses"),
    [
        ("limit too high", lambda body: body["max_completion_tokens"] > 4096),
        ("no max_tokens", lambda body: "max_tokens" in body),
    ],
)
def test_a_server_that_refuses_the_budgets_limit_gets_one_that_it_takes(openai, fault, refuses):
    openai.faults = lambda exchange: fault if refuses(exchange.body) else None

    result = solve(WHERE, CITIES, max_total_tokens=30_000, **openai.keywords)

    assert (result.status, result.warnings) == ("answered", [])
    assert 1 <= sum(exchange.fault == fault for exchange in openai.exchanges) <= 3


@pytest.mark.parametrize(("budget", "limits"), [(50_000, [16_000]), (9000, [])])
def test_no_limit_is_sent_that_is_below_the_models_thinking_budget(budget, limits):
    with AnthropicServer() as server:
        thinking = {"type": "enabled", "budget_tokens": 10_000}
        model = ChatAnthropic(model="loopback", base_url=server.url, api_key="k", max_tokens=16_000, thinking=thinking)

        result = solve(WHERE, CITIES, model=model, strategy="cot", max_total_tokens=budget)

    assert [exchange.body["max_tokens"] for exchange in server.exchanges] == limits
    assert result.answer == ["B"] if limits else "token budget is spent" in result.error


def test_a_server_that_reports_no_usage_is_charged_an_estimate(openai):
    openai.reports_usage = False

    result = solve(WHERE, CITIES, max_total_tokens=600, **openai.keywords)

    assert 0 < sum(openai.tokens) <= 600
    assert (result.unsure_reason, result.usage.input_tokens) == ("budget_spent", 0)


def test_max_total_tokens_stops_any_other_reasoner_too():
    model = Scripted()

    result = solve(WHERE, CITIES, model=model, max_total_tokens=33)

    assert (result.unsure_reason, len(model.calls)) == ("budget_spent", 3)


def test_a_batch_prints_its_estimate_before_any_call(batch, openai):
    openai.faults = ["wrong key"]
    _, err, results = batch("--concurrency", 1)
    assert err.startswith("Estimate: about 36 calls to openai:loopback for 12 questions; at most 1,920")
    assert (results, len(openai.exchanges)) == ([], 1)

    openai.faults = []
    assert (batch()[0], len(openai.exchanges)) == (0, 36)


def test_a_batch_stops_at_its_token_budget_and_the_same_command_goes_on(batch, openai):
    status, err, first = batch("--max-total-tokens", 3500)

    assert status == 1 and sum(openai.tokens) <= 3500
    assert f"has {len(first)} of the 12 results, and the same command resumes" in err
    assert "3,500 tokens is spent" in err
    assert len(first) >= 3 and {result["status"] for result in first} == {"answered"}

    second = batch("--max-total-tokens", 3500)[2]
    assert len(first) + 3 <= len(second) < 12

    status, _, whole = batch()
    assert (status, [result["status"] for result in whole]) == (0, ["answered"] * 12)
    assert len(openai.exchanges) == 3 * (12 - len(second))


def test_a_batch_stops_when_the_quota_is_spent_and_resumes(batch, openai):
    openai.faults = [None] * 25 + ["quota"] * 100

    status, err, first = batch("--concurrency", 2)

    assert status == 1 and "The quota for openai:loopback is spent" in err
    assert first and {result["status"] for result in first} == {"answered"}
    assert len(openai.exchanges) <= 25 + 2

    openai.faults = []
    status, _, whole = batch()
    assert (status, len(whole), len(openai.exchanges)) == (0, 12, 3 * (12 - len(first)))


@pytest.mark.parametrize("concurrency", [1, 2])
def test_no_question_of_a_batch_calls_again_once_one_has_been_refused(batch, openai, tmp_path, concurrency):
    for answered in range(0, 9, 2):
        openai.faults = [None] * answered + ["quota"] * 100

        assert batch("--concurrency", concurrency)[0] == 1
        assert len(openai.exchanges) <= answered + concurrency
        (tmp_path / "results.jsonl").unlink()


def test_a_batch_runs_at_the_concurrency_limit(batch, openai):
    first_nine = threading.Barrier(9, timeout=20)

    def hold(exchange):
        if exchange in openai.exchanges[:9]:
            first_nine.wait()

    openai.faults = hold

    batch("--concurrency", 9, "--effort", "fast")

    assert openai.most_at_once == 9
