"""DOCX, PPTX, HTML and spreadsheets, made with the libraries that people make them with."""

import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from retrieval.formats.pdfs import Text, pdf
from scripted import Scripted

from ruleout import DocumentRetriever, solve
from ruleout.errors import InputError
from ruleout.files import archives
from ruleout.files import text as files
from ruleout.retrieval.formats import registry as reading
from ruleout.retrieval.formats.registry import read_document
from ruleout.views.page import result_page

HOTELS = [("City", "Hotel"), ("Oslo", "180 euros"), ("Lima", "90 euros")]
ROWS = ["City: Oslo; Hotel: 180 euros", "City: Lima; Hotel: 90 euros"]


def filled(table, rows):
    for number, texts in enumerate(rows):
        for column, text in enumerate(texts):
            table.cell(number, column).text = text
    return table


def html_table(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def test_a_docx_passage_keeps_its_title_headings_and_introduction(read):
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "Acme Ltd"
    document.add_heading("Leave", 0)
    document.add_heading("Employees", 1)
    document.add_paragraph("25 days")
    document.add_paragraph().add_run("New parents").bold = True
    document.add_paragraph("They also get:")
    document.add_paragraph("a hamper", "List Bullet")
    document.add_paragraph("20 weeks", "List Bullet")
    document.add_heading("Contractors", 1)
    document.add_paragraph("10 days")
    filled(document.add_table(3, 2), HOTELS)

    assert read("a.docx", document) == [
        ("Leave > Employees", "25 days"),
        ("Leave > Employees > New parents > They also get", "They also get:\n\na hamper\n\n20 weeks"),
        *(("Leave > Contractors", text) for text in ["10 days", *ROWS]),
    ]


@pytest.mark.parametrize(
    "heading", ["Contractors and agency workers on site", "Section 2: Contractors", "Who may sign?", "Contractors:"]
)
def test_a_rule_stands_under_the_last_line_in_bold(read, heading):
    lines = ["Employees", "They get 25 days.", heading, "They get 10 days.", "Table 1: Rates", "None carry over."]
    document = docx.Document()
    document.add_heading("Leave", 0)
    for number, line in enumerate(lines):
        document.add_paragraph().add_run(line).bold = number % 2 == 0
    page = "<h1>Leave</h1>" + "".join(f"<p>{line}" if n % 2 else f"<p><b>{line}</b>" for n, line in enumerate(lines))
    placed = [Text(line, 160 + 30 * number, bold=number % 2 == 0) for number, line in enumerate(lines)]
    # A label that ends in a colon is a part of the section above it.
    trail = "Leave > Employees > Contractors" if heading.endswith(":") else f"Leave > {heading}"

    for name, content in {
        "a.docx": document,
        "a.html": page,
        "a.pdf": pdf([Text("Leave", 120, size=18), *placed]),
    }.items():
        assert read(name, content)[-1] == (trail, "None carry over.")


@pytest.mark.parametrize(("between", "trail"), [("They get leave.", "Leave > Contractors"), (None, "Leave")])
def test_numbered_lines_in_bold_are_headings_if_each_has_text_under_it(read, between, trail):
    document = docx.Document()
    document.add_heading("Leave", 0)
    document.add_paragraph(style="List Number").add_run("Employees").bold = True
    document.add_paragraph(between)
    document.add_paragraph(style="List Number").add_run("Contractors").bold = True
    document.add_paragraph("Ask first.")

    assert read("a.docx", document)[-1] == (trail, "Ask first.")


def test_a_docx_is_read_as_if_its_changes_were_accepted(read):
    document = docx.Document()
    paragraph = """<w:p><w:r><w:t xml:space="preserve">Staff get </w:t></w:r>
        <w:del><w:r><w:delText>20</w:delText></w:r></w:del><w:ins><w:r><w:t>25</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>30</w:t></w:r>
        <w:hyperlink><w:r><w:tab/><w:t>days.</w:t></w:r></w:hyperlink>
        <w:r><w:pict><w:txbxContent><w:p><w:r><w:t>Ask first.</w:t></w:r></w:p></w:txbxContent></w:pict></w:r></w:p>"""
    document.element.body.insert(
        0, parse_xml(f"<w:sdt {nsdecls('w')}><w:sdtContent>{paragraph}</w:sdtContent></w:sdt>")
    )

    assert read("a.docx", document) == [("", "Staff get 25 days."), ("", "Ask first.")]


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
        assert found[-1] == ("Abroad", "Country: Peru; City: Cusco; Hotel: 70")


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([("Employees", "25 days"), ("Contractors", "10 days")], ("", "Contractors: 10 days")),
        ([("Team", "Head"), ("Sales", "Ann")], ("Team: Head", "Sales: Ann")),
        ([("City", "2024", "2025"), ("Oslo", "170", "180")], ("", "City: Oslo; 2024: 170; 2025: 180")),
        ([("", "Staff", "Interns"), ("Leave", "25", "10")], ("", "Leave; Staff: 25; Interns: 10")),
    ],
)
def test_a_first_row_labels_the_others_only_if_it_is_a_header(read, rows, last):
    assert read("a.html", html_table(rows))[-1] == last


