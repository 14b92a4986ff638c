"""A conversation as a question, and a result as the reply."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AnyMessage, ChatMessage, HumanMessage
from langgraph.config import get_config
from langgraph.types import Overwrite

from ruleout.errors import InputError
from ruleout.language import wording
from ruleout.language.listed_options import kind_asked_for, split_options
from ruleout.language.sentences import count_words, one_line, sentences
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Node, Update
from ruleout.question import LONGEST_CONTEXT, LONGEST_QUESTION
from ruleout.result import Result

_TURNS = "Earlier in the conversation:\n"


def inside_a_parent_graph() -> bool:
    return bool(_parents())


def asked_in(messages: Sequence[AnyMessage], fields: Mapping[str, Any]) -> dict[str, Any]:
    """The last human message is the question. What the person stated before it is context, and can be quoted."""
    if not (said := [message.text for message in messages if _is_human(message)]):
        raise InputError("There is no question: give `question`, or `messages` with a human message.")
    question, options = (said[-1], fields["options"]) if fields.get("options") else _split(said[-1])
    asked = {"kind": kind_asked_for(question) if options else "one", **fields, "question": question, "options": options}
    stated = "\n\n".join(filter(None, map(_statements, said[:-1])))[-LONGEST_CONTEXT // 2 :]
    return {**asked, "context": f"{fields.get('context', '')}\n\n{stated}"}


def earlier_turns(messages: Sequence[AnyMessage], most_words: int) -> str:
    """The latest turns before the question, for a model to read. They are never evidence."""
    asked_at = max(place for place, message in enumerate(messages) if _is_human(message))
    turns: list[str] = []
    for message in reversed(messages[:asked_at]):
        if (_is_human(message) or isinstance(message, AIMessage)) and message.text.strip():
            # The reasons in one of our own replies concern another question.
            text = message.text.partition("\n")[0] if "ruleout" in message.response_metadata else message.text
            turn = f"{'User' if _is_human(message) else 'Assistant'}: {one_line(text)}\n"
            if (most_words := most_words - count_words(turn)) < 0:
                break
            turns.insert(0, turn)
    return f"{_TURNS}{''.join(turns)}\n" if turns else ""


def on_evidence_alone(node: Node) -> Node:
    """Hides the earlier turns from a node that gives verdicts, or an earlier reply could vouch for itself."""

    async def blinkered(state: Any, deps: Dependencies) -> Update:
        problem = {**state["problem"], "examples": state["problem"]["examples"].partition(_TURNS)[0]}
        return await node({**state, "problem": problem}, deps)

    return blinkered


def digests(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: hashlib.sha256(ascii(value).encode()).hexdigest()[:12] for name, value in fields.items()}


def left_over(messages: Sequence[AnyMessage], fields: Mapping[str, Any]) -> set[str]:
    """A parent graph keeps its keys from turn to turn. These hold a question that we have answered already."""
    replies = [message.response_metadata["ruleout"] for message in messages if "ruleout" in message.response_metadata]
    if not replies or not _is_human(messages[-1]):
        return set()
    unchanged = {name for name, digest in digests(fields).items() if replies[-1]["inputs"].get(name) == digest}
    return unchanged if "question" in unchanged else set()


def reply(result: Result, inputs: dict[str, str]) -> Update:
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


def _split(text: str) -> tuple[str, list[str]]:
    return split_options(text) if len(text) <= LONGEST_QUESTION else (text, [])


def _statements(text: str) -> str:
    """Questions and their options state nothing."""
    return "\n".join(sentence for sentence in sentences(_split(text)[0]) if not sentence.endswith("?"))
