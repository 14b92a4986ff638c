"""`calibrate`: the promise, the file, and what is refused."""

import json
import random
import re

import numpy as np
import pytest
from scripted import CONTRADICTED, Scripted

from ruleout import InputError, calibrate, solve
from ruleout.errors import CallError, ServiceError
from ruleout.evals.conformal import Example, fit_thresholds
from ruleout.scoring.fusion import tempered


@pytest.fixture(autouse=True)
def own_results(tmp_path, monkeypatch):
    monkeypatch.setattr("ruleout.evals.calibrate.cache_folder", lambda name: tmp_path / name)


def overconfident(rng, count):
    """The truth is drawn from far flatter odds than the model states."""
    stated = rng.dirichlet([0.15] * 4, count).tolist()
    return [Example(p, int(rng.choice(4, p=tempered(p, 3))), refuted=False, answerable=True) for p in stated]


def test_the_promises_hold_on_new_examples():
    rng = np.random.default_rng(0)
    stood, wrong, fell = [], [], []
    for _ in range(80):
        found = fit_thresholds(overconfident(rng, 45), 0.9)
        for example in overconfident(rng, 30):
            p = tempered(example.probabilities, found.temperature)
            stood.append(p[example.right] >= found.fall_below)
            wrong.append(max(p) >= found.answer_above and p.index(max(p)) != example.right)
            fell += [share < found.fall_below for place, share in enumerate(p) if place != example.right]

    assert (found.survival, found.answered_wrong) == pytest.approx((28 / 31, 3 / 31))
    assert 0.88 < np.mean(stood) < 0.93
    assert np.mean(wrong) < 0.11
    assert np.mean(fell) > 0.3


def test_the_temperature_undoes_overconfidence():
    assert fit_thresholds(overconfident(np.random.default_rng(1), 1500), 0.95).temperature == pytest.approx(3, rel=0.2)


def test_refuted_examples_lower_the_promise():
    examples = overconfident(np.random.default_rng(2), 60)
    found = fit_thresholds([e._replace(refuted=place < 9) for place, e in enumerate(examples)], 0.95)

    assert (found.survival, found.fall_below) == (pytest.approx(1 - 7 / 41), 0)


def sure_of_the_first(candidates, passages):
    return {text: 200 for text in candidates if text.startswith("first")}


