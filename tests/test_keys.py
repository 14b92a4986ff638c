"""A single choice whose key accepts more than one option."""

import pytest

from ruleout.question import Question
from ruleout.result import Candidate, Evidence, Premise, Result
from ruleout.scoring.audit import audit

QUOTED = [Premise(text="It is so.", verdict="entailed", evidence=[Evidence(source="guide.md", quote="It is so.")])]


def answered(answer, key, also_quoted=""):
    candidates = [
        Candidate(
            label=label,
            text=label,
            outcome="chosen" if label == answer else "open",
            probability=0.5 if label == answer else 0.25,
            premises=QUOTED if label in answer + also_quoted else [],
        )
        for label in "ABC"
    ]
    asked = Question.parse({"question": "Which is a prime?", "options": ["2", "3", "4"], "answer": key})
    fields = {"strategy": "ruleout", "model": "none", "status": "answered", "candidates": candidates}
    return Result(question=asked.question, options=asked.options, key=asked.answer, answer=[answer], **fields)


@pytest.mark.parametrize(
    ("answer", "also_quoted", "correct", "audited"),
    [
        ("A", "", True, "agrees"),
        ("B", "A", True, "agrees"),
        ("B", "C", True, "several_hold"),
        ("C", "", False, "disagrees"),
    ],
)
def test_any_accepted_option_is_right(answer, also_quoted, correct, audited):
    result = answered(answer, ["B", "A"], also_quoted)

    assert (result.correct, audit(result, needs_quotes=True)) == (correct, audited)
