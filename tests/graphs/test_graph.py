"""Each path of the default graph, forced with a scripted model."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import asolve, create_eliminator, solve
from ruleout.errors import CallError
from ruleout.scoring.calibration import Calibration, Weights

QUESTION = "Where is the depot?"
CITIES = ["Oslo", "Lima", "Kyiv"]
# More than one reading takes in, so that a second look finds the last text.
DEEP_SHELF = Shelf(texts=[f"Note {n}: " + "word " * 140 for n in (1, 2)] + ["Hidden: " + "word " * 100])


def nodes(result):
    return [step.node for step in result.steps]


def moves(result):
    return [step.summary.split(":")[0] for step in result.steps if step.node == "backtrack"]


def outcomes(result):
    return [(candidate.outcome, candidate.reason) for candidate in result.candidates]


def sees_hidden(passages):
    return any(passage["text"].startswith("Hidden") for passage in passages)


async def test_a_clear_case_gives_each_fall_its_reason():
    model = Scripted({"Oslo": 20}, {"Oslo": ENTAILED, "Lima": CONTRADICTED})
    result = await asolve(QUESTION, CITIES, model=model, retriever=Shelf())

    assert (result.status, result.answer, result.answer_text) == ("answered", ["A"], "Oslo")
    assert outcomes(result) == [("chosen", None), ("ruled_out", "contradicted"), ("ruled_out", "unsupported")]
    assert nodes(result) == ["read", "plan", "survey", *["infer", "gather", "entail"] * 3, "prune", "answer"]
    assert result.candidates[0].premises[0].evidence[0].quote == "The depot is in Oslo."
    assert (result.usage.calls, result.usage.input_tokens) == (7, 70)


async def test_without_evidence_a_fall_is_only_outscored():
    result = await asolve(QUESTION, CITIES, model=Scripted({"Oslo": 50}, {"Lima": CONTRADICTED}))

    assert result.status == "answered"
    assert outcomes(result)[1:] == [("ruled_out", "outscored")] * 2


async def test_verdicts_can_overturn_the_prior():
    result = await asolve(QUESTION, CITIES, model=Scripted({"Lima": 2}, {"Oslo": ENTAILED}), retriever=Shelf())

    assert result.answer == ["A"]


async def test_a_confident_leader_without_a_quote_is_not_an_answer():
    result = await asolve(QUESTION, CITIES, model=Scripted({"Oslo": 99}), retriever=Shelf())

    assert (result.status, result.unsure_reason, result.answer) == ("unsure", "no_evidence", ["A"])
    assert "chosen" not in [candidate.outcome for candidate in result.candidates]


async def test_look_again_finds_what_the_first_reading_missed():
    model = Scripted(
        lambda _, passages: {"Lima": 30} if sees_hidden(passages) else {"Oslo": 3},
        lambda premise, passages: ENTAILED if premise == "Lima" and sees_hidden(passages) else UNKNOWN,
    )
    result = await asolve(QUESTION, CITIES, model=model, retriever=DEEP_SHELF)

    assert moves(result) == ["look again"]
    assert (result.status, result.answer) == ("answered", ["B"])
    assert len(model.called("state_premises")) == 3


async def test_a_narrow_fall_is_revived_when_the_leader_is_contradicted():
    def verdicts(premise, passages):
        return (ENTAILED if sees_hidden(passages) else UNKNOWN) if premise == "Lima" else CONTRADICTED

    model = Scripted({"Oslo": 1500}, verdicts)
    result = await asolve(QUESTION, CITIES, model=model, retriever=DEEP_SHELF)

    assert moves(result) == ["revive"]
    assert [step.standing for step in result.steps if step.node == "prune"] == [["A"], ["B"]]
    assert (result.status, result.answer) == ("answered", ["B"])


async def test_a_close_call_gets_a_run_off_in_both_orders():
    model = Scripted(lambda texts, _: {"Lima": 99} if len(texts) == 2 else {"Oslo": 60, "Lima": 50})
    result = await asolve(QUESTION, CITIES, model=model)

    assert moves(result) == ["run-off"]
    assert [texts for _, texts, _ in model.called("compare")[1:]] == [["Oslo", "Lima"], ["Lima", "Oslo"]]
    assert (result.status, result.answer) == ("answered", ["B"])


async def test_yes_and_no_are_compared_once_however_close():
    model = Scripted(lambda texts, _: {"Yes": 55, "No": 45})
    result = await asolve("Is the depot in Oslo?", model=model)

    assert (len(model.called("compare")), result.unsure_reason) == (1, "close_call")


async def test_a_liking_for_the_first_position_does_not_win_a_run_off():
    model = Scripted(lambda texts, _: {texts[0]: 99} if len(texts) == 2 else {"Oslo": 50, "Lima": 50})
    result = await asolve(QUESTION, CITIES, model=model)

    assert (result.status, result.unsure_reason) == ("unsure", "close_call")


async def test_when_all_proposals_fall_new_ones_are_planned_knowing_why():
    verdicts = {"Lima": CONTRADICTED, "Kyiv": CONTRADICTED, "Oslo": ENTAILED}
    model = Scripted(verdicts=verdicts, proposals=[["Lima", "in Lima", "Kyiv"], ["lima.", "Oslo"]])
    result = await asolve(QUESTION, model=model, retriever=Shelf())

    assert moves(result) == ["plan again"]
    assert model.called("propose")[1][1] == {"Lima": "contradicted", "Kyiv": "contradicted"}
    assert [candidate.text for candidate in result.candidates] == ["Lima", "Kyiv", "Oslo"]
    assert (result.status, result.answer_text) == ("answered", "Oslo")


async def test_when_every_option_is_contradicted_none_survives():
    model = Scripted({"Kyiv": 3}, lambda *_: CONTRADICTED)
    result = await asolve(QUESTION, CITIES, model=model, retriever=Shelf())

    assert (result.status, result.answer) == ("none_survives", ["C"])
    assert outcomes(result) == [("ruled_out", "contradicted")] * 3
    assert result.confidence < 0.1


def never_satisfied():
    return Scripted(verdicts=lambda *_: CONTRADICTED, proposals=[[f"town{n}"] for n in range(50)])


@pytest.mark.parametrize("limit", [0, 1, 3])
async def test_the_round_limit_holds(limit):
    result = await asolve(QUESTION, model=never_satisfied(), max_rounds=limit)

    assert moves(result) == ["plan again"] * limit


def test_a_run_ends_within_the_recursion_limit_of_a_pipe():
    graph = create_eliminator(never_satisfied(), max_rounds=40)

    assert graph.invoke({"question": QUESTION}, {"recursion_limit": 25})["result"].status == "none_survives"


@pytest.mark.parametrize("budget", range(1, 9))
async def test_the_call_budget_holds_across_parallel_branches(budget):
    model = Scripted({"Oslo": 60, "Lima": 50})
    result = await asolve(QUESTION, CITIES, model=model, max_calls=budget)

    assert result.usage.calls == len(model.calls) <= budget
    assert (result.status, result.unsure_reason) == ("unsure", "budget_spent")


@pytest.mark.parametrize("call", ["invoke", "ainvoke"])
async def test_branches_overlap_in_time(call):
    model = Scripted({"town0": 999}, delay=0.5)
    question = {"question": QUESTION, "options": [f"town{n}" for n in range(8)]}
    graph = create_eliminator(model)
    await graph.ainvoke(question) if call == "ainvoke" else graph.invoke(question)

    starts, ends = zip(*[(start, end) for method, start, end in model.spans if method == "judge"], strict=True)
    assert len(starts) == 8
    assert max(starts) < min(ends)


@pytest.mark.parametrize(("shelf", "reason"), [(Shelf(fails=True), "check_failed"), (Shelf(texts=[]), "no_evidence")])
async def test_a_failed_or_empty_search_rules_nothing_out(shelf, reason):
    result = await asolve(QUESTION, CITIES, model=Scripted(verdicts=lambda *_: CONTRADICTED), retriever=shelf)

    assert (result.status, result.unsure_reason) == ("unsure", reason)
    assert outcomes(result) == [("open", None)] * 3


chances = st.floats(0.001, 0.499)


@given(st.lists(st.floats(0.01, 99), min_size=3, max_size=3), st.tuples(chances, chances), st.tuples(chances, chances))
def test_a_failed_check_leaves_its_candidate_where_the_prior_put_it(weights, second, third):
    verdicts = {"Oslo": CallError("timed out"), "Lima": second, "Kyiv": third}
    result = solve(QUESTION, CITIES, model=Scripted(dict(zip(CITIES, weights, strict=True)), verdicts), max_rounds=0)

    assert result.candidates[0].probability == pytest.approx(weights[0] / sum(weights), abs=1e-3)
    assert result.candidates[0].outcome == "open"
    assert sum(candidate.probability for candidate in result.candidates) == pytest.approx(1)
    assert (result.unsure_reason, result.warnings) == ("check_failed", ["Could not check A: timed out."])


async def test_a_failed_plan_is_an_error():
    result = await asolve(QUESTION, model=Scripted(proposals=[CallError("timed out")]))

    assert (result.status, result.error) == ("error", "Could not propose answers: timed out.")


async def test_fast_effort_still_checks_that_the_leader_is_supported():
    model = Scripted({"Oslo": 99}, {"Oslo": ENTAILED})
    result = await asolve(QUESTION, CITIES, model=model, retriever=Shelf(), effort="fast")

    assert result.status == "answered"
    assert [claim.premise for claim, _ in model.called("judge")] == ["Oslo"]


async def test_the_key_and_extra_fields_reach_the_result_and_no_model():
    model = Scripted({"Oslo": 99})
    result = await asolve(QUESTION, model=Scripted(proposals=[["Oslo"]]), answer="oslo.", extra={"team": "red"})
    await asolve(QUESTION, model=model, answer="SECRET", extra={"team": "SECRET"})

    assert (result.key, result.audit, result.extra) == (["oslo."], "agrees", {"team": "red"})
    assert model.calls
    assert "SECRET" not in repr(model.calls)


async def test_self_ask_never_passes_off_the_models_answer_as_a_quote():
    model = Scripted({"Oslo": 99}, {"Oslo": ENTAILED}, proposals=[["Oslo"], ["Oslo"]])
    unaided = Scripted({"Oslo": 99}, {"Oslo": ENTAILED}, proposals=[["Peru"], ["Peru"]])
    found, invented = [
        (await asolve(QUESTION, CITIES[:2], model=each, retriever=Shelf(), self_ask=True)).candidates[0].premises[0]
        for each in (model, unaided)
    ]

    assert found.sub_questions[0].answered_by == "evidence"
    assert found.sub_questions[0].evidence[0].quote == "The depot is in Oslo."
    assert (invented.sub_questions[0].answered_by, invented.sub_questions[0].evidence) == ("model", [])


@pytest.mark.parametrize(("lead", "audit"), [(1, "several_hold"), (9, "agrees")])
async def test_two_options_hold_only_if_both_are_contenders(lead, audit):
    model = Scripted({"Oslo": lead}, {"Oslo": ENTAILED, "Lima": ENTAILED})
    result = await asolve(QUESTION, CITIES, model=model, retriever=Shelf(), answer="A")

    assert result.audit == audit


@pytest.mark.parametrize("strategy", ["ruleout", "rag"])
async def test_the_order_of_the_options_does_not_matter(strategy):
    model = Scripted(lambda texts, _: {texts[0]: 99})
    results = [await asolve(QUESTION, order, model=model, strategy=strategy) for order in permutations(CITIES)]

    assert len({result.answer_text for result in results}) == 1


async def test_options_that_point_at_others_keep_their_places():
    options, model = ["Oslo", "Lima", "Either of the above, by season"], Scripted({"Oslo": 99})
    await asolve(QUESTION, options, model=model)

    assert model.called("compare")[0][1] == options


async def test_a_clear_leader_without_a_quote_is_searched_for_but_not_compared_again():
    model = Scripted({"Oslo": 99}, lambda premise, found: ENTAILED if sees_hidden(found) else UNKNOWN)
    result = await asolve(QUESTION, CITIES, model=model, retriever=DEEP_SHELF)

    assert (moves(result), result.status, len(model.called("compare"))) == (["look again"], "answered", 1)


@pytest.mark.parametrize(("below", "comparisons"), [(0.88, 2), (0.0, 1)])
async def test_a_models_calibration_says_whether_a_doubtful_leader_is_compared_again(below, comparisons):
    model = Scripted({"Oslo": 4})
    model.calibration = model.calibration.model_copy(update={"compare_again_below": below})
    result = await asolve(QUESTION, CITIES, model=model, retriever=DEEP_SHELF)

    assert (moves(result), len(model.called("compare"))) == (["look again"], comparisons)


async def test_fast_effort_goes_back_only_for_a_refuted_leader():
    silent = await asolve(QUESTION, CITIES, model=Scripted({"Oslo": 2}), retriever=DEEP_SHELF, effort="fast")
    model = Scripted({"Oslo": 30}, {"Oslo": CONTRADICTED, "Lima": ENTAILED})
    refuted = await asolve(QUESTION, CITIES, model=model, retriever=DEEP_SHELF, effort="fast")

    assert (moves(silent), silent.unsure_reason) == ([], "no_evidence")
    assert (refuted.status, refuted.answer) == ("answered", ["B"])


async def test_statements_are_decided_by_their_own_weights():
    model = Scripted({"Oslo": 30}, {"Lima": (0.6, 0.1)})
    model.calibration = Calibration(of_statements=Weights(prior=0.1, run_off=0))
    answers = [(await asolve(q, CITIES, model=model, context="Text.")).answer for q in (QUESTION, "Which is true?")]

    assert answers == [["A"], ["B"]]


@pytest.mark.parametrize(("verdicts", "outcome"), [({"Oslo": ENTAILED, "Lima": ENTAILED}, "ruled_out"), ({}, "open")])
async def test_a_rival_falls_sooner_when_a_quote_backs_the_leader(verdicts, outcome):
    model = Scripted({"Oslo": 8}, verdicts)
    model.calibration = Calibration(fall_below_if_backed=0.2)
    result = await asolve(QUESTION, CITIES[:2], model=model, retriever=Shelf(), max_rounds=0)

    assert result.candidates[1].outcome == outcome


@pytest.mark.parametrize(
    ("verdicts", "keywords", "audit"),
    [
        ({"Oslo": ENTAILED, "Lima": ENTAILED}, {}, "disagrees"),  # Unsure between two, and neither is the key.
        ({}, {}, "not_covered"),
        (dict.fromkeys(CITIES, CONTRADICTED), {}, "none_holds"),
        ({}, {"strategy": "rag"}, "unsure"),
    ],
)
async def test_with_documents_a_key_is_disputed_only_with_a_quote(verdicts, keywords, audit):
    model = Scripted({"Oslo": 50, "Lima": 50}, verdicts)
    result = await asolve(QUESTION, CITIES, model=model, retriever=Shelf(), answer="C", **keywords)

    assert result.audit == audit


def test_an_option_that_cannot_win_gets_a_brief_check(asked):
    model = Scripted({"Oslo": 70, "Lima": 29, "Cairo": 1})

    create_eliminator(model, max_rounds=0).invoke({**asked, "context": "It snows."})

    assert {claim.candidate: claim.brief for claim, _ in model.called("judge")} == {
        "Oslo": False,
        "Lima": False,
        "Cairo": True,
    }
