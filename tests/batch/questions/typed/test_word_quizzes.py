"""Quizzes that were typed in Word."""

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from quizzes import read

from ruleout.batch.questions import UnjudgeableError
from ruleout.errors import InputError

READ = [("Where is the depot?", ["Lima", "Oslo", "Rome"], ["Oslo"]), ("When does it open?", ["Six", "Never"], ["Six"])]
STYLES = {
    "bold": lambda run: setattr(run, "bold", True),
    "strong": lambda run: setattr(run, "style", "Strong"),
    "underline": lambda run: setattr(run, "underline", True),
    "highlight": lambda run: setattr(run.font, "highlight_color", WD_COLOR_INDEX.YELLOW),
    "red": lambda run: setattr(run.font.color, "rgb", RGBColor(0xC0, 0, 0)),
}


@pytest.fixture
def document():
    return docx.Document()


@pytest.fixture
def saved(document, tmp_path):
    def read_it():
        document.save(tmp_path / "quiz.docx")
        return read(tmp_path / "quiz.docx")

    return read_it


def add_list(document, number, *levels):
    """Defines automatic numbering, with a (format, pattern) for each level."""
    numbering = document.part.numbering_part.element
    defined = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (form, text) in enumerate(levels)
    )
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{number}">{defined}</w:abstractNum>')
    )
    numbering.append(parse_xml(f'<w:num {nsdecls("w")} w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'))


def add_item(document, text, number, level=0):
    paragraph = document.add_paragraph(text)
    listed = f'<w:numPr {nsdecls("w")}><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    paragraph._p.get_or_add_pPr().append(parse_xml(listed))
    return paragraph


@pytest.mark.parametrize("style", STYLES)
def test_automatic_numbers_and_a_key_that_stands_out(document, saved, style):
    document.add_heading("Depot quiz")
    add_list(document, 90, ("decimal", "%1."), ("lowerLetter", "%2)"))
    for asked, options, key in READ:
        add_item(document, asked, 90).runs[0].bold = True
        for option in options:
            paragraph = add_item(document, "", 90, 1)
            for run in (paragraph.add_run(option[:2]), paragraph.add_run(option[2:])):
                run.font.color.rgb = RGBColor(0x33, 0x33, 0x33) if option == "Lima" else None
                if option in key:
                    STYLES[style](run)
        document.add_paragraph()

    assert saved() == READ


@pytest.mark.parametrize("restarts", [True, False])
def test_a_list_of_keys_finds_automatic_numbers_and_letters(document, saved, restarts):
    for number, level in enumerate([("decimal", "Q%1"), ("decimal", "%1)"), *[("upperLetter", "%1.")] * 2], 90):
        add_list(document, number, level)
    for place, (asked, options, _) in enumerate(READ):
        add_item(document, asked, 90)
        for option in options:
            add_item(document, option, 92 + place * restarts)
    document.add_heading("Answer key", 2)
    for key in "BA" if restarts else "BD":
        add_item(document, key, 91)

    assert saved() == READ


@pytest.mark.parametrize("asking", ["List Number", "Heading 2", "Normal"])
@pytest.mark.parametrize("listing", ["List Bullet", "List Bullet 2", "List Number 2", "Normal"])
@pytest.mark.parametrize("answer_line", [True, False])
def test_words_own_list_styles(document, saved, asking, listing, answer_line):
    document.add_heading("Depot quiz", 0)
    for asked, options, (key,) in READ:
        document.add_paragraph(asked, asking)
        for option in options:
            document.add_paragraph(style=listing).add_run(option).bold = option == key and not answer_line
        document.add_paragraph(f"Answer: {key}" * answer_line)

    assert saved() == READ


def test_line_breaks_and_options_on_one_line(document, saved):
    document.add_paragraph("1. Where is the depot?\nA) Lima\nB) Oslo\nC) Rome\nAnswer: B")
    document.add_paragraph("2. When does it open?")
    paragraph = document.add_paragraph()
    paragraph.add_run("a) Six").bold = True
    paragraph.add_run("\tb) Never")

    assert saved() == READ


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Question", "A", "B", "C", "Answer"],
            ["Where is the depot?", "Lima", "Oslo", "Rome", "B"],
            ["When does it open?", "Six", "Never", "", "A"],
        ],
        [
            ["No.", "Question", "Answer"],
            ["1", "Where is the depot?\nA. Lima\nB. Oslo\nC. Rome", "B"],
            ["2", "When does it open?\nA. Six\nB. Never", "A"],
        ],
        [
            ["1.", "Where is the depot?", "", ""],
            ["a.", "Lima", "c.", "Rome"],
            ["b.", "Oslo", "", ""],
            ["ANS:", "B", "", ""],
            ["2.", "When does it open?\n*a. Six\nb. Never", "", ""],
        ],
    ],
)
def test_tables(document, saved, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text

    assert saved() == READ


def test_options_read_as_a_student_sees_them(document, saved):
    document.add_paragraph("1. How many?")
    document.add_paragraph("A) 10").add_run("3").font.superscript = True
    struck = document.add_paragraph("B) ")
    struck.add_run("20").font.strike = True
    struck.add_run("25")
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    document.add_paragraph("C) ")._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{half}</m:oMath>"))

    assert saved() == [("How many?", ["10^3", "25", "1/2"], None)]


def test_a_picture_sets_its_question_aside(document, saved, examples):
    document.add_paragraph("1. What is this?")
    document.add_picture(str(examples.parent / "docs" / "images" / "graph.png"))
    document.add_paragraph("A) A graph\nB) A van\n2. Which?\nA) x\nB) y")

    assert [isinstance(found, UnjudgeableError) for found in saved()] == [True, False]


def test_an_archive_that_is_no_document_is_refused(write):
    with pytest.raises(InputError, match="not a Word document"):
        read(write("a.docx", b"PK\x05\x06" + bytes(18)))
