"""Named prompt templates, and how a question is laid out in them."""

import hashlib
import json
import tomllib
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import groupby
from pathlib import Path
from string import Formatter
from typing import Self

from ruleout.errors import InputError
from ruleout.files.text import read_text
from ruleout.language.labels import label_of
from ruleout.language.quotes import Passage
from ruleout.language.sentences import first_words, one_line
from ruleout.question import Problem

# Sent through `Reasoner.write`, so they serve every model. The iep prompts are the paper's own words.
FREE_TEXT = {
    "direct": "{examples}{evidence}{question}\n{options}{instruction}",
    "cot": "{examples}{evidence}{question}\n{options}{instruction}Let's think step by step.",
    "extract": "{question}\n{options}{reasoning}\n{instruction}So the final answer is:",
    "iep_plan": "{evidence}{question}\nUnderstand the problem and propose {count} possible answers.",
    "iep_infer": "{examples}{evidence}Question: {question}\nOption: {candidate}\nWhat is the premise if it is true?",
    "iep_check": (
        "{examples}{evidence}Question: {question}\nPremise: {premise}\nOption: {candidate}\n"
        "Think the option as hypothesis. Whether it entails with those premises?\n"
        "OPTIONS:\n- entailment\n- neutral\n- contradiction\n{reasoning}"
    ),
    "iep_answer": "{examples}{evidence}{question}\n{options}So the final answer is:",
}


class Prompts:
    def __init__(self, templates: Mapping[str, str], replacements: Mapping[str, str] | None = None) -> None:
        self.templates = {**FREE_TEXT, **templates}
        self.templates = self.replacing(replacements or {}).templates

    def replacing(self, replacements: Mapping[str, str]) -> Self:
        """A copy with the user's templates, which may use only the fields of those that they replace."""
        for name, template in replacements.items():
            self._check(name, template)
        return self._with(replacements)

    def beside(self, role: str, other: "Prompts") -> Self:
        """A copy that also lists a second model's templates, so that its digest follows both."""
        return self._with({f"{role}.{name}": template for name, template in other.templates.items()})

    def _with(self, templates: Mapping[str, str]) -> Self:
        twin = copy(self)
        twin.templates = {**self.templates, **templates}
        return twin

    def fill(self, name: str, /, **fields: object) -> str:
        return self.templates[name].format(**fields)

    def show(self, passages: Sequence[Passage]) -> str:
        """The passages as they stand in a prompt."""
        return show_passages(passages)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.templates, sort_keys=True).encode()).hexdigest()

    def _check(self, name: str, template: object) -> None:
        if name not in self.templates:
            raise InputError(f"There is no prompt named {name}; this model has {', '.join(sorted(self.templates))}.")
        if not isinstance(template, str):
            raise InputError(f"The prompt {name} must be a string.")
        allowed = _fields(self.templates[name])
        try:
            unknown = _fields(template) - allowed
        except ValueError as error:
            raise InputError(f"The prompt {name} has a stray brace; write a literal one twice.") from error
        if unknown:
            raise InputError(f"The prompt {name} has no field {{{min(unknown)}}}; it has {', '.join(sorted(allowed))}.")


def _fields(template: str) -> set[str]:
    return {
        field + (f":{spec}" if spec else "") for _, field, spec, _ in Formatter().parse(template) if field is not None
    }


def read_prompts(path: Path) -> dict[str, str]:
    """A table from names to templates, in TOML or JSON."""
    text = read_text(path.expanduser()).replace("\r\n", "\n")
    try:
        table = json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a TOML or JSON table of prompts: {error}.") from error
    if not isinstance(table, dict):
        raise InputError(f'{path} must map the names of prompts to their text, as in {{"judge": "..."}}.')
    return table


def show_passages(passages: Sequence[Passage]) -> str:
    """Each under its heading, which often says whom a rule is for."""
    return "\n".join(
        (f"{heading}: " if heading else "") + " ".join(one_line(passage["text"]) for passage in group)
        for heading, group in groupby(passages, key=lambda passage: passage["heading"])
    )


def described(problem: Problem, options: Sequence[str], most_words: int) -> list[str]:
    """Each option with its description, if it has one. The descriptions share `most_words` between them."""
    descriptions, each = problem["descriptions"], max(1, most_words // max(1, len(options)))
    return [f"{text}: {first_words(descriptions[text], each)}" if text in descriptions else text for text in options]


def show_options(options: Sequence[str], layout: str = "({label}) {text}\n") -> str:
    return "".join(layout.format(label=label_of(place), text=one_line(text)) for place, text in enumerate(options))
