import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from scripted import Scripted, Shelf
from services.oracle import Oracle

from ruleout import create_elimination_tool, create_eliminator, solve
from ruleout.errors import CallError
from ruleout.language import wording
from ruleout.models.embedded.reasoner import EmbeddedReasoner
from ruleout.retrieval import options as option_search
from ruleout.scoring.candidates import Match, given_candidates
from ruleout.scoring.routing import by_choice, by_nearness

THINGS = ["invoice", "parcel", "password", "printer", "laptop", "badge", "desk", "payslip", "holiday", "parking"]
MANY = [f"{thing}_{trouble}" for thing in THINGS for trouble in ("missing", "wrong", "request", "cancellation")]
DESCRIBED = {"billing": "Invoices, charges and refunds.", "delivery": "A parcel is late or lost."}
LATE = "My parcel has gone missing."
FITTED = EmbeddedReasoner().calibration


def believing(word, calibration=None):
    """Believes in the option that has the word, however it is shown."""
    model = Scripted(lambda shown, _: {text: 500 for text in shown if word in text})
    model.calibration = calibration or model.calibration
    return model


def is_routed(result):
    return "narrow" in [step.node for step in result.steps]


@pytest.mark.parametrize(
    ("question", "keywords", "routed"),
    [
        (LATE, {"options": DESCRIBED}, True),
        (LATE, {"options": MANY}, True),
        ("My parcel came broken.", {"options": DESCRIBED}, True),
        ("Which parcel is not here?", {"options": {"billing": ["A refund"], "delivery": ["It is late"]}}, True),
        (LATE, {"options": list(DESCRIBED)}, False),
        (LATE, {"options": DESCRIBED, "context": "Parcels go to delivery."}, False),
        (LATE, {"options": DESCRIBED, "retriever": Shelf()}, False),
        (LATE, {"options": DESCRIBED, "kind": "all"}, False),
        (LATE, {"options": DESCRIBED, "strategy": "rag"}, False),
        ("Which team does NOT handle parcels?", {"options": DESCRIBED}, False),
        ("Which of these handles parcels?", {"options": DESCRIBED}, False),
        ("When was the depot built?", {"options": [str(year) for year in range(1950, 1990)]}, False),
    ],
)
def test_what_is_routed(question, keywords, routed):
    assert is_routed(solve(question, model=believing("parcel"), **keywords)) == routed


@pytest.mark.parametrize("options", [["True", "False"], ["1", "2", "3"], ["A", "B", "C"]])
def test_fixed_options_that_are_no_categories_are_not_routed(options):
    graph = create_eliminator(Scripted(), options=options)

    assert not is_routed(graph.invoke({"question": "How sure is it that the sky is green?"})["result"])


def test_a_catch_all_is_also_chosen_by_its_examples():
    options = {"billing": ["I was charged twice"], "delivery": ["Where is my parcel?"], "other": ["Are you hiring?"]}

    result = solve("Are you hiring at the moment?", options, model=believing("billing", FITTED))

    assert (result.status, result.answer_text) == ("answered", "other")


def test_a_chat_model_gets_one_request_with_the_nearest_options(openai):
    openai.model = Oracle("parcel missing")
    result = solve(LATE, MANY, **openai.keywords)

    (prompt,) = openai.prompts
    assert (result.status, result.answer_text, result.usage.calls) == ("answered", "parcel_missing", 1)
    unseen = [c for c in result.candidates if c.text.replace("_", " ") not in prompt]
    assert len(unseen) == len(MANY) - 25
    assert {wording.outcome(candidate, result) for candidate in unseen} == {"not checked"}


def test_a_chat_model_needs_no_embedder_for_a_few_options(openai, monkeypatch):
    monkeypatch.setattr(option_search, "embed", None)
    openai.model = Oracle("delivery")
    options = [{"text": "delivery", "description": "Late parcels.", "examples": ["Where is it?"]}, "billing"]

    assert solve("Wo bleibt mein Paket?", options, **openai.keywords).answer_text == "delivery"
    assert 'delivery: Late parcels, as in "Where is it?"' in openai.prompts[0]


