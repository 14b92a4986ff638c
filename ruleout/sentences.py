"""Sentences as spans of the text they came from, so that a quote is always a slice of its source."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

Span = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_WORD = re.compile(r"\S{1,60}")
_ITEM = re.compile(r"[-*+•] |\d{1,3}[.)] |\|")
_NARROWEST_WRAP = 40
_LONGEST_SENTENCE = 100  # words


def lines(text: str) -> list[Span]:
    """The lines of a block, with those joined that an editor only wrapped."""
    spans = [match.span() for match in _LINE.finditer(text)]
    if not spans:
        return []
    width = max(_NARROWEST_WRAP, *(end - start for start, end in spans))
    # A wrapped line is one that had no room for the next word.
    full = [
        end - start + len(text[after:stop].split(None, 1)[0]) >= 0.8 * width
        for (start, end), (after, stop) in pairwise(spans)
        if not _ITEM.match(text, after)
    ]
    wrapped = sum(full) >= 0.7 * len(full)
    joined = spans[:1]
    for start, end in spans[1:]:
        if wrapped and not _ITEM.match(text, start):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def sentence_spans(text: str) -> Iterator[Span]:
    for start, end in lines(text):
        for boundary in get_sentence_boundaries("en", text[start:end].replace("\n", " ")):
            words = list(_WORD.finditer(text, start + boundary["start_index"], start + boundary["end_index"]))
            for first in range(0, len(words), _LONGEST_SENTENCE):
                piece = words[first : first + _LONGEST_SENTENCE]
                yield piece[0].start(), piece[-1].end()


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def one_line(text: str) -> str:
    return " ".join(text.split())
