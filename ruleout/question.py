"""A question as users give it: one line of a batch file, or the graph's input."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NotRequired, Self, TypedDict

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ModelWrapValidatorHandler,
    ValidationError,
    field_serializer,
    field_validator,
    model_validator,
)

from ruleout.errors import InputError, invalid
from ruleout.language.forms import Form
from ruleout.language.forms import Kind as Kind
from ruleout.language.labels import MOST_OPTIONS as MOST_OPTIONS
from ruleout.language.labels import labels_for
from ruleout.language.quotes import Passage
from ruleout.language.sentences import one_line
from ruleout.options import Option, read_option_objects

MOST_SENTENCES = 12
LONGEST_QUESTION = 20_000
LONGEST_CONTEXT = 2_000_000
DEEPEST_EXTRA = 50
"""Levels of nesting. At about 200, a result could be written but not read again."""


class Problem(TypedDict):
    """All that a model may know of a question."""

    question: str
    options: list[str]
    descriptions: dict[str, str]
    """By the option's text, for those that have one."""
    option_examples: dict[str, list[str]]
    """Likewise. Those of fixed options are left out, to keep checkpoints small; see `Dependencies.options_of`."""
    context: str
    documents: list[Passage]
    """The context again, with its sources and pages, if it was given as documents."""
    facts: list[Passage]
    """What the person has stated of their own case, in order: beside documents, in earlier turns, in the question."""
    kind: Kind
    form: Form
    own_case: bool
    """It may ask how conditions apply to the person's facts. If the documents set any, it is a situation."""
    asks_what_fits: NotRequired[bool]
    """It gives facts, and asks which fault or scheme they point to."""
    is_untested: NotRequired[bool]
    """Its answer depends on conditions, and none were found. That a guide mentions a fault is no support for it."""
    may_decline: NotRequired[bool]
    """The model is to propose nothing unless the passages state the answer."""
    among_statements: bool
    """It only asks which option is true, so each option is a premise as it stands."""
    is_message: bool
    """It is somebody's message, to be routed to one of the options or to none."""
    examples: str
    """Worked examples, ready to stand before a prompt."""
    history: str
    """The latest turns of a conversation. No judge sees them, or an earlier reply could vouch for itself."""


def plain_problem(question: str, form: Form = "open", options: Sequence[str] = (), context: str = "") -> Problem:
    """A question that comes with nothing else, such as one that a run asks itself."""
    return Problem(
        question=question,
        options=list(options),
        descriptions={},
        option_examples={},
        context=context,
        documents=[],
        facts=[],
        kind="one",
        form=form,
        own_case=False,
        among_statements=False,
        is_message=False,
        examples="",
        history="",
    )


def preamble(problem: Problem) -> str:
    """What stands before a prompt that proposes or compares answers."""
    return problem["examples"] + problem["history"]


def without_history(problem: Problem) -> Problem:
    """The problem as a judge sees it."""
    return {**problem, "history": ""}


def choices_of(problem: Problem) -> list[str]:
    """The answers to choose among. An open question has none."""
    return problem["options"] or {"yes_no": ["Yes", "No"], "statement": ["True", "False"]}.get(problem["form"], [])


def levels_of(value: Any) -> Iterator[list[Any]]:
    """The value, then the keys and items inside it, then those inside them, without recursion."""
    level = [value]
    while level:
        yield level
        inside = ([*item, *item.values()] if isinstance(item, dict) else item for item in level if _holds_items(item))
        level = list({id(item): item for items in inside for item in items}.values())


def _holds_items(value: Any) -> bool:
    return isinstance(value, dict | list | tuple)


def is_too_deep(value: Any) -> bool:
    return next(islice(levels_of(value), DEEPEST_EXTRA + 1, None), None) is not None


