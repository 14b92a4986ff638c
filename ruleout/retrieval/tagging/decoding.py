"""From the network's odds for each word to whole names and marks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

import numpy as np

from ruleout.language.asking import AUXILIARY
from ruleout.language.bounds import sets_a_limit
from ruleout.language.exclusions import barred_by, reserved_for
from ruleout.language.grammar import DETERMINER, content_words
from ruleout.language.segments import WORD, Segment
from ruleout.language.statements import is_plainly_a_condition
from ruleout.retrieval.bert import Array
from ruleout.retrieval.tagging.inputs import Stretch

OUTSIDE, NAME_BEGINS, NAME_GOES_ON, MARK_BEGINS, MARK_GOES_ON = EDGES = range(5)

_NAME, _MARK = slice(NAME_BEGINS, MARK_BEGINS), slice(MARK_BEGINS, None)
_FORBIDDEN = -1e9
_UNFINISHED = re.compile(rf"{DETERMINER}|{AUXILIARY}|of|to|with|than|and|or|when|then|been|[£$€]", re.I)
_PAUSE = re.compile(rf"[.,;:!?()–—-]|and|or|but|that|which|who|whose|so|with|because|while|though|if|{AUXILIARY}", re.I)
_OF_ALL = re.compile(r"^(?:normal|everyday|general|other|all|contact|notes?|how|still|before|about)\b", re.I)
# What each costs, or gains, in log-odds.
_TO_BEGIN = 2.0
_TO_END_UNFINISHED = 5.0
_TO_END_WITHOUT_A_PAUSE = 2.5
_FOR_ITS_PEERS = 7.0
_FOR_A_MARK = 0.5
_LEAST_CERTAINTY = 0.6
_CURT = 5
"""The most words, with its bullet, of an item that says too little to be judged without its list."""


def stretches_in(segments: Sequence[Segment], edges: Array) -> tuple[list[Stretch], list[Stretch]]:
    """The names, and the marks."""
    words = [list(WORD.finditer(segment.text)) for segment in segments]
    starts = [0, *accumulate(map(len, words))]
    odds = _like_their_peers(segments, [edges[first:end] for first, end in pairwise(starts)])
    names: list[Stretch] = []
    marks: list[Stretch] = []
    for place, (own, first) in enumerate(zip(words, starts, strict=False)):
        if people := barred_by(segments, place) or reserved_for(segments[place].text):
            start = first + len(WORD.findall(segments[place].text.partition(people)[0]))
            marks.append(Stretch(place, start, start + len(people.split()), people))
            continue
        sentence = segments[place].text.rstrip(".")
        if sets_a_limit(sentence) or is_plainly_a_condition(segments[place].header, sentence):
            marks.append(Stretch(place, first, first + len(own), sentence))
            continue
        for edge, start, end in _runs(_likeliest_edges(odds[place], [word[0] for word in own])):
            text = segments[place].text[own[start].start() : own[end - 1].end()]
            certainty = np.exp(odds[place][start:end, _NAME if edge == NAME_BEGINS else _MARK]).sum(axis=1).mean()
            if certainty >= _LEAST_CERTAINTY and (
                content_words(text) or (segments[place].header and re.search(r"\w", text))
            ):
                (names if edge == NAME_BEGINS else marks).append(Stretch(place, first + start, first + end, text))
    return names, marks


def _like_their_peers(segments: Sequence[Segment], odds: list[Array]) -> list[Array]:
    """Where most headings of one level hold names, so does the doubtful one. Likewise cells, and curt items."""
    peers: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for place, segment in enumerate(segments):
        if segment.kind == "cell" or (segment.kind == "heading" and not _OF_ALL.search(segment.text)):
            peers[segment.kind, segment.depth, segment.header].append(place)
    shifts = np.zeros((len(segments), len(EDGES)), dtype=np.float32)
    shifts[:, _MARK] = _FOR_A_MARK
    for (kind, *_), places in peers.items():
        for part in (_NAME, _MARK) if kind == "cell" else (_NAME,):
            if len(places) > 2 or (len(places) == 2 and _end_alike(*(segments[place] for place in places))):
                shifts[places, part] += _pull_of_peers(odds, places, part)[:, None]
    for places in _lists(segments):
        for place, pull in zip(places, _pull_of_peers(odds, places, _MARK), strict=True):
            if len(odds[place]) <= _CURT:
                shifts[place, _MARK] += max(pull, 0)
    shifted = [own + shift for own, shift in zip(odds, shifts, strict=True)]
    return [own - np.logaddexp.reduce(own, axis=1, keepdims=True) for own in shifted]


def _pull_of_peers(odds: list[Array], places: list[int], part: slice) -> Array:
    """For each of the places, in log-odds: up where the others hold a name or a mark, and down where they do not."""
    holds = np.array([np.exp(odds[place][:, part]).sum(axis=1).max() for place in places])
    others = (holds.sum() - holds) / (len(places) - 1)
    return np.asarray(_FOR_ITS_PEERS * (others - 0.4))


def _lists(segments: Sequence[Segment]) -> Iterator[list[int]]:
    """The places of the items of each list that has several."""
    for (kind, *_), run in groupby(enumerate(segments), lambda one: (one[1].kind, one[1].depth, one[1].above)):
        if kind == "item" and len(places := [place for place, _ in run]) > 1:
            yield places


def _end_alike(one: Segment, other: Segment) -> bool:
    """As "Boat Grant" and "Van Grant" do."""
    return one.text.split()[-1] == other.text.split()[-1]


def _likeliest_edges(odds: Array, words: Sequence[str]) -> list[int]:
    """Viterbi's algorithm. Nothing goes on that has not begun, and a mark seldom ends in the middle of a phrase."""
    steps = np.zeros((len(EDGES), len(EDGES)))
    for begins, goes_on in ((NAME_BEGINS, NAME_GOES_ON), (MARK_BEGINS, MARK_GOES_ON)):
        steps[:, goes_on] = [0 if edge in (begins, goes_on) else _FORBIDDEN for edge in EDGES]
    steps[:, MARK_BEGINS] = -_TO_BEGIN
    best, came_from = steps[OUTSIDE] + odds[0], []
    for row, (last, word) in zip(odds[1:], pairwise(words), strict=True):
        paths = best[:, None] + steps
        is_unfinished = _UNFINISHED.fullmatch(last) and word[0].isalnum()
        paths[_MARK, :MARK_GOES_ON] -= (
            _TO_END_UNFINISHED if is_unfinished else _TO_END_WITHOUT_A_PAUSE * (not _PAUSE.fullmatch(word))
        )
        paths[_NAME, OUTSIDE] -= _TO_END_UNFINISHED * bool(is_unfinished)
        came_from.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + row
    edges = [int(best.argmax())]
    for earlier in reversed(came_from):
        edges.append(int(earlier[edges[-1]]))
    return edges[::-1]


def _runs(edges: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each name or mark: the edge that begins it, its first word and its end."""
    starts = [place for place, edge in enumerate(edges) if edge not in (NAME_GOES_ON, MARK_GOES_ON)]
    for start, end in pairwise([*starts, len(edges)]):
        if edges[start] != OUTSIDE:
            yield edges[start], start, end
