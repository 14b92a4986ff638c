"""Checks an Office file, which is a zip archive, before a library unpacks it."""

import zipfile
from pathlib import Path

from ruleout.errors import InputError
from ruleout.files.text import check_size

LARGEST_UNPACKED = 1_000_000_000
# Office wraps an encrypted file in the same container as its formats from before 2007.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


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
