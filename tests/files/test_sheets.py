"""Cells as a spreadsheet displays them."""

import csv
import io
import zipfile
from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from ruleout.errors import InputError
from ruleout.files import archives, sheets
from ruleout.files.number_formats import displayed
from ruleout.files.sheets import read_sheets

FORMATS = [
    (0.95, "0%", "95%"),
    (0.125, "0.0%", "12.5%"),
    (7, "000", "007"),
    (0.1 + 0.2, "General", "0.3"),
    (4.0, "General", "4"),
    (2.675, "0.00", "2.68"),
    (2500, '"$"#,##0', "$2,500"),
    (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
    (-3, "0.0", "-3.0"),
    (1.5, "#,##0.00\\ [$€-407]", "1.50 €"),
    (2_400_000, '0.0,,"M"', "2.4M"),
    (12345, "0.00E+00", "1.23E+04"),
    (0.000999999, "0.0E+00", "1.0E-03"),
    (0.5, "# ?/?", "1/2"),
    (2.25, "# ?/8", "2 2/8"),
    (5551234, "000-0000", "555-1234"),
    (12, '0" kg"', "12 kg"),
    (1, '[=1]"yes";"no"', "yes"),
    (True, "General", "TRUE"),
    (date(1969, 7, 20), "d mmmm yyyy", "20 July 1969"),
    (date(1969, 7, 20), "dd/mm/yy", "20/07/69"),
    (datetime(2020, 3, 4, 15, 6), "mmm d h:mm AM/PM", "Mar 4 3:06 PM"),
    (time(0, 4, 5), "mm:ss", "04:05"),
    (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
]


def test_cells_read_as_they_are_displayed(write):
    (sheet,) = read_sheets(write("book.xlsx", {"One": [[(value, code)] for value, code, _ in FORMATS]}))

    assert sheet.rows == [[shown] for *_, shown in FORMATS]


@given(st.floats() | st.integers(-(10**20), 10**20) | st.datetimes(), st.text('0#?.,%/E+;"[]\\ dmyhs<1', max_size=10))
def test_no_number_format_is_fatal(value, code):
    assert isinstance(displayed(value, code), str)


def test_a_formula_shows_its_stored_value_or_else_itself(write):
    source = write("source.xlsx", {"One": [["=1+1", "=2+2"]]})
    computed = source.with_name("computed.xlsx")
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(computed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<f>1+1</f>", b"<f>1+1</f><v>2</v>"))

    assert read_sheets(computed)[0].rows == [["2", "=2+2"]]


@given(st.lists(st.lists(st.text('ab,;|"\n', min_size=1).map("x{}x".format), min_size=3, max_size=3), max_size=4))
def test_the_separator_is_found_whatever_the_cells_hold(tmp_path_factory, body):
    rows, path = [["one", "two", "three"], *body], tmp_path_factory.getbasetemp() / "any.csv"
    for separator in ",;\t|":
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        path.write_bytes(text.getvalue().encode())

        assert read_sheets(path)[0].rows == rows


def test_quotation_marks_are_text_in_a_file_that_does_not_quote(write):
    assert read_sheets(write("a.tsv", 'a\tb\n"Hi," he said\t5"\n'))[0].rows[1] == ['"Hi," he said', '5"']


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", b"not a workbook", "damaged"),
        ("a.xlsx", b"PK\x05\x06" + bytes(18), "not an Excel workbook"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.csv", 'a,b\n1,"never closed\n2,3\n', "Row 2 .* quotation mark"),
    ],
)
def test_a_broken_file_is_refused(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_sheets(write(name, content))


@pytest.mark.parametrize(
    ("module", "limit", "cause"), [(archives, "LARGEST_UNPACKED", "unpacks"), (sheets, "MOST_CELLS", "cells")]
)
def test_limits(write, monkeypatch, module, limit, cause):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=cause):
        read_sheets(write("a.xlsx", {"One": [[1, 2], [3, 4]]}))


@pytest.mark.parametrize("shared_strings", [True, False])
def test_superscripts_and_subscripts_keep_their_meaning(tmp_path, shared_strings):
    book = xlsxwriter.Workbook(tmp_path / "a.xlsx", {"constant_memory": not shared_strings})
    up, down, struck = (
        book.add_format(font) for font in ({"font_script": 1}, {"font_script": 2}, {"font_strikeout": 1})
    )
    cells = {
        "10^3": ["10", up, "3"],
        "5 × 10^-3 g": ["5 × 10", up, "-", up, "3", " g"],
        "2^(n+1)": ["2", up, "n+1"],
        "1st": ["1", up, "st"],
        "H2O": ["H", down, "2", "O"],
        "101_2": ["101", down, "2"],
        "25 days": [struck, "20", "25 days"],
    }
    sheet = book.add_worksheet()
    for row, runs in enumerate(cells.values()):
        sheet.write_rich_string(row, 0, *runs)
    book.close()

    assert read_sheets(tmp_path / "a.xlsx")[0].rows == [[shown] for shown in cells]


def test_a_stray_cell_far_from_the_rest_does_not_widen_the_sheet(write):
    path = write("a.xlsx", {"One": [["a", "b"], ["c", None, None, "d"]]})
    book = load_workbook(path)
    book["One"]["XFD1"], book["One"]["XFD4"], book["One"]["ZZ4"] = "x", "y", "z"
    book.save(path)

    assert read_sheets(path)[0].rows == [
        ["a", "b", "", "", "", "", "", "x"],
        ["c", "", "", "d"],
        [],
        ["", "", "", "", "", "z", "", "y"],
    ]
    assert read_sheets(write("a.csv", "a,b" + "," * 16_000 + "x\nc,d"))[0].rows == [["a", "b", "", "x"], ["c", "d"]]


def test_a_cell_stays_under_its_header_across_many_empty_cells(write):
    header = [f"h{column}" for column in range(80)]
    rows = read_sheets(write("a.csv", ",".join(header) + "\nfirst" + "," * 79 + "last"))[0].rows

    assert dict(zip(*rows, strict=True))["h79"] == "last"
