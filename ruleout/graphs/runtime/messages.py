"""How a graph takes part in a conversation, alone or as a node of a parent that keeps its keys from turn to turn."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AnyMessage, ChatMessage, HumanMessage
from langgraph.config import get_config
from langgraph.types import Overwrite

from ruleout.errors import InputError
from ruleout.language import wording
from ruleout.language.conversation import Turn
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Node, State, Update
from ruleout.result import Result


def reading_messages(read: Node) -> Node:
    """The first node, given the messages as turns and spared what a parent's state has left over."""

    async def node(given: Mapping[str, Any], deps: Dependencies) -> Update:
        fields = {name: value for name, value in given.items() if name != "messages" and value is not None}
        messages = given.get("messages")
        stale = _left_over(messages, fields) if messages and _parents() else set()
        asked = {name: value for name, value in fields.items() if name not in stale}
        asked["turns"] = None if messages is None else _turns(messages)
        try:
            update = await read(asked, deps)
        except InputError:
            # In many a parent's state, `answer` is the last turn's output and no key at all.
            if not _parents() or asked.pop("answer", None) is None:
                raise
            update = await read(asked, deps)
        return {**update, "replying_to": _digests(fields) if "messages" in given else None}

    return node


def replying(answer: Node) -> Node:
    """The last node, which also replies where there is a conversation."""

    async def node(state: State, deps: Dependencies) -> Update:
        update = await answer(state, deps)
        if state["replying_to"] is None:
            return update
        return update | _reply(Result.model_validate(update["result"]), state["replying_to"])

    return node


def _turns(messages: Sequence[AnyMessage]) -> list[Turn]:
    """Of one of our own replies only the first line is kept, since its reasons concern another question."""
    return [
        Turn(_is_human(m), m.text.partition("\n")[0] if "ruleout" in m.response_metadata else m.text)
        for m in messages
        if _is_human(m) or (isinstance(m, AIMessage) and m.text.strip())
    ]


def _digests(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: hashlib.sha256(ascii(value).encode()).hexdigest()[:12] for name, value in fields.items()}


def _left_over(messages: Sequence[AnyMessage], fields: Mapping[str, Any]) -> set[str]:
    """A parent graph keeps its keys from turn to turn. These hold a question that we have answered already."""
    replies = [message.response_metadata["ruleout"] for message in messages if "ruleout" in message.response_metadata]
    if not replies or not _is_human(messages[-1]):
        return set()
    unchanged = {name for name, digest in _digests(fields).items() if replies[-1]["inputs"].get(name) == digest}
    return unchanged if "question" in unchanged else set()


def _reply(result: Result, inputs: dict[str, str]) -> Update:
    marks = {"ruleout": {"status": result.status, "answer": result.answer, "inputs": inputs}}
    message = AIMessage(wording.reply(result), id=str(uuid4()), response_metadata=marks)
    # A parent has the earlier messages, and a reducer that only appends would double them.
    # With `checkpointer=True` the conversation is our own to keep, and the parent's namespace then has no task id.
    return {"messages": Overwrite([message]) if ":" in "".join(_parents()[-1:]) else [message]}


def _parents() -> list[str]:
    namespace: str = get_config()["metadata"]["langgraph_checkpoint_ns"]
    return namespace.split("|")[:-1]


def _is_human(message: AnyMessage) -> bool:
    return isinstance(message, HumanMessage) or (isinstance(message, ChatMessage) and message.role in ("user", "human"))
