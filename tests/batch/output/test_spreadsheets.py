"""The spreadsheet that an audit gives back."""

import csv
import json

import pytest
from openpyxl import load_workbook
from scripted import CONTRADICTED, ENTAILED

from ruleout.files.sheets import read_sheets

BANK = (
    "Topic,Question,A,B,Key\n007,Where?,Lima,Oslo,B\n=1+1,Where now?,Lima,Oslo,A\n"
    '-5,"What does this picture show?",@a,+b,A\n'
)


def records(path):
    header, *rows = read_sheets(path)[0].rows
    return [dict(zip(header, row + [""] * len(header), strict=False)) for row in rows]


@pytest.mark.parametrize("name", ["audit.csv", "audit.xlsx"])
def test_the_users_columns_come_back_with_the_audit(cli, model, write, tmp_path, name):
    status, output, _ = cli("batch", write("bank.csv", BANK), "--out", tmp_path / name)
    sound, wrong, pictured = records(tmp_path / name)

    assert status == 0
    assert output.startswith("3 questions: 1 key to change, 1 row to check, 0 topics not taught, 1 key confirmed.\n")
    assert "ccuracy" not in output
    added = [f"ruleout_{column}" for column in ("answer", "status", "audit", "quote", "source", "page")]
    assert list(sound)[:6] == ["Topic", "Question", "A", "B", "Key", "ruleout_finding"]
    assert [row["ruleout_finding"] for row in (sound, wrong)] == ["Confirmed", "Change this key"]
    assert [wrong[column] for column in added] == [
        "Oslo",
        "answered",
        "disagrees",
        "The depot is in Oslo.",
        "shelf.md",
        "",
    ]
    assert "against the key “Lima”" in wrong["ruleout_note"]
    assert (sound["Topic"], sound["ruleout_audit"], pictured["ruleout_audit"]) == ("007", "agrees", "not_checked")
    assert "needs a picture" in pictured["ruleout_note"]


def test_csv_is_marked_as_utf8_and_has_no_formula(cli, model, write, tmp_path):
    cli("batch", write("bank.csv", BANK.replace(",", ";")), "--out", tmp_path / "audit.csv")
    text = (tmp_path / "audit.csv").read_text("utf-8")
    rows = list(csv.reader(text.splitlines(), delimiter=";"))

    assert text.startswith("\ufeffTopic;")
    assert [rows[2][0], rows[3][0], *rows[3][2:4]] == ["'=1+1", "-5", "'@a", "'+b"]


def test_xlsx_has_no_formula_and_survives_any_text(cli, model, write, tmp_path):
    asked = {"question": "=Where?\x07", "options": ["#N/A", "Oslo"], "tag": "<r>&</r>", "remark": "x" * 40_000}
    cli("batch", write("bank.jsonl", json.dumps(asked)), "--out", tmp_path / "audit.xlsx")
    header, row = load_workbook(tmp_path / "audit.xlsx").active.iter_rows(max_col=7)

    assert [cell.value for cell in header] == [
        "question",
        "option A",
        "option B",
        "tag",
        "remark",
        "ruleout_finding",
        "ruleout_answer",
    ]
    assert [cell.value[:7] for cell in row] == ["=Where?", "#N/A", "Oslo", "<r>&</r", "xxxxxxx", "Answere", "Oslo"]
    assert {cell.data_type for cell in row} == {"s"}


def test_a_workbook_keeps_its_sheets_and_row_numbers(cli, model, write, tmp_path):
    sheets = {
        "Notes": [["Read me"]],
        "One": [
            ["Week 1"],
            ["Question", "Right answer", "Wrong 1", "Share"],
            [],
            ["Where?", "Lima", "Oslo", (0.95, "0%")],
        ],
        "Two": [
            ["Question", "A", "B", "Key", "Points"],
            ["Where?", "Lima", "Oslo", "B", 2],
            ["Where?", "Lima", "Oslo", "Z"],
        ],
    }
    bank = write("bank.xlsx", sheets)
    status, _, errors = cli("batch", bank, "--out", tmp_path / "audit.xlsx")
    book = load_workbook(tmp_path / "audit.xlsx")
    notes, one, two = book

    assert status == 1
    assert "ruleout: Sheet 'Two', row 3: The answer 'Z' names none" in errors
    assert (book.sheetnames, notes["A1"].value, one["A1"].value) == (list(sheets), "Read me", "Week 1")
    assert [cell.value for cell in one[4][:6]] == ["Where?", "Lima", "Oslo", "95%", "Change this key", "Oslo"]
    assert (one.freeze_panes, one.auto_filter.ref) == ("A3", "A2:N4")
    assert (one["G4"].fill.fill_type, two["H2"].fill.fill_type, two["E2"].value) == ("solid", None, 2)

    cli("batch", bank, "--out", tmp_path / "audit.csv")
    found = [
        (row["ruleout_sheet"], row["Share"], row["Key"], row["ruleout_audit"])
        for row in records(tmp_path / "audit.csv")
    ]
    assert found == [("One", "95%", "", "disagrees"), ("Two", "", "B", "agrees"), ("Two", "", "Z", "not_checked")]


