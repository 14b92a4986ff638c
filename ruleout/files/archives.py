"""Office files and e-books, which are zip archives: checks their size, and edits their XML for a library to read."""

import re
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

from ruleout.errors import InputError
from ruleout.files.text import check_size

LARGEST_UNPACKED = 1_000_000_000
# Office wraps an encrypted file in the same container as its formats from before 2007.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# Strict Office Open XML differs from the usual kind chiefly in the names of its namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_MEDIA = re.compile(r"(?:^|/)(?:media|Pictures|Thumbnails|fonts)/")


def check_unpacked_size(path: Path) -> None:
    """Also refuses what is not an archive. `zipfile` never unpacks more than the sizes that are added up here."""
    try:
        check_size(path)
        with path.open("rb") as file:
            if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
                raise InputError(
                    f"{path} is encrypted, or in an old Office format; save it as {path.suffix} without a password."
                )
            with zipfile.ZipFile(file) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged, or is not an Office file.") from error
    if unpacked > LARGEST_UNPACKED:
        raise InputError(f"{path} unpacks to more than the limit of {LARGEST_UNPACKED // 10**6:,} MB.")


def read_members(path: Path) -> dict[str, bytes]:
    """Each file in the archive, by its name. Pictures and fonts are left empty, since only text is wanted."""
    check_unpacked_size(path)
    with zipfile.ZipFile(path) as archive:
        return {
            name: b""
            if _MEDIA.search(name)
            else _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name))
            for name in archive.namelist()
        }


def parse_xml(data: bytes) -> Any:
    """An lxml element. No entity is expanded, so a file can neither read another nor blow up."""
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))


def packed(members: Mapping[str, Any]) -> bytes:
    """An archive of these files, each given as bytes or as an lxml element."""
    from lxml import etree

    with zipfile.ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else etree.tostring(content, encoding="utf-8"))
    return buffer.getvalue()