class RepeatedOptionsError(InputError):
    """No model can choose between two options that say the same."""


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str | None = None
    question: str = Field(max_length=LONGEST_QUESTION)
    options: list[str] = []
    """The texts. `full_options` has their descriptions and examples, and so has `model_dump`."""
    context: str = Field("", max_length=LONGEST_CONTEXT)
    kind: Kind = "one"
    answer: list[str] | None = None
    """The user's key: labels, or accepted texts for an open question. It never reaches a model.

    With kind `one`, several labels mean that any one of them is right."""
    extra: dict[str, JsonValue] = {}
    _objects: Sequence[Option] = ()
    """The options that are more than a text. As a field, it would take a name from the user's own columns."""

    @property
    def full_options(self) -> list[Option]:
        objects = {option.text: option for option in self._objects}
        return [objects.get(text) or Option(text=text) for text in self.options]

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> Self:
        """Fields that a question does not have are kept under `extra`."""
        given = {name.strip().lower(): value for name, value in fields.items() if value is not None}
        known = {name: value for name, value in given.items() if name in cls.model_fields}
        others = {name: value for name, value in fields.items() if name.strip().lower() not in cls.model_fields}
        extra = known.get("extra", {})
        known["extra"] = {**(extra if isinstance(extra, dict) else {"extra": extra}), **others}
        try:
            return cls.model_validate(known)
        except ValidationError as error:
            raise invalid(error) from None

    @model_validator(mode="wrap")
    @classmethod
    def _take_option_objects(cls, fields: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        objects = read_option_objects(fields.get("options")) if isinstance(fields, Mapping) else None
        if objects is None:
            return validate(fields)
        question = validate({**fields, "options": [option.text for option in objects]})
        question._objects = tuple(option for option in objects if not option.is_plain)
        return question

    @field_serializer("options")
    def _with_option_objects(self, texts: list[str]) -> list[Any]:
        return [option.as_given() for option in self.full_options] if self._objects else texts

    @field_validator("kind", mode="before")
    @classmethod
    def _any_case(cls, kind: Any) -> Any:
        return (kind.strip().lower() or "one") if isinstance(kind, str) else kind

    @field_validator("answer", mode="before")
    @classmethod
    def _as_list(cls, key: Any) -> Any:
        if isinstance(key, bool):
            return ["yes" if key else "no"]
        if isinstance(key, str) and not key.strip():
            return None
        return [key] if isinstance(key, str | int | float) else key

    @field_validator("extra", mode="before")
    @classmethod
    def _not_too_deep(cls, extra: Any) -> Any:
        for name, value in extra.items() if isinstance(extra, dict) else ():
            if is_too_deep(value):
                raise InputError(f"The field {name} is nested deeper than the limit of {DEEPEST_EXTRA} levels.")
        return extra

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not any(char.isalnum() for char in self.question):
            raise InputError("The question is empty.")
        self._check_options()
        if self.answer is not None and self.options:
            self.answer = self._key_labels(self.answer)
        return self

    def _check_options(self) -> None:
        count = len(self.options)
        most = MOST_SENTENCES if self.kind == "order" else MOST_OPTIONS
        if count == 1:
            raise InputError("There is only one option; give at least two, or none for an open question.")
        if count == 0 and self.kind != "one":
            raise InputError(f"A question of kind {self.kind} needs options.")
        if count > most:
            raise InputError(f"There are {count} options; the limit for kind {self.kind} is {most}.")
        seen: dict[str, str] = {}
        for label, option in zip(labels_for(count), self.options, strict=True):
            if not option:
                raise InputError(f"Option {label} is empty.")
            if len(option) > LONGEST_QUESTION:
                raise InputError(f"Option {label} is longer than the limit of {LONGEST_QUESTION:,} characters.")
            # Case after the first letter can be the whole difference: CO and Co, mW and MW.
            text = one_line(option)
            first = seen.setdefault(text.casefold() if re.search(r"[^\W\d]{4}", text) else text, label)
            if first != label:
                raise RepeatedOptionsError(f"Options {first} and {label} are duplicates: {text[:80]!r}.")

    def _key_labels(self, key: list[str]) -> list[str]:
        labels = labels_for(len(self.options))
        if self.kind != "one" and len(key) == 1 and key[0] not in self.options:
            parts = re.split(r"[\s,;>-]+", key[0].upper())
            key = parts if set(parts) <= set(labels) else key
        found = [self._key_label(part, labels) for part in key]
        if self.kind == "order" and sorted(found) != sorted(labels):
            raise InputError("The answer to an order question must name every option once.")
        if self.kind == "one" and not found:
            raise InputError("The answer names no option; use kind all if none is right.")
        return found if self.kind == "order" else [label for label in labels if label in found]

    def _key_label(self, part: str, labels: list[str]) -> str:
        if part in labels:
            return part
        for spell in (str, lambda text: one_line(text).casefold()):
            matches = [label for label, text in zip(labels, self.options, strict=True) if spell(text) == spell(part)]
            if len(matches) == 1:
                return matches[0]
        truth = {"yes": "true", "no": "false"}.get(part)
        if truth in (lowered := [option.casefold() for option in self.options]):
            return labels[lowered.index(truth)]
        if (label := part.strip("(). ").upper()) in labels:
            return label
        raise InputError(f"The answer {part[:80]!r} is neither a label (A to {labels[-1]}) nor an option's text.")
