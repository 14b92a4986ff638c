"""`ruleout verify`."""

import json as json_format
import sys
from pathlib import Path
from typing import Any

from rich.console import Console

from ruleout.api import verify
from ruleout.cli.main import complain
from ruleout.errors import InputError
from ruleout.files.atomic import save
from ruleout.files.text import decoded, read_text
from ruleout.retrieval.formats.registry import is_plain_text, read_document
from ruleout.views.saving import check_page_path, settings_files
from ruleout.views.verification_terminal import print_verification

NOT_GROUNDED = 3


def run(file: str, json: bool, html: Path | None, **keywords: Any) -> int:
    paths = [] if file == "-" else [Path(file).expanduser()]
    if html:
        check_page_path(html, [*paths, *settings_files(keywords)])
    text = _read(paths[0]) if paths else decoded(sys.stdin.buffer.read(), "Standard input")[0]
    # A draft that lies among the documents would vouch for itself.
    checked = verify(text, withheld=paths, **keywords)
    for warning in checked.warnings:
        complain(warning)
    # Neither a closed pipe nor a full disk may cost the other copy of the result.
    try:
        if json:
            sys.stdout.write(json_format.dumps(checked.model_dump(mode="json"), indent=2) + "\n")
        else:
            print_verification(checked, Console())
    finally:
        if html:
            from ruleout.views.verification_page import verification_page

            save(html, verification_page(checked).encode())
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
