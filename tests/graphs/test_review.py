import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import InputError, create_eliminator
from ruleout.errors import CallError

THREAD = {"configurable": {"thread_id": "1"}}


def paused(model, asked, **settings):
    graph = create_eliminator(model, review=True, checkpointer=InMemorySaver(), **settings)
    assert "__interrupt__" in graph.invoke(asked, THREAD)
    return graph


def resumed(graph, decision):
    return graph.invoke(Command(resume=decision), THREAD)["result"]


def outcomes(result):
    return [candidate.outcome for candidate in result.candidates]


def judged(model):
    return [claim.premise for claim, _ in model.called("judge")]


@pytest.mark.parametrize("approval", [True, {"veto": [], "revive": [], "add": []}])
def test_the_reviewer_sees_the_outcome_and_approving_costs_nothing(model, asked, approval):
    graph = create_eliminator(model, review=True, checkpointer=InMemorySaver())
    output = graph.invoke(asked, THREAD)
    (interrupt,), calls = output["__interrupt__"], len(model.calls)
    result = resumed(graph, approval)

    assert output["result"] is None
    assert list(interrupt.response_schema["properties"]) == ["veto", "revive", "add"]
    assert interrupt.value["candidates"] == result.model_dump()["candidates"]
    assert (result.status, result.answer, len(model.calls)) == ("answered", ["B"], calls)


def test_a_veto_lets_in_the_candidate_that_was_only_outscored(model, asked):
    graph = paused(model, asked)
    events = list(graph.stream(Command(resume={"veto": ["b"]}), THREAD, stream_mode="custom"))
    result = graph.get_state(THREAD).values["result"]

    assert (result.status, result.answer_text) == ("answered", "Cairo")
    assert [(c.outcome, c.reason, c.probability) for c in result.candidates[1:2]] == [("ruled_out", None, 0.0)]
    assert result.warnings == ["The reviewer vetoed B."]
    assert [(event["event"], event["label"]) for event in events][:1] == [("fell", "B")]
    assert ("revived", "C") in [(event["event"], event["label"]) for event in events]


def test_the_heir_to_a_veto_still_needs_evidence(model, asked):
    result = resumed(paused(model, asked, retriever=Shelf()), {"veto": ["B"]})

    assert (result.status, result.unsure_reason) == ("unsure", "no_evidence")


def test_the_heir_to_a_veto_is_checked_if_it_never_was(model, asked):
    result = resumed(paused(model, asked, effort="fast"), {"veto": ["B"]})

    assert (result.answer_text, sorted(judged(model))) == ("Cairo", ["Cairo", "Lima"])


@pytest.mark.parametrize(("veto", "guess"), [(["B", "C"], ["A"]), (["A", "B", "C"], [])])
def test_a_vetoed_candidate_is_not_even_the_guess(model, asked, veto, guess):
    result = resumed(paused(model, asked), {"veto": veto})

    assert (result.status, result.answer) == ("none_survives", guess)


def test_a_revived_candidate_is_checked_again_and_can_win(asked):
    model = Scripted({"Oslo": 999})
    graph = paused(model, asked)
    model.verdicts["Cairo"] = ENTAILED
    result = resumed(graph, {"revive": ["C"]})

    assert (result.answer_text, judged(model)[3:]) == ("Cairo", ["Cairo"])


def test_a_revived_candidate_stands_even_if_it_is_contradicted(model, asked):
    assert outcomes(resumed(paused(model, asked), {"revive": ["A"]})) == ["open", "chosen", "ruled_out"]


@pytest.mark.parametrize("options", [["Lima", "Cairo"], None])
def test_an_added_candidate_is_checked_and_can_win(model, options):
    model.proposals = [["Lima", "Cairo"]]
    graph = paused(model, {"question": "Where is the depot?", "options": options}, retriever=Shelf())
    result = resumed(graph, {"add": ["Oslo"]})

    assert (result.status, result.answer, result.answer_text) == ("answered", ["C"], "Oslo")
    assert result.candidates[2].premises[0].evidence[0].quote == "The depot is in Oslo."
    assert result.options == ([*options, "Oslo"] if options else [])
    assert result.usage.calls == len(model.calls)


def test_an_added_candidate_can_fall(model, asked):
    model.verdicts["Rome"] = CONTRADICTED
    result = resumed(paused(model, asked, retriever=Shelf()), {"add": ["Rome"]})

    assert (result.answer_text, result.candidates[3].reason) == ("Oslo", "contradicted")


