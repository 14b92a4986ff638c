"""Reads one document into passages, with the reader for its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from pathlib import Path

from ruleout.errors import InputError, RuleoutError
from ruleout.files.text import check_size
from ruleout.language.quotes import Passage

MOST_PASSAGES = 300_000
# Modules of `formats`, imported on first use: their libraries take longer to load than an index does.
_READERS = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown"], "text"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], "sheets"),
    ".pdf": "pdf",
    ".docx": "word",
    ".pptx": "slides",
}


@dataclass(frozen=True)
class Reading:
    """Knows nothing of the file's name, so that it outlasts a rename."""

    passages: list[Passage]
    left_out: str = ""


def check_document(path: Path) -> None:
    """Refuses at once what need not be opened."""
    if path.suffix.lower() not in _READERS:
        raise InputError("only PDF, DOCX, PPTX, HTML, Markdown, text, CSV, TSV and XLSX files are read")
    check_size(path)


def read_document(path: Path) -> Reading:
    check_document(path)
    reader = import_module(f"ruleout.retrieval.formats.{_READERS[path.suffix.lower()]}")
    try:
        reading: Reading = reader.read(path)
    except (RuleoutError, OSError, MemoryError):
        raise
    except Exception as error:  # On a damaged file, these libraries raise whatever their parsing runs into.
        kind = path.suffix[1:].upper()
        raise InputError(f"it is damaged, or is not a {kind} file ({type(error).__name__})") from error
    if not reading.passages:
        raise InputError("it has no text")
    check_passage_count(len(reading.passages))
    return reading


def textless(kind: str, numbers: Sequence[int]) -> str:
    """Names pages or slides in runs, as "pages 2, 7-9 have no text"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{kind}s {named} have no text" if numbers[1:] else f"{kind} {named} has no text" if numbers else ""


def check_passage_count(count: int) -> None:
    if count > MOST_PASSAGES:
        raise InputError(f"it has more than the limit of {MOST_PASSAGES:,} passages; split it")
