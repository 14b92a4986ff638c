"""The forms that a chat model fills in, and how a filled one is read."""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from ruleout.errors import TransientError

Form = TypeVar("Form", bound=BaseModel)

VERDICTS = ("entailed", "contradicted", "unknown")
_MOST_OPENINGS = 50


def _as_percent(value: Any) -> Any:
    """A model that is not held to the schema may write 0.9 for 90."""
    return round(value * 100 if value <= 1 else value) if isinstance(value, float) and 0 <= value <= 100 else value


Percent = Annotated[int, Field(ge=0, le=100), BeforeValidator(_as_percent)]
Text = Annotated[str, BeforeValidator(lambda text: (text.strip() or None) if isinstance(text, str) else text)]


def _at_most(count: int, least: int = 0) -> Any:
    """The upper limit guides the model. A longer list is no reason to ask again; its reader cuts it."""
    return Field(min_length=least or None, json_schema_extra={"maxItems": count})


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Answer(Reply):
    answer: Text
    confidence: Percent


class Answers(Reply):
    answers: list[Answer] = _at_most(26)


class Premises(Reply):
    statements: list[Annotated[list[Text], _at_most(3, least=1)]]
    """For each answer."""


class YesOrNo(Reply):
    right: Literal["yes", "no"]
    confidence: Percent


class Affirmations(Reply):
    replies: list[YesOrNo]


class SubQuestions(Reply):
    questions: list[Text] = _at_most(3)


class Check(Reply):
    reason: str
    verdict: Literal["entailed", "contradicted", "unknown"]
    confidence: Percent


class CitedCheck(Reply):
    cited: list[int] = _at_most(3)
    reason: str
    verdict: Literal["entailed", "contradicted", "unknown"]
    confidence: Percent


class Checks(Reply):
    checks: list[Check]


class CitedChecks(Reply):
    checks: list[CitedCheck]


@cache
def choice_form(labels: tuple[str, ...]) -> type[Answer]:
    label: Any = Literal[labels]
    return create_model("Choice", __base__=Answer, answer=(label, ...))


@cache
def with_length(form: type[Form], count: int) -> type[Form]:
    """A form whose one list has an entry for each thing asked about. With one missing, the rest could not be placed."""
    ((name, field),) = form.model_fields.items()
    exact: dict[str, Any] = {name: (field.annotation, Field(min_length=count, max_length=count))}
    return create_model(form.__name__, __base__=form, **exact)


@cache
def schema_of(form: type[BaseModel]) -> dict[str, Any]:
    """In the subset of JSON Schema that OpenAI's strict mode and Gemini both take."""
    return {"title": form.__name__, **convert_to_openai_function(form, strict=True)["parameters"]}


@cache
def sketch_of(form: type[BaseModel]) -> str:
    return _sketch(schema_of(form))


def _sketch(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if schema["type"] == "object":
        return "{" + ", ".join(f'"{name}": {_sketch(part)}' for name, part in schema["properties"].items()) + "}"
    if schema["type"] == "array":
        return f"[{_sketch(schema['items'])}{', ...' if schema.get('minItems', 0) > 1 else ''}]"
    return "0-100" if "maximum" in schema else str(schema["type"])


def read_form(form: type[Form], reply: AIMessage) -> Form:
    """From a tool call, or from the last whole JSON object in the text. Nothing is ever completed or guessed."""
    for filled in [call["args"] for call in reply.tool_calls] or _objects_in(reply.text)[::-1]:
        with suppress(ValidationError):
            return form.model_validate(filled)
    raise TransientError("the model's reply was not the JSON asked for", pause=0)


def _objects_in(text: str) -> list[Any]:
    found, end = [], 0
    for opening in list(re.finditer(r'\{\s*"', text))[-_MOST_OPENINGS:]:
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
                found.append(value)
    return found