def write_questions(path, count, right_share=0.6):
    draw = random.Random(0)
    rows = [
        {
            "question": f"Which is it in case {n}?",
            "options": [f"first {n}", f"second {n}", f"third {n}"],
            "answer": "A" if draw.random() < right_share else "B",
        }
        for n in range(count)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def fitted(tmp_path):
    out = tmp_path / "calibration.json"
    calibrate(write_questions(tmp_path / "q.jsonl", 40), out=out, model=Scripted(sure_of_the_first))
    return out


ASKED = "Which is it now?", ["first x", "second x", "third x"]


def test_a_model_that_is_sure_and_often_wrong_becomes_unsure(fitted):
    model = Scripted(sure_of_the_first)
    after = solve(*ASKED, model=model, calibration=fitted)
    before = solve(*ASKED, model=model)

    assert (before.status, before.calibrated, before.candidates[1].outcome) == ("answered", False, "ruled_out")
    assert (after.status, after.calibrated, after.candidates[1].outcome) == ("unsure", True, "open")
    assert after.answer == before.answer
    assert 0.4 < after.confidence < 0.85
    assert after.usage.calls == before.usage.calls


def test_other_settings_and_kinds_are_not_called_calibrated(fitted):
    fast = solve(*ASKED, model=Scripted(sure_of_the_first), calibration=fitted, effort="fast")
    several = solve(*ASKED, model=Scripted(), calibration=fitted, kind="all")

    assert not fast.calibrated
    assert "effort=thorough" in fast.warnings[0]
    assert not several.calibrated


def test_a_calibration_does_not_revive_what_evidence_refuted(fitted):
    model = Scripted(verdicts=lambda premise, passages: CONTRADICTED)

    assert solve(*ASKED, model=model, calibration=fitted, context="It is none.").status == "none_survives"


def test_the_file_is_refused_under_another_model_or_other_prompts(fitted):
    other = Scripted()
    other.name = "another"
    with pytest.raises(InputError, match="fitted for the model scripted, not another"):
        solve(*ASKED, model=other, calibration=fitted)
    with pytest.raises(InputError, match="other prompts"):
        solve(*ASKED, model=Scripted(prompts={"cot": "{question}"}), calibration=fitted)


@pytest.mark.parametrize("content", ["", "{}", "[1]", '{"version": 2}'])
def test_another_file_is_not_a_calibration(tmp_path, content):
    (tmp_path / "c.json").write_text(content)
    with pytest.raises(InputError, match="not a file that ruleout calibrate wrote"):
        solve(*ASKED, model=Scripted(), calibration=tmp_path / "c.json")


@pytest.mark.parametrize("survival", [0.5, 0.9, 0.95, 0.99])
def test_the_number_that_a_refusal_names_is_enough(survival):
    examples = overconfident(np.random.default_rng(3), 200)
    with pytest.raises(InputError, match="Too few examples") as refusal:
        fit_thresholds(examples[:5], survival)
    needed = int(re.search(r"at least (\d+)", str(refusal.value))[1])

    assert fit_thresholds(examples[:needed], survival).survival >= survival - 1e-9
    with pytest.raises(InputError, match="Too few"):
        fit_thresholds(examples[: needed - 1], survival)


def test_repeats_do_not_count_and_no_call_is_spent_on_too_few(tmp_path):
    path = write_questions(tmp_path / "q.jsonl", 10)
    path.write_text(path.read_text() * 5)
    model = Scripted()
    with pytest.raises(InputError, match="there are 10"):
        calibrate(path, model=model)

    assert not model.calls


def test_a_failed_call_is_tried_again_and_nothing_else(tmp_path):
    path = write_questions(tmp_path / "q.jsonl", 30)
    with pytest.raises(ServiceError, match="failed for 1 "):
        calibrate(path, model=Scripted(verdicts={"first 7": CallError("down")}))
    model = Scripted()

    assert calibrate(path, model=model).examples == 30
    assert {problem["question"] for problem, *_ in model.called("compare")} == {"Which is it in case 7?"}


def test_out_never_replaces_another_file(tmp_path):
    path = write_questions(tmp_path / "q.jsonl", 30)
    with pytest.raises(InputError, match="not a calibration"):
        calibrate(path, out=path, model=Scripted())


def test_from_the_command_line_with_the_real_model(cli, tmp_path, small_model):
    animals = "cat dog cow pig fox horse sheep goat lion bear wolf mouse rabbit tiger"
    rows = [f"A {animal} is,an animal,a city,A" for animal in animals.split()]
    (tmp_path / "q.csv").write_text("\n".join(["Question,A,B,Answer", *rows]))
    flags, out = ["--model", small_model, "--effort", "fast"], tmp_path / "c.json"
    status, printed, _ = cli("calibrate", tmp_path / "q.csv", "--out", out, "--survival", "0.9", *flags)

    assert status == 0
    assert "survives at least 90.9%" in printed
    status, printed, _ = cli("ask", "A hen is", "-o", "a bird", "-o", "a car", "--json", "--calibration", out, *flags)
    assert json.loads(printed)["calibrated"]


def test_withheld_files_are_no_evidence_and_nor_are_the_questions(tmp_path, write):
    questions, key = write_questions(tmp_path / "q.jsonl", 14), write("key.txt", "In each case it is the first.")
    write("rules.txt", "Cases are numbered.")
    model = Scripted(sure_of_the_first)

    calibrate(questions, survival=0.9, model=model, docs=tmp_path, withheld=[key])

    assert {passage["source"] for *_, passages in model.called("compare") for passage in passages} == {"rules.txt"}
