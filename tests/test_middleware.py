"""GroundingMiddleware in a real agent, whose model is scripted."""

import subprocess
import sys

import pytest
from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from scripted import Scripted

from ruleout import InputError
from ruleout.errors import CallError
from ruleout.middleware import BLOCKED, GroundingMiddleware
from ruleout.retrieval.tool_results import tool_documents

RIGHT, WRONG, SEARCH = "Staff get 25 days of leave.", "Staff get 52 days of leave.", object()
ASKED = {"messages": [("user", "How much leave do I get?")]}


class Agent(BaseChatModel):
    """Gives its replies in turn, word by word if it is streamed."""

    replies: list
    prompts: list = []  # noqa: RUF012
    _llm_type = "scripted"

    def bind_tools(self, tools, **keywords):
        return self

    def _generate(self, messages, *arguments, **keywords):
        self.prompts.append(messages)
        reply, call = self.replies.pop(0), {"name": "search", "args": {}, "id": str(len(self.prompts))}
        usage = {"input_tokens": 9, "output_tokens": 1, "total_tokens": 10}
        message = AIMessage("", tool_calls=[call]) if reply is SEARCH else AIMessage(reply, usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _stream(self, messages, *arguments, **keywords):
        message = self._generate(messages).generations[0].message
        for word in message.text.split(" "):
            yield ChatGenerationChunk(message=AIMessageChunk(f"{word} ", tool_calls=message.tool_calls))


def search() -> str:
    """Looks up the rules."""
    return RIGHT


def agent_with(replies, *arguments, checkpointer=None, **keywords):
    model, middleware = Agent(replies=replies), GroundingMiddleware(*arguments, **{"model": Scripted(), **keywords})
    return create_agent(model, [search], middleware=[middleware], checkpointer=checkpointer), model


def test_flag_keeps_the_answer_and_says_what_failed():
    answer = agent_with([SEARCH, WRONG])[0].invoke(ASKED)["messages"][-1]
    outcome = answer.response_metadata["grounding"]

    assert (answer.text, outcome["grounded"], outcome["blocked"]) == (WRONG, False, False)
    assert outcome["claims"][0]["evidence"][0]["source"] == "search"


def test_a_blocked_draft_is_in_no_message_or_checkpoint(thread):
    checks = []
    agent, _ = agent_with([SEARCH, WRONG], "block", checkpointer=InMemorySaver(), on_check=checks.append)

    assert agent.invoke(ASKED, thread)["messages"][-1].text == BLOCKED
    assert "52 days" not in repr(list(agent.get_state_history(thread)))
    assert [checked.text for checked in checks] == [WRONG]


async def test_retry_shows_the_agent_its_failed_claims():
    agent, model = agent_with([SEARCH, WRONG, RIGHT], "retry")

    messages = (await agent.ainvoke(ASKED))["messages"]

    assert [message.text for message in messages[1:]] == ["", RIGHT, RIGHT]
    assert WRONG in model.prompts[-1][-1].text and RIGHT in model.prompts[-1][-1].text
    assert messages[-1].response_metadata["grounding"]["retries"] == 1
    assert messages[-1].usage_metadata["total_tokens"] == 20


@pytest.mark.parametrize("replies", [[SEARCH, WRONG, WRONG, WRONG], [SEARCH, WRONG, SEARCH, WRONG, SEARCH, WRONG]])
def test_retries_are_bounded_even_if_the_agent_searches_again(replies):
    agent, model = agent_with([*replies, "unused"], "retry")

    assert agent.invoke(ASKED)["messages"][-1].text == BLOCKED
    assert model.replies == ["unused"]


@pytest.mark.parametrize(
    ("mode", "seen"),
    [("flag", [f"{word} " for word in WRONG.split()]), ("block", [BLOCKED]), ("retry", [f"{RIGHT} "])],
)
@pytest.mark.parametrize("subgraphs", [False, True])
async def test_what_a_streaming_caller_sees(mode, seen, subgraphs):
    def said(events):
        messages = [(event[1] if subgraphs else event)[0] for event in events]
        return [m.text.strip() for m in messages if isinstance(m, AIMessage) and m.text.strip()]

    how = {"stream_mode": "messages", "subgraphs": subgraphs}
    first, second = (agent_with([SEARCH, WRONG, RIGHT], mode)[0] for _ in range(2))

    assert said(first.stream(ASKED, **how)) == [text.strip() for text in seen]
    assert said([event async for event in second.astream(ASKED, **how)]) == [text.strip() for text in seen]


def test_a_chat_judge_is_not_streamed_to_the_caller(openai):
    agent, _ = agent_with([SEARCH, "Staff have leave."], model="openai:gpt-5.5")

    streamed = [message.text for _, (message, _) in agent.stream(ASKED, stream_mode="messages", subgraphs=True)]

    assert openai.exchanges and "".join(streamed).split() == f"{RIGHT}Staff have leave.".split()


def test_only_this_turns_tool_results_count(thread):
    agent, _ = agent_with([SEARCH, RIGHT, RIGHT, "You're welcome!"], "block", checkpointer=InMemorySaver())

    assert [agent.invoke(ASKED, thread)["messages"][-1].text for _ in range(3)] == [RIGHT, BLOCKED, "You're welcome!"]


@pytest.mark.parametrize(("tool_results", "sent"), [(None, BLOCKED), (True, RIGHT)])
def test_given_documents_replace_the_tools_results(tool_results, sent):
    agent, _ = agent_with([SEARCH, RIGHT], "block", context="Dogs are welcome.", tool_results=tool_results)

    assert agent.invoke(ASKED)["messages"][-1].text == sent


@pytest.mark.parametrize(
    "faulty", [{"model": Scripted(verdicts=lambda *_: CallError("down"))}, {"context": "a" * 2_000_001}]
)
def test_a_check_that_fails_blocks_without_a_retry(faulty):
    agent, model = agent_with([SEARCH, "Staff have leave.", "unused"], "retry", **faulty)

    assert (agent.invoke(ASKED)["messages"][-1].text, model.replies) == (BLOCKED, ["unused"])


def test_tool_results_as_documents():
    page = Document("Dogs are welcome.", metadata={"source": "rules.pdf", "page": 3})
    order = '{"order_id": 7, "total": 4.50, "items": [{"name": "Caf\\u00e9 cup", "tags": ["red", "new"]}]}'

    found = tool_documents(
        [
            ToolMessage("ignored", artifact=[page], tool_call_id="1"),
            ToolMessage("Error: Staff get 52 days", status="error", tool_call_id="2"),
            ToolMessage(order, name="orders", tool_call_id="3"),
        ]
    )

    text = "order id: 7; total: 4.50\n\nitems: name: Café cup; tags: red, new"
    assert found == [page, Document(text, metadata={"source": "orders"})]


@pytest.mark.parametrize("keywords", [{"on_failure": "warn"}, {"max_retries": -1}, {"tool_results": False}])
def test_bad_settings_are_refused_at_once(keywords):
    with pytest.raises(InputError, match=next(iter(keywords))):
        GroundingMiddleware(**keywords)


def test_only_the_middleware_needs_langchain():
    program = "import sys; sys.modules['langchain'] = None; from ruleout import verify"

    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
