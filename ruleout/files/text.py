"""Reads users' text files."""

from pathlib import Path

from charset_normalizer import from_bytes

from ruleout.errors import InputError

LARGEST_FILE = 200_000_000
PAGE_OPENING = "<!doctype html>\n<!-- Written by ruleout -->"
"""How every page of results begins."""
# Left to choose among all its code pages, the detector misreads short Western texts.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE // 10**6} MB.")


def read_text(path: Path) -> str:
    try:
        check_size(path)
        match = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
