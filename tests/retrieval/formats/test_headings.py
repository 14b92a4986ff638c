"""Headings that are known only by their looks."""

import docx
import pytest
from retrieval.formats.pdfs import Text, pdf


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


def test_a_larger_line_in_bold_stands_above_a_smaller_one(read):
    document = docx.Document()
    for text, size in [("Staff rules", 20), ("Contractors", 14), ("Leave", 11)]:
        run = document.add_paragraph().add_run(text)
        run.bold, run.font.size = True, docx.shared.Pt(size)
    document.add_paragraph("They get 10 days.")

    assert read("a.docx", document) == [("Staff rules > Contractors > Leave", "They get 10 days.")]