def test_the_call_budget_holds_through_a_review(model, asked):
    result = resumed(paused(model, asked, max_calls=8), {"add": ["Rome"]})

    assert (len(model.calls), result.unsure_reason) == (8, "budget_spent")


def test_all_that_apply_can_be_reviewed(asked):
    model = Scripted({"Lima": 0.99, "Oslo": 0.99, "Cairo": 0.01, "Rome": 0.99})
    result = resumed(paused(model, {**asked, "kind": "all"}), {"veto": ["A"], "add": ["Rome"]})

    assert (result.status, result.answer) == ("answered", ["B", "D"])


def test_a_part_of_a_combined_option_can_be_vetoed():
    model = Scripted({"Oslo": 0.99, "Lima": 0.01}, {"Oslo": ENTAILED, "Lima": UNKNOWN})
    asked = {"question": "Where are the depots?", "options": ["Oslo", "Lima", "Both A and B"]}
    result = resumed(paused(model, asked), {"veto": ["A"]})

    assert result.answer == ["C"]
    assert sum(candidate.probability for candidate in result.candidates) == pytest.approx(1)


@pytest.mark.parametrize("retriever", [None, Shelf()])
def test_an_order_can_be_vetoed(retriever):
    steps = ["Wake.", "Wash.", "Leave."]
    asked = {"question": "Order these.", "options": steps, "kind": "order"}
    graph = paused(Scripted(order=steps), asked, retriever=retriever)
    with pytest.raises(InputError, match="kind order"):
        resumed(graph, {"add": ["Sleep."]})
    result = resumed(graph, {"veto": ["A-B-C"]})

    assert result.answer in (["B", "A", "C"], ["A", "C", "B"])
    assert outcomes(result)[:3] == ["ruled_out", "open", "open"]


def test_a_run_that_found_no_candidate_can_be_given_one():
    model = Scripted(proposals=[CallError("it timed out")])
    result = resumed(paused(model, {"question": "Where is the depot?"}), {"add": ["Oslo"]})

    assert (result.answer_text, judged(model)) == ("Oslo", ["Oslo"])


def test_a_bad_resume_value_is_explained_and_can_be_put_right(model, asked):
    graph = paused(model, asked)
    for decision, complaint in [
        ({"veto": ["Z"]}, "no candidate 'Z'; the labels are A, B, C"),
        ({"veto": "B"}, "veto: Input should be a valid list"),
        ({"vetoes": ["B"]}, "vetoes: Extra inputs"),
        ({"veto": ["A"], "revive": ["A"]}, "both vetoed and revived"),
        ({"add": [" "]}, "empty"),
        ({"add": ["oslo"]}, "B and D are duplicates"),
        ("yes", "cannot be 'yes'. Resume with"),
        (False, "cannot be False"),
    ]:
        with pytest.raises(InputError, match=complaint):
            resumed(graph, decision)

    assert resumed(graph, {"veto": ["B"]}).answer_text == "Cairo"


def test_the_next_question_forgets_the_review_whether_or_not_it_was_finished(model, asked):
    graph = paused(model, {"question": "Where is the shop?", "options": ["Rome", "Kyiv", "Bern", "Riga"]})
    graph.invoke(asked, THREAD)
    resumed(graph, {"veto": ["B"]})
    graph.invoke(asked, THREAD)
    result = resumed(graph, True)

    assert (result.answer_text, len(result.candidates), result.warnings) == ("Oslo", 3, [])


async def test_a_review_reaches_through_a_parent_graph(model):
    parent = StateGraph(MessagesState).add_node("ruleout", create_eliminator(model, review=True))
    app = parent.add_edge(START, "ruleout").compile(InMemorySaver())
    await app.ainvoke({"messages": ["Where? A) Oslo B) Rome"]}, THREAD)
    with pytest.raises(InputError, match="no candidate"):
        await app.ainvoke(Command(resume={"veto": ["Z"]}), THREAD)
    _, reply = (await app.ainvoke(Command(resume={"veto": ["A"]}), THREAD))["messages"]

    assert reply.text.startswith("Answer: B. Rome\n\n- A. Oslo (ruled out: vetoed)")


def test_a_baseline_cannot_be_reviewed(model):
    with pytest.raises(InputError, match="needs the strategy ruleout"):
        create_eliminator(model, review=True, strategy="direct")