def test_a_chat_model_sees_every_option_for_a_message_in_another_language(openai):
    openai.model = Oracle("parcel missing")
    result = solve("Meine Sendung ist leider verschwunden.", MANY, **openai.keywords)

    assert result.answer_text == "parcel_missing"
    assert all(option.replace("_", " ") in "".join(openai.prompts) for option in MANY)


def test_a_message_that_fits_nothing_goes_to_a_catch_all_or_to_nobody():
    model = believing("something else")

    assert solve("Who won the cup?", DESCRIBED, model=model).status == "none_survives"
    other = solve("Who won the cup?", {**DESCRIBED, "Other": None}, model=model)
    assert (other.status, other.answer_text) == ("answered", "Other")


@pytest.mark.parametrize(
    ("message", "status"), [("Please cancel my holiday.", "answered"), ("How far away is Jupiter?", "none_survives")]
)
def test_what_nearness_settles_is_not_shown_as_checked(message, status):
    model = believing("printer", FITTED)
    result = solve(message, MANY, model=model)

    assert (result.status, model.calls, result.calibrated) == (status, [], False)
    assert not any(candidate.premises for candidate in result.candidates)


def test_a_failed_call_rules_nothing_out():
    model = Scripted(CallError("the server is down"))
    model.calibration = FITTED
    result = solve(LATE, DESCRIBED, model=model)

    assert (result.status, result.unsure_reason, result.answer_text) == ("unsure", "check_failed", "delivery")
    assert {candidate.outcome for candidate in result.candidates} == {"open"}


def test_a_long_ticket_is_read(small_model, examples):
    filler = " ".join(f"On day {day} of our trip we walked along the coast and it rained." for day in range(60))
    ticket = f"Dear all,\n{filler} Anyway, I forgot my password and cannot log in. {filler}\nRegards, 王明"
    tool = create_elimination_tool(small_model, options=examples / "routing/queues.csv")

    assert tool.invoke({"question": ticket}).startswith("Answer: D. account")


def test_the_model_decides_among_a_few_bare_names(small_model):
    graph = create_eliminator(small_model, options=["positive", "negative"])

    assert graph.invoke({"question": "Worst film I have seen in years."})["result"].answer_text == "negative"


def test_earlier_turns_do_not_end_the_routing():
    graph = create_eliminator(believing("delivery"), options=list(DESCRIBED))
    turns = [HumanMessage("I ordered a lamp."), AIMessage("How can I help?"), HumanMessage(LATE)]

    assert is_routed(graph.invoke({"messages": turns})["result"])


def test_a_reviewer_may_veto_the_route(thread):
    graph = create_eliminator(believing("delivery"), options=DESCRIBED, review=True, checkpointer=InMemorySaver())
    graph.invoke({"question": LATE}, thread)

    assert graph.invoke(Command(resume={"veto": ["B"]}), thread)["result"].answer_text == "billing"


@pytest.mark.parametrize("keywords", [{"context": "The form says so."}, {"kind": "all"}, {"strategy": "direct"}])
def test_descriptions_are_shown_where_nothing_is_routed(openai, keywords):
    options = [{"text": "Oslo", "description": "The northern site.", "examples": ["Snow"]}, "Lima"]
    result = solve("Where is the depot?", options, **keywords, **openai.keywords)

    assert any("Oslo: The northern site." in prompt for prompt in openai.prompts)
    assert "examples were not used" in result.warnings[0]


@given(st.lists(st.floats(-1, 1), min_size=3, max_size=40), st.floats(0, 1), st.booleans())
def test_a_model_without_a_preference_changes_no_ranking(cosines, none, fitted):
    routing = (FITTED if fitted else Scripted().calibration).routing
    candidates = given_candidates(MANY[: len(cosines)])
    for candidate, cosine in zip(candidates.values(), cosines, strict=True):
        candidate["match"] = Match(nearness=cosine, examples=["An example"])
    before = by_nearness(candidates, routing)
    after = by_choice(candidates, dict.fromkeys(candidates, (1 - none) / len(cosines)), none, routing)

    assert sum(after.values()) <= 1 + 1e-9
    assert [p * sum(before.values()) for p in after.values()] == pytest.approx(
        [p * sum(after.values()) for p in before.values()], abs=1e-9
    )
