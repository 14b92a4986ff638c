"""The MCP server, with the SDK's own client. tests/test_examples.py runs the command itself over stdio."""

import pytest
from mcp import Client, MCPError

from ruleout import Result, Verification
from ruleout.mcp_server import create_server


@pytest.fixture
def served(model, handbook):
    return create_server(model, docs=[handbook])


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_both_tools_give_text_and_a_whole_result(served, asked, mode):
    async with Client(served, mode=mode) as client:
        tools = (await client.list_tools()).tools
        answered = await client.call_tool("rule_out", asked)
        checked = await client.call_tool("verify", {"text": "Employees get 52 days of paid annual leave."})

    assert [(tool.name, "documents in handbook" in tool.description) for tool in tools] == [
        ("rule_out", True),
        ("verify", True),
    ]
    assert Result.model_validate(answered.structured_content).answer_text == "Oslo"
    assert answered.content[0].text.startswith("Answer: B. Oslo")
    assert Verification.model_validate(checked.structured_content).claims[0].evidence[0].source == "leave.md"
    assert checked.content[0].text.startswith("Not grounded") and not checked.is_error


async def test_a_bad_call_is_explained_and_the_server_goes_on(served):
    calls = [
        ("verify", {"text": "Dogs are welcome.", "docs": "elsewhere"}, "no argument named docs"),
        ("verify", {}, "text: Field required"),
        ("rule_out", {"question": "Where?", "options": ["Oslo"]}, "only one option"),
    ]
    async with Client(served) as client:
        with pytest.raises(MCPError, match="no tool named solve"):
            await client.call_tool("solve", {})
        for name, arguments, message in calls:
            reply = await client.call_tool(name, arguments)
            assert reply.is_error and message in reply.content[0].text


async def test_without_documents_the_agent_is_told_to_give_a_context(model):
    async with Client(create_server(model)) as client:
        refused = await client.call_tool("verify", {"text": "Dogs are welcome."})
        checked = await client.call_tool("verify", {"text": "Dogs are welcome.", "context": "Dogs are welcome."})

    assert refused.is_error and "context" in refused.content[0].text
    assert checked.structured_content["grounded"]


def test_missing_documents_stop_the_command_before_it_serves(cli, tmp_path):
    status, output, errors = cli("mcp", "--docs", tmp_path / "nowhere")

    assert (status, output) == (2, "") and "does not exist" in errors
