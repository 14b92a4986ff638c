import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_tests.integration_tests import ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from literal import literal_model
from scripted import Scripted, Shelf

from ruleout import InputError, Result
from ruleout.tool import create_elimination_tool


class Standard:
    @property
    def tool_constructor(self):
        return create_elimination_tool(Scripted({"Oslo": 99}))

    @property
    def tool_invoke_params_example(self):
        return {"question": "Where is the depot?", "options": ["Lima", "Oslo"]}


class TestStandardUnit(Standard, ToolsUnitTests):
    pass


class TestStandardIntegration(Standard, ToolsIntegrationTests):
    pass


class Caller(GenericFakeChatModel):
    def bind_tools(self, tools, **kwargs):
        return self


def call_of(arguments, number=0):
    return {"type": "tool_call", "name": "rule_out", "args": arguments, "id": str(number)}


def agent_asking(tool, *questions, **keywords):
    calls = [call_of(arguments, number) for number, arguments in enumerate(questions)]
    return create_agent(Caller(messages=iter([AIMessage("", tool_calls=calls), "Done."])), [tool], **keywords)


@pytest.mark.parametrize("call", ["invoke", "ainvoke"])
async def test_an_agent_gets_the_status_as_text_and_the_result_as_artifact(model, asked, call):
    agent = agent_asking(create_elimination_tool(model, Shelf()), asked, {**asked, "options": ["Rome", "Kyiv"]})
    output = await agent.ainvoke({"messages": ["Hi"]}) if call == "ainvoke" else agent.invoke({"messages": ["Hi"]})

    _, _, answered, unsure, _ = output["messages"]
    assert answered.text.startswith("Answer: B. Oslo") and "“The depot is in Oslo.” (shelf.md)" in answered.text
    assert (type(answered.artifact), answered.artifact.answer) == (Result, ["B"])
    assert unsure.text.startswith("Unsure:") and "guess" not in unsure.text
    assert unsure.artifact.options == ["Rome", "Kyiv"]


def test_an_agent_is_told_what_is_wrong_with_its_question(model):
    message = create_elimination_tool(model).invoke(call_of({"question": "Where?", "options": ["Oslo"]}))

    assert message.status == "error"
    assert message.text.startswith("Error: There is only one option")


def test_a_fault_in_the_set_up_is_raised_and_not_told_to_the_agent(model, asked, tmp_path):
    with pytest.raises(InputError, match="no text to read"):
        create_elimination_tool(model, docs=tmp_path).invoke(call_of(asked))


def test_fixed_options_are_described_and_cannot_be_given(model):
    tool = create_elimination_tool(model, options=["Lima", "Oslo"], name="pick_depot")
    function = convert_to_openai_tool(tool)["function"]

    assert (function["name"], list(function["parameters"]["properties"])) == ("pick_depot", ["question", "context"])
    assert "Lima; Oslo" in function["description"]
    assert tool.invoke({"question": "Where? A) Rome B) Kyiv"}).startswith("Answer: B. Oslo")


def test_the_tool_works_for_an_agent_with_a_sync_checkpointer(model, asked, thread):
    with SqliteSaver.from_conn_string(":memory:") as saver:
        agent = agent_asking(create_elimination_tool(model), asked, checkpointer=saver)
        agent.invoke({"messages": ["Hi"]}, thread)
        stored = agent.get_state(thread).values["messages"][2]

    assert Result.model_validate(stored.artifact).answer_text == "Oslo"


def test_a_review_reaches_through_an_agent(model, asked, thread):
    agent = agent_asking(create_elimination_tool(model, review=True), asked, checkpointer=InMemorySaver())
    (interrupt,) = agent.invoke({"messages": ["Hi"]}, thread)["__interrupt__"]
    with pytest.raises(InputError, match="no candidate"):
        agent.invoke(Command(resume={"veto": ["Z"]}), thread)
    messages = agent.invoke(Command(resume={"veto": ["B"]}), thread)["messages"]

    assert (interrupt.value["answer_text"], messages[2].artifact.answer_text) == ("Oslo", "Cairo")
    assert len(model.called("judge")) == 3


def test_a_review_with_no_agent_to_wait_in_is_refused(model, asked):
    with pytest.raises(InputError, match="checkpointer"):
        create_elimination_tool(model, review=True).invoke(asked)


def test_an_agent_can_bring_the_reply_to_a_follow_up(examples):
    tool = create_elimination_tool(literal_model(), docs=examples / "faults")
    asked = {"question": "What is the fault?", "context": "No coffee comes out.\nThe display is orange."}
    first = tool.invoke(call_of(asked))
    second = tool.invoke({**asked, "context": f"{asked['context']}\n{first.artifact.follow_up} no"})

    assert "call again" in tool.description and "question? reply" in tool.description
    assert first.text.splitlines()[0] == "Unsure: a fact is missing. Is the pump humming?"
    assert second.startswith("Answer: Broken pump")
