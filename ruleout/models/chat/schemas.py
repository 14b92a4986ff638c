"""The forms that a chat model fills in, and how a filled one is read. Each form is about one thing only."""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    create_model,
)

from ruleout.errors import TransientError
from ruleout.services.keys import well_formed

Form = TypeVar("Form", bound=BaseModel)
T = TypeVar("T")

VERDICTS = ("true", "false", "unknown")
"""For entailed, contradicted and unknown. A small model muddles those words."""
_MOST_OPENINGS = 50


def _as_percent(value: Any) -> Any:
    """A model that is not held to the schema may write 0.9 or "90%" for 90."""
    if isinstance(value, float) and 0 <= value <= 100:
        return round(value * 100 if value <= 1 else value)
    return value.rstrip("% ") if isinstance(value, str) else value


def _as_text(value: Any) -> Any:
    return (well_formed(value).strip() or None) if isinstance(value, str) else value


def _lower_case(value: Any) -> Any:
    """A model that is not held to the schema may write "True", or JSON's own true."""
    return str(value).strip().lower() if isinstance(value, str | bool) else value


def _sound_items(items: Any, read: ValidatorFunctionWrapHandler) -> Any:
    """Drops each item that is not valid, so that it spoils only itself. A list of nothing else is still invalid."""
    sound = []
    for item in items if isinstance(items, list) else []:
        with suppress(ValidationError):
            sound += read([item])
    return sound or read(items)


Percent = Annotated[int, Field(ge=0, le=100), BeforeValidator(_as_percent)]
Text = Annotated[str, BeforeValidator(_as_text)]
Items = Annotated[list[T], WrapValidator(_sound_items)]


def _at_most(count: int) -> Any:
    """The limit guides the model. A longer list is no reason to ask again; its reader cuts it."""
    return Field(json_schema_extra={"maxItems": count})


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Answer(Reply):
    answer: Text
    confidence: Percent


class Answers(Reply):
    answers: Items[Answer] = _at_most(26)


class Restatement(Reply):
    statement: Text


class SubQuestions(Reply):
    questions: Items[Text] = _at_most(3)


class Reasoned(Reply):
    """The reason comes first, so that the label can follow from it."""

    reason: Any = Field("", json_schema_extra={"type": "string"})


class YesOrNo(Reasoned):
    right: Annotated[Literal["yes", "no"], BeforeValidator(_lower_case)]
    confidence: Percent


class Check(Reasoned):
    verdict: Annotated[Literal["true", "false", "unknown"], BeforeValidator(_lower_case)]
    confidence: Percent


class _Citing(Reasoned):
    """Asked for numbers before it has given its reason, a small model cites the wrong sentences."""

    cited: Items[int] = _at_most(3)


class CitedCheck(Check, _Citing):
    pass


@cache
def choice_form(labels: tuple[str, ...], reasoned: bool = False) -> type[Answer]:
    label: Any = Literal[labels]
    bases: Any = (Answer, Reasoned) if reasoned else Answer
    return create_model("Choice", __base__=bases, answer=(label, ...))


@cache
def schema_of(form: type[BaseModel]) -> dict[str, Any]:
    """In the subset of JSON Schema that OpenAI's strict mode and Gemini both take."""
    schema = convert_to_openai_function(form, strict=True)["parameters"]
    for field in schema["properties"].values():
        field.pop("default", None)
    return {"title": form.__name__, **schema}


def sketch_of(schema: dict[str, Any]) -> str:
    """The form in few tokens, for a prompt."""
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if schema["type"] == "object":
        return "{" + ", ".join(f'"{name}": {sketch_of(part)}' for name, part in schema["properties"].items()) + "}"
    if schema["type"] == "array":
        return f"[{sketch_of(schema['items'])}]"
    return "0-100" if "maximum" in schema else str(schema["type"])


def read_form(form: type[Form], text: str) -> Form:
    """From the whole JSON objects in the text. Nothing is completed or guessed, not even which of two was meant."""
    filled = []
    for found in _objects_in(text):
        with suppress(ValidationError):
            filled.append(form.model_validate(found))
    if not filled or any(other != filled[0] for other in filled):
        raise TransientError("the model's reply was not the JSON asked for", pause=0)
    return filled[0]


def _objects_in(text: str) -> list[Any]:
    found, end = [], 0
    for opening in list(re.finditer(r'\{\s*"', text))[-_MOST_OPENINGS:]:
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
                found.append(value)
    return found
