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
        File(path, (path.relative_to(base) if base else relative).as_posix(), version_of(path))
        for path, (_, relative) in found.items()
    ]


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(folder, name)
            leads_out = path.is_symlink() and not path.resolve().is_relative_to(root)
            if not name.startswith((".", "~$")) and not leads_out and path.is_file():
                yield path


def read_passages(file: File) -> list[Passage]:
    suffix = file.path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError("only text and Markdown files (.txt, .md) are read")
    passages = cut_passages(read_text(file.path), file.source, markdown=suffix in _MARKDOWN)
    if not passages:
        raise InputError("it has no text")
    return [{**passage, "metadata": {"path": str(file.path)}} for passage in passages]
