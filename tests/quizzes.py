"""Reads a question file into plain values that a test can compare."""

from ruleout.batch.questions import Layout, read_questions
from ruleout.errors import InputError


def read(path, **flags):
    """Each question, its options and the texts of its key; or why there is none."""

    def plainly(asked):
        texts = dict(zip("ABCDEFGH", asked.options, strict=False))
        return asked.question, asked.options, asked.answer and [texts.get(part, part) for part in asked.answer]

    questions = [row.question for row in read_questions(path, Layout(**flags))]
    return [asked if isinstance(asked, InputError) else plainly(asked) for asked in questions]


def keys(path, **flags):
    return [found if isinstance(found, InputError) else "+".join(found[2]) for found in read(path, **flags)]
