"""What each word of a document means where it stands, as RoBERTa's middle layers have it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from ruleout.language.segments import WORD, Segment
from ruleout.language.sentences import Span
from ruleout.retrieval.bert import Array, load_encoder

ENCODER = "FacebookAI/roberta-base"
DIMENSIONS = 768
_LAYERS = 8
"""Of its twelve. The middle ones know most of grammar, and the last are given over to guessing hidden words."""
_ENOUGH = 900
"""Characters, after which the next line starts a new text. So a text stays well within the window."""


def meanings_of(segments: Sequence[Segment]) -> Array:
    """A row for each word: the mean of its tokens. It blocks."""
    encoder, rows = load_encoder(ENCODER, _LAYERS), []
    for text, spans in _texts(segments):
        encoding = encoder.tokenizer.encode(text)
        tokens, words = np.array(encoding.offsets), np.array(spans)
        inside = ((tokens[:, 0] < words[:, 1:]) & (tokens[:, 1] > words[:, :1])).astype(np.float32)
        rows.append(inside @ encoder.hidden_states(encoding) / np.maximum(inside.sum(axis=1, keepdims=True), 1))
    return np.vstack(rows)


def _texts(segments: Sequence[Segment]) -> Iterator[tuple[str, list[Span]]]:
    """The document in pieces, written as Markdown but with each cell behind its header, and the spans of its words."""
    text, passage = "", 0
    spans: list[Span] = []
    for _, line in groupby(segments, key=lambda segment: segment.line):
        for place, segment in enumerate(line):
            if len(text) > _ENOUGH * (1.5 if place else 0.5 if segment.passage != passage else 1):
                yield text, spans
                text, spans = "", []
            lead = {"heading": "## ", "cell": f"| {segment.header}: "}.get(segment.kind, "")
            text += (" " if place else "\n" if segment.passage == passage else "\n\n") + lead
            spans += [(len(text) + word.start(), len(text) + word.end()) for word in WORD.finditer(segment.text)]
            text, passage = text + segment.text.replace("\n", " "), segment.passage
    yield text, spans
