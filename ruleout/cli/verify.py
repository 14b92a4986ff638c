"""`ruleout verify`."""

import sys
from pathlib import Path
from typing import Any

from ruleout.api import verify
from ruleout.cli.showing import show
from ruleout.errors import InputError
from ruleout.files.text import decoded, read_text
from ruleout.retrieval.formats.registry import is_plain_text, read_document
from ruleout.views.saving import check_page_path, settings_files

NOT_GROUNDED = 3


def run(file: str, json: bool, html: Path | None, **keywords: Any) -> int:
    paths = [] if file == "-" else [Path(file).expanduser()]
    if html:
        check_page_path(html, [*paths, *settings_files(keywords)])
    text = _read(paths[0]) if paths else decoded(sys.stdin.buffer.read(), "Standard input")[0]
    # A draft that lies among the documents would vouch for itself.
    checked = verify(text, withheld=paths, **keywords)
    show(checked, json, html)
    return 0 if checked.grounded else NOT_GROUNDED


def _read(path: Path) -> str:
    """A text file as it is, and a document of another format as its paragraphs."""
    if is_plain_text(path) or not path.is_file():
        return read_text(path)
    try:
        reading = read_document(path)
    except (InputError, OSError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from error
    if reading.left_out:
        raise InputError(f"Cannot read all of {path}, so it cannot be checked: {reading.left_out}.")
    return "\n\n".join(passage["text"] for passage in reading.passages)
