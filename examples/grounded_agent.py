"""An agent whose answer is checked against what its tool returned, and sent back if it is not borne out.

AGENT_MODEL names the agent's chat model, such as openai:gpt-5.5. Without it a stand-in plays an agent that
misreads its tool at first, so that no key is needed. RULEOUT_MODEL names the checker's model.
"""

import os

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage

from ruleout.middleware import GroundingMiddleware


def returns_policy() -> str:
    """The shop's rules for returns."""
    return "Goods can be returned within 30 days. Sale items cannot be returned."


class StandIn(FakeMessagesListChatModel):
    def bind_tools(self, tools, **kwargs):
        return self


replies = [
    AIMessage("", tool_calls=[{"name": "returns_policy", "args": {}, "id": "1"}]),
    AIMessage("You can return goods within 60 days."),
    AIMessage("You can return goods within 30 days."),
]
grounding = GroundingMiddleware(
    on_failure="retry",
    model=os.getenv("RULEOUT_MODEL"),
    on_check=lambda checked: print(f"{checked.verdict}: {checked.text}"),
)
agent = create_agent(os.getenv("AGENT_MODEL") or StandIn(responses=replies), [returns_policy], middleware=[grounding])

answer = agent.invoke({"messages": [("user", "How long do I have to return a kettle?")]})["messages"][-1]
print("Sent:", answer.text)
