"""Gives every question of a file the options of `--options`."""

from collections.abc import Sequence

from ruleout.batch.questions import Bank, Row, UnjudgeableError
from ruleout.errors import InputError
from ruleout.options import Option
from ruleout.question import Question


def with_options(bank: Bank, options: Sequence[Option]) -> Bank:
    """The questions get the texts alone, by which their keys are read. The graph holds the rest."""
    texts = [option.text for option in options]
    return bank._replace(rows=[_with_options(row, texts) for row in bank.rows]) if texts else bank


def _with_options(row: Row, texts: list[str]) -> Row:
    # A ticket that mentions a screenshot can be routed, though such a quiz question could not be judged.
    if not isinstance(row.question, Question | UnjudgeableError):
        return row
    try:
        question = Question.parse(row.fields)
        if question.options and question.options != texts:
            raise InputError("It has options of its own, and --options gives every question the same.")
        return row._replace(question=Question.parse({**question.model_dump(), "options": texts}))
    except InputError as error:
        return row._replace(question=error.with_traceback(None))
