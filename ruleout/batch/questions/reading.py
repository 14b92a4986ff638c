"""Chooses the reader for a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from ruleout.batch.questions import gift
from ruleout.batch.questions.assembly import assemble
from ruleout.batch.questions.bank import Bank, Entry, Row, Table
from ruleout.batch.questions.blackboard import is_blackboard, read_blackboard
from ruleout.batch.questions.headers import names_a_question
from ruleout.batch.questions.json_files import read_json
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.markup import decode_html
from ruleout.batch.questions.moodle_xml import read_moodle_xml
from ruleout.batch.questions.spreadsheets import has_header, read_tables
from ruleout.batch.questions.typed.lines import Document, text_document
from ruleout.batch.questions.typed.reader import read_typed
from ruleout.batch.questions.typed.tokens import token_of
from ruleout.errors import InputError
from ruleout.files.sheets import WORKBOOK_SUFFIXES, Sheet, read_sheets, separated_sheet
from ruleout.files.text import read_with_encoding

MOST_QUESTIONS = 500_000
MOST_LINES = 1_000_000
WORD_SUFFIXES = (".docx", ".docm")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".rmd", ".qmd")
_FORMATS = {
    **dict.fromkeys((".csv", ".tsv", *WORKBOOK_SUFFIXES), "table"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".aiken", *WORD_SUFFIXES), "typed"),
    ".gift": "gift",
    ".xml": "xml",
}
_TO_BE_CONVERTED = {
    ".xls .xlsb .ods .numbers": "save it as XLSX or CSV",
    ".doc .odt .rtf .pages": "save it as DOCX or plain text",
    ".pdf .ppt .pptx .html .htm": "copy its questions into a Word or text file",
    ".zip .mbz .imscc .qti .h5p": "export the quiz as Moodle XML, GIFT, Aiken or CSV",
    ".yaml .yml .toml": "convert it to JSON",
}
_SAMPLE = 50_000  # characters that a format is recognised by
_SEPARATED = re.compile(r"\?\"?[,;|\t]|\t.*\t|\|.*\||(?:[,;]\S[^,;]*){2}|\?[^\w\s]\S+[^\w\s]\S")
_NO_TYPED_QUESTIONS = (
    'No questions were found. Type each as "1. Question", with options such as "A) ..." on the lines below and a line '
    '"Answer: B"; or type one question a line, ending in a question mark.'
)


def read_questions(path: Path, layout: Layout | None = None) -> list[Row]:
    return read_bank(path, layout).rows


def read_bank(path: Path, layout: Layout | None = None) -> Bank:
    layout, suffix = layout or Layout(), path.suffix.lower()
    for suffixes, advice in _TO_BE_CONVERTED.items():
        if suffix in suffixes.split():
            raise InputError(f"Cannot read questions from {path}; {advice}.")
    notes: list[str] = []
    text = "" if suffix in (*WORKBOOK_SUFFIXES, *WORD_SUFFIXES) else _text(path, notes)
    format = _FORMATS.get(suffix) or _recognised(text[:_SAMPLE], path, layout)
    source = _source(path, text, format, layout)
    try:
        entries, tables = _entries(source, format, layout, notes)
        _check_count(len(entries))
        rows = assemble(entries, layout, notes)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not rows:
        raise InputError(f"{path} has no questions.")
    return Bank(rows, tables, list(dict.fromkeys(notes)))


def _text(path: Path, notes: list[str]) -> str:
    text, encoding = read_with_encoding(path)
    if not encoding.lower().startswith("utf") and (odd := re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text)):
        notes.append(f"It is not UTF-8, and is read as {encoding}. If {odd[0]!r} is misspelt, save it as UTF-8.")
    return _unfenced(text)


def _unfenced(text: str) -> str:
    """A file that was copied from a chat may stand in a code fence, perhaps between a few words of the reply."""
    parts = re.split(r"(?m)^```\w* *$", text, maxsplit=3) if text.count("```") == 2 else []
    if len(parts) != 3:
        return text
    before, inside, after = parts
    if (before + after).strip() and (_typed_signs(before + after) or not _typed_signs(inside)):
        return text
    return "\n" * before.count("\n") + inside


def _typed_signs(text: str, markdown: bool = False) -> int:
    """How many questions it seems to have, by its answer lines or its options."""
    tokens = [token_of(line) for line in text_document(text[:_SAMPLE], markdown).lines]
    options = sum(token.places.get("letter") == 1 or "box" in token.places for token in tokens)
    return max(options, sum(token.kind == "answer" for token in tokens))


def _recognised(text: str, path: Path, layout: Layout) -> str:
    """The format of a file whose name does not tell."""
    markdown = path.suffix.lower() in _MARKDOWN_SUFFIXES
    if re.match(r'\s*+(?:\[\s*+)?\{\s*+"', text):
        return "json"
    if re.match(r"\s*+<(?:\?xml|quiz>)", text):
        return "xml"
    if (layout.column or layout.separator) and not markdown:
        return "table"
    lines = [line for line in text_document(text, markdown).lines if line.text and not line.code]
    texts, typed = [line.text for line in lines], _typed_signs(text, markdown)
    if len(gift.ANSWERS.findall("\n".join(texts))) > typed and not (markdown and typed):
        return "gift"
    if not typed and re.search(r'^\{"', text, re.M):
        return "json"
    if markdown or any("|" in text and re.fullmatch(r"[\s|:-]+", text) for text in texts):
        return "typed"
    if _begins_as_a_table(texts, path, layout, one_column_will_do=not typed):
        return "table"
    # Without a header it is refused, but with advice about columns.
    numbered = any(token.kind == "number" and token.style != "1\t" for token in map(token_of, lines[:10]))
    separated = 2 * sum(bool(_SEPARATED.search(text[:1000])) for text in texts) >= len(texts)
    return "table" if separated and not typed and not numbered else "typed"


def _begins_as_a_table(texts: list[str], path: Path, layout: Layout, one_column_will_do: bool) -> bool:
    try:
        rows = separated_sheet("\n".join(texts[:40]), path).rows
    except InputError:  # A quoted cell may go on past these lines.
        rows = [re.split("[,;|\t]", text) for text in texts[:3]]
    if all(len(row) == 1 for row in rows):
        return one_column_will_do and any(map(names_a_question, texts[:1]))
    # "Question 1" and a tab begin a typed question.
    headers = [row for row in rows if len(row) > 1 and not row[0][-1:].isdigit()]
    return is_blackboard(rows) or has_header(Sheet("", headers), layout)


def _source(path: Path, text: str, format: str, layout: Layout) -> str | list[Sheet] | Document:
    """What the format's reader takes. Errors here name the file themselves."""
    suffix = path.suffix.lower()
    if suffix in WORD_SUFFIXES:
        from ruleout.batch.questions.typed.word import word_document

        return word_document(path)
    if format == "table":
        return read_sheets(path) if suffix in WORKBOOK_SUFFIXES else [separated_sheet(text, path, layout.separator)]
    if format == "typed":
        if text.count("\n") > MOST_LINES:
            raise InputError(f"{path} has more than the limit of {MOST_LINES:,} lines; split it.")
        return text_document(text, suffix in _MARKDOWN_SUFFIXES)
    return text


