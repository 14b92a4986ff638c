"""What each fault of a model's service does to a run."""

import json
import random
import time
import traceback
from email.utils import formatdate

import pytest
from langchain_core.exceptions import ModelAuthenticationError
from langchain_core.language_models import SimpleChatModel
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_openai import ChatOpenAI
from services.servers import KEY, AnthropicServer, OpenAIServer

from ruleout import InputError, create_eliminator, solve
from ruleout.errors import ServiceError
from ruleout.services.retries import pause_asked

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo", "Cairo", "Quito"]
ASKED = {"question": WHERE, "options": CITIES}
PASSING = {
    "500": "HTTP 500",
    "503": "HTTP 503",
    "dropped": "broke off",
    "not json": "not a chat completion",
    "malformed": "not the JSON asked for",
    "wrong fields": "not the JSON asked for",
    "cut off": "cut off",
    "empty": "empty",
}
LASTING = {
    "refusal": "refused",
    "safety": "safety filter",
    "too long": "window",
    "400": "HTTP 400: Bad request from ***",
}


def ask(graph, server, faults):
    server.faults, server.exchanges = faults, []
    return graph.invoke(ASKED)["result"]


def test_a_fault_that_passes_is_retried_and_counted(server):
    graph = create_eliminator(**server.keywords, strategy="direct")
    for fault in [*PASSING, "429"]:
        result = ask(graph, server, [fault])

        assert (result.status, result.answer, result.warnings) == ("answered", ["B"], []), fault
        assert result.usage.calls == len(server.exchanges) == 2, fault
        assert (result.usage.input_tokens, result.usage.output_tokens) == server.tokens, fault


def test_a_check_that_still_fails_is_unknown_and_named_and_spoils_no_other(server):
    graph, of_lima = create_eliminator(**server.keywords), f'Statement: The answer to "{WHERE}" is: Lima'
    for fault, named in (PASSING | LASTING).items():
        result = ask(graph, server, lambda e, fault=fault: fault if of_lima in e.prompt else None)

        assert (result.status, result.unsure_reason) == ("unsure", "check_failed"), fault
        (warning,), lima = result.warnings, result.candidates[0]
        assert warning.startswith("Could not check A") and named in warning
        assert (lima.outcome, lima.premises[0].verdict) == ("open", "unknown")
        assert [c.premises[0].verdict for c in result.candidates[1:]] == ["entailed", "contradicted", "contradicted"]
        assert sum(exchange.fault == fault for exchange in server.exchanges) == (3 if fault in PASSING else 1), fault
        assert (result.usage.input_tokens, result.usage.output_tokens) == server.tokens, fault


@pytest.mark.parametrize("strategy", ["ruleout", "iep", "direct", "cot"])
def test_a_service_that_is_down_never_yields_an_answer(openai, cli, strategy):
    openai.faults = lambda _: "503"
    flags = ["--model", "openai:loopback", "--base-url", f"{openai.url}/v1", "--strategy", strategy, "--json"]

    status, out, _ = cli("ask", WHERE, "-o", "Lima", "-o", "Oslo", *flags)

    assert status == 1
    assert json.loads(out)["status"] in ("unsure", "error")
    assert "HTTP 503" in json.loads(out)["warnings"][0]


@pytest.mark.parametrize("fault", ["timeout", "trickle"])
def test_a_time_out_bounds_a_whole_request_and_the_clients_own_retries_are_off(openai, gemini, fault):
    models = {
        openai: ChatOpenAI(model="loopback", base_url=f"{openai.url}/v1", timeout=0.2, max_retries=5),
        gemini: ChatGoogleGenerativeAI(model="gemini-3.8-flash", base_url=gemini.url, timeout=0.2, max_retries=5),
    }
    for server, model in models.items():
        result = ask(create_eliminator(model, strategy="direct"), server, lambda _: fault)

        assert result.error == "Could not answer: the model timed out (3 attempts)."
        assert result.usage.calls == 3 >= len(server.exchanges)  # On a busy machine, the last may not have arrived.


def test_a_named_model_has_a_time_out_that_its_service_accepts(openai, gemini):
    result = ask(create_eliminator(**openai.keywords, strategy="direct", timeout=2), openai, ["timeout"])
    ask(create_eliminator(**gemini.keywords, strategy="direct", timeout=9), gemini, [])

    assert (result.answer, result.usage.calls) == (["B"], 2)
    assert gemini.exchanges[0].headers["x-server-timeout"] == "10"


def test_a_rate_limit_is_waited_out_for_as_long_as_the_service_says(openai, gemini):
    openai.retry_after, gemini.retry_after = "0.3", None  # Gemini says it in the body.

    for server in (openai, gemini):
        assert ask(create_eliminator(**server.keywords, strategy="direct"), server, ["429"]).answer == ["B"]
        assert server.exchanges[1].started >= server.exchanges[0].ended + 0.3


