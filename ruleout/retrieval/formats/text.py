"""Plain text and Markdown."""

from pathlib import Path

from ruleout.files.text import read_text
from ruleout.retrieval.formats.registry import Reading
from ruleout.retrieval.passages import cut_passages


def read(path: Path) -> Reading:
    return Reading(cut_passages(read_text(path), "", markdown=path.suffix.lower() in (".md", ".markdown")))
