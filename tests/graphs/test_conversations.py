"""A situation over several turns: replies to the follow-up, corrections, new questions and thanks."""

import json

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from literal import FAULTS, GUIDE, literal_model, standing
from scripted import Scripted

from ruleout import Result, create_eliminator
from ruleout.language.conversation import COURTESY

NO_COFFEE = "No coffee comes out. What is the fault?"
ORANGE = "No coffee comes out. The display is orange. What is the fault?"
BLUE = "No coffee comes out. The display is blue. What is the fault?"


class Desk(MessagesState):
    question: str
    options: dict
    context: str
    result: Result


@pytest.fixture
def model():
    return literal_model()


@pytest.fixture
def talk(model, thread, examples):
    """Says each message in turn and returns the last output. Further inputs go with the first message alone."""

    def talk(*messages, graph=None, **first):
        graph = graph or create_eliminator(model, checkpointer=InMemorySaver(), docs=examples / "faults")
        for message in messages:
            output, first = graph.invoke({"messages": [message], **first}, thread), {}
        return output

    return talk


def chat(model, **keywords):
    return create_eliminator(model, checkpointer=InMemorySaver(), **keywords)


def test_replies_continue_the_question_until_it_is_settled(talk):
    output = talk(NO_COFFEE, "orange", "no")
    first, second, third = (message.text.splitlines()[0] for message in output["messages"][1::2])

    assert "display" in first and second.endswith("Is the pump humming?")
    assert (third, output["result"].question) == ("Answer: Broken pump", NO_COFFEE)


def test_a_fault_that_fell_stays_out_when_a_fact_is_added(talk):
    result = talk(BLUE, "The pump is silent.")["result"]

    assert (result.status, standing(result)) == ("answered", ["Empty tank"])


@pytest.mark.parametrize("correction", ["Sorry, I was wrong, the display is blue", "actually the display is blue"])
def test_a_correction_wins(talk, correction):
    result = talk(ORANGE, correction)["result"]

    assert (result.status, result.answer_text) == ("answered", "Empty tank")
    assert not any("orange" in quote.quote for c in result.candidates for p in c.premises for quote in p.evidence)


def test_a_yes_or_no_can_be_taken_back(talk):
    assert talk(ORANGE, "no", "sorry, I meant yes")["result"].answer_text == "Blocked filter"


def test_a_new_question_with_facts_of_its_own_starts_afresh(talk):
    result = talk(BLUE, f"Now the one upstairs. {NO_COFFEE}")["result"]

    assert (result.unsure_reason, standing(result)) == ("needs_info", list(FAULTS))


def test_a_new_question_without_facts_keeps_those_stated(talk):
    result = talk("What is the fault?", "no", "Is it a blocked filter?", context=ORANGE.partition(" What")[0])["result"]

    assert (result.question, result.status, result.answer_text) == ("Is it a blocked filter?", "answered", "No")


def test_facts_are_counted_once_and_in_order(model, examples, thread, talk):
    graph = chat(model, docs=examples / "faults")
    talk("The display is orange. What is the fault?", "Thanks", "no", graph=graph, context="No coffee comes out.")

    assert [(fact["source"], fact["text"]) for fact in graph.get_state(thread).values["problem"]["facts"]] == [
        ("context", "No coffee comes out."),
        ("question", "The display is orange. What is the fault?"),
        ("conversation", "Is the pump humming? no"),
    ]


@pytest.mark.parametrize(
    "first",
    [{"options": FAULTS}, {"context": GUIDE}, {"context": [Document(GUIDE, metadata={"source": "guide.md"})]}],
    ids=["options", "text", "documents"],
)
def test_the_first_options_and_context_are_kept(model, talk, first):
    output = talk(ORANGE, "The pump is humming.", graph=chat(model), **first)

    assert (output["result"].status, output["result"].answer_text) == ("answered", "Blocked filter")
    assert json.loads(json.dumps(marks := output["messages"][-1].response_metadata)) == marks


