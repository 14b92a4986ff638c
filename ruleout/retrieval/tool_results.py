"""What an agent's tools returned, as documents."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.documents import Document
from langchain_core.messages import BaseMessage, ToolMessage


def tool_documents(messages: Sequence[BaseMessage]) -> list[Document]:
    """A tool that gives its documents as its artifact keeps their names and pages. A failed call gives none."""
    documents: list[Document] = []
    for message in messages:
        if not isinstance(message, ToolMessage) or message.status == "error":
            continue
        artifact = message.artifact
        if isinstance(artifact, list | tuple) and artifact and all(isinstance(each, Document) for each in artifact):
            documents += artifact
        else:
            parts = message.content if isinstance(message.content, list) else [message.content]
            texts = (part if isinstance(part, str) else part.get("text") for part in parts)
            text = "\n\n".join(_in_words(text) for text in texts if isinstance(text, str))
            documents.append(Document(text, metadata={"source": message.name or "tool"}))
    return documents


def _in_words(text: str) -> str:
    """JSON as one paragraph for each record. A judge reads that better, and a quote is not the whole reply."""
    try:
        return "\n\n".join(_records(json.loads(text, parse_float=str), ""))
    except (ValueError, RecursionError):
        return text


def _records(value: Any, name: str) -> Iterator[str]:
    """A nested record keeps the keys that lead to it."""
    lead = f"{name}: " if name else ""
    if _is_plain(value):
        yield lead + _plain(value)
    elif isinstance(value, list):
        for item in value:
            yield from _records(item, name)
    else:
        fields = {key.replace("_", " "): item for key, item in value.items()}
        if plain := [f"{key}: {_plain(item)}" for key, item in fields.items() if _is_plain(item)]:
            yield lead + "; ".join(plain)
        for key, item in fields.items():
            yield from () if _is_plain(item) else _records(item, f"{name} {key}".strip())


def _is_plain(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, dict | list) for item in items)


def _plain(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
