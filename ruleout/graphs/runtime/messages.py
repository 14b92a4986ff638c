"""How a graph takes part in a conversation, alone or as a node of a parent that keeps its keys from turn to turn."""

import asyncio
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal
from uuid import uuid4

from langchain_core.messages import AIMessage, AnyMessage, ChatMessage, HumanMessage
from langgraph.config import get_config
from langgraph.types import Overwrite
from pydantic_core import to_jsonable_python

from ruleout.errors import InputError
from ruleout.graphs.runtime.schemas import Input
from ruleout.language import wording
from ruleout.language.cases import follow, since_the_last_ticket
from ruleout.language.conversation import COURTESY, Case, Turn, new_case, only_acknowledges, show_history
from ruleout.language.listed_options import kind_asked_for
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Node, State, Update
from ruleout.result import Result


def asks_or_not(given: Input) -> Literal["read", "acknowledge"]:
    """ "Thanks!" after a reply starts no run, and leaves the last result as it is."""
    thanks = only_acknowledges(turns_of(given.get("messages") or [])) and not _fresh(given).get("question")
    return "acknowledge" if thanks else "read"


def acknowledge(given: Input) -> Update:
    return _reply(COURTESY, {"status": None, "answer": [], "inputs": _digests(_fields(given)), "case": None})


def reading_messages(read: Node) -> Node:
    """The first node, given the question that the messages ask and spared what a parent's state has left over."""

    async def node(given: Mapping[str, Any], deps: Dependencies) -> Update:
        asked = _fresh(given)
        if not asked.get("question") and given.get("messages") is not None:
            asked = await asyncio.to_thread(_asked_in, turns_of(given["messages"]), asked, deps)
        try:
            update = await read(asked, deps)
        except InputError:
            # In many a parent's state, `answer` is the last turn's output and no key at all.
            if not _parents() or asked.pop("answer", None) is None:
                raise
            update = await read(asked, deps)
        if "messages" not in given:
            return {**update, "replying_to": None, "case": None}
        return {**update, "replying_to": _digests(_fields(given)), "case": _case_of(asked, update)}

    return node


def replying(answer: Node) -> Node:
    """The last node, which also replies where there is a conversation."""

    async def node(state: State, deps: Dependencies) -> Update:
        update = await answer(state, deps)
        if state["replying_to"] is None:
            return update
        result, case = Result.model_validate(update["result"]), state.get("case")
        # A failed search must not end a case that is under way.
        goes_on = case and (result.form == "situation" or case["later"])
        kept = {**case, "follow_up": result.follow_up} if case and goes_on else None
        marks = {"status": result.status, "answer": result.answer, "inputs": state["replying_to"], "case": kept}
        return update | _reply(wording.reply(result), marks)

    return node


def _asked_in(turns: list[Turn], fields: dict[str, Any], deps: Dependencies) -> dict[str, Any]:
    """The last human message as a question, or else the question that it continues."""
    if not (said := [place for place, turn in enumerate(turns) if turn.by_user]):
        raise InputError("There is no question: give `question`, or `messages` with a human message.")
    turns, options = turns[: said[-1] + 1], fields.get("options") or deps.options
    turns = since_the_last_ticket(turns) if deps.options else turns
    thread = follow(turns, has_options=bool(options))
    case = thread.case
    kind = kind_asked_for(case["question"]) if options and not deps.options and not thread.is_open else case["kind"]
    asked = {"kind": kind, **fields, "question": case["question"], "options": options or case["options"]}
    if case["context"]:
        added = [part for part in _parts(fields.get("context")) if part not in case["context"]]
        asked["context"] = [*case["context"], *added]
    return {**asked, "thread": thread, "history": show_history(turns[:-1], deps.reasoner.evidence_words // 3)}


def _case_of(asked: Mapping[str, Any], update: Update) -> Case | None:
    problem = update["problem"]
    if not problem["own_case"]:
        return None
    descriptions = problem["descriptions"]
    return {
        **(asked["thread"].case if "thread" in asked else new_case(update["record"]["question"])),
        "options": [
            {"text": o, "description": descriptions[o]} if o in descriptions else o for o in problem["options"]
        ],
        "kind": problem["kind"],
        "context": _parts(asked.get("context")),
    }


def _parts(context: Any) -> list[Any]:
    parts = context if isinstance(context, list | tuple) else [context] if context else []
    return list(to_jsonable_python(parts, serialize_unknown=True, bytes_mode="base64"))


def turns_of(messages: Sequence[AnyMessage]) -> list[Turn]:
    """Of one of our own replies only the first line is kept, since its reasons concern another question."""
    return [
        Turn(False, m.text.partition("\n")[0], is_ours=True, case=m.response_metadata["ruleout"].get("case"))
        if "ruleout" in m.response_metadata
        else Turn(_is_human(m), m.text)
        for m in messages
        if _is_human(m) or (isinstance(m, AIMessage) and m.text.strip())
    ]


def _fields(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name != "messages" and value is not None}


def _fresh(given: Mapping[str, Any]) -> dict[str, Any]:
    fields, messages = _fields(given), given.get("messages")
    stale = _left_over(messages, fields) if messages and _parents() else set()
    return {name: value for name, value in fields.items() if name not in stale}


def _digests(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: hashlib.sha256(ascii(value).encode()).hexdigest()[:12] for name, value in fields.items()}


def _left_over(messages: Sequence[AnyMessage], fields: Mapping[str, Any]) -> set[str]:
    """A parent graph keeps its keys from turn to turn. These hold a question that we have answered already."""
    replies = [message.response_metadata["ruleout"] for message in messages if "ruleout" in message.response_metadata]
    if not replies or not _is_human(messages[-1]):
        return set()
    unchanged = {name for name, digest in _digests(fields).items() if replies[-1]["inputs"].get(name) == digest}
    return unchanged if "question" in unchanged else set()


def _reply(text: str, marks: dict[str, Any]) -> Update:
    message = AIMessage(text, id=str(uuid4()), response_metadata={"ruleout": marks})
    # A parent has the earlier messages, and a reducer that only appends would double them.
    # With `checkpointer=True` the conversation is our own to keep, and the parent's namespace then has no task id.
    return {"messages": Overwrite([message]) if ":" in "".join(_parents()[-1:]) else [message]}


def _parents() -> list[str]:
    namespace: str = get_config()["metadata"]["langgraph_checkpoint_ns"]
    return namespace.split("|")[:-1]


def _is_human(message: AnyMessage) -> bool:
    return isinstance(message, HumanMessage) or (isinstance(message, ChatMessage) and message.role in ("user", "human"))