def test_slides_have_their_number_title_tables_and_notes(tmp_path):
    deck = pptx.Presentation()
    cover, leave, _, hotels, old = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 1, 6, 5, 5))
    cover.shapes.title.text, leave.shapes.title.text, hotels.shapes.title.text = "Induction", "Leave", "Hotels"
    leave.placeholders[1].text = "Staff: 25 days\nInterns: 10 days"
    leave.notes_slide.notes_text_frame.text = "Mention the form."
    filled(hotels.shapes.add_table(3, 2, 0, 0, 900, 900).table, HOTELS)
    hotels.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame.text = "Book early."
    old.shapes.title.text = "Staff get 20 days"
    old.element.set("show", "0")
    deck.save(tmp_path / "a.pptx")
    found = read_document(tmp_path / "a.pptx")

    assert [(passage["page"], passage["heading"], passage["text"]) for passage in found.passages][1:] == [
        (2, "Induction > Leave", "Staff: 25 days\n\nInterns: 10 days"),
        (2, "Induction > Leave", "Mention the form."),
        *((4, "Induction > Hotels", text) for text in [*ROWS, "Book early."]),
    ]
    assert found.left_out == "slide 3 has no text; hidden slides are not read (5)"


def test_a_web_page_is_what_its_visitor_sees(read):
    page = """<title>Handbook</title><style>p {}</style><nav><a href=/>Home</a></nav>
        <table><tr><td><h2>Leave</h2><p>Staff get <del>20</del> <b>2</b>5&nbsp;days
        a year.<!-- 30 --><script>x()</script></p><p hidden>Old.</p><p style="display: none">Older.</p>
        <td><h2>Rooms</h2>Each has 9 m<sup>2</sup> &amp; a desk.<br><br>None has a sink.</table>"""

    assert read("a.html", page) == [
        ("Handbook > Leave", "Staff get 25 days a year."),
        ("Handbook > Rooms", "Each has 9 m^2 & a desk."),
        ("Handbook > Rooms", "None has a sink."),
    ]


def test_tags_that_are_never_closed_lose_nothing(read):
    assert len(read("a.html", "<div>It is so." * 3000)) == 3000


def test_the_end_of_a_long_list_keeps_what_stands_above_it(read):
    items = "".join(f"<li>item number {n} of the list" for n in range(50))
    heading, text = read("a.html", f"<p>These are never paid:<ul><li>Contractors<ul>{items}</ul></ul>")[-1]

    assert heading == "These are never paid > Contractors"
    assert text.endswith("item number 49 of the list")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "City,Hotel\nOslo,180 euros\nLima,90 euros\n"),
        ("a.CSV", "\ufeffCity;Hotel\r\n\r\nOslo;180 euros\r\n;\r\nLima;90 euros"),
        ("a.tsv", "City\tHotel\nOslo\t180 euros\nLima\t90 euros\n"),
    ],
)
def test_a_row_keeps_its_headers_however_the_file_was_saved(read, name, text):
    assert read(name, text) == [("", row) for row in ROWS]


def test_notes_above_a_table_are_not_taken_for_its_header(read):
    text = "Limits\nExported,2024-07-04\nCity,Hotel,Meals\nOslo,180,40\n"

    assert read("a.csv", text)[-1] == ("Limits > Exported: 2024-07-04", "City: Oslo; Hotel: 180; Meals: 40")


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
        *(("Travel > Limits", row) for row in ROWS),
        ("Travel", "Meal: Lunch; Share: 95%"),
        ("Travel", "Meal: Dinner; Share: 1/2"),
    ]
    assert found.left_out == "hidden sheets are not read (Old)"


@pytest.mark.parametrize(
    ("rows", "merged", "last"),
    [
        ("Who,Leave,Days|Interns,Annual,10|,Sick,5", "A2:A3", ("", "Who: Interns; Leave: Sick; Days: 5")),
        ("Leave,Staff,Interns|Sick,5", "B2:C2", ("", "Leave: Sick; Staff: 5; Interns: 5")),
        ("Leave,Interns|,Days,Pay|Sick,5,no", "A1:A2 B1:C1", ("", "Leave: Sick; Interns Days: 5; Interns Pay: no")),
        ("Owner,Ann|City,Hotel,Meals|Oslo,180,40", "B1:C1", ("Owner: Ann", "City: Oslo; Hotel: 180; Meals: 40")),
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

    assert (heading.removeprefix("Sheet").removeprefix(" > "), text) == last


def test_what_ruleout_wrote_earlier_is_not_evidence(tmp_path):
    result = solve("Where is the depot?", options=["Oslo", "Lima"], model=Scripted())
    (tmp_path / "page.html").write_text(result_page(result), encoding="utf-8")
    (tmp_path / "results.csv").write_text("question,ruleout_answer\nWhere is the depot?,Lima\n")
    (tmp_path / "sites.txt").write_text("The depot is in Oslo.")
    retriever = DocumentRetriever.from_paths([tmp_path])

    assert [found.metadata["source"] for found in retriever.invoke("depot")] == ["sites.txt"]
    assert retriever.collection.skipped == [
        "Skipped page.html: it is a page of results that ruleout wrote.",
        "Skipped results.csv: it holds results that ruleout wrote.",
    ]


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx"])
def test_an_office_file_that_cannot_be_read_says_why(read, tmp_path, monkeypatch, suffix):
    with zipfile.ZipFile(tmp_path / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("other.xml", " " * 5000)
    other = (tmp_path / "zip").read_bytes()

    for content, cause in [(b"\xd0\xcf\x11\xe0 locked", "encrypted"), (other[:40], "damaged"), (other, "damaged")]:
        with pytest.raises(InputError, match=cause):
            read(f"a{suffix}", content)
    monkeypatch.setattr(archives, "LARGEST_UNPACKED", 4000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(f"a{suffix}", other)


def test_a_file_beyond_a_limit_is_refused(read, tmp_path, monkeypatch):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(files.LARGEST_FILE + 1)
    monkeypatch.setattr(reading, "MOST_PASSAGES", 2)

    with pytest.raises(InputError, match="limit of 200 MB"):
        read_document(tmp_path / "a.pdf")
    with pytest.raises(InputError, match="limit of 2 passages"):
        read("a.txt", "One.\n\nTwo.\n\nThree.")
