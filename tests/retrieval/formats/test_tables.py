"""Tables in every format: which row is a header, and what each row stands under."""

import re

import docx
import openpyxl
import pptx
import pytest
from retrieval.formats.documents import HOTEL_ROWS, HOTELS, filled, html_table

from ruleout.retrieval.formats.registry import read_document

GROUPED = "Leave: Sick; Staff Days: 9; Staff Pay: a; Interns Days: 5; Interns Pay: b"
HEADED = HOTEL_ROWS.replace("\n", "\n| --- | --- |\n", 1)


def test_a_merged_cell_counts_for_every_row_that_it_covers(read):
    rows = [("Country", "City", "Hotel"), ("", "", ""), ("Peru", "Lima", "90"), ("", "Cusco", "70")]
    document, deck = docx.Document(), pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    for table in (document.add_table(4, 3), slide.shapes.add_table(4, 3, 0, 0, 900, 900).table):
        filled(table, rows).cell(1, 0).text = "Abroad"
        table.cell(1, 0).merge(table.cell(1, 2))
        table.cell(2, 0).merge(table.cell(3, 0))
    page = """<table><tr><th>Country<th>City<th>Hotel<tr><td colspan=3>Abroad
        <tr><td rowspan=2>Peru<td>Lima<td>90<tr><td>Cusco<td>70</table>"""

    for found in (read("a.docx", document), read("a.pptx", deck), read("a.html", page)):
        assert found[-1][1].endswith("| --- |\n| Abroad |\n| Peru | Lima | 90 |\n| Peru | Cusco | 70 |")


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ("Author,Legal|Review,12 months|Appeal,14 days", None),
        ("*Author,Legal,Finance|*Review,12 months,6 months", None),
        ("Author:,Legal,Site:,Bern|Review:,12 months,Desk:,4", None),
        ("Vans,12,3|Cars,9,4", None),
        ("*Team,*Head|Sales,Ann", "| Team | Head |"),
        ("City,2024,2025|Oslo,170,180", "| City | 2024 | 2025 |"),
        (",Staff,Interns|Leave,25,10", "|  | Staff | Interns |"),
        ("*Leave,*Staff,*Staff|,*Days,*Pay|Sick,9,yes", "| Leave | Staff Days | Staff Pay |"),
        ("Leave,Staff,Staff|,Days,Pay|Sick,9,yes", "| Leave | Staff Days | Staff Pay |"),
        ("*Role,*Days,*Pay|*All,*30,*yes|Cook,9,no", "| Role | Days | Pay |"),
    ],
)
def test_a_first_row_is_a_header_only_where_there_is_no_doubt(read, rows, header):
    grid = [row.split(",") for row in rows.split("|")]
    document = docx.Document()
    for cells, texts in zip(document.add_table(len(grid), len(grid[0])).rows, grid, strict=True):
        for cell, text in zip(cells.cells, texts, strict=True):
            cell.paragraphs[0].add_run(text.lstrip("*")).bold = text.startswith("*")
    page = html_table([[re.sub(r"^\*(.*)", r"<b>\1</b>", text) for text in row] for row in grid])
    as_they_stand = ["| " + " | ".join(row).replace("*", "") + " |" for row in grid]

    for [(heading, text)] in (read("a.docx", document), read("a.html", page)):
        lines = text.split("\n")
        assert (heading, lines[-1]) == ("", as_they_stand[-1])
        assert (lines[0], lines[1][:5]) == (header, "| ---") if header else lines == as_they_stand


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "City,Hotel\nOslo,180 euros\nLima,90 euros\n"),
        ("a.CSV", "\ufeffCity;Hotel\r\n\r\nOslo;180 euros\r\n;\r\nLima;90 euros"),
        ("a.csv", ",,\n,City,Hotel\n,Oslo,180 euros\n,Lima,90 euros\n"),
        ("a.tsv", "City\tHotel\nOslo\t180 euros\nLima\t90 euros\n"),
    ],
)
def test_a_row_keeps_its_headers_however_the_file_was_saved(read, name, text):
    assert read(name, text) == [("", HEADED)]


def test_notes_above_a_table_are_not_taken_for_its_header(read):
    text = "Limits\nExported,2024-07-04\nCity,Hotel,Meals\nOslo,180,40\n"

    assert read("a.csv", text)[-1] == (
        "Limits > Exported | 2024-07-04",
        "| City | Hotel | Meals |\n| --- | --- | --- |\n| Oslo | 180 | 40 |",
    )


def test_every_visible_sheet_is_read_as_displayed(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Travel"
    for row in [("Limits",), (), *HOTELS, (), ("Meal", "Share"), ("Lunch", 0.95), ("Dinner", "1/2")]:
        book.active.append(row)
    book.active["B8"].number_format = "0%"
    book.create_sheet("Old").append(["Oslo", "100 euros"])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    found = read_document(tmp_path / "a.xlsx")

    assert [(passage["heading"], passage["text"]) for passage in found.passages] == [
        ("Travel", "Limits"),
        ("Travel > Limits", HEADED),
        ("Travel", "| Meal | Share |\n| Lunch | 95% |\n| Dinner | 1/2 |"),
    ]
    assert found.left_out == "hidden sheets are not read (Old)"


@pytest.mark.parametrize(
    ("rows", "merged", "last"),
    [
        ("Who,Leave,Days|Interns,Annual,10|,Sick,5", "A2:A3", ("", "Who: Interns; Leave: Sick; Days: 5")),
        ("Leave,Staff,Interns|Sick,5", "B2:C2", ("", "Leave: Sick; Staff: 5; Interns: 5")),
        ("Leave,Interns|,Days,Pay|Sick,5,no", "A1:A2 B1:C1", ("", "Leave: Sick; Interns Days: 5; Interns Pay: no")),
        ("Owner,Ann|City,Hotel,Meals|Oslo,180,40", "B1:C1", ("Owner | Ann", "City: Oslo; Hotel: 180; Meals: 40")),
        (",Staff,,Interns|Leave,Days,Pay,Days,Pay|Sick,9,a,5,b", "", ("", GROUPED)),
        ("Leave,Days|Staff|Sick,9|Interns|Sick,5", "", ("Interns", "Leave: Sick; Days: 5")),
        ("City,Limit|Oslo,9|Bern|Lima,5", "", ("", "City: Lima; Limit: 5")),
        ("Staff|Item,Rule|Van,yes|Interns|Item,Rule|Van,no", "", ("Interns", "Item: Van; Rule: no")),
        ("Staff||Leave,Days|Sick,9||Interns||Trip,Days|Away,5", "", ("Interns", "Trip: Away; Days: 5")),
    ],
)
def test_a_sheets_row_keeps_the_group_that_it_stands_in(read, rows, merged, last):
    book = openpyxl.Workbook()
    for row in rows.split("|"):
        book.active.append([cell or None for cell in row.split(",")])
    for cells in merged.split():
        book.active.merge_cells(cells)
    heading, text = read("a.xlsx", book)[-1]
    lines = [line.strip("| ").split(" | ") for line in text.split("\n")]
    labelled = "; ".join(f"{name}: {cell}" for name, cell in zip(lines[0], lines[-1], strict=True))

    assert (heading.removeprefix("Sheet").removeprefix(" > "), labelled) == last
