"""From placed characters back to paragraphs, headings and tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from retrieval.formats.pdfs import Field, Rule, Text, column, pdf, wrapped

from ruleout import DocumentRetriever
from ruleout.language.quotes import quoted, sentence_quotes
from ruleout.retrieval.formats import pdf as reader
from ruleout.retrieval.formats.registry import read_document
from ruleout.retrieval.pages import PAGE_TURNS, quote_place

LEAVE = (
    "Employees get 25 days of leave a year, which they may take in half days if their manager agrees. "
    "Days that are left in December lapse at the end of March. Nobody is paid for leave that has lapsed."
)
TRAVEL = (
    "Trains are booked through the agency at least two weeks ahead, and always in second class. "
    "A flight needs the approval of a director, who will ask why the train would not have done."
)


def test_a_pdf_of_plain_text_gives_the_passages_of_that_text(read):
    paragraphs = ["Staff Handbook", LEAVE, "Travel", TRAVEL]

    assert read("a.pdf", pdf(column(wrapped(*paragraphs)))) == read("a.txt", "\n\n".join(paragraphs))


def test_a_page_that_is_turned_reads_the_same(read):
    assert read("a.pdf", pdf(column(wrapped(LEAVE, TRAVEL)), sideways=True)) == [("", LEAVE), ("", TRAVEL)]


def test_headings_nest_by_size_and_weight(read):
    page = [Text("Leave", 120, size=18), Text("Employees", 160, bold=True), *column(wrapped(LEAVE), 180)]
    page += [Text("Contractors", 240, bold=True), Text("10 days", 260)]

    assert read("a.pdf", pdf(page)) == [("Leave > Employees", LEAVE), ("Leave > Contractors", "10 days")]


def test_an_indent_or_a_short_line_parts_paragraphs_that_no_gap_does(read):
    lines = [*wrapped(LEAVE)[:-1], *wrapped(f"   {TRAVEL}")[:-1], *wrapped(LEAVE)]

    assert read("a.pdf", pdf(column(lines))) == [("", LEAVE), ("", TRAVEL), ("", LEAVE)]


def test_ligatures_and_broken_words_are_mended_and_real_hyphens_stay(read):
    lines = ["The ﬁrst ﬂoor is kept for the depart-", "ment that looks after all the long-"]
    lines += ["term contracts of both the pre-", "and post-war buildings in north-", "West Ham."]

    assert read("a.pdf", pdf(column(lines)))[0][1] == (
        "The first floor is kept for the department that looks after all the long-term contracts "
        "of both the pre- and post-war buildings in north-West Ham."
    )


def test_a_paragraph_goes_on_in_the_next_column(read):
    lines = wrapped(LEAVE, TRAVEL, LEAVE, TRAVEL, LEAVE, width=34)
    page = [*column(lines[:18]), *column(lines[18:], x=320)]

    assert [text for _, text in read("a.pdf", pdf(page))] == [LEAVE, TRAVEL, LEAVE, TRAVEL, LEAVE]


@pytest.mark.parametrize("split", [1, 2])
def test_a_paragraph_that_crosses_pages_is_whole_and_each_quote_has_its_own_page(tmp_path, split):
    lines = wrapped(LEAVE)
    pages = [column(wrapped(TRAVEL)) + column(lines[:split], 680), column(lines[split:])]
    for number, page in enumerate(pages, 1):
        page += [Text("Acme Ltd", 40), Text(f"Handbook, sheet {number}", 40, 400), Text(f"- {number} -", 760, 290)]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))

    passages = read_document(tmp_path / "a.pdf").passages[::-1]
    found = DocumentRetriever.from_paths([tmp_path]).invoke("days of leave")[0]
    places = {quoted(quote).split()[0]: quote_place(quote) for quote in sentence_quotes(passages[:1])}

    assert [passage["text"] for passage in passages] == [LEAVE, TRAVEL]
    assert {word: page for word, (page, _) in places.items()} == {"Employees": 1, "Days": 3 - split, "Nobody": 2}
    assert places["Nobody"][1] == {}
    assert found.metadata[PAGE_TURNS] == passages[0]["metadata"][PAGE_TURNS]


def test_what_only_looks_like_a_running_header_stays(read):
    pages = [[Text(f"Site {n} closes at nine.", 60), Text("This is for contractors only.", 760)] for n in (1, 2, 3)]

    assert [text for _, text in read("a.pdf", pdf(*pages))] == [
        *(f"Site {n} closes at nine." for n in (1, 2, 3)),
        "This is for contractors only.",
    ]


def test_a_table_row_keeps_its_headers_on_the_next_page_too(read):
    def row(y, *cells):
        return [text for n, cell in enumerate(cells) for text in column(cell.split("\n"), y, x=72 + 150 * n)]

    first = [*column(wrapped(TRAVEL), 560), *row(620, "City", "Hotel", "Note"), *row(640, "Oslo", "180 euros", "")]
    first += row(660, "New York and\nits suburbs", "300 euros", "Book early")

    assert [text for _, text in read("a.pdf", pdf(first, row(120, "Lima", "", "Ask first")))][1:] == [
        "| City | Hotel | Note |\n| --- | --- | --- |\n| Oslo | 180 euros |  |\n"
        "| New York and its suburbs | 300 euros | Book early |\n| Lima |  | Ask first |"
    ]


def test_cells_that_nearly_touch_are_still_apart(read):
    rows = [("Type of staff", "Days of leave"), ("New employees", "25 a year"), ("Old employees", "30 a year")]
    page = [Text(cell, 120 + 12 * y, 72 + 90 * x) for y, row in enumerate(rows) for x, cell in enumerate(row)]

    assert read("a.pdf", pdf(page)) == [("", "\n".join(f"| {name} | {days} |" for name, days in rows))]


def test_a_number_in_a_table_at_the_edge_of_a_page_is_no_page_number(read):
    rows = [("Role", "Days"), ("Employee", "25"), ("Contractor", "10")]
    page = [Text(cell, 700 + 20 * y, 72 + 150 * x) for y, row in enumerate(rows) for x, cell in enumerate(row)]

    assert read("a.pdf", pdf(page)) == [("", "| Role | Days |\n| Employee | 25 |\n| Contractor | 10 |")]


STOCK = [("Part name", "Bin", "Sent", "Left"), ("Bolt", "K2", "31", ""), ("", "K7", "", "8"), ("Nut", "", "5", "17")]
STOCK += [("Washer", "M1", "7", "2")]


@pytest.mark.parametrize("spacing", [12, 20])
@pytest.mark.parametrize("by_column", [False, True])
def test_a_value_stays_under_its_header_however_the_table_is_drawn(read, by_column, spacing):
    cells = [
        Text(cell, 160 + spacing * y, left)
        for y, row in enumerate(STOCK)
        for left, cell in zip((72, 132, 200, 260), row, strict=True)
        if cell
    ]
    page = [
        Text("This is the stock.", 120),
        *sorted(cells, key=lambda cell: cell.x * by_column),
        Text("Count it.", 300),
    ]
    rows = ["| " + " | ".join(row) + " |" for row in [STOCK[0], ["---"] * 4, *STOCK[1:]]]

    assert [text for _, text in read("a.pdf", pdf(page))] == ["This is the stock.", "\n".join(rows), "Count it."]


def test_a_line_close_above_a_table_is_not_its_first_cell(read):
    page = [*column(["The fees are:", "Vans"]), Text("20", 132, 200), Text("Cars", 144), Text("9", 144, 200)]

    assert read("a.pdf", pdf(page)) == [("", "The fees are:\n| Vans | 20 |\n| Cars | 9 |")]


@pytest.mark.parametrize(
    ("parts", "seen"),
    [
        ([Text("10", 120, 108), Text("-5", 116, 120, size=7)], "10^-5"),
        ([Text("CO", 120, 108), Text("2", 122, 120, size=7)], "CO2"),
        ([Text("4045", 120, 108), Rule(117, 108, 120)], "45"),
        ([Text("4045", 120, 108), Rule(121.5, 108, 120)], "4045"),
        ([Text("4045", 120, 108), Rule(117, 20, 400)], "4045"),
        ([Text("3", 113, 114), Rule(117, 110, 124), Text("16", 127, 111)], "3/16"),
    ],
)
def test_raised_struck_and_stacked_text_is_read_as_it_is_seen(read, parts, seen):
    assert read("a.pdf", pdf([Text("It is", 120), *parts, Text("in all.", 120, 136)])) == [
        ("", f"It is {seen} in all.")
    ]


@pytest.mark.parametrize("number", [Text("1", 697, size=6), Text("1", 700)])
def test_a_footnote_stands_under_the_heading_of_the_text_that_cites_it(read, number):
    page = [Text("Staff", 120, size=16), Text("They get 25 days.", 150), Text("1", 146, 174, size=6)]
    page += [Text("Interns", 200, size=16), Text("They get 10 days.", 230), number, Text("Or 30 at fifty.", 700, 83)]

    assert read("a.pdf", pdf(page)) == [
        ("Staff", "They get 25 days.^1"),
        ("Staff", "[1] Or 30 at fifty."),
        ("Interns", "They get 10 days."),
    ]


def test_numbers_set_to_the_right_stay_under_headers_set_to_the_left(read):
    rows = [("Depot", "Vans", "Cars"), ("Oslo", "14", "6"), ("Lima", "9", ""), ("Bern", "", "21")]
    page = [
        Text(cell, 120 + 14 * y, 72 + 100 * x + (90 - 6 * len(cell)) * cell.isdigit())
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell
    ]

    assert read("a.pdf", pdf(page))[0][1].endswith("| --- |\n| Oslo | 14 | 6 |\n| Lima | 9 |  |\n| Bern |  | 21 |")


def test_a_forms_values_stand_with_their_labels(read):
    page = [Text("Deposit:", 120), Text("Pets are allowed.", 160, 90), Text("Code:", 200), Text("Sign below.", 240)]
    page += [Field("/FT /Tx /V (400 euros)", 120, 200), Field("/FT /Btn /V /Off /AS /Off", 160, 72, 12)]
    page += [Field("/FT /Tx /V (hidden) /F 2", 200, 200), Field("/FT /Tx /V (secret) /Ff 8192", 200, 320)]

    assert [text for _, text in read("a.pdf", pdf(page))] == [
        "Deposit: 400 euros",
        "☐ Pets are allowed.",
        "Code:\n\nSign below.",
    ]


def test_a_part_with_wider_spacing_keeps_its_paragraphs(read):
    wide = [Text(line, 300 + 22 * number) for number, line in enumerate(wrapped(TRAVEL))]

    assert read("a.pdf", pdf([*column(wrapped(LEAVE, LEAVE, LEAVE)), *wide]))[3:] == [("", TRAVEL)]


def test_a_table_of_contents_is_dropped_and_a_price_list_is_not(read):
    def listed(title):
        return pdf(column([title, "", *(f"Item {'.' * 20} {number}" for number in (2, 3, 3, 9))]))

    assert read("a.pdf", listed("Contents")) == [("", "Contents")]
    assert "Item: 9" in read("a.pdf", listed("Prices"))[-1][1]


def test_scans_locked_files_and_textless_pages_are_named(tmp_path):
    text, stamped = column(wrapped(LEAVE)), [Text("Page 3", 760)]
    (tmp_path / "broken.pdf").write_bytes(pdf(text)[:200])
    (tmp_path / "locked.pdf").write_bytes(pdf(text, encrypted=True))
    (tmp_path / "mixed.pdf").write_bytes(pdf(text, [], stamped, text, []))
    (tmp_path / "scan.pdf").write_bytes(pdf([], []))
    retriever = DocumentRetriever.from_paths([tmp_path])

    assert [found.metadata["page"] for found in retriever.invoke("leave")] == [1, 4]
    assert retriever.collection.skipped == [
        "Skipped broken.pdf: it is damaged, or is not a PDF file.",
        "Skipped locked.pdf: it is encrypted; save it without a password.",
        "Skipped part of mixed.pdf: pages 2-3, 5 have no text; if scanned, run OCR first.",
        "Skipped scan.pdf: it has no text; if it is a scan, run OCR first.",
    ]


placed = st.builds(
    Text,
    st.lists(st.sampled_from(["Alpha", "beta", "gamma:", "end.", "•", "1.", "42", "co-", "Depot"]), min_size=1).map(
        " ".join
    ),
    st.integers(10, 30).map(lambda row: 12 * row),
    st.sampled_from([72, 90, 250, 400]),
    st.sampled_from([8, 10, 10, 16]),
    st.booleans(),
)


@given(st.lists(st.lists(placed, max_size=12), min_size=1, max_size=3))
def test_no_layout_loses_a_word(tmp_path_factory, pages):
    path = tmp_path_factory.getbasetemp() / "any.pdf"
    path.write_bytes(pdf(*pages, [Text("The last page.", 400)]))
    drawn = {word for page in reader._pages(path) for line in page.lines for word in line.text.split()}
    found = " ".join(f"{passage['heading']} {passage['text']}" for passage in read_document(path).passages)

    assert all(word in found for word in drawn & {"Alpha", "beta", "Depot", "42"})
