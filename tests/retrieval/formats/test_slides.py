"""PPTX."""

import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from retrieval.formats.documents import HOTEL_ROWS, HOTELS, filled, members_of, zipped

from ruleout.retrieval.formats.registry import read_document


def test_slides_have_their_number_title_tables_and_notes(tmp_path):
    deck = pptx.Presentation()
    cover, leave, _, hotels, old = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 1, 6, 5, 5))
    cover.shapes.title.text, leave.shapes.title.text, hotels.shapes.title.text = "Induction", "Leave", "Hotels"
    leave.placeholders[1].text = "Staff: 25 days\nInterns: 10 days"
    leave.notes_slide.notes_text_frame.text = "Mention the form."
    filled(hotels.shapes.add_table(3, 2, 0, 0, 900, 900).table, HOTELS)
    hotels.shapes.add_group_shape().shapes.add_textbox(0, 999, 9, 9).text_frame.text = "Book early."
    old.shapes.title.text = "Staff get 20 days"
    old.element.set("show", "0")
    deck.save(tmp_path / "a.pptx")
    found = read_document(tmp_path / "a.pptx")

    assert [(passage["page"], passage["heading"], passage["text"]) for passage in found.passages][1:] == [
        (2, "Induction > Leave", "- Staff: 25 days\n- Interns: 10 days"),
        (2, "Induction > Leave", "Mention the form."),
        *((4, "Induction > Hotels", text) for text in [HOTEL_ROWS, "- Book early."]),
    ]
    assert found.left_out == "slide 3 has no text; hidden slides are not read (5)"


def slide_with(*boxes):
    """Each box is its text, its column and its row."""
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    for text, column, row in boxes:
        slide.shapes.add_textbox(1000 * column, 500 * row, 1050, 520).text_frame.text = text
    return deck


@pytest.mark.parametrize(
    ("boxes", "seen"),
    [
        ([("Vans", 0, 0), ("£9", 0, 3), ("Cars", 0, 2), ("£20", 0, 1)], "- Vans\n- £20\n- Cars\n- £9"),
        ([("£9", 1, 1), ("Vans", 0, 0), ("Cars", 0, 1), ("£20", 1, 0)], "| Vans | £20 |\n| Cars | £9 |"),
        (
            [("Vans", 0, 0), ("Cars", 1, 0), ("£9\nlot A", 1, 1), ("£20\nlot B", 0, 1)],
            "- Vans\n- £20\n- lot B\n- Cars\n- £9\n- lot A",
        ),
    ],
)
def test_boxes_are_read_by_their_places_and_not_by_their_age(read, boxes, seen):
    assert read("a.pptx", slide_with(*boxes)) == [("", seen)]


def test_a_line_is_read_as_it_is_seen(read):
    deck = slide_with(("", 0, 0))
    paragraph = deck.slides[0].shapes[0].text_frame.paragraphs[0]
    for text, style in [("40", {"strike": "sngStrike"}), ("45 m", {}), ("2", {"baseline": "30000"})]:
        run = paragraph.add_run()
        run.text = text
        run.font._element.attrib.update(style)
    paragraph._pPr.append(parse_xml(f'<a:buAutoNum {nsdecls("a")} type="arabicPeriod" startAt="3"/>'))

    assert read("a.pptx", deck) == [("", "3. 45 m^2")]


def test_a_box_with_an_equation_is_read(read):
    members = members_of(slide_with(("Mix in ", 0, 0)))
    terms = "<m:num><m:r><m:t>2</m:t></m:r></m:num><m:den><m:r><m:t>3</m:t></m:r></m:den>"
    equation = f'<x:m xmlns:x="urn:x" {nsdecls("m")}><m:oMath><m:f>{terms}</m:f></m:oMath></x:m>'
    xml = members["ppt/slides/slide1.xml"].decode().replace("</a:r>", f"</a:r>{equation}")
    xml = xml.replace("<p:sp>", '<mc:AlternateContent xmlns:mc="urn:mc"><mc:Choice><p:sp>')
    members["ppt/slides/slide1.xml"] = xml.replace("</p:sp>", "</p:sp></mc:Choice><mc:Fallback/></mc:AlternateContent>")

    assert read("a.pptx", zipped(members)) == [("", "- Mix in 2/3")]