def test_retry_after_may_be_a_date_or_nonsense():
    assert 50 < pause_asked({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert [pause_asked({"retry-after": value}) for value in ("soon", "-1", "nan", "")] == [None] * 4


def test_a_pause_of_hours_stops_the_run(openai):
    openai.faults, openai.retry_after = ["429"], "7200"

    with pytest.raises(ServiceError, match="7,200 s"):
        solve(WHERE, CITIES, **openai.keywords)


def test_a_fault_that_only_the_user_can_mend_stops_the_run_at_once_and_shows_no_key(server, monkeypatch):
    monkeypatch.setenv("OWN_API_KEY", KEY)
    graph = create_eliminator(**server.keywords, api_key_env="OWN_API_KEY")
    for fault, named in {"wrong key": "_API_KEY", "403": "_API_KEY", "404": "model=", "quota": "quota"}.items():
        with pytest.raises(ServiceError, match=named) as raised:
            ask(graph, server, [fault] * 9)

        assert len(server.exchanges) == (2 if fault == "403" else 1)  # A 403 may be about one text.
        assert KEY not in "".join(traceback.format_exception(raised.value))
    assert ask(graph, server, []).status == "answered"


def test_calls_that_were_waiting_are_not_sent_with_a_wrong_key(openai):
    openai.faults, openai.delay = lambda _: "wrong key", 0.1

    with pytest.raises(ServiceError, match="needs a key"):
        solve("Order these.", CITIES, kind="order", concurrency=1, **openai.keywords)

    assert len(openai.exchanges) == 1


def test_the_command_names_the_variable_in_one_line(openai, gemini, cli, monkeypatch):
    openai.faults = gemini.faults = ["wrong key"]
    monkeypatch.delenv("GOOGLE_API_KEY")
    ask_gemini = "ask", WHERE, "--model", "google_genai:gemini-3.8-flash"
    ask_openai = "ask", WHERE, "--model", "openai:loopback"  # The environment points it at the loopback server.

    runs = [cli(*ask_openai), cli(*ask_gemini)]
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    runs += [cli(*ask_openai), cli(*ask_gemini, "--base-url", gemini.url)]

    expected = [(1, "OPENAI_API_KEY"), (2, "GOOGLE_API_KEY"), (2, "OPENAI_API_KEY"), (1, "--api-key-env")]
    for (status, out, err), (exit_status, variable) in zip(runs, expected, strict=True):
        assert (status, out, err.count("\n")) == (exit_status, "", 1)
        assert variable in err and KEY not in err
    assert len(openai.exchanges) == len(gemini.exchanges) == 1


def test_a_key_that_cannot_be_a_header_is_refused_without_being_shown(openai, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first\nsk-second")

    with pytest.raises(InputError, match=r"^OPENAI_API_KEY holds a space") as raised:
        solve(WHERE, CITIES, model="openai:loopback")

    assert "sk-" not in str(raised.value)


def test_a_server_that_is_not_running_stops_the_run():
    with OpenAIServer() as server:
        pass

    with pytest.raises(ServiceError, match="Cannot reach openai:loopback"):
        solve(WHERE, CITIES, **server.keywords)


def test_a_server_that_refuses_logprobs_is_asked_for_them_once(openai):
    openai.faults = lambda exchange: "no logprobs" if "logprobs" in exchange.body else None

    result = solve(WHERE, CITIES, **openai.keywords)

    assert (result.status, result.answer) == ("answered", ["B"])
    assert [exchange.fault for exchange in openai.exchanges] == ["no logprobs"] + [None] * 5


def test_a_server_that_refuses_schemas_is_asked_in_words(server):
    server.faults = lambda exchange: "no schema" if '"properties"' in json.dumps(exchange.body) else None

    result = solve(WHERE, CITIES, **server.keywords)

    assert (result.status, result.answer) == ("answered", ["B"])
    assert [exchange.fault for exchange in server.exchanges] == ["no schema"] + [None] * 5


class Failing(SimpleChatModel):
    error: Exception
    _llm_type = "failing"

    def _call(self, *_, **__):
        raise self.error


def test_a_bug_in_a_client_is_logged_with_its_traceback_and_not_retried(caplog):
    result = solve(WHERE, CITIES, model=Failing(error=TypeError(f"no {KEY}")), strategy="direct")

    assert result.usage.calls == 1 and "a bug in ruleout or in the model's client raised TypeError" in result.error
    assert "in _call" in caplog.text and "TypeError: no ***" in caplog.text


@pytest.mark.parametrize("place", ["providers.OpenAI.runnable", "caller.read_form"])
def test_a_bug_of_ours_is_raised(openai, monkeypatch, place):
    monkeypatch.setattr(f"ruleout.models.chat.{place}", lambda: None)

    with pytest.raises(TypeError, match="positional argument"):
        solve(WHERE, CITIES, **openai.keywords)

    assert len(openai.exchanges) <= 1


def test_spent_credit_stops_the_run_at_once_in_the_services_words(openai, gemini):
    with AnthropicServer() as anthropic:
        cases = (
            (gemini, "no credit", "depleted"),
            (anthropic, "no credit", "too low"),
            (openai, "402 in 200", "Add more"),
        )
        for server, fault, words in cases:
            with pytest.raises(ServiceError, match=f"quota .* is spent: .*{words}"):
                ask(create_eliminator(**server.keywords), server, [fault])

            assert len(server.exchanges) == 1


@pytest.mark.parametrize("strategy", ["direct", "cot"])
def test_an_error_inside_a_200_is_that_error(openai, strategy):
    result = ask(create_eliminator(**openai.keywords, strategy=strategy), openai, ["502 in 200"] * 3)

    assert "HTTP 502: Provider returned error (3 attempts)" in result.error


@pytest.fixture
def batch(openai, cli, write, tmp_path):
    """Runs eight questions, one at a time, and returns the exit status, the errors and the results."""

    def run():
        rows = [json.dumps({"question": f"Where is depot {n}?", "options": ["Lima", "Oslo"]}) for n in range(8)]
        flags = "--model", "openai:loopback", "--base-url", f"{openai.url}/v1", "--concurrency", 1
        status, _, err = cli("batch", write("q.jsonl", "\n".join(rows)), "--out", tmp_path / "out.jsonl", *flags)
        return status, err, [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    return run


@pytest.mark.parametrize("fault", ["moderated", "firewall", "surrogate"])
def test_a_refused_text_fails_only_its_question(openai, batch, fault):
    openai.faults = lambda exchange: fault if "depot 2" in exchange.prompt else None

    _, err, results = batch()

    assert [result["status"] for result in results] == ["answered"] * 2 + ["unsure"] + ["answered"] * 5
    assert openai.errors[fault][1]["error"]["message"][:4] in results[2]["warnings"][0] and "the key" not in err


@pytest.mark.parametrize(("fault", "words"), [("400", "Bad request from ***"), ("429", "Rate limit reached")])
def test_the_same_refusal_of_everything_stops_a_batch_in_the_services_words(openai, batch, fault, words):
    openai.faults = lambda _: fault

    status, err, _ = batch()

    assert status == 1 and words in err and "the same command resumes" in err
    assert len(openai.exchanges) <= 9


@pytest.mark.parametrize("window", [1100, 2048], ids=["fewer tokens than words", "the window filled exactly"])
def test_a_prompt_that_the_server_cut_short_gives_no_answer(openai, window):
    openai.window = window
    context = "The depot is in Oslo. " + " ".join(f"Lorry {n} left the warehouse." for n in range(300))

    result = solve(WHERE, CITIES, context=context, strategy="rag", **openai.keywords)

    assert f"cut the prompt to {openai.window:,} tokens" in result.error


def test_any_models_errors_are_sorted_and_their_words_withheld():
    result = solve(WHERE, CITIES, model=Failing(error=RuntimeError(KEY)), strategy="direct")
    assert result.error == "Could not answer: the model failed with RuntimeError (3 attempts)."

    with pytest.raises(ServiceError, match="did not accept the key"):
        solve(WHERE, CITIES, model=Failing(error=ModelAuthenticationError(KEY)))


def test_40_questions_all_end_when_a_fifth_of_replies_fail(openai, cli, tmp_path):
    chance = random.Random(0)
    openai.faults = lambda _: chance.choice([*PASSING, "refusal", "too long", "429"]) if chance.random() < 0.2 else None
    rows = [{"id": n, "question": f"Where is depot {n}?", "options": ["Lima", "Oslo"]} for n in range(40)]
    questions, out = tmp_path / "questions.jsonl", tmp_path / "results.jsonl"
    questions.write_text("".join(json.dumps(row) + "\n" for row in rows))

    cli("batch", questions, "--out", out, "--model", "openai:loopback", "--base-url", f"{openai.url}/v1")

    results = [json.loads(line) for line in out.read_text().splitlines()]
    assert [result["id"] for result in results] == [str(n) for n in range(40)]
    answered = [result for result in results if result["status"] == "answered"]
    assert 15 < len(answered) < 40
    assert all(result["answer"] == ["B"] and not result["warnings"] for result in answered)
    assert all(r["unsure_reason"] == "check_failed" and r["warnings"] for r in results if r not in answered)
    assert sum(result["usage"]["calls"] for result in results) == len(openai.exchanges)
    assert KEY not in out.read_text()
