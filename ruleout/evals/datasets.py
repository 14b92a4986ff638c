"""Loads a data set in any known format, and samples it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ruleout.batch.questions import WORD_SUFFIXES, Bank, Layout, Row, UnjudgeableError, read_bank
from ruleout.errors import InputError
from ruleout.evals.loaders import json_sets, parajumbles, text_sets
from ruleout.evals.loaders.items import DataSet, Item, as_rows
from ruleout.evals.loaders.recognise import recognise
from ruleout.evals.tables import code
from ruleout.files.sheets import WORKBOOK_SUFFIXES
from ruleout.files.text import read_text
from ruleout.question import Question
from ruleout.retrieval.documents import find_files

_PLAIN_LOADERS: dict[str, Callable[[str], Iterable[Item]]] = {
    "openbookqa": json_sets.stems_and_choices,
    "commonsenseqa": json_sets.stems_and_choices,
    "strategyqa": json_sets.strategyqa,
    "logiqa": text_sets.logiqa,
    "bbh": json_sets.bbh,
    "agieval": json_sets.agieval,
    "multirc": json_sets.multirc,
    "opentriviaqa": text_sets.opentriviaqa,
    "ecqa": text_sets.ecqa,
    "xquad": json_sets.xquad,
}
FORMATS = ["questions", *_PLAIN_LOADERS, "xquad-folder", "rocstories", "paragraphs"]
_TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown"}
_MOST_PLACES = 10


def format_of(path: Path, named: str | None = None, layout: Layout | None = None) -> str:
    if named is not None:
        if named.lower() not in FORMATS:
            raise InputError(f"There is no format {named!r}; --format takes {', '.join(FORMATS)}.")
        return named.lower()
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file, or shuffle its texts with --format paragraphs.")
    if found := "questions" if layout and layout != Layout() else recognised(path):
        return found
    try:
        read_bank(path)
    except InputError as error:
        raise InputError(f"{error} If it is a data set, name it with --format: {', '.join(FORMATS[1:])}.") from None
    return "questions"


def recognised(path: Path) -> str | None:
    if path.suffix.lower() in (*WORKBOOK_SUFFIXES, *WORD_SUFFIXES):
        return "questions"
    if not (text := read_text(path)).strip():
        raise InputError(f"{path} is empty.")
    return recognise(text)


def load(path: Path, format: str, seed: int = 0, layout: Layout | None = None) -> DataSet:
    if format == "questions":
        return _scorable(read_bank(path, layout), path)
    if layout and layout != Layout():
        raise InputError(f"The format {format} has a fixed layout; --column and its like are for question files.")
    texts = {name: read_text(file) for name, file in _files(path, format).items()}
    try:
        data = _parse(texts, format, seed)
    except InputError as error:
        raise InputError(f"Cannot read {path} as {format}: {str(error).rstrip('.')}.") from None
    if not data.rows:
        raise InputError(f"{path} has no questions.")
    return data


def sample(rows: Sequence[Row], limit: int | None, seed: int) -> list[Row]:
    """Each row draws a lot of its own, so a smaller sample is part of every larger one."""
    drawn = sorted(rows, key=lambda row: hashlib.sha256(f"{seed} {row.line}".encode()).digest())
    return sorted(drawn[:limit], key=lambda row: row.line)


def data_hash(path: Path, format: str) -> str:
    """The SHA-256 of the file, or of a folder's texts one after another."""
    digest = hashlib.sha256()
    for file in _files(path, format).values():
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _files(path: Path, format: str) -> dict[str, Path]:
    if format == "paragraphs" and path.is_dir():
        return {file.source: file.path for file in find_files([path]) if file.path.suffix.lower() in _TEXT_SUFFIXES}
    return {path.name: path}


def _parse(texts: dict[str, str], format: str, seed: int) -> DataSet:
    if format == "paragraphs":
        return parajumbles.paragraphs(texts, seed)
    (text,) = texts.values()
    if format == "rocstories":
        return parajumbles.rocstories(text, seed)
    if format == "xquad-folder":
        return json_sets.xquad_folder(text)
    return DataSet(as_rows(_PLAIN_LOADERS[format](text)))


def _scorable(bank: Bank, path: Path) -> DataSet:
    """A broken row stays, to count as an error. What is sound but cannot be scored is named in the notes."""
    rows, left_out = [], defaultdict(list)
    for row in bank.rows:
        if isinstance(row.question, UnjudgeableError):
            left_out[f"as not checkable ({code(str(row.question))})"].append(row)
        elif isinstance(row.question, Question) and row.question.answer is None:
            left_out["for having no answer"].append(row)
        else:
            rows.append(row)
    notes = [f"Questions left out {why}: {len(found)}, at {_places(found)}." for why, found in left_out.items()]
    if not rows:
        raise InputError(f"No question in {path} can be checked and has an answer to score against. {notes[0]}")
    return DataSet(rows, notes=[*map(code, bank.notes), *notes])


def _places(rows: Sequence[Row]) -> str:
    more = f" and {len(rows) - _MOST_PLACES} more" if len(rows) > _MOST_PLACES else ""
    return ", ".join(code(row.where) for row in rows[:_MOST_PLACES]) + more
