from collections import Counter
from pathlib import Path

from benchmarks.scoreboard.sets import situations
from ruleout import Result
from ruleout.question import Question

ITEMS = list(situations.guides(Path()))


def test_the_guides_to_tune_and_to_report_have_twenty_valid_cases_each():
    sizes = Counter((item.part, item.settings["docs"]) for item in ITEMS)

    assert sorted((part, size) for (part, _), size in sizes.items()) == [("report", 20)] * 12 + [("tune", 20)] * 72
    assert len({item.id for item in ITEMS}) == len(ITEMS)
    assert not any(Question.parse(item.question).extra for item in ITEMS)


def test_exactly_one_of_a_baselines_options_is_right_in_each_case():
    for item in ITEMS:
        chosen = [
            Result(question="?", strategy="rag", model="m", status="answered", answer=["A"], answer_text=option)
            for option in item.baseline_options
        ]

        assert sum(situations.mark_guides(item, result)["right"] for result in chosen) == 1, item.id
