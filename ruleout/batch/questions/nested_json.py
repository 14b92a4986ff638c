"""Finds the questions in JSON that keeps them under quizzes, lessons or topics."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ruleout.batch.questions.headers import names_a_question, names_options, plain
from ruleout.batch.questions.layout import Layout

_DEEPEST = 30
_TITLES = ("title", "name", "topic", "category")
_PASSAGES = ("context", "passage")


def questions_in(items: list[Any], layout: Layout) -> list[Any] | None:
    """Each question as a flat object, in the file's order. None where the `items` need no unpacking.

    A question keeps the title of what it stands under as `section`, and a passage there as its context.
    """
    named = tuple(plain(column) for role, column in layout.column if role == "question")
    found: list[Any] = []
    for item in items:
        found += list(_walk(item, named, {}, 0)) or [item]
    return None if len(found) == len(items) and all(a is b for a, b in zip(found, items, strict=True)) else found


def _walk(value: Any, named: tuple[str, ...], inherited: dict[str, str], depth: int) -> Iterator[Any]:
    if depth > _DEEPEST or not isinstance(value, list | dict):
        return
    if isinstance(value, list):
        found = [list(_walk(item, named, inherited, depth + 1)) for item in value]
        # Beside questions, an object that is none is a faulty one, and gets its error.
        beside = any(len(within) == 1 and _as_question(item, named) for item, within in zip(value, found, strict=True))
        for item, within in zip(value, found, strict=True):
            yield from within or [item] * (beside and isinstance(item, dict))
        return
    question = _as_question(value, named)
    if question is None or not any(_kind(name, named) in ("question", "options") for name in question):
        texts = {plain(name): text for name, text in value.items() if isinstance(text, str) and text}
        for field, names in (("section", _TITLES), ("context", _PASSAGES)):
            if text := next((texts[name] for name in names if name in texts), None):
                inherited = inherited | {field: text}
        children = (child for child in value.values() if question is None or isinstance(child, list))
        if within := [item for child in children for item in _walk(child, named, inherited, depth + 1)]:
            yield from within
            return
    if question is not None:
        lacking = {name: text for name, text in inherited.items() if name not in question and depth}
        yield question | lacking if lacking else question


def _as_question(value: Any, named: tuple[str, ...]) -> dict[str, Any] | None:
    """The object, if one of its fields is a question's text. That field may hold an object with the text."""
    if not isinstance(value, dict):
        return None
    for name, field in value.items():
        if _kind(name, named) in ("question", "vague"):
            if isinstance(field, str | int | float):
                return value
            if isinstance(field, dict) and (stem := next((key for key in ("text", "stem") if key in field), None)):
                return {**{key: part for key, part in field.items() if key != stem}, **value, name: field[stem]}
    listed = any(_kind(name, named) == "options" and isinstance(field, list) for name, field in value.items())
    if listed and not named and isinstance(value.get("title"), str):
        return {"question" if name == "title" else name: field for name, field in value.items()}
    return None


@lru_cache(maxsize=1000)
def _kind(name: str, named: tuple[str, ...]) -> str:
    """ "text" and "prompt" are vague, since a quiz or an option may have them too."""
    if plain(name) in named if named else names_a_question(name):
        return "vague" if plain(name) in ("text", "prompt") and not named else "question"
    return "options" if names_options(name) else ""
