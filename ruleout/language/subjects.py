"""Finds what a guide or a rule book is about, one by one: its faults or schemes, and the text that describes each.

A subject may be a section under its name, a table's row, or a paragraph or list item that opens with its name.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleout.language.blocks import blocks_of, last_heading, whole
from ruleout.language.grammar import content_words, coverage, is_command
from ruleout.language.quotes import Passage, Quote
from ruleout.language.sentences import count_words, lines
from ruleout.language.symptoms import REMEDY

_NUMBERING = re.compile(
    r"(?:(?:rule|section|part|clause|fault|scheme) )?(?:[A-Z]?\d+(?:\.\d+)*[.):]?|[A-Z][.)]) +(?:[-–—] )?", re.I
)
_PART_OF_A_SUBJECT = re.compile(
    r"(?:symptoms?|signs?|eligibility|who (?:can|qualifies|is)\b.*|conditions|criteria|exclusions?|exceptions?"
    r"|requirements"
    r"|what you(?:['’]ll| will)? (?:see|get|need|notice)|amount|overview|description|when you .*)\W*",
    re.I,
)
_NO_SUBJECT = re.compile(
    r"(?:how|what|when|who|why|where|if|before|after|about|still|contact|general|introduction|overview|safety|notes?|other"
    r"|further|more|definitions?|appeals?|applying|scope|getting|warning|important|tips?|examples?|step)\b",
    re.I,
)
_NAMES_THE_SUBJECT = re.compile(r"\b(?:causes?|faults?|diagnosis|diseases?|pests?|schemes?)\b", re.I)
_RUN_IN = re.compile(r"(?:[-*+•] |\d{1,3}[.)] )?([A-Z][\w'’/() -]{2,50}?)(?:[:.]| [-–—])(?:\s+|$)")
_CONCLUDES = re.compile(
    r"(?:If|When) (.+?),? (?:then )?(?:it is|it['’]s|you have|the (?:\w+ )?(?:cause|fault|problem|culprit) is|suspect)"
    r" (?:(?:probably|likely|usually|most likely|almost certainly) )?(?:an? |the )?([\w'’ -]{3,50})[.,;]"
)
_LONGEST_NAME = 6


class Subject(NamedTuple):
    name: str
    quotes: list[Quote]
    family: tuple[str, ...]
    """The same for subjects that stand side by side."""


def subjects_in(passages: Sequence[Passage]) -> list[Subject]:
    """The passages are those of whole documents, in reading order."""
    sections: dict[tuple[str, str], list[Quote]] = {}
    inner: list[Subject] = []
    for passage in passages:
        inner += [*_rows(passage), *_run_in(passage)]
        if heading := section_of(passage):
            sections.setdefault((passage["source"], heading), []).append(whole(passage))
    named = [
        Subject(name, quotes, ("section", source, parent) if parent else ("document",))
        for (source, heading), quotes in sections.items()
        for parent, _, last in [heading.rpartition(" > ")]
        if not _NO_SUBJECT.match(name := _NUMBERING.sub("", last, count=1) if _NUMBERING.match(last) else last)
    ]
    return named + [_with_paragraphs(subject, passages) for subject in inner]


def _with_paragraphs(subject: Subject, passages: Sequence[Passage]) -> Subject:
    """A table's row, with the paragraphs around the table that open with its name."""
    if subject.family[0] != "table" or len(subject.name) < 5:
        return subject
    table = subject.quotes[0]["passage"]
    beside = (p for p in passages if p["source"] == table["source"] and "|" not in p["text"])
    opening = re.compile(rf"(?:(?:for|with|the|an?) ){{0,2}}{re.escape(subject.name)}\b", re.I)
    return subject._replace(quotes=[*subject.quotes, *(whole(p) for p in beside if opening.match(p["text"]))])


def section_of(passage: Passage) -> str | None:
    """The heading of the subject that it describes: that of its parent, under "Symptoms". None under "What to do"."""
    parent, last = passage["heading"].rpartition(" > ")[0], last_heading(passage)
    if parent and _PART_OF_A_SUBJECT.fullmatch(last):
        return parent
    return None if parent and REMEDY.match(last) and count_words(last) <= 3 else passage["heading"]


def named_by(text: str, subjects: Sequence[Subject], least: float) -> Subject | None:
    """The one subject that has at least this share of its name in the text, counting words that only it has."""
    words = content_words(text)
    names = [content_words(subject.name) for subject in subjects]
    own = [name.difference(*(other for other in names if other != name and not other >= name)) for name in names]
    scores = [
        (max(coverage(name, words), 0.99 * coverage(alone, words)), len(name & words))
        if (alone or name) & words
        else (0, 0)
        for name, alone in zip(names, own, strict=True)
    ]
    best = max(scores, default=(0, 0))
    return subjects[scores.index(best)] if best[0] >= least and scores.count(best) == 1 else None


def _rows(passage: Passage) -> Iterator[Subject]:
    for block in blocks_of(passage):
        if len(block.cells) > 1 and block.cells[0][0]:
            headers = tuple(header for header, _ in block.cells)
            naming = [cell for header, cell in block.cells if _NAMES_THE_SUBJECT.search(header)]
            if (name := (naming or [block.cells[0][1]])[0]) and count_words(name) <= 2 * _LONGEST_NAME:
                yield Subject(name, [block.quote], ("table", passage["source"], *headers))


def _run_in(passage: Passage) -> Iterator[Subject]:
    text = passage["text"]
    starts = [start for start, _ in lines(text) if start == 0 or text[start - 1] == "\n"]
    named = [match for start in starts if (match := _RUN_IN.match(text, start)) and _is_a_name(match[1])]
    family = ("paragraph", passage["source"], passage["heading"])
    for match, end in zip(named, [*(match.start() for match in named[1:]), len(text)], strict=False):
        if match.end() < end:
            yield Subject(match[1], [Quote(passage=passage, start=match.end(), end=len(text[:end].rstrip()))], family)
    for match in _CONCLUDES.finditer(text):
        quote = Quote(passage=passage, start=match.start(1), end=match.end(1))
        yield Subject(match[2], [quote], ("sentence", passage["source"]))


def _is_a_name(text: str) -> bool:
    labels_a_part = _PART_OF_A_SUBJECT.fullmatch(text) or REMEDY.match(text) or _NO_SUBJECT.match(text)
    is_a_sentence = re.search(r"\b(?:you|we|is|are|must|if)\b", text, re.I) or (
        re.match(r"\w+ (?:the|your|it)\b", text) and is_command(text)
    )
    return count_words(text) <= _LONGEST_NAME and not labels_a_part and not is_a_sentence
