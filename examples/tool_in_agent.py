"""An agent that hands a question about the staff handbook to the elimination tool.

AGENT_MODEL names the agent's chat model, such as openai:gpt-5.5. Without it a stand-in plays the agent,
so that no key is needed. RULEOUT_MODEL names the tool's model; the default is the embedded one.
"""

import os
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from ruleout import create_elimination_tool


class StandIn(BaseChatModel):
    """Passes the user's question to the tool, and the tool's text back."""

    _llm_type = "stand-in"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, *args, **kwargs):
        last = messages[-1]
        call = {"name": "rule_out", "args": {"question": last.text}, "id": "1"}
        reply = AIMessage(last.text) if isinstance(last, ToolMessage) else AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])


tool = create_elimination_tool(model=os.getenv("RULEOUT_MODEL"), docs=Path(__file__).parent / "handbook")
agent = create_agent(os.getenv("AGENT_MODEL") or StandIn(), tools=[tool])

messages = agent.invoke({"messages": [("user", "What colour of badge must visitors wear?")]})["messages"]
print(messages[-1].text)
for message in messages:
    if isinstance(message, ToolMessage) and message.artifact:
        print(
            f"The tool's artifact is the whole Result: {message.artifact.status}, {message.artifact.usage.calls} calls."
        )
