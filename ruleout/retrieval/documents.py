"""Finds and reads the files under --docs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ruleout.errors import InputError
from ruleout.files import read_text
from ruleout.records import Passage
from ruleout.retrieval.passages import cut_passages

_MARKDOWN = {".md", ".markdown"}
_SUFFIXES = {".txt", ".text", *_MARKDOWN}


@dataclass(frozen=True)
class File:
    path: Path
    source: str
    version: tuple[int, ...]
    leads_out: bool


def version_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does; empty once it is gone."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def find_files(roots: Sequence[Path]) -> list[File]:
    found: dict[Path, tuple[Path, Path]] = {}
    for root in roots:
        if not root.exists():
            raise InputError(f"The documents path {root} does not exist.")
        for path in _walk(root) if root.is_dir() else [root]:
            found.setdefault(path, (root, path.relative_to(root if root.is_dir() else root.parent)))
    # Two roots may each hold a leave.md; their sources then say which.
    clash = len({relative for _, relative in found.values()}) < len(found)
    base = Path(os.path.commonpath(roots)) if clash else None
    return [
        File(path, _printable(path.relative_to(base) if base else relative), version_of(path), _leads_out(path, root))
        for path, (root, relative) in found.items()
    ]


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted([*names, *folders]):
            path = Path(folder, name)
            if not name.startswith((".", "~$")) and (path.is_file() or _leads_out(path, root)):
                yield path


def _leads_out(path: Path, root: Path) -> bool:
    return path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root)


def _printable(path: Path) -> str:
    """A name from an old archive may not be UTF-8, and no output could hold it."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def read_passages(file: File) -> list[Passage]:
    if file.leads_out:
        raise InputError("it is a link out of the folder; give its target as --docs too")
    suffix = file.path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError("only text and Markdown files (.txt, .md) are read")
    passages = cut_passages(read_text(file.path), file.source, markdown=suffix in _MARKDOWN)
    if not passages:
        raise InputError("it has no text")
    return [{**passage, "metadata": {"path": _printable(file.path)}} for passage in passages]
