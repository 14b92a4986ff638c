"""Plain text and Markdown."""

from pathlib import Path

from ruleout.files import read_text
from ruleout.retrieval.passages import cut_passages
from ruleout.retrieval.reading import Reading


def read(path: Path) -> Reading:
    return Reading(cut_passages(read_text(path), "", markdown=path.suffix.lower() in (".md", ".markdown")))
