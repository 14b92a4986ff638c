"""Finds the options that a person wrote into a message, and tells them from other lists."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ruleout.labels import label_of
from ruleout.question import Kind
from ruleout.sentences import one_line, sentence_spans, sentences

_MARKER = re.compile(r"(?<!\S)(?:[-*•] )?(?:\*\*)?[(\[]?([A-Za-z]|[A-Z]{2}|\d{1,3})([).:\]])(?:\*\*)?(?=\s)")
_BULLET = re.compile(r"^[ \t]*[-*+•–][ \t]+(?:\[ \] )?(.*\S)", re.M)
_JOINER = re.compile(r"(?:[,;]|\s+(?:or|and)|^(?:or|and))+$")

_POINTS_AT_THEM = re.compile(
    r"\bwhich(?: \w+)? of (?:these|those|them|the (?:following|above|below|two|three|four))\b|\bwhich one\b"
    r"|^(?:please |now )?(?:choose|pick|select)\b|^(?:the |my |your |answer )?(?:options|choices)\b",
    re.I,
)
_ASKS = re.compile(r"\?\W*$|_{2,}|^(?:wh(?:at|ich|o|ere)|is it)\b|\bexcept\W*$", re.I)
_STEM = re.compile(r"^(?!.*\b(?:I|[Mm]y|problems?|issues?)\b).*\b(?:is|are|was|were) ?(?::|…|\.\.\.)$")
_REPORTS = re.compile(
    r"\b(?:I|we)(?:['’]ve| have| had)?(?: already| also| just)? (?:tried|attempted|did|done|followed|checked|tested)\b"
    r"|\b(?:already tried|so far|steps (?:taken|tried|to reproduce)|(?:these|troubleshooting) steps)\b|^tried\b",
    re.I,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_DONE = re.compile(r"(?:I|we)\b|already\b|\w{2,}[^e\W]ed\b|(?:re)?(?:ran|did|took|made|sent|bought|went|wrote)\b", re.I)
_ALL_THAT_APPLY = re.compile(r"\ball that apply\b", re.I)
_IN_ORDER = re.compile(r"^(?:please )?(?:put|arrange|sort)\b.*\bin(?:to)? (?:the )?(?:\w+ )?order\b(?! to)", re.I)


class _List(NamedTuple):
    before: str
    items: list[str]
    after: str
    lettered: bool = False


def split_options(message: str) -> tuple[str, list[str]]:
    """The question and its options. Of several lists, the last that offers a choice holds the options."""
    found = [*_marked_lists(message), *_bulleted_lists(message)]
    for listed in sorted(found, key=lambda listed: (not listed.lettered, -len(listed.before))):
        if all(listed.items) and _offers_a_choice(listed):
            return f"{listed.before.strip()}\n{listed.after.strip()}".strip(), listed.items
    return message, []


def kind_asked_for(question: str) -> Kind:
    if any(_IN_ORDER.search(sentence) for sentence in sentences(question)):
        return "order"
    return "all" if _ALL_THAT_APPLY.search(question) else "one"


def _offers_a_choice(listed: _List) -> bool:
    introduction, following = "".join(sentences(listed.before)[-1:]), sentences(listed.after)
    if not introduction and not following:
        return False
    if any(_POINTS_AT_THEM.search(text) or kind_asked_for(text) != "one" for text in [introduction, *following]):
        return True
    if _REPORTS.search(introduction) and not (_ASKS.search(introduction) and listed.lettered):
        return False
    if listed.lettered:
        return True
    # "My printer is broken. What now?" may be followed by what was done about it, or by further questions.
    done = _FIRST_PERSON.search(listed.before) and 2 * sum(map(bool, map(_DONE.match, listed.items))) > len(
        listed.items
    )
    more_questions = all(item.endswith("?") for item in listed.items)
    # With no question anywhere else, "The capital of Peru is:" is one.
    to_complete = _STEM.search(introduction) and "?" not in listed.before + listed.after
    return bool(_ASKS.search(introduction) or to_complete) and not done and not more_questions


def _marked_lists(message: str) -> Iterator[_List]:
    """Runs of A, B, C or 1, 2, 3: one to a line, or else in running text."""
    markers = [marker for marker in _MARKER.finditer(message) if not _inside_brackets(marker)]
    for place, first in enumerate(markers):
        if first[1] not in ("A", "a", "1") or not _can_open_a_list(first):
            continue
        alike = [marker for marker in markers[place:] if marker[2] == first[2]]
        run = _counted_up([first, *filter(_starts_a_line, alike[1:])])
        if len(run) == 1:
            run = _counted_up(alike)
        if len(run) > 1:
            end = _end_of_item(run[-1])
            items = [message[marker.end() : following.start()] for marker, following in pairwise(run)]
            items = [_JOINER.sub("", one_line(item)) for item in items]
            last = one_line(message[run[-1].end() : end])
            if not _starts_a_line(run[-1]) and not items[-1].endswith((".", "?")):
                last = last.rstrip(".?")
            yield _List(message[: first.start()], [*items, last], message[end:], first[1] != "1")


def _counted_up(markers: list[re.Match[str]]) -> list[re.Match[str]]:
    run = markers[:1]
    for marker in markers[1:]:
        letter = label_of(len(run))
        if marker[1] == {"A": letter, "a": letter.lower(), "1": str(len(run) + 1)}[run[0][1]]:
            run.append(marker)
        elif marker[1] == run[0][1] and _starts_a_line(marker):
            break
    return run


def _end_of_item(last: re.Match[str]) -> int:
    """The last item ends with its line; in running text, where a question follows."""
    line = last.string[last.end() :].split("\n", 1)[0]
    if not _starts_a_line(last):
        for start, end in list(sentence_spans(line))[1:]:
            if _ASKS.search(line[start:end]) or _POINTS_AT_THEM.search(line[start:end]):
                return last.end() + start
    return last.end() + len(line)


def _starts_a_line(marker: re.Match[str]) -> bool:
    return not marker.string[: marker.start()].rpartition("\n")[2].strip()


def _can_open_a_list(marker: re.Match[str]) -> bool:
    """Not "vitamin A. Is…", nor "clause (a) applies"."""
    after_punctuation = marker.string[: marker.start()].rstrip().endswith(("?", ":", ".", "…", "_"))
    return _starts_a_line(marker) or after_punctuation or (marker[2] == ")" and marker[0][:2] not in ("(a", "(1"))


def _inside_brackets(marker: re.Match[str]) -> bool:
    """The end of "(plan A)"."""
    line = marker.string[: marker.start()].rpartition("\n")[2]
    return marker[2] == ")" and "(" not in marker[0] and line.rfind("(") > line.rfind(")")


def _bulleted_lists(message: str) -> Iterator[_List]:
    runs: list[list[re.Match[str]]] = []
    for bullet in _BULLET.finditer(message):
        if runs and not message[runs[-1][-1].end() : bullet.start()].strip():
            runs[-1].append(bullet)
        else:
            runs.append([bullet])
    for run in runs:
        if len(run) > 1:
            yield _List(message[: run[0].start()], [one_line(bullet[1]) for bullet in run], message[run[-1].end() :])