def test_options_written_into_the_message_are_kept(talk):
    result = talk(f"{ORANGE} A) Broken pump B) Blocked filter", "yes")["result"]

    assert (result.options, result.answer) == (["Broken pump", "Blocked filter"], ["B"])


def test_a_parent_that_asked_by_question_can_go_on_by_message(model, thread):
    desk = StateGraph(Desk).add_node("ruleout", create_eliminator(model)).add_edge(START, "ruleout")
    parent = desk.compile(InMemorySaver())
    turns = [{"question": ORANGE, "options": FAULTS}, *({"messages": [text]} for text in ("ok", "no", "Thanks!"))]
    *_, output = (parent.invoke(turn, thread) for turn in turns)

    assert (output["result"].answer_text, output["messages"][-1].text) == ("Broken pump", COURTESY)
    assert [message.type for message in output["messages"]] == ["ai", *["human", "ai"] * 3]


@pytest.mark.parametrize("fixed", [False, True])
def test_messages_without_metadata_continue_too(model, examples, fixed):
    graph = create_eliminator(model, options=FAULTS) if fixed else create_eliminator(model, docs=examples / "faults")
    messages = []
    for text in [NO_COFFEE, "orange", "thanks", "no", "Sorry, the display is blue."]:
        output = graph.invoke({"messages": [*messages, HumanMessage(text)]})
        messages += [HumanMessage(text), AIMessage(output["messages"][-1].text)]

    assert "Broken pump" in messages[7].text.splitlines()[0]
    assert (output["result"].question, output["result"].answer_text) == (NO_COFFEE, "Empty tank")


@pytest.mark.parametrize("keywords", [{}, {"options": FAULTS}, {"strategy": "rag", "options": list(FAULTS)}])
def test_thanks_start_no_run(model, talk, keywords):
    graph = chat(model, **keywords)
    before = talk(BLUE, graph=graph, **({} if keywords else {"context": GUIDE}))["result"]
    calls = len(model.calls)
    output = talk("Great, thanks!", graph=graph)

    assert (output["result"], len(model.calls), output["messages"][-1].text) == (before, calls, COURTESY)


def test_tickets_stay_separate(thread, talk):
    model = Scripted({"billing": 99})
    graph = chat(model, options=["billing", "delivery"])
    result = talk("I was charged twice.", "My parcel is late.", graph=graph)["result"]

    assert result.question == "My parcel is late."
    assert "charged" not in str(graph.get_state(thread).values["problem"])


def test_a_pleasantry_is_never_evidence(model, examples, thread):
    graph = chat(model, docs=examples / "faults")
    graph.invoke({"messages": ["Hello there.", AIMessage("Hello!"), f"{BLUE} Thanks!"]}, thread)

    assert graph.get_state(thread).values["problem"]["context"] == ""
    assert model.called("judge") and not any("Thanks" in str(facts) for _, facts in model.called("judge"))


@pytest.mark.parametrize(
    ("question", "decision", "status", "left"),
    [
        (ORANGE, True, "unsure", ["Blocked filter", "Broken pump"]),
        (ORANGE, {"veto": ["C"]}, "answered", ["Broken pump"]),
        (BLUE, {"veto": ["B"]}, "none_survives", []),
        (ORANGE, {"veto": ["C", "D"], "add": ["Limescale"]}, "unsure", ["Limescale"]),
    ],
)
def test_a_review_of_a_situation_asks_the_model_nothing_more(model, thread, question, decision, status, left):
    graph = chat(model, options=FAULTS, review=True)
    graph.invoke({"messages": [question]}, thread)
    calls = len(model.calls)
    result = graph.invoke(Command(resume=decision), thread)["result"]

    assert (result.status, standing(result), result.form, len(model.calls)) == (status, left, "situation", calls)
    assert not {"reconsider", "entail"} & {step.node for step in result.steps if step.round > 1}


def test_a_later_fact_is_tested_only_on_the_conditions_that_it_speaks_of(talk, model):
    talk(NO_COFFEE, "The pump is silent.")

    on_the_pump = {claim.premise for claim, passages in model.called("judge") if "silent" in str(passages)}

    assert on_the_pump and all("pump" in claim for claim in on_the_pump)
