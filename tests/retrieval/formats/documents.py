"""Builds small documents for the tests of the readers."""

import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ruleout.retrieval.formats.registry import read_document

HOTELS = [("City", "Hotel"), ("Oslo", "180 euros"), ("Lima", "90 euros")]
HOTEL_ROWS = "| City | Hotel |\n| Oslo | 180 euros |\n| Lima | 90 euros |"


def filled(table, rows):
    for number, texts in enumerate(rows):
        for column, text in enumerate(texts):
            table.cell(number, column).text = text
    return table


def html_table(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def with_xml(*paragraphs, document=None):
    """A Word document that ends in paragraphs with this XML in them."""
    document = document or docx.Document()
    for xml in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')} xmlns:o='urn:o'>{xml}</w:p>"))
    return document


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def members_of(document):
    document.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def left_out(path):
    return read_document(path).left_out
