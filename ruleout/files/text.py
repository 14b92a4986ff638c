"""Reads users' text files."""

from pathlib import Path

import chardet

from ruleout.errors import InputError

LARGEST_FILE = 200_000_000
PAGE_OPENING = "<!doctype html>\n<!-- Written by ruleout -->"
"""How every page of results begins."""
# Unicode, and the usual code pages of Windows. Among all that it knows, the detector misreads short Western texts.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp932 gb18030"


def check_size(path: Path) -> None:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE // 10**6} MB.")


def read_text(path: Path) -> str:
    return read_with_encoding(path)[0]


def read_with_encoding(path: Path) -> tuple[str, str]:
    """The file's text, with "\\n" for every line end, and the name of the encoding that it was read in."""
    try:
        check_size(path)
        return decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def decoded(data: bytes, name: str) -> tuple[str, str]:
    """The same for bytes from elsewhere, which an error calls by `name`."""
    try:
        found = chardet.detect(data, include_encodings=_ENCODINGS.split(), max_bytes=LARGEST_FILE)
        encoding = found["encoding"] or "utf-8"
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name} is not text in a known encoding; save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding
