import pytest
from openpyxl import Workbook
from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf

from ruleout.cli import batch as command
from ruleout.graphs.eliminator import make_tools


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes or, as a workbook, {sheet: rows}. A cell may be (value, number format)."""

    def save(name, content):
        path = tmp_path / name
        if not isinstance(content, dict):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return path
        book = Workbook()
        book.remove(book.active)
        for title, rows in content.items():
            sheet = book.create_sheet(title)
            for number, row in enumerate(rows, 1):
                for column, given in enumerate(row, 1):
                    value, number_format = given if isinstance(given, tuple) else (given, "General")
                    sheet.cell(number, column, value).number_format = number_format
        book.save(path)
        return path

    return save


@pytest.fixture
def model(monkeypatch):
    """`ruleout batch` gets a model that believes in Oslo, and a shelf that says so."""
    scripted = Scripted({"Oslo": 50}, lambda premise, _: ENTAILED if premise == "Oslo" else CONTRADICTED)

    def scripted_tools(**keywords):
        scripted.tools = make_tools(**{**keywords, "model": scripted, "retriever": Shelf()})
        return scripted.tools

    monkeypatch.setattr(command, "make_tools", scripted_tools)
    return scripted
