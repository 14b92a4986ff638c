"""Chooses the reader for a file."""

import re
from pathlib import Path

from ruleout.batch.questions import aiken, gift
from ruleout.batch.questions.assembly import assemble
from ruleout.batch.questions.bank import Bank, Entry, Row, Table
from ruleout.batch.questions.json_files import read_json
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.spreadsheets import read_tables
from ruleout.errors import InputError
from ruleout.files.sheets import WORKBOOK_SUFFIXES, read_sheets
from ruleout.files.text import read_text

MOST_QUESTIONS = 500_000
_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", *WORKBOOK_SUFFIXES), "table"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    ".gift": "gift",
    ".aiken": "aiken",
}
_TO_BE_CONVERTED = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".xml")


def read_questions(path: Path, layout: Layout | None = None) -> list[Row]:
    return read_bank(path, layout).rows


def read_bank(path: Path, layout: Layout | None = None) -> Bank:
    layout, suffix = layout or Layout(), path.suffix.lower()
    if suffix in _TO_BE_CONVERTED:
        raise InputError(f"Cannot read questions from {path}; save it as XLSX, CSV, JSON, Aiken or GIFT.")
    text = "" if _FORMATS.get(suffix) == "table" else read_text(path)
    format = _FORMATS.get(suffix) or _recognised(text, layout)
    sheets = read_sheets(path, layout.separator) if format == "table" else []
    notes: list[str] = []
    tables: list[Table] = []
    try:
        _check_count(sum(bool(row) for sheet in sheets for row in sheet.rows))
        if format == "table":
            entries, tables = read_tables(sheets, layout, notes)
        else:
            entries = _text_entries(text, format, layout, notes)
        _check_count(len(entries))
        rows = assemble(entries, layout, notes)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not rows:
        raise InputError(f"{path} has no questions.")
    return Bank(rows, tables, list(dict.fromkeys(notes)))


def _recognised(text: str, layout: Layout) -> str:
    if re.search(r'\A\s*(?:\[\s*)?\{\s*"|^\{"', text, re.M):
        return "json"
    if layout.column or layout.separator:
        return "table"
    counts = {"gift": len(gift.ANSWERS.findall(text)), "aiken": len(aiken.ANSWER_LINE.findall(text))}
    return max(counts, key=lambda format: counts[format]) if any(counts.values()) else "table"


def _text_entries(text: str, format: str, layout: Layout, notes: list[str]) -> list[Entry]:
    if format == "json":
        _check_count(text.count("\n{"))
        return read_json(text, layout, notes)
    return gift.read_gift(text) if format == "gift" else aiken.read_aiken(text, notes)


def _check_count(count: int) -> None:
    if count > MOST_QUESTIONS:
        raise InputError(f"It has more than the limit of {MOST_QUESTIONS:,} questions; split it.")
