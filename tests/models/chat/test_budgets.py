"""Budgets of calls and tokens, and batches that stop and resume."""

import json

import pytest
from scripted import Scripted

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


def test_a_shared_request_is_paid_for_by_a_branch_that_has_calls_left(openai):
    result = solve(WHERE, CITIES, max_calls=3, **openai.keywords)

    assert (result.status, result.usage.calls) == ("answered", 3)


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
    status, err, first = batch("--max-total-tokens", 2500)

    assert status == 1 and sum(openai.tokens) <= 2500
    assert f"has {len(first)} of the 12 results, and the same command resumes" in err
    assert "2,500 tokens is spent" in err
    assert len(first) >= 3 and {result["status"] for result in first} == {"answered"}

    second = batch("--max-total-tokens", 2500)[2]
    assert len(second) >= len(first) + 3

    status, _, whole = batch()
    assert (status, [result["status"] for result in whole]) == (0, ["answered"] * 12)
    assert len(openai.exchanges) == 3 * (12 - len(second))


def test_a_batch_stops_when_the_quota_is_spent_and_resumes(batch, openai):
    openai.faults = [None] * 15 + ["quota"] * 100

    status, err, first = batch("--concurrency", 2)

    assert status == 1 and "The quota for openai:loopback is spent" in err
    assert first and {result["status"] for result in first} == {"answered"}
    assert len(openai.exchanges) <= 15 + 2

    openai.faults = []
    status, _, whole = batch()
    assert (status, len(whole), len(openai.exchanges)) == (0, 12, 3 * (12 - len(first)))


@pytest.mark.parametrize("concurrency", [1, 2])
def test_no_question_of_a_batch_calls_again_once_one_has_been_refused(batch, openai, tmp_path, concurrency):
    for answered in range(9):
        openai.faults = [None] * answered + ["quota"] * 100

        assert batch("--concurrency", concurrency)[0] == 1
        assert len(openai.exchanges) <= answered + concurrency
        (tmp_path / "results.jsonl").unlink()


def test_a_batch_runs_at_the_concurrency_limit(batch, openai):
    openai.delay = 0.15

    batch("--concurrency", 9, "--effort", "fast")

    assert openai.most_at_once == 9
