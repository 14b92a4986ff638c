from langchain_core.documents import Document
from scripted import Scripted

from ruleout import verify
from ruleout.views.verification_page import verification_page

MARKUP = "<img src=x onerror=alert(1)> & </p> are text."
TEXT = f"Hello!\n\nThe depot is in Oslo. Staff get 52 days of leave.\n\n{MARKUP}"


def test_each_claim_is_marked_beside_its_evidence(visit):
    source = Document("The depot is in Oslo. Staff get 25 days of leave.", metadata={"source": "<b>.pdf", "page": 4})
    checked = verify(TEXT, context=source, question=MARKUP, model=Scripted())

    page = visit(verification_page(checked))

    marks, evidence = page.locator(".text mark"), page.locator("#claim-2")
    assert marks.all_inner_texts() == ["The depot is in Oslo.", "Staff get 52 days of leave.", MARKUP]
    assert [mark.get_attribute("title") for mark in marks.all()] == ["entailed", "contradicted", "unknown"]
    assert page.locator(".text").first.inner_text() == "Hello!"
    assert evidence.locator("mark").inner_text() == "Staff get 25 days of leave."
    assert evidence.locator("figcaption").inner_text() == "<b>.pdf, page 4"
    beside = page.locator(".text").nth(1).bounding_box()
    assert evidence.bounding_box()["x"] >= beside["x"] + beside["width"]
    assert "Not grounded" in checked._repr_html_()
