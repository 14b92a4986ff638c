"""A chat model's comparison and checks must agree."""

import pytest
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted

from ruleout import solve
from ruleout.language.blocks import whole
from ruleout.language.cases import said
from ruleout.scoring.agreement import agree_on
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import new_candidate, new_premise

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


@pytest.mark.parametrize(
    ("winner", "cairo", "status", "run_off"),
    [
        (lambda pair: "Oslo", UNKNOWN, "answered", [["Oslo", "Lima"], ["Lima", "Oslo"]]),
        (lambda pair: pair[0], UNKNOWN, "unsure", [["Oslo", "Lima"], ["Lima", "Oslo"]]),
        (lambda pair: "Lima", UNKNOWN, "unsure", [["Oslo", "Lima"], ["Lima", "Oslo"]]),
        (lambda pair: "Oslo", ENTAILED, "unsure", []),
    ],
    ids=["clear win", "the orders split", "the runner-up wins", "every option backed"],
)
def test_only_a_clear_win_in_a_run_off_settles_two_options_that_quotes_back(winner, cairo, status, run_off):
    verdicts = {"Lima": ENTAILED, "Oslo": ENTAILED, "Cairo": cairo}
    model = Scripted(lambda texts, _: {winner(texts): 49} if len(texts) == 2 else {"Oslo": 999}, verdicts)
    model.calibration = Calibration(needs_agreement=True)

    result = solve("Where is the depot?", CITIES, model=model, context="It snows.")

    assert [texts for _, texts, _ in model.called("compare")[1:]] == run_off
    assert (result.status, result.answer) == (status, ["B"])


@pytest.mark.parametrize(("cairo", "status"), [(CONTRADICTED, "answered"), (ENTAILED, "unsure")])
def test_all_that_apply_are_answered_only_if_both_agree_on_each(cairo, status):
    weights = {"Lima": 0.99, "Oslo": 0.99, "Cairo": 0.001}

    assert solved(weights, (ENTAILED, ENTAILED, cairo), kind="all") == (status, CITIES[: 2 + (status == "unsure")])


@pytest.mark.parametrize(("rival", "agreed"), [("Lima", False), ("Oslo", True)])
def test_an_open_answer_is_in_doubt_while_another_sentence_backs_a_different_one(rival, agreed):
    def backed(text):
        quote = whole(said("depots.md", f"There is a depot in {text}."))
        premise = new_premise(text, judgement={"entailed": 0.99, "contradicted": 0.0, "quotes": [quote]})
        return {**new_candidate(text, text), "prior": 0.9 if text == "Oslo harbour" else 0.1, "premises": [premise]}

    candidates = {text: backed(text) for text in ("Oslo harbour", rival)}
    state = {"problem": {"form": "open", "kind": "one"}, "candidates": candidates}

    assert agree_on([candidates["Oslo harbour"]], state, Calibration(needs_agreement=True)) is agreed
