"""The loaders against the published files, where a copy lies beside the repository."""

from collections import Counter
from pathlib import Path

import pytest

from ruleout.evals.datasets import format_of, load
from ruleout.question import Question

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the published data sets are not in ../shared/data")


def questions(name):
    return [row.question for row in load(DATA / name, format_of(DATA / name)).rows]


@pytest.mark.parametrize(
    ("name", "format", "count"),
    [
        ("openbookqa/dev.jsonl", "openbookqa", 500),
        ("commonsenseqa/dev_rand_split.jsonl", "commonsenseqa", 611),
        ("strategyqa/dev.json", "strategyqa", 229),
        ("logiqa/Eval.txt", "logiqa", 651),
        ("bbh/logical_deduction_seven_objects.json", "bbh", 125),
        ("agieval/lsat-lr.jsonl", "agieval", 255),
        ("agieval/lsat-ar.jsonl", "agieval", 115),
        ("rocstories/valid.tsv", "rocstories", 1000),
        ("xquad/xquad.en.json", "xquad", 612),
        ("multirc/val.jsonl", "multirc", 453),
        ("opentriviaqa/brain-teasers", "opentriviaqa", 104),
        ("ecqa/cqa_data_val.csv", "ecqa", 500),
    ],
)
def test_every_item_is_a_question_with_a_key(name, format, count):
    found = questions(name)

    assert format_of(DATA / name) == format
    assert len(found) == count
    assert all(isinstance(asked, Question) and asked.answer is not None for asked in found)


def test_openbookqa_agrees_with_an_independent_conversion():
    ours, theirs = questions("openbookqa/dev.jsonl"), questions("openbookqa/folder/questions.jsonl")

    assert [(q.id, q.options, q.answer) for q in ours] == [(q.id, q.options, q.answer) for q in theirs]


def test_logiqa_key_is_the_last_option_in_270_items():
    assert sum(asked.answer == ["ABCD"[len(asked.options) - 1]] for asked in questions("logiqa/Eval.txt")) == 270


def test_multirc_has_one_question_with_no_right_option_and_six_with_no_wrong_one():
    found = questions("multirc/val.jsonl")

    assert sum(not asked.answer for asked in found) == 1
    assert sum(len(asked.answer) == len(asked.options) for asked in found) == 6


def test_opentriviaqa_options_and_long_questions():
    found = questions("opentriviaqa/brain-teasers")

    assert Counter(len(asked.options) for asked in found) == {4: 80, 2: 24}
    assert sum("\n" in asked.question for asked in found) == 12


def test_each_xquad_answer_is_in_its_document():
    data = load(DATA / "xquad/xquad.en.json", "xquad-folder")

    assert len(data.documents) == 120
    assert all(row.question.answer[0] in data.documents[row.question.extra["source"]] for row in data.rows)
