"""How the embedded judge's odds and a claim's wording become a verdict."""

import pytest
from scripted import Scripted

from ruleout import verify
from ruleout.models.embedded.reasoner import EmbeddedReasoner

SOURCE = """Every employee is given a laptop, a desk, a chair, a lamp, a locker, a badge and a parking space.
Dogs are welcome.

| Grade | Days |
| --- | --- |
| Senior | 30 |"""
LONG = "Every employee has a desk, a chair, a laptop, a lamp, a locker, a badge and a parking space."


def checked(text, odds):
    model = Scripted(verdicts=lambda *_: odds)
    model.calibration = EmbeddedReasoner().calibration
    return verify(text, context=SOURCE, model=model), model


@pytest.mark.parametrize(
    ("text", "odds", "verdict"),
    [
        (LONG, (0.3, 0.1), "entailed"),
        (LONG, (0.01, 0.1), "unknown"),
        (LONG, (0.2, 0.78), "unknown"),
        (LONG, (0.02, 0.95), "contradicted"),
        ("Dogs are welcome and receive free biscuits, grooming, toys and daily walks.", (0.8, 0.01), "unknown"),
        ("Lunch is free.", (0.01, 0.95), "unknown"),
    ],
)
def test_wording_moves_only_a_doubtful_judge(text, odds, verdict):
    assert checked(text, odds)[0].verdict == verdict


def test_the_judge_reads_only_the_chosen_row_with_its_columns_named():
    result, model = checked("Senior staff have 30 days.", (0.9, 0.0))
    ((claim, passages),) = model.called("judge")

    assert claim.whole and [passage["text"] for passage in passages] == ["Grade: Senior; Days: 30"]
    assert result.claims[0].evidence[0].quote == "| Senior | 30 |"
