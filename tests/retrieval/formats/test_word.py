"""DOCX."""

import re

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from retrieval.formats.documents import HOTEL_ROWS, HOTELS, filled, left_out, members_of, with_xml, zipped


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def term(tag, text):
    return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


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
        ("Leave > Employees > New parents", "They also get:\n- a hamper\n- 20 weeks"),
        *(("Leave > Contractors", text) for text in ["10 days", HOTEL_ROWS]),
    ]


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


@pytest.mark.parametrize(
    ("xml", "seen"),
    [
        (f"<m:oMath><m:f>{term('num', '3')}{term('den', '4')}</m:f></m:oMath>", "3/4"),
        (f"{run('1')}<m:oMath><m:f>{term('num', '3')}{term('den', '4')}</m:f></m:oMath>", "1 3/4"),
        (f"<m:oMath><m:f>{term('num', 'a+b')}{term('den', '2')}</m:f></m:oMath>", "(a+b)/2"),
        (f"<m:oMath><m:sSup>{term('e', '2')}{term('sup', 'n+1')}</m:sSup></m:oMath>", "2^(n+1)"),
        (f"<m:oMath><m:rad><m:deg/>{term('e', '5')}</m:rad></m:oMath>", "√5"),
        (run("10") + run("-", RAISED) + run("6", RAISED), "10^-6"),
        (run("21") + run("st", RAISED), "21st"),
        (run("101") + run("2", LOWERED), "101_2"),
        (symbol("Symbol", "F0B3") + run("5"), "≥5"),
        (run("5 ") + run("W", '<w:rFonts w:ascii="Symbol"/>'), "5 Ω"),
        (symbol("Wingdings", "F0FE"), "☑"),
        (run("7", '<w:rStyle w:val="Draft"/>') + run("8"), "8"),
        (
            f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Type')}</w:sdtContent></w:sdt>{run('9')}",
            "9",
        ),
    ],
)
def test_a_run_is_read_as_it_is_seen(read, xml, seen):
    document = docx.Document()
    hidden, draft = (document.styles.add_style(name, 2) for name in ("Unseen", "Draft"))
    hidden.font.hidden, draft.base_style = True, hidden

    with_xml(run("It is ") + xml + run(" here."), document=document)

    assert read("a.docx", document) == [("", f"It is {seen} here.")]


@pytest.mark.parametrize(
    "xml", [symbol("Odd Signs", "F041"), '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>']
)
def test_a_sentence_that_cannot_be_read_is_left_out_and_named(read, tmp_path, xml):
    assert read("a.docx", with_xml(run("Shake it. Give 5 ") + xml + run("g."))) == [("", "Shake it.")]
    assert '"Give 5 …g."' in left_out(tmp_path / "a.docx")


def test_steps_keep_the_numbers_that_word_gives_them(read):
    document = docx.Document()
    for text, style in [("Stop.", "List Number"), ("at once", "List Bullet 2"), ("Look.", "List Number")]:
        document.add_paragraph(text, style)
    document.add_paragraph("Then, if all is clear:")
    document.add_paragraph("Go.", "List Number")

    assert read("a.docx", document) == [
        ("", "1. Stop.\n   - at once\n2. Look."),
        ("", "Then, if all is clear:\n3. Go."),
    ]


def test_a_footnote_follows_the_paragraph_that_cites_it(read):
    cited = f'{run("Staff get 25")}<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="7"/></w:r>{run(" days.")}'
    members = members_of(with_xml(cited, run("Ask first.")))
    members["word/footnotes.xml"] = (
        f'<w:footnotes {nsdecls("w")}><w:footnote w:id="7"><w:p>{run("Pro rata.")}</w:p></w:footnote></w:footnotes>'
    )

    assert [text for _, text in read("a.docx", zipped(members))] == [
        "Staff get 25 [1] days.",
        "[1] Pro rata.",
        "Ask first.",
    ]


def test_a_strict_file_reads_as_any_other(read):
    document = with_xml(run("It is 2") + run("8", RAISED) + run(" bytes."))
    strict = {
        name: re.sub(
            rb"schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006/", rb"purl.oclc.org/ooxml/\1/", xml
        )
        for name, xml in members_of(document).items()
    }

    assert read("a.docx", zipped(strict)) == [("", "It is 2^8 bytes.")]


def test_a_deleted_row_is_not_read_and_a_table_in_a_cell_keeps_its_header(read):
    document = docx.Document()
    table = filled(document.add_table(3, 2), [("Fee", "£8"), ("Fee", "£9"), ("Hours", "")])
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {nsdecls('w')}/>"))
    filled(table.cell(2, 1).add_table(2, 3), [("Day", "From", "To"), ("Mon", "9", "5")])
    [(_, text)] = read("a.docx", document)

    assert re.findall(r"\w+", text) == ["Fee", "9", "Hours", "Day", "From", "To", "Mon", "9", "5"]
