"""What a workbook shows of results that are built directly."""

import pytest
from openpyxl import load_workbook
from views import situations

from ruleout.batch.output.findings import finding
from ruleout.batch.output.grids import Grid, Line
from ruleout.batch.output.workbook import write_xlsx
from ruleout.batch.questions import Layout, read_bank
from ruleout.result import Evidence

SKIPPED = "Skipped scan.pdf: it has no text."


@pytest.fixture
def workbook(tmp_path):
    def written(*results):
        lines = [Line([result.question], finding(result)) for result in results]
        with (tmp_path / "audit.xlsx").open("wb") as file:
            write_xlsx([Grid("Quiz", [], ["Question"], lines, [line.cells for line in lines])], file, numbers=False)
        return load_workbook(tmp_path / "audit.xlsx")

    return written


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_quote_has_its_heading_no_markup_and_a_row_that_is_high_enough(workbook):
    sheet = workbook(situations.listed()).active

    (row,) = records(sheet)
    assert (row["ruleout_quote"], row["ruleout_heading"]) == ("Bring these:\n• a passport\n• a bank card", "First day")
    assert sheet.row_dimensions[2].height >= 3 * 15


def test_a_disputed_key_gets_the_evidence_on_both_sides():
    result = situations.odd_one_out(key=["A"], audit="disagrees")

    assert finding(result).cells[:4] == (
        "Change this key",
        "Picnics",
        "Picnics are welcome.",
        "The key is “Swimming”.\nThe quote speaks for “Picnics”.\nAgainst the key “Swimming”: “Do not swim.” (park.md)",
    )
    result.candidates[0].premises[0].verdict = "unknown"
    assert finding(result).cells.note.endswith("\nNo quote was found for the key.")


def test_the_deciding_text_is_the_quote_whatever_a_premise_lists_first():
    result = situations.odd_one_out(evidence=[Evidence(source="map.md", quote="Eat on the lawn.")])

    assert finding(result).cells.quote == "Eat on the lawn."


def test_the_nearest_passage_is_not_passed_off_as_the_quote():
    cells = finding(situations.not_stated(warnings=[SKIPPED])).cells

    assert cells[:3] == ("Not stated", "", "")
    assert SKIPPED in cells.note
    assert "Nearest passage, not an answer: “You get 30 days off a year.”" in cells.note


def test_a_situation_has_its_conditions_in_the_note_and_its_grid_on_a_sheet(workbook):
    quiz, facts = workbook(situations.fault_guide(line=2), situations.rule_book(line=3))

    guide, rule = (row["ruleout_note"] for row in records(quiz))
    assert guide.startswith("Unsure: a fact is missing. Does the grill work?\n")
    assert [row["ruleout_answer"] for row in records(quiz)] == [None, "No"]
    assert "• Rule: “Students cannot apply.” (guide.md)\n    • failed (true, but must be false): You are a" in rule
    assert [row[1:3] for row in facts.values][:2] == [
        ("“The oven stays cold.”", "“The fan hums.”"),
        ("held: The oven stays cold", "failed: The fan is silent"),
    ]


@pytest.mark.parametrize("layout", [Layout(), Layout(header=1, column=(("question", "A"),))])
def test_a_skipped_document_is_named_on_opening_and_our_sheets_hold_no_questions(workbook, tmp_path, layout):
    book = workbook(situations.fault_guide(warnings=[SKIPPED]), situations.listed(warnings=[SKIPPED]))

    (prompt,) = book.active.data_validations.dataValidation
    assert (book.active.title, book["ruleout_warnings"]["A1"].value) == ("Quiz", SKIPPED)
    assert SKIPPED in prompt.prompt
    bank = read_bank(tmp_path / "audit.xlsx", layout)
    assert (len(bank.rows), len(bank.tables)) == (2, 1)
