"""Sentences as spans of the text they came from, so that a quote is always a slice of its source."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from sentencex import get_sentence_boundaries

Span = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_WORD = re.compile(r"\S{1,60}")
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Chinese.
_UNSPACED = re.compile(f"[{UNSPACED}]")
ITEM = re.compile(r"[-*+•] |\d{1,3}[.)] |\|")
_MARKER = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +(?=\S)")
TABLE_RULE = re.compile(r"(?=[^|]*\|)(?=.*---)[ |:-]+")
_NARROWEST_WRAP = 40
_WINDOW = 8000  # Characters split at once; the splitter is quadratic in brackets and quotes.
_LONGEST_SENTENCE = 100  # words
_LONGEST_ROW = 180


def lines(text: str) -> list[Span]:
    """The lines of a block, with those joined that an editor only wrapped."""
    spans = [match.span() for match in _LINE.finditer(text)]
    wrapped = _is_wrapped(text, spans)
    joined = spans[:1]
    for start, end in spans[1:]:
        hangs = text[start - 1] in " \t" and ITEM.match(text, joined[-1][0])
        follows = text.count("\n", joined[-1][1], start) == 1
        if follows and (wrapped or hangs) and not ITEM.match(text, start) and not _is_row(text, *joined[-1]):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def _is_row(text: str, start: int, end: int) -> bool:
    return text[start] == "|" == text[end - 1]


def _is_wrapped(text: str, spans: list[Span]) -> bool:
    """Wrapped lines had no room for the next word, and many break in the middle of a sentence."""
    breaks = [(end - start, text[slice(*after)]) for (start, end), after in pairwise(spans)]
    breaks = [(length, following) for length, following in breaks if not ITEM.match(following)]
    if not breaks:
        return False
    # Not the longest line, which may hold a link that could not be broken.
    lengths = sorted(end - start for start, end in spans)
    width = max(_NARROWEST_WRAP, lengths[int(0.9 * (len(lengths) - 1))])
    full = sum(length + len(following.split(None, 1)[0]) >= 0.8 * width for length, following in breaks)
    running_on = sum(following[0].islower() for _, following in breaks)
    return full >= 0.7 * len(breaks) and (len(breaks) < 5 or running_on >= 0.2 * len(breaks))


def sentence_spans(text: str, most_words: int = _LONGEST_ROW) -> Iterator[Span]:
    """One span for each sentence and each table row. An item's marker goes with its first sentence."""
    for line in lines(text):
        if TABLE_RULE.fullmatch(text, *line):
            continue
        for start, end in [line] if _is_row(text, *line) else _boundaries(text, *line):
            words = list(_WORD.finditer(text, start, end))
            most = min(most_words, _LONGEST_ROW if _is_row(text, *line) else _LONGEST_SENTENCE)
            for first in range(0, len(words), most):
                piece = words[first : first + most]
                yield piece[0].start(), piece[-1].end()


def _boundaries(text: str, start: int, end: int) -> Iterator[Span]:
    marker = _MARKER.match(text, start, end)
    while start < end:
        stop = min(end, start + _WINDOW)
        window = text[start:stop].replace("\n", " ")
        if marker and marker.start() == start:  # The full stop of "1." ends no sentence.
            window = window.replace(marker[0], marker[0].replace(".", ")"), 1)
        found = get_sentence_boundaries("en", window)
        spans = [(start + boundary["start_index"], start + boundary["end_index"]) for boundary in found]
        start = spans.pop()[0] if stop < end and len(spans) > 1 else stop
        yield from spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def count_words(text: str) -> int:
    """In a script that is written without spaces, two characters count as a word."""
    spaced, characters = _UNSPACED.subn(" ", text)
    return _WORD.subn("", spaced)[1] + (characters + 1) // 2  # Unlike findall, it keeps no copy of each word.


def first_words(text: str, count: int) -> str:
    """The text on one line, cut short if it has more words than that."""
    words = list(islice(_WORD.finditer(text), count + 1))
    return one_line(text if len(words) <= count else f"{text[: words[count].start()]}…")


def one_line(text: str) -> str:
    return " ".join(text.split())
