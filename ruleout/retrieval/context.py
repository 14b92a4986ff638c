"""A question's own context, which may be a text or a list of texts and documents."""

import re
from functools import lru_cache
from typing import Any

from langchain_core.documents import Document
from pydantic_core import to_jsonable_python

from ruleout.errors import InputError
from ruleout.language.quotes import Passage
from ruleout.question import Problem
from ruleout.retrieval.blocks import heading_trail
from ruleout.retrieval.passages import cut_passages

CONTEXT = "context"
"""The source of a text that names none."""

_MARKDOWN_HEADING = re.compile(r"^#{2,6} \S", re.M)


def read_context(context: Any) -> tuple[Any, list[Passage]]:
    """The context as one text and, if any part is a document, each part with its source."""
    parts = context if isinstance(context, list | tuple) else [context] if isinstance(context, Document) else None
    if parts is None:
        return context, []
    documents = [as_passage(_document(part), CONTEXT) for part in parts]
    text = "\n\n".join(document["text"] for document in documents)
    return text, [] if all(isinstance(part, str) for part in parts) else documents


def as_passage(document: Document, unnamed: str) -> Passage:
    """The whole document, with `source`, `page` and `heading` taken out of its metadata."""
    metadata = to_jsonable_python(document.metadata, serialize_unknown=True, bytes_mode="base64")
    source = str(metadata.pop("source", None) or document.id or unnamed)
    heading = str(metadata.pop("heading", None) or "")
    page = metadata.pop("page", None) if isinstance(metadata.get("page"), int | None) else None
    return Passage(source=source, page=page, heading=heading, text=document.page_content.strip(), metadata=metadata)


def context_passages(problem: Problem) -> list[Passage]:
    if not problem["documents"]:
        return list(_cut_context(problem["context"]))
    return [
        {**document, "heading": heading_trail(document["heading"], piece["heading"]), "text": piece["text"]}
        for document in problem["documents"]
        for piece in _cut(document["text"])
    ]


@lru_cache(maxsize=4)
def _cut_context(context: str) -> list[Passage]:
    """Kept, since a long draft searches one context for each of its claims."""
    return _cut(context)


def _cut(text: str) -> list[Passage]:
    return cut_passages(text, CONTEXT, markdown=bool(_MARKDOWN_HEADING.search(text)))


def _document(part: Any) -> Document:
    """A document that was sent as JSON is a dict: its own fields, or LangChain's serialised form."""
    if isinstance(part, Document):
        return part
    if not isinstance(part, dict):
        return Document(str(part))
    fields = part.get("kwargs", part)
    if not (isinstance(fields, dict) and isinstance(fields.get("page_content"), str)):
        raise InputError("Each part of the context must be a text, or a document with page_content.")
    metadata = fields.get("metadata")
    return Document(
        fields["page_content"], metadata=metadata if isinstance(metadata, dict) else {}, id=fields.get("id")
    )
