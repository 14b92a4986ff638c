"""A chat model's comparison and checks must agree."""

import pytest
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted

from ruleout import solve
from ruleout.scoring.calibration import Calibration

CITIES = ["Lima", "Oslo", "Cairo"]


def solved(weights, verdicts, **keywords):
    model = Scripted(weights, dict(zip(CITIES, verdicts, strict=True)))
    model.calibration = Calibration(needs_agreement=True)
    result = solve("Where is the depot?", CITIES, model=model, context="It snows.", max_rounds=0, **keywords)
    return result.status, [candidate.text for candidate in result.candidates if candidate.outcome != "ruled_out"]


@pytest.mark.parametrize(
    ("verdicts", "status", "standing"),
    [
        ((CONTRADICTED, ENTAILED, UNKNOWN), "answered", ["Oslo"]),
        ((CONTRADICTED, UNKNOWN, CONTRADICTED), "answered", ["Oslo"]),
        ((UNKNOWN, UNKNOWN, UNKNOWN), "unsure", CITIES),
        ((ENTAILED, UNKNOWN, CONTRADICTED), "unsure", ["Lima", "Oslo"]),
        ((ENTAILED, ENTAILED, UNKNOWN), "unsure", ["Lima", "Oslo"]),
        ((ENTAILED, CONTRADICTED, UNKNOWN), "unsure", ["Lima", "Oslo"]),
    ],
)
def test_one_confident_choice_cannot_outweigh_the_checks(verdicts, status, standing):
    assert solved({"Oslo": 999}, verdicts) == (status, standing)


def test_the_checks_decide_between_options_that_the_comparison_cannot_tell_apart():
    assert solved({"Oslo": 50, "Lima": 60}, (CONTRADICTED, ENTAILED, UNKNOWN)) == ("answered", ["Oslo"])


@pytest.mark.parametrize(("cairo", "status"), [(CONTRADICTED, "answered"), (ENTAILED, "unsure")])
def test_all_that_apply_are_answered_only_if_both_agree_on_each(cairo, status):
    weights = {"Lima": 0.99, "Oslo": 0.99, "Cairo": 0.001}

    assert solved(weights, (ENTAILED, ENTAILED, cairo), kind="all") == (status, CITIES[: 2 + (status == "unsure")])
