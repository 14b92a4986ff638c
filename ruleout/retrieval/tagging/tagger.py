"""Runs the two small networks that ship with ruleout: one marks names and conditions, one says which is whose."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from ruleout.files.forking import per_process
from ruleout.language.segments import Segment
from ruleout.language.statements import Opening, Role
from ruleout.retrieval.bert import Array
from ruleout.retrieval.embedding import open_session
from ruleout.retrieval.tagging.decoding import stretches_in
from ruleout.retrieval.tagging.inputs import Stretch, relations, words_of

WEIGHTS = Path(__file__).parent
KINDS = ("fault", "scheme")
ROLES: tuple[Role, ...] = get_args(Role)
OPENINGS: tuple[Opening, ...] = get_args(Opening)


class Scores(NamedTuple):
    """A row of log-probabilities for each word, and what the network made of it."""

    edges: Array
    kinds: Array
    roles: Array
    alternatives: Array
    openings: Array
    states: Array


class Tagged(NamedTuple):
    segments: Sequence[Segment]
    scores: Scores
    names: list[Stretch]
    marks: list[Stretch]


@per_process
def network(name: str) -> Any:
    return open_session(WEIGHTS / f"{name}.onnx")


def tagged(segments: Sequence[Segment]) -> Tagged:
    """It blocks."""
    scores = Scores(*network("words").run(None, words_of(segments)._asdict()))
    return Tagged(segments, scores, *stretches_in(segments, scores.edges))


def ownership(found: Tagged, names: Sequence[Stretch]) -> Array:
    """For each mark and each name, how likely the one belongs to the other."""
    if not (names and found.marks):
        return np.zeros((len(found.marks), len(names)), dtype=np.float32)
    inputs = {
        "relations": relations(found.segments, names, found.marks),
        "marks": np.array([mean_of(found.scores.states, mark) for mark in found.marks]),
        "names": np.array([mean_of(found.scores.states, name) for name in names]),
    }
    return np.asarray(1 / (1 + np.exp(-network("owners").run(None, inputs)[0])), dtype=np.float32)


def mean_of(rows: Array, stretch: Stretch) -> Array:
    return np.asarray(rows[stretch.first : stretch.end].mean(axis=0), dtype=np.float32)
