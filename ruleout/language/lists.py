"""Finds the lettered, numbered and bulleted lists in a message."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ruleout.language.labels import MOST_OPTIONS, label_of
from ruleout.language.sentences import one_line, sentence_spans, sentences

Marker = re.Match[str]
"""Its first group is the letter or number, its second the mark after it."""

_MARKER = re.compile(
    r"(?<!\S)(?:[-*•] )?(?:\*\*)?[(\[]?([A-Za-z]|[A-Z]{2}|\d{1,3})([).:\]]| [-–])(?:\*\*)?(?:(?=\s)|(?<=\))(?=\w))"
)
_SIGN = r"[-*+•–][ \t]"
# A line, and the indented lines that it wraps onto.
_WRAPPED = rf".*(?:\n[ \t]+(?!{_SIGN}|\s).*)*"
_BULLET = re.compile(rf"^[ \t]*{_SIGN}(?:\[ \] )?({_WRAPPED})", re.M)
_JOINER = re.compile(r"(?:^| )(?:or|and)$")


class Listed(NamedTuple):
    before: str
    items: list[str]
    after: str
    lettered: bool = False


def lists_in(message: str) -> list[Listed]:
    return [*_marked_lists(message), *_bulleted_lists(message)]


def _marked_lists(message: str) -> Iterator[Listed]:
    """Runs of A, B, C or 1, 2, 3: one to a line, or else in running text."""
    markers = [marker for marker in _MARKER.finditer(message) if not _inside_brackets(marker)][-2 * MOST_OPTIONS :]
    listed_to = 0
    for place, first in enumerate(markers):
        within_an_item = first.start() < listed_to and not _starts_a_line(first)
        if first[1] not in ("A", "a", "1") or within_an_item or not _can_open_a_list(first):
            continue
        alike = [m for m in markers[place:] if m[2] == first[2] and m[1].isdigit() == first[1].isdigit()]
        run = _counted_up([first, *filter(_starts_a_line, alike[1:])])
        if len(run) == 1:
            run = _counted_up(alike)
        if len(run) == 1:
            continue
        between = [one_line(message[marker.end() : following.start()]) for marker, following in pairwise(run)]
        items = [_JOINER.sub("", item).rstrip(" ,;") for item in between]
        last, end = _last_item(run, items)
        listed_to = run[-1].start()
        # A list that skips a number is left whole in the question, rather than cut short.
        if not any(m[1] != first[1] and m.start() >= end and not message[end : m.start()].strip() for m in alike):
            yield Listed(message[: first.start()], [*items, last], message[end:], first[1] != "1")


def _counted_up(markers: list[Marker]) -> list[Marker]:
    run = markers[:1]
    for marker in markers[1:]:
        letter = label_of(len(run))
        if marker[1] == {"A": letter, "a": letter.lower(), "1": str(len(run) + 1)}[run[0][1]]:
            run.append(marker)
        elif marker[1] == run[0][1] and _starts_a_line(marker):
            break
    return run


def _last_item(run: list[Marker], others: list[str]) -> tuple[str, int]:
    """Its text and its end. No marker follows it, so in running text it is taken to be shaped like the others."""
    message, start = run[-1].string, run[-1].end()
    text = re.findall(_WRAPPED, message[start:])[0]
    if _starts_a_line(run[-1]):
        return one_line(text), start + len(text)
    if spans := list(sentence_spans(text))[: max(len(sentences(other)) for other in others)]:
        text = text[: spans[-1][1]]
    if not _follows_a_stop(run[0]) and text.endswith("?") and not any(", " in other for other in others):
        text = text.partition(", ")[0]
    return one_line(text if others[-1].endswith((".", "?")) else text.rstrip(".?")), start + len(text)


def _line_before(marker: Marker) -> str:
    return marker.string[marker.string.rfind("\n", 0, marker.start()) + 1 : marker.start()]


def _starts_a_line(marker: Marker) -> bool:
    return not _line_before(marker).strip()


def _follows_a_stop(marker: Marker) -> bool:
    return _starts_a_line(marker) or _line_before(marker).rstrip().endswith(("?", ":", ".", "…", "_"))


def _can_open_a_list(marker: Marker) -> bool:
    """Not "vitamin A. Is…", nor "clause (a) applies"."""
    return _follows_a_stop(marker) or (marker[2] == ")" and marker[0][:2] not in ("(a", "(1"))


def _inside_brackets(marker: Marker) -> bool:
    """The end of "(plan A)"."""
    line = _line_before(marker)
    return marker[2] == ")" and "(" not in marker[0] and line.rfind("(") > line.rfind(")")


def _bulleted_lists(message: str) -> Iterator[Listed]:
    runs: list[list[re.Match[str]]] = []
    for bullet in _BULLET.finditer(message):
        if runs and not message[runs[-1][-1].end() : bullet.start()].strip():
            runs[-1].append(bullet)
        else:
            runs.append([bullet])
    for run in runs:
        if len(run) > 1:
            yield Listed(message[: run[0].start()], [one_line(bullet[1]) for bullet in run], message[run[-1].end() :])
