"""An option as users give it: a text, perhaps with a description and examples."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ruleout.errors import InputError, invalid
from ruleout.language.labels import label_of

LONGEST_DETAIL = 20_000
MOST_EXAMPLES = 1_000

Options = Sequence[str | Mapping[str, Any]] | Mapping[str, Any] | PathLike[str]
"""Texts, objects with `text`, `description` and `examples`, a mapping from text to description, or a file's path."""


class Option(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, frozen=True)

    text: str
    description: str = Field(default="", max_length=LONGEST_DETAIL)
    examples: tuple[str, ...] = Field(default=(), max_length=MOST_EXAMPLES)
    """Messages for which this is the right option."""

    @field_validator("examples", mode="before")
    @classmethod
    def _one_or_several(cls, examples: Any) -> Any:
        return [examples] if isinstance(examples, str) else examples

    @field_validator("examples")
    @classmethod
    def _distinct(cls, examples: tuple[str, ...]) -> tuple[str, ...]:
        if any(len(example) > LONGEST_DETAIL for example in examples):
            raise InputError(f"An example is longer than the limit of {LONGEST_DETAIL:,} characters.")
        return tuple(dict.fromkeys(filter(None, examples)))

    @property
    def is_plain(self) -> bool:
        return not (self.description or self.examples)

    def as_given(self) -> str | dict[str, Any]:
        """The shortest JSON that says it all."""
        return self.text if self.is_plain else self.model_dump(mode="json", exclude_defaults=True)


def read_option_objects(given: Any) -> list[Option] | None:
    """The options, if any is an object or they are a mapping. None for anything else, such as a list of texts."""
    if isinstance(given, Mapping):
        given = [{"text": text, **_details(value)} for text, value in given.items()]
    if not isinstance(given, list | tuple) or not any(isinstance(option, Mapping) for option in given):
        return None
    return [_read_option(option, label_of(place)) for place, option in enumerate(given)]


def _details(value: Any) -> Mapping[str, Any]:
    if isinstance(value, Mapping):
        return value
    return {"examples" if isinstance(value, list | tuple) else "description": value}


def _read_option(given: Any, label: str) -> Option:
    pairs = given.items() if isinstance(given, Mapping) else [("text", given)]
    fields = {str(name).strip().lower(): value for name, value in pairs if value is not None}
    if unknown := [name for name in fields if name not in Option.model_fields]:
        raise InputError(f"Option {label} has a field {unknown[0][:80]!r}; it takes text, description and examples.")
    try:
        return Option.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"Option {label}: {invalid(error)}") from None
