"""Web search through the real Tavily client."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf
from services.servers import KEY

from ruleout import InputError, create_eliminator, solve
from ruleout.errors import ServiceError
from ruleout.retrieval.web import shortened

WHERE, CITIES = "Where is the depot?", ["Lima", "Oslo", "Cairo", "Quito"]
ASKED = {"question": WHERE, "options": CITIES}


def test_the_web_alone_gives_a_quote_with_its_address(server, tavily):
    result = solve(WHERE, CITIES, web=True, **server.keywords)

    (evidence,) = result.candidates[1].premises[0].evidence
    assert (result.status, evidence.source, evidence.quote) == ("answered", "https://depots.example/north", tavily.page)
    assert sorted(tavily.prompts) == sorted([f"{WHERE} {' '.join(sorted(CITIES))}", *(f"{c} {WHERE}" for c in CITIES)])
    assert {(e.path, e.headers["authorization"]) for e in tavily.exchanges} == {("/search", f"Bearer {KEY}")}


def test_the_web_and_documents_are_read_together(openai, tavily, tmp_path):
    (tmp_path / "sites.txt").write_text("Our depot stands by the harbour of Oslo.")

    result = solve(WHERE, CITIES, web=True, docs=tmp_path, **openai.keywords)

    sources = {evidence.source for evidence in result.candidates[1].premises[0].evidence}
    assert sources == {"sites.txt", "https://depots.example/north"}


class Leaky(Scripted):
    """Writes what it has read into its premises, and so into its sub-questions."""

    async def state_premises(self, problem, candidate):
        return [f"{candidate} is Bluebird.", f"{candidate} is Kestrel."]


@pytest.mark.parametrize("question", [ASKED, {"question": WHERE}, {**ASKED, "kind": "all"}])
def test_the_web_hears_only_the_question_and_options_and_each_query_once(tavily, question):
    model = Leaky(verdicts=lambda *_: CONTRADICTED, proposals=[["Bluebird"], *[["Kestrel"]] * 30])
    private = Shelf(texts=["The code name is Bluebird."])
    graph = create_eliminator(model, private, web=True, self_ask=True)

    result = graph.invoke({**question, "context": "The other name is Kestrel."})["result"]

    assert result.kind == "all" or max(step.round for step in result.steps) > 1
    assert 0 < len(tavily.prompts) == len(set(tavily.prompts)) <= 5
    assert set(" ".join(tavily.prompts).split()) <= {*WHERE.split(), *CITIES}


@pytest.mark.parametrize(("options", "queries"), [(8, 9), (40, 1)])
def test_queries_are_bounded_however_many_options(tavily, options, queries):
    solve(WHERE, [f"Town {n}" for n in range(options)], model=Scripted(), web=True)

    assert len(tavily.prompts) == queries


def test_searches_keep_the_concurrency_limit_on_any_event_loop(tavily):
    tavily.delay = 0.05
    graph = create_eliminator(Scripted(), web=True, concurrency=2)

    for _ in range(2):
        asyncio.run(graph.ainvoke(ASKED))

    assert (len(tavily.exchanges), tavily.most_at_once) == (10, 2)


def test_a_long_question_is_shortened_and_keeps_what_it_asks(tavily):
    result = solve(f"{'The fleet is large. ' * 60}{WHERE}", CITIES, model=Scripted(), web=True)

    assert result.warnings == [] and len(set(tavily.prompts)) == 5
    assert all(WHERE in query for query in tavily.prompts)


@given(st.lists(st.text(min_size=1, max_size=30) | st.just("x" * 300), min_size=1))
def test_no_query_is_longer_than_the_service_takes(words):
    assert len(shortened(" ".join(words))) <= 400


def test_a_search_that_can_succeed_is_retried(tavily):
    graph = create_eliminator(Scripted({"Oslo": 9}), web=True, strategy="rag", timeout=1)
    for fault in ("429", "500", "timeout", "trickle", "dropped", "not json", "wrong fields"):
        tavily.faults, tavily.exchanges = [fault], []

        result = graph.invoke(ASKED)["result"]

        assert (result.status, result.warnings, len(tavily.exchanges)) == ("answered", [], 2), fault


@pytest.mark.parametrize(
    ("fault", "named", "attempts"),
    [("500", "HTTP 500", 3), ("400", "Invalid request from ***", 1)],
)
def test_a_search_that_fails_is_named_and_rules_nothing_out(tavily, fault, named, attempts):
    tavily.faults = lambda _: fault

    result = solve(WHERE, ["Lima", "Oslo"], model=Scripted(verdicts={"Oslo": ENTAILED}), web=True)

    assert (result.unsure_reason, [c.outcome for c in result.candidates]) == ("check_failed", ["open", "open"])
    assert named in result.warnings[0] and len(tavily.exchanges) == 3 * attempts


@pytest.mark.parametrize(
    ("context", "status", "reason"),
    [("The depot is in Oslo.", "answered", None), ("It snows.", "unsure", "check_failed")],
)
def test_an_outage_fails_only_a_question_that_the_context_does_not_answer(openai, tavily, context, status, reason):
    tavily.faults = lambda _: "500"

    result = solve(WHERE, CITIES, context=context, web=True, **openai.keywords)

    assert (result.status, result.unsure_reason) == (status, reason)
    assert result.warnings == ["Could not search the web: Tavily answered HTTP 500 (3 attempts)."]


def test_chunks_from_different_parts_of_a_page_are_not_quoted_as_one(openai, tavily):
    tavily.page = "The depot is [...] in Lima. Our depot is in Oslo \ud83d [...] until May."

    result = solve(WHERE, CITIES, web=True, **openai.keywords)

    (evidence,) = result.candidates[1].premises[0].evidence
    assert (evidence.quote, evidence.passage) == ("Our depot is in Oslo \ufffd", "in Lima. Our depot is in Oslo \ufffd")


def test_empty_results_support_nothing(openai, tavily):
    tavily.faults = lambda _: "empty"

    result = solve(WHERE, CITIES, web=True, **openai.keywords)

    assert (result.status, result.unsure_reason, len(tavily.exchanges)) == ("unsure", "no_evidence", 5)
    assert "contradicted" not in {candidate.reason for candidate in result.candidates}


@pytest.mark.parametrize(
    ("fault", "named"),
    [("wrong key", "TAVILY_API_KEY"), ("403", "suspended"), ("432", "plan's"), ("433", "pay-as"), ("429", "900 s")],
)
def test_a_wrong_key_a_spent_quota_or_a_long_pause_stops_the_run(tavily, fault, named):
    tavily.faults, tavily.retry_after = [fault], "900"

    with pytest.raises(ServiceError, match=named):
        solve(WHERE, CITIES, model=Scripted(), web=True)

    assert len(tavily.exchanges) == 1


def test_nothing_is_sent_without_a_key_or_without_being_asked(tavily, monkeypatch):
    solve(WHERE, CITIES, model=Scripted())
    monkeypatch.delenv("TAVILY_API_KEY")

    with pytest.raises(InputError, match="TAVILY_API_KEY"):
        solve(WHERE, CITIES, model=Scripted(), web=True)

    assert tavily.exchanges == []
