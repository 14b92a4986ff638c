"""What the tagger is given: numbers for each word, and for each pair of a condition and a name.

Training calls the same functions, so any change here needs new weights. See training/README.md.
"""

import math
import re
import zlib
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ruleout.language.grammar import content_words, coverage
from ruleout.language.lexicon import VerbForm, can_be_a_noun, can_be_an_adjective, is_a_person, is_plural, verb_form
from ruleout.language.quantities import find_quantities
from ruleout.language.segments import WORD, Kind, Segment
from ruleout.retrieval.bert import Array
from ruleout.retrieval.tagging.meanings import meanings_of

SPELLINGS = 4096
"""Words are hashed to this many rows, so that no vocabulary need be kept."""
_NOTE = re.compile(r"(?:Note )?[(\[]?(\d|[a-h](?=[).\]])|[*†‡¹²³⁴]+)(?![\d,]|\.\d)", re.I)


class Words(NamedTuple):
    """A row for each word."""

    meanings: Array
    spellings: NDArray[np.int64]
    traits: Array


class Stretch(NamedTuple):
    """Some words of a segment, by their places in the whole document."""

    segment: int
    first: int
    end: int
    text: str


def words_of(segments: Sequence[Segment]) -> Words:
    """It blocks."""
    spellings, traits = [], []
    for place, segment in enumerate(segments):
        text, before = segment.text, segments[place - 1] if place else None
        layout = [
            *(segment.kind == kind for kind in get_args(Kind)),
            *(min(segment.depth, 3) == depth for depth in range(4)),
            before is None or before.line != segment.line,
            before is None or before.passage != segment.passage,
            *(text.endswith(mark) for mark in ".:?"),
        ]
        limits = [range(q.start, q.end) for q in find_quantities(text) if q.is_limit]
        for word in WORD.finditer(text):
            spellings.append([hashed(re.sub(r"\d+", "0", part.lower())) for part in (word[0], f"-{word[0][-3:]}")])
            edges = word.start() == 0, word.end() == len(text)
            traits.append([*layout, *edges, any(word.start() in limit for limit in limits), *_traits(word[0])])
    return Words(meanings_of(segments), np.array(spellings, dtype=np.int64), np.array(traits, dtype=np.float32))


def relations(segments: Sequence[Segment], names: Sequence[Stretch], conditions: Sequence[Stretch]) -> Array:
    """For each condition and each name, how the two stand to each other on the page."""
    rows = {line: list(own) for line, own in groupby(segments, key=lambda segment: segment.line)}
    texts = {line: " ".join(segment.text for segment in own) for line, own in rows.items()}
    wording = [content_words(name.text) for name in names]
    own_wording = [words.difference(*(other for other in wording if other != words)) or words for words in wording]
    table = []
    for condition in conditions:
        here = segments[condition.segment]
        line = texts[here.line]
        scopes = [here.text, line, " ".join(texts[at] for at in here.above[-1:])]
        mentions = [content_words(text) for text in scopes]
        note = _NOTE.match(line)
        passed = sum(name.first < condition.first for name in names)
        row = []
        for place, name in enumerate(names):
            there = segments[name.segment]
            steps = place - passed + (place >= passed)
            is_noted = note and re.search(
                rf"(?<![\w,.£$]){re.escape(note[1])}(?![\w%*]| \w+s\b)|\w{re.escape(note[1])}$", texts[there.line]
            )
            row.append(
                [
                    name.segment == condition.segment,
                    there.line == here.line,
                    there.passage == here.passage,
                    there.above == here.above,
                    there.line in here.above,
                    here.line in there.above,
                    there.above[: len(here.above)] == here.above,
                    here.kind == there.kind == "cell" and _is_filled_from(here, there.line, rows),
                    there.passage == here.passage and there.kind == "item" and there.depth < here.depth and steps == -1,
                    bool(is_noted) and there.line != here.line,
                    *(coverage(words[place], said) >= 0.99 for said in mentions for words in (wording, own_wording)),
                    *(steps == step for step in (-2, -1, 1, 2)),
                    steps < 0,
                    math.log1p(abs(name.segment - condition.segment)) / 3,
                    1 / (1 + abs(name.first - condition.first) / 10),
                    *(there.kind == kind for kind in get_args(Kind)),
                    *(here.kind == kind for kind in get_args(Kind)),
                ]
            )
        own = np.array(row, dtype=np.float32)
        # What the other names have counts too: one in the same sentence leaves little for the rest.
        table.append(np.hstack([own, np.tile(own.max(axis=0), (len(names), 1))]))
    return np.array(table, dtype=np.float32)


def _is_filled_from(cell: Segment, line: int, rows: dict[int, list[Segment]]) -> bool:
    """A blank cell stands for the one above it."""
    below = (rows.get(at, []) for at in range(cell.line + 1, line + 1))
    return line > cell.line and not any(other.depth == cell.depth for row in below for other in row)


def _traits(word: str) -> list[bool]:
    is_a_word = word.isalpha()
    return [
        word[0].isupper(),
        word.isupper() and len(word) > 1,
        word[0].isdigit(),
        not word[0].isalnum(),
        *(is_a_word and test(word) for test in (can_be_a_noun, can_be_an_adjective, is_plural, is_a_person)),
        *(is_a_word and verb_form(word) == form for form in get_args(VerbForm)),
    ]


def hashed(text: str) -> int:
    return 1 + zlib.crc32(text.encode(errors="replace")) % (SPELLINGS - 1)
