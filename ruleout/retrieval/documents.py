"""Finds the files under --docs, and tells whether they have changed."""

import filecmp
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ruleout.errors import InputError
from ruleout.files.cache import cache_home


class Version(NamedTuple):
    """Changes whenever the file does."""

    size: int
    modified: int
    changed: int
    inode: int


@dataclass(frozen=True)
class File:
    path: Path
    source: str
    version: Version | None
    fault: str = ""
    """Why it cannot be read, where that is known without opening it."""


@dataclass
class Listing:
    files: list[File] = field(default_factory=list)
    folders: dict[Path, Version | None] = field(default_factory=dict)
    """A folder's version changes when a file is added to it."""


def version_of(path: Path) -> Version | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Version(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def find_files(roots: Sequence[Path]) -> list[File]:
    return list_files(roots).files


def list_files(roots: Sequence[Path], withheld: Sequence[Path] = ()) -> Listing:
    listing = Listing()
    found: dict[Path, File] = {}
    for root in roots:
        if not root.exists():
            raise InputError(f"The documents path {root} does not exist.")
        barred = [path for path in (*withheld, cache_home().resolve()) if path.is_relative_to(root)]
        if root in withheld:
            continue
        alone = [File(root, printable(root.name), version_of(root), "" if root.is_file() else "it is not a file")]
        for file in _walk(root, "", root, barred, listing) if root.is_dir() else alone:
            found.setdefault(file.path, file)
    listing.files = _without_copies(list(found.values()), withheld)
    # Two roots may each hold a leave.md; their sources then say which.
    if len({file.source for file in listing.files}) < len(listing.files):
        base = Path(os.path.commonpath(roots)) if len({root.anchor for root in roots}) == 1 else None
        listing.files = [
            replace(file, source=printable((file.path.relative_to(base) if base else file.path).as_posix()))
            for file in listing.files
        ]
    return listing


def _walk(folder: Path, prefix: str, root: Path, barred: list[Path], listing: Listing) -> Iterator[File]:
    listing.folders[folder] = version_of(folder)
    try:
        with os.scandir(folder) as found:
            entries = sorted((entry for entry in found if not _is_hidden(entry)), key=lambda entry: entry.name)
    except OSError as error:
        yield File(folder, prefix.rstrip("/") or printable(folder.name), None, f"cannot open it ({error.strerror})")
        return
    subfolders = []
    for entry in entries:
        path, source = folder / entry.name, prefix + printable(entry.name)
        if path in barred:
            continue
        if entry.is_file(follow_symlinks=False):
            yield File(path, source, version_of(path))
        # Not is_symlink(), which misses a junction on Windows.
        elif (target := Path(os.path.realpath(path))) == Path(os.path.realpath(folder), entry.name):
            if entry.is_dir(follow_symlinks=False):
                subfolders.append((path, f"{source}/"))
        elif not target.is_relative_to(real_root := os.path.realpath(root)):
            yield File(path, source, None, "it is a link out of the folder; give its target as --docs too")
        elif any(part.startswith(".") for part in target.relative_to(real_root).parts):
            yield File(path, source, None, "it is a link to a hidden file")
        elif (version := version_of(path)) is None:
            yield File(path, source, None, "it is a broken link")
        elif path.is_file() and not any(map(target.is_relative_to, barred)):
            yield File(path, source, version)
    for path, source in subfolders:
        yield from _walk(path, source, root, barred, listing)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """Office marks an open file with another whose name begins ~$."""
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) if os.name == "nt" else 0
    return entry.name.startswith((".", "~$")) or bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _without_copies(files: list[File], withheld: Sequence[Path]) -> list[File]:
    """A copy of the question file holds the key as well."""
    sizes = [(path, version.size) for path in withheld if (version := version_of(path)) and version.size]

    def is_copy(file: File) -> bool:
        with suppress(OSError):
            alike = (path for path, size in sizes if file.version and file.version.size == size)
            return any(filecmp.cmp(path, file.path, shallow=False) for path in alike)
        return False

    return [file for file in files if not is_copy(file)] if sizes else files


def printable(name: str) -> str:
    """A name from an old archive may not be UTF-8, and no output could hold it."""
    return os.fsencode(name).decode(errors="backslashreplace")
