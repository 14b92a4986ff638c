"""Reads one document into passages, with the reader for its format."""

import logging
import traceback
from importlib import import_module
from pathlib import Path

from ruleout.errors import InputError, RuleoutError
from ruleout.files.text import check_size
from ruleout.retrieval.formats.reading import Reading

MOST_PASSAGES = 300_000
_logger = logging.getLogger(__name__)
# Modules of `formats`, imported on first use: their libraries take longer to load than an index does.
_READERS = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown", ".mdx"], "text"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xlsm"], "sheets"),
    **dict.fromkeys([".docx", ".docm"], "word"),
    **dict.fromkeys([".odt", ".odp", ".ods"], "opendocument"),
    ".pdf": "pdf",
    ".pptx": "slides",
    ".rtf": "rtf",
    ".epub": "epub",
    ".rst": "rst",
}
# anydoc opens them, but does not tell their hidden, deleted and raised text from the rest.
_OLD_OFFICE = (".doc", ".ppt", ".xls")


def is_plain_text(path: Path) -> bool:
    """Whether its format, if it has one, is text or Markdown."""
    return _READERS.get(path.suffix.lower(), "text") == "text"


def check_document(path: Path) -> None:
    """Refuses at once what need not be opened."""
    suffix = path.suffix.lower()
    if suffix in _OLD_OFFICE:
        raise InputError(f"it is in an old Office format; save it as {suffix}x")
    if suffix not in _READERS:
        raise InputError(
            "only PDF, DOCX, PPTX, XLSX, OpenDocument, RTF, HTML, EPUB, Markdown, reStructuredText, text, CSV and TSV "
            "files are read"
        )
    check_size(path)


def read_document(path: Path) -> Reading:
    check_document(path)
    reader = import_module(f"ruleout.retrieval.formats.{_READERS[path.suffix.lower()]}")
    try:
        reading: Reading = reader.read(path)
    except (RuleoutError, OSError, MemoryError):
        raise
    except Exception as error:  # On a damaged file, these libraries raise whatever their parsing runs into.
        # It may also be a bug of ours. The message is left out, since it may quote the document.
        frames = "".join(traceback.format_tb(error.__traceback__))
        _logger.warning("Reading %s failed with %s.\n%s", path.name, type(error).__name__, frames)
        kind = path.suffix[1:].upper()
        raise InputError(f"it is damaged, or is not a {kind} file ({type(error).__name__})") from error
    if not reading.passages:
        raise InputError("; ".join(filter(None, ["it has no text", reading.left_out])))
    check_passage_count(len(reading.passages))
    return reading


def check_passage_count(count: int) -> None:
    if count > MOST_PASSAGES:
        raise InputError(f"it has more than the limit of {MOST_PASSAGES:,} passages; split it")
