"""PDF. A page holds only placed characters, from which the modules of `layout` rebuild what its author wrote."""

import threading
from pathlib import Path

import pypdfium2  # type: ignore[import-untyped]

from ruleout.errors import InputError
from ruleout.retrieval.formats.layout.lines import Page, read_page
from ruleout.retrieval.formats.layout.margins import without_margins
from ruleout.retrieval.formats.layout.order import by_rows, with_values
from ruleout.retrieval.formats.layout.paragraphs import blocks_of
from ruleout.retrieval.formats.reading import Reading, reading_of, textless

MOST_PAGES = 20_000
_OCR = "run OCR first"
_pdfium = threading.Lock()  # It is not thread-safe, even across documents.


def read(path: Path) -> Reading:
    pages, notices = without_margins(_pages(path))
    if not any(page.lines for page in pages):
        raise InputError(f"it has no text; if it is a scan, {_OCR}")
    empty = textless("page", [page.number for page in pages if not page.lines])
    return reading_of([blocks_of(pages), notices], empty and f"{empty}; if scanned, {_OCR}")


def _pages(path: Path) -> list[Page]:
    content = path.read_bytes()
    with _pdfium:
        try:
            document = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            cause = "it is encrypted; save it without a password" if locked else "it is damaged, or is not a PDF file"
            raise InputError(cause) from error
        with document:
            if len(document) > MOST_PAGES:
                raise InputError(f"it has more than the limit of {MOST_PAGES:,} pages")
            if document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            return [_page(document, number) for number in range(1, len(document) + 1)]


def _page(document: pypdfium2.PdfDocument, number: int) -> Page:
    try:
        page, values = read_page(document[number - 1], number)
    except pypdfium2.PdfiumError:  # One damaged page does not cost the others.
        return Page(number, 0, 0, [])
    return page._replace(lines=with_values(by_rows(page.lines), values))