@pytest.mark.parametrize(
    ("verdict", "audit", "side"), [(CONTRADICTED, "none_holds", "against"), (ENTAILED, "several_hold", "for")]
)
def test_a_doubtful_question_has_its_quote(cli, model, write, tmp_path, verdict, audit, side):
    model.weights, model.verdicts = {}, lambda *_: verdict
    cli("batch", write("bank.csv", BANK), "--out", tmp_path / "audit.csv")
    row = records(tmp_path / "audit.csv")[0]

    assert (row["ruleout_audit"], row["ruleout_quote"]) == (audit, "The depot is in Oslo.")
    assert f"{side} the key “Oslo”" in row["ruleout_note"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_audited_file_can_be_audited_again(cli, model, write, tmp_path, suffix):
    first, second = tmp_path / f"first{suffix}", tmp_path / f"second{suffix}"
    cli("batch", write("bank.csv", BANK), "--out", first)
    cli("batch", first, "--out", second)

    assert read_sheets(second) == read_sheets(first)


@pytest.mark.filterwarnings("ignore:Title is more than 31")
def test_sheet_names_that_are_too_long_for_excel_are_cut(cli, model, write, tmp_path):
    rows = [["Question", "A", "B", "Key"], ["Where?", "Lima", "Oslo", "B"]]
    bank = write("bank.xlsx", {f"Questions about the depots in week {week}": rows for week in (1, 2)})

    assert cli("batch", bank, "--out", tmp_path / "audit.xlsx")[0] == 0
    assert [sheet.name for sheet in read_sheets(tmp_path / "audit.xlsx")] == [
        "Questions about the depots in w",
        "Questions about the depo (2)",
    ]


def test_a_dry_run_shows_what_was_read_and_needs_nothing_else(cli, write, tmp_path):
    bank = write("bank.csv", BANK)
    status, output, errors = cli("batch", bank, "--dry-run", "--model", "no such model", "--out", tmp_path / "a.csv")

    assert (status, list(tmp_path.iterdir())) == (0, [bank])
    assert output.startswith("Line 2: Where?\n    A. Lima\n  * B. Oslo\n")
    assert output.endswith("needs a picture or a recording.\n3 questions: 2 with a key, 1 not to be checked.\n")
    assert "option = A, B; answer = Key" in errors
    assert cli("batch", write("bad.csv", BANK + "1,Where?,Lima,Oslo,Z"), "--dry-run")[0] == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--out"),
        (["--out", "audit.pdf"], ".jsonl, .csv or .xlsx"),
        (["--dry-run", "--column", "colour=A"], "ROLE=COLUMN"),
        (["--dry-run", "--column", "answer=Solution"], "'Solution'"),
        (["--dry-run", "--separator", "::"], "separator"),
    ],
)
def test_a_bad_flag_is_one_line_and_status_2(cli, write, flags, cause):
    status, output, errors = cli("batch", write("bank.csv", BANK), *flags)

    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert cause in errors


def test_a_teacher_finds_the_wrong_key(cli, small_model, write, tmp_path):
    """The bank and its audit lie among the course's files, and must not be quoted."""
    write("course.md", "# Depots\n\nThe main depot is in Oslo.\n\n# Vans\n\nEvery delivery van is painted green.\n")
    rows = [
        ["Where is the main depot?", "Lima", "Oslo", "B"],
        ["What colour are the delivery vans?", "Red", "Green", "A"],
    ]
    bank = write("bank.xlsx", {"Quiz": [["Question", "A", "B", "Answer"], *rows]})
    command = ["batch", bank, "--docs", tmp_path, "--model", small_model, "--out", tmp_path / "audit.xlsx"]
    status, *_ = cli(*command, "--html", tmp_path / "audit.html")
    sound, wrong = records(tmp_path / "audit.xlsx")

    assert (status, sound["ruleout_audit"], wrong["ruleout_audit"]) == (0, "agrees", "disagrees")
    assert (wrong["ruleout_quote"], wrong["ruleout_source"]) == ("Every delivery van is painted green.", "course.md")
    status, _, errors = cli(*command, "--html", tmp_path / "audit.html")
    assert status == 0
    assert "already has 2 of the 2" in errors
