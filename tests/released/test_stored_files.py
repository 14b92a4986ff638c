"""Results, calibrations and eval folders that the release 0.2.1 wrote still open whole."""

import json

import pytest
from scripted import Shelf

from ruleout import InputError, evaluate, solve
from ruleout.batch.output.results_file import read_results
from ruleout.batch.output.spreadsheet import Spreadsheet
from ruleout.batch.questions import read_bank
from ruleout.evals.report import Report
from ruleout.files.sheets import read_sheets
from ruleout.scoring.calibration import CalibrationFile


def lost(old, new, place=""):
    """Where `new` lacks or alters something of `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [at for name in old for at in lost(old[name], new.get(name, "<missing>"), f"{place}.{name}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [at for number, part in enumerate(old) for at in lost(part, new[number], f"{place}[{number}]")]
    return [] if old == new else [place]


@pytest.mark.parametrize("name", ["results.jsonl", "audit.csv.jsonl", "eval/rag.jsonl", "eval/ruleout.jsonl"])
def test_results_keep_every_field(stored, name):
    old = [json.loads(line) for line in (stored / name).read_bytes().splitlines()]

    assert lost(old, [result.model_dump(mode="json") for result in read_results(stored / name)]) == []


def test_results_gain_what_was_once_only_in_their_wording(stored):
    results = {result.id: result for result in read_results(stored / "results.jsonl")}

    assert [name for name, result in results.items() if result.set_aside] == ["set aside"]
    assert results["order"].candidates[0].order == ["C", "A", "B"]


def test_results_are_drawn_again(cli, stored):
    status, output, _ = cli("show", stored / "results.jsonl")

    assert (status, "Oslo" in output) == (0, True)
    assert cli("show", stored / "results.jsonl", "--html", stored / "results.html")[0] == 0


def test_a_spreadsheet_is_recognised_and_written_again_from_its_journal(stored):
    sheet = Spreadsheet(stored / "audit.csv")

    sheet.write(read_bank(stored / "quiz.csv"), stored / "quiz.csv", next(read_results(sheet.journal)).run)

    header, *rows = read_sheets(sheet.path)[0].rows
    assert [row[header.index("ruleout_audit")] for row in rows] == ["agrees", "disagrees"]


def test_a_calibration_is_read_whole(stored):
    path = stored / "calibration.json"

    assert lost(json.loads(path.read_bytes()), CalibrationFile.read(path).model_dump(mode="json")) == []


def test_a_calibration_decides_under_the_prompts_that_it_was_fitted_with(stored, model, asked):
    path = stored / "calibration.json"
    model.prompts.templates = json.loads((stored / "eval/run.json").read_bytes())["conditions"]["prompts"]

    result = solve(**asked, model=model, retriever=Shelf(), calibration=path)

    assert (result.answer_text, result.calibrated) == ("Oslo", True)


def test_a_calibration_is_refused_under_other_prompts_with_the_remedy(stored, model, asked):
    model.prompts.templates["direct"] = "{question}"

    with pytest.raises(InputError, match="other prompts; calibrate again"):
        solve(**asked, model=model, calibration=stored / "calibration.json")


def test_an_eval_folders_report_is_read_and_its_runs_are_compared(cli, stored):
    report = (stored / "eval/report.json").read_bytes()
    status, output, _ = cli("compare", stored / "eval/rag.jsonl", stored / "eval/ruleout.jsonl")

    assert lost(json.loads(report), Report.model_validate_json(report).model_dump(mode="json")) == []
    assert (status, "n = 3" in output) == (0, True)


def test_an_eval_folder_is_recognised_and_not_mixed_with_results_of_other_conditions(stored, model):
    before = {path: path.read_bytes() for path in (stored / "eval").iterdir()}
    model.prompts.templates["direct"] = "{question}"

    with pytest.raises(InputError, match=r"other conditions \(.*prompts"):
        evaluate(stored / "labelled.jsonl", out=stored / "eval", limit=3, model=model, retriever=Shelf())

    assert {path: path.read_bytes() for path in (stored / "eval").iterdir()} == before