def _entries(
    source: str | list[Sheet] | Document, format: str, layout: Layout, notes: list[str]
) -> tuple[list[Entry], list[Table]]:
    if isinstance(source, Document):
        return _of_document(source, layout, notes), []
    if isinstance(source, list):
        return _of_sheets(source, layout, notes)
    if format == "json":
        _check_count(source.count("\n{"))
        entries = read_json(source, layout, notes)
        decode_html(entries)
        return entries, []
    return (gift.read_gift(source) if format == "gift" else read_moodle_xml(source)), []


def _of_sheets(sheets: Sequence[Sheet], layout: Layout, notes: list[str]) -> tuple[list[Entry], list[Table]]:
    _check_count(sum(bool(row) for sheet in sheets for row in sheet.rows))
    filled = [sheet for sheet in sheets if any(sheet.rows)]
    entries: list[Entry] = []
    tables: list[Table] = []
    if len(filled) == 1 and not layout.column and layout.header is None:
        if is_blackboard(filled[0].rows):
            entries = read_blackboard(filled[0].rows)
        elif all(len(row) < 2 for row in filled[0].rows) and not has_header(filled[0], layout):
            # A typed quiz that was pasted into one column.
            text = "\n".join("".join(row).replace("\n", " ") for row in filled[0].rows)
            if not re.search(r"(?i)question[^\w\s]\S", text[:200]):
                entries = read_typed(text_document(text, markdown=False).lines, notes)
    if not entries:
        entries, tables = read_tables(sheets, layout, notes)
    decode_html(entries)
    return entries, tables


def _of_document(document: Document, layout: Layout, notes: list[str]) -> list[Entry]:
    """The questions are either typed, or the rows of tables."""
    table_notes: list[str] = []
    tabled: list[Entry] = []
    refusal = InputError(_NO_TYPED_QUESTIONS)
    if any(has_header(sheet, layout) for sheet in document.tables):
        try:
            tabled = read_tables(document.tables, layout, table_notes)[0]
        except InputError as error:  # It may be only a table of keys or of marks.
            refusal = error
    typed_notes: list[str] = []
    typed = read_typed(document.lines, typed_notes)
    if sum(map(_is_whole, tabled)) >= max(sum(map(_is_whole, typed)), 1):
        notes += table_notes
        return tabled
    if not typed and any(line.text for line in document.lines):
        raise refusal
    notes += typed_notes
    decode_html(typed)
    return typed


def _is_whole(entry: Entry) -> int:
    return 0 if entry.fault else 1 + bool(entry.options)


def _check_count(count: int) -> None:
    if count > MOST_QUESTIONS:
        raise InputError(f"It has more than the limit of {MOST_QUESTIONS:,} questions; split it.")
