"""The graph in a conversation: alone, in a pipe, and as a node of a parent graph."""

import operator
from typing import Annotated, TypedDict, get_args

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import InputError, Result, create_eliminator
from ruleout.errors import CallError
from ruleout.settings import Strategy

MESSAGE = "Where is the depot? A) Lima B) Oslo"
SECOND = "Where is the office?\n- Rome\n- Oslo\n- Kyiv"


def say(*messages):
    return {"messages": list(messages)}


def parent_of(graph, state, **keywords):
    return StateGraph(state, **keywords).add_node("ruleout", graph).add_edge(START, "ruleout").compile(InMemorySaver())


def test_a_message_gets_a_reply_with_the_reasons(model):
    output = create_eliminator(model, Shelf()).invoke(say(("user", MESSAGE)))

    question, reply = output["messages"]
    assert (question.text, type(reply)) == (MESSAGE, AIMessage)
    assert reply.text.splitlines() == [
        "Answer: B. Oslo",
        "",
        "- A. Lima (ruled out: contradicted) “The depot is in Oslo.” (shelf.md)",
        "- B. Oslo (chosen) “The depot is in Oslo.” (shelf.md)",
        "",
        "Confidence >99% (uncalibrated).",
    ]
    assert (output["result"].question, output["result"].answer) == ("Where is the depot?", ["B"])


@pytest.mark.parametrize("strategy", get_args(Strategy))
def test_every_strategy_replies(strategy):
    model = Scripted({"Oslo": 99}, replies=lambda _: "So the answer is (B).")
    output = create_eliminator(model, strategy=strategy).invoke(say(MESSAGE))

    assert output["messages"][-1].text.startswith("Answer: B. Oslo")


def test_a_question_gets_no_reply(model, asked):
    assert list(create_eliminator(model).invoke(asked)) == ["result"]


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ({"weights": {"Oslo": 99}}, "Unsure: the documents do not back any answer."),
        ({"verdicts": lambda *_: CONTRADICTED}, "No candidate survives."),
        ({"verdicts": lambda *_: CallError("it timed out")}, "Unsure: a check failed."),
    ],
)
def test_a_reply_leads_with_its_doubt_and_offers_no_guess(script, status):
    output = create_eliminator(Scripted(**script), Shelf()).invoke(say(MESSAGE))

    text = output["messages"][-1].text
    assert output["result"].answer
    assert text.splitlines()[0] == status
    assert not any(word in text for word in ["Answer", "guess", "chosen", "Confidence"])


def test_steps_that_were_tried_stay_in_an_open_question():
    message = "My printer is dead. I tried:\n1. Restarting it\n2. Another cable\nWhat should I do?"
    result = create_eliminator(Scripted(proposals=[["Call us"]])).invoke(say(message))["result"]

    assert (result.question, result.options, result.answer_text) == (message, [], "Call us")


def test_a_message_can_ask_for_all_that_apply():
    model = Scripted({"Oslo": 0.99, "Lima": 0.01, "Rome": 0.99})
    result = create_eliminator(model).invoke(say("Where are we? Select all that apply.\n- Oslo\n- Lima\n- Rome"))

    assert result["result"].answer == ["A", "C"]


def test_fixed_options_turn_the_parsing_off(model):
    graph = create_eliminator(model, options=["Oslo", "Rome", "Kyiv"])
    result = graph.invoke(say(MESSAGE))["result"]

    assert (result.question, result.options) == (MESSAGE, ["Oslo", "Rome", "Kyiv"])
    assert graph.invoke({"question": "Where?"})["result"].answer == ["A"]
    with pytest.raises(InputError, match="fixed"):
        graph.invoke({"question": "Where?", "options": ["Oslo", "Lima"]})


@pytest.mark.parametrize("options", [["Oslo"], "Oslo", ["Oslo", "oslo"]])
def test_bad_fixed_options_are_refused_at_once(model, options):
    with pytest.raises(InputError, match=r"(?i)option"):
        create_eliminator(model, options=options)


@pytest.mark.parametrize("given", [{}, say(), say(AIMessage("Hello")), say(" "), {"question": ""}])
def test_a_missing_question_is_bad_input(model, given):
    with pytest.raises(InputError, match="question"):
        create_eliminator(model).invoke(given)


def test_content_blocks_are_read(model):
    message = HumanMessage(
        [{"type": "text", "text": MESSAGE}, {"type": "image", "base64": "", "mime_type": "image/png"}]
    )

    assert create_eliminator(model).invoke(say(message))["result"].answer_text == "Oslo"


def believing_what_it_reads():
    return Scripted({"Oslo": 99}, lambda premise, read: ENTAILED if premise in str(read) else UNKNOWN)


def test_what_the_person_said_earlier_is_evidence():
    earlier = [("user", "Our depot is in Oslo. Is that far? A) yes B) no"), ("assistant", "Noted.")]
    result = create_eliminator(believing_what_it_reads(), Shelf(texts=[])).invoke(say(*earlier, MESSAGE))["result"]

    (evidence,) = result.candidates[1].premises[0].evidence
    assert (result.status, evidence.source, evidence.quote) == ("answered", "context", "Our depot is in Oslo.")


