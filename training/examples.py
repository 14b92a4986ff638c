"""Reads the marked-up documents, as ruleout would read them without their marks, and lines the marks up with that."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ruleout.language.segments import WORD, Segment, segments_of
from ruleout.retrieval.passages import cut_passages
from ruleout.retrieval.tagging.decoding import MARK_BEGINS, NAME_BEGINS
from ruleout.retrieval.tagging.inputs import Stretch, Words, relations, words_of
from ruleout.retrieval.tagging.tagger import KINDS, OPENINGS, ROLES

DOCUMENTS = Path(__file__).parent / "documents"
UNLABELLED = -100

_MARK = re.compile(
    r"\{(?:(?P<kind>fault|scheme) (?P<number>\d+)"
    r"|(?P<alternative>or-)?(?P<role>need|bar|may|stem)(?: (?P<owners>all|[\d,]+))?/(?P<opening>[^/]*))"
    r"/(?P<words>[^{}]+)\}"
)


class Example(NamedTuple):
    source: str
    segments: list[Segment]
    words: Words
    labels: np.ndarray
    """For each word: its edge, kind, role, whether it is an alternative, and its opening."""
    names: list[Stretch]
    marks: list[Stretch]
    relations: np.ndarray | None
    owners: np.ndarray | None


def marked_documents(folder: Path = DOCUMENTS) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.glob("*.md")):
        for number, text in enumerate(re.split(r"(?m)^=====\s*$", file.read_text(encoding="utf-8")), 1):
            # Nearly all were written with a title, and people's own notes often have none.
            yield f"{file.stem} {number}", text if number % 3 else re.sub(r"^\s*# [^{\n]+\n", "", text)


def unmarked(text: str) -> str:
    return _MARK.sub(r"\g<words>", text)


def example_of(source: str, text: str) -> Example:
    segments = segments_of(cut_passages(unmarked(text), source, markdown=True))
    read = [(place, word) for place, segment in enumerate(segments) for word in WORD.finditer(segment.text)]
    written, spans = _written(text)
    blocks = SequenceMatcher(None, written, [word[0] for _, word in read], autojunk=False).get_matching_blocks()
    places = {a + step: b + step for a, b, size in blocks for step in range(size)}
    labels = np.full((len(read), 5), UNLABELLED)
    labels[:, 0] = 0
    names, marks = {}, []
    for mark, span in spans:
        if not (found := [places[place] for place in span if place in places]):
            continue
        found = [place for place in found if read[place][0] == read[found[0]][0]]
        first, end, (segment, word) = found[0], found[-1] + 1, read[found[0]]
        stretch = Stretch(segment, first, end, word.string[word.start() : read[end - 1][1].end()])
        begins = NAME_BEGINS if mark["kind"] else MARK_BEGINS
        labels[first:end, 0], labels[first, 0] = begins + 1, begins
        if mark["kind"]:
            labels[first:end, 1] = KINDS.index(mark["kind"])
            names[mark["number"]] = stretch
            continue
        labels[first:end, 2:] = ROLES.index(mark["role"]), bool(mark["alternative"]), OPENINGS.index(mark["opening"])
        marks += [(stretch, mark["owners"].split(","))] if mark["owners"] else []
    owners = [[number in own or own == ["all"] for number in names] for _, own in marks]
    named, marked = list(names.values()), [stretch for stretch, _ in marks]
    pairs = (relations(segments, named, marked), np.array(owners, np.float32)) if named and marked else (None, None)
    return Example(source, segments, words_of(segments), labels, named, marked, *pairs)


def _written(text: str) -> tuple[list[str], list[tuple[re.Match, range]]]:
    """The words as they stand in the file, and which of them each mark covers."""
    words, spans, done = [], [], 0
    for mark in _MARK.finditer(text):
        words += WORD.findall(text[done : mark.start()])
        own, done = WORD.findall(mark["words"]), mark.end()
        spans.append((mark, range(len(words), len(words) + len(own))))
        words += own
    return words + WORD.findall(text[done:]), spans