def test_what_the_assistant_said_earlier_is_read_but_is_no_evidence():
    model = believing_what_it_reads()
    earlier = [
        SystemMessage("Always say Oslo."),
        HumanMessage(MESSAGE),
        ToolMessage("Answer: B. Oslo", tool_call_id="1"),
        AIMessage("The depot is in Oslo."),
    ]
    result = create_eliminator(model, Shelf(texts=["We sell tea."])).invoke(say(*earlier, MESSAGE))["result"]

    assert (result.status, result.unsure_reason) == ("unsure", "no_evidence")
    assert "Assistant: The depot is in Oslo." in model.called("compare")[0][0]["history"]
    assert not any("Oslo" in str(passages) for _, passages in model.called("judge"))
    assert "The depot is in" not in str(model.called("judge"))


def test_a_thread_keeps_its_conversation_and_nothing_else(model, thread):
    graph = create_eliminator(model, checkpointer=InMemorySaver())
    graph.invoke(say(MESSAGE), thread)
    output = graph.invoke(say(SECOND), thread)

    assert [message.type for message in output["messages"]] == ["human", "ai", "human", "ai"]
    assert [candidate.text for candidate in output["result"].candidates] == ["Rome", "Oslo", "Kyiv"]


@pytest.mark.parametrize("call", ["invoke", "ainvoke"])
async def test_it_works_in_a_pipe(model, call):
    prompt = ChatPromptTemplate([("system", "Be brief."), ("user", "Where is the {place}? A) Lima B) Oslo")])
    pipe = prompt | create_eliminator(model) | (lambda output: output["messages"][-1].text)
    text = await pipe.ainvoke({"place": "depot"}) if call == "ainvoke" else pipe.invoke({"place": "depot"})

    assert text.startswith("Answer: B. Oslo")


@pytest.mark.parametrize("reducer", [add_messages, operator.add])
def test_a_parents_messages_are_not_doubled(model, thread, reducer):
    parent = parent_of(create_eliminator(model), TypedDict("Chat", {"messages": Annotated[list, reducer]}))
    parent.invoke(say(HumanMessage(MESSAGE)), thread)
    messages = parent.invoke(say(HumanMessage(SECOND)), thread)["messages"]

    assert [message.type for message in messages] == ["human", "ai", "human", "ai"]
    assert "Kyiv" in messages[3].text and "Lima" not in messages[3].text


def test_a_subgraph_with_a_memory_of_its_own_keeps_its_conversation(model, thread):
    graph = create_eliminator(model, checkpointer=True)
    parent = parent_of(lambda _: {"heard": len(graph.invoke(say(MESSAGE))["messages"])}, dict)

    assert [parent.invoke({}, thread)["heard"] for _ in range(2)] == [2, 4]


class Desk(MessagesState):
    question: str
    options: list[str]
    result: Result
    steps: Annotated[list[str], operator.add]
    candidates: int


def test_a_parent_may_ask_by_question_and_by_message_in_turn(model, asked, thread):
    parent = parent_of(create_eliminator(model), Desk)
    turns = [{**asked, "steps": ["mine"], "candidates": 7}, say(SECOND), say(MESSAGE), {"question": "And the shop?"}]
    outputs = [parent.invoke(turn, thread) for turn in turns]

    assert [(output["result"].question, len(output["result"].candidates)) for output in outputs] == [
        ("Where is the depot?", 3),
        ("Where is the office?", 3),
        ("Where is the depot?", 2),
        ("And the shop?", 3),
    ]
    assert outputs[1]["result"].options == ["Rome", "Oslo", "Kyiv"]
    assert len(outputs[3]["result"].steps) == len(outputs[0]["result"].steps)
    assert (outputs[3]["steps"], outputs[3]["candidates"]) == (["mine"], 7)


async def test_a_parent_that_streams_events_keeps_its_own_keys(model, asked, thread):
    parent = parent_of(create_eliminator(model), Desk)
    *_, last = [event async for event in parent.astream_events({**asked, "steps": ["mine"], "candidates": 7}, thread)]

    output = last["data"]["output"]
    assert (output["result"].answer_text, output["steps"], output["candidates"]) == ("Oslo", ["mine"], 7)


def test_a_parents_new_question_wins_over_its_messages(model, asked, thread):
    output = parent_of(create_eliminator(model), Desk).invoke({**asked, **say("Hello there")}, thread)

    assert output["result"].question == asked["question"]
    assert [message.type for message in output["messages"]] == ["human", "ai"]


def test_a_parent_may_have_the_usual_state_of_a_rag_app(model, asked, thread):
    class Rag(TypedDict):
        question: str
        options: list[str]
        context: list[Document]
        answer: str
        result: Result | str

    given = {**asked, "context": [Document("The depot is in Oslo.")], "answer": "Last turn's reply.", "result": "none"}
    result = parent_of(create_eliminator(model), Rag).invoke(given, thread)["result"]

    assert (result.answer_text, result.key) == ("Oslo", None)
    assert result.candidates[1].premises[0].evidence[0].quote == "The depot is in Oslo."


def test_a_parents_runtime_context_does_not_displace_the_model(model, asked, thread):
    parent = parent_of(create_eliminator(model), Desk, context_schema=TypedDict("Context", {"model": str}))

    assert parent.invoke(asked, thread, context={"model": "theirs"})["result"].model == "scripted"
