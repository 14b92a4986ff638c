"""Sets the logic between the marks of one sentence from the words that join them.

The tagger finds the conditions well, but takes each for a bar of its own in "you cannot apply if you own a car and live
in town, unless you are disabled".
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleout.language.grammar import spelt_out
from ruleout.language.rules import denies
from ruleout.language.statements import Mark

_OPENS_A_CASE = re.compile(
    r"\b(?:if|who|whose|that|which|where|when|unless)(?: (?:you|your|they|it|both|are|is|ha(?:s|ve))|['’]re)* $", re.I
)
_ITEM = re.compile(r"(?:[-*•]|\(?\w[.)]) [Yy]ou(?:r|['’]re)? (?!can|may|do|are not)")
_AND = re.compile(r"(?:,| ?,? (?P<and>and|but))(?: (?:you|your|they|it|also|are|is|ha(?:s|ve))|['’]re)* ", re.I)
_SHUTS_OUT = re.compile(
    r",? (?:you )?(?:(?:do(?:es)? ?n[o'’]t|can ?n[o'’]t|can['’]t|may not) (?:qualify|apply|claim)"
    r"|(?:is|are) (?:not eligible|ineligible|excluded))\W*$"
)
_EXCEPTION = re.compile(
    r"\b(?:unless|except|(?:apart from|other than) (?:those|anyone)|(?<=\. )This (?:\w+ )?does(?: not|n['’]t) apply)\b",
    re.I,
)
_DUTY = re.compile(
    r"(?:[^,]*,)*?(?:(?!\b(?:if|who|when|where|that)\b)[^,])*?\b(?:must|needs?|ha(?:ve|s) to|required to)\b", re.I
)
_LACKS = re.compile(r"\b(?:do|does|are|is|ha(?:s|ve)) ?n[o'’]t (?:\w+ )?$")
_CANNOT_HAVE_IT = re.compile(r"\byou (?:\w+ )?(?:\w+n['’]t|\w*not) (?:get|qualify|apply|claim|eligible)\b", re.I)


class Placed(NamedTuple):
    """A mark, and where its words stand in the sentence."""

    start: int
    end: int
    mark: Mark


def continues(sentence: str) -> bool:
    """Whether it is an exception to the sentence before it, and so to be read with that."""
    return bool((cue := _EXCEPTION.search(f". {sentence}")) and cue.start() == 2 and cue[0].startswith("This"))


def rejoined(sentence: str, placed: Sequence[Placed]) -> list[list[Mark]]:
    """The marks that take the place of each. Those that an exception joins all go to the first of them."""
    together = _barred_together(sentence, placed)
    return _with_its_exception(sentence, together) or [[one.mark] for one in together]


def _barred_together(sentence: str, placed: Sequence[Placed]) -> list[Placed]:
    """Whoever is barred by "A and B" need only escape one of them."""
    result, first = list(placed), 0
    gaps = [_AND.fullmatch(sentence, one.end, other.start) for one, other in pairwise(placed)]
    for last, gap in enumerate([*gaps, None]):
        if gap:
            continue
        is_a_bar = placed[first].mark["role"] == "bar" or _SHUTS_OUT.match(sentence, placed[last].end)
        joint = gaps[last - 1] if last > first else None
        # Between just two things, ", and" begins another rule.
        has_an_and = joint and joint["and"] and not (last == first + 1 and "," in joint[0])
        opens_a_case = _OPENS_A_CASE.search(sentence, 0, placed[first].start) or (
            first == 0 and _ITEM.match(sentence) and not _DUTY.match(sentence)
        )
        if has_an_and and is_a_bar and opens_a_case:
            for place in range(first, last + 1):
                barred: Mark = {**placed[place].mark, "role": "bar", "is_alternative": place > first}
                result[place] = placed[place]._replace(mark=barred)
        first = last + 1
    return result


def _with_its_exception(sentence: str, placed: Sequence[Placed]) -> list[list[Mark]] | None:
    """An exception to a bar or a duty is another way to meet it. None if there is no such exception."""
    cues = [cue for cue in _EXCEPTION.finditer(sentence) if not any(p.start <= cue.start() < p.end for p in placed)]
    if not cues:
        return None
    start = cues[-1].start()
    end = sentence.find(",") if start == 0 else len(sentence)
    excepted = [place for place, one in enumerate(placed) if start <= one.start < end]
    main = [place for place in range(len(placed)) if place not in excepted]
    result = [[one.mark] for one in placed]
    if not main:
        # "Late claims are refused unless you were ill" says nothing of those who claim in time.
        before = sentence[:start] or sentence[end:]
        is_misread = result[0][0]["role"] == "bar" or result[0][0]["is_alternative"]
        if not (is_misread and (denies(spelt_out(before.strip(" ,"))) or _DUTY.match(before))):
            return None
        ways = _ways_out(sentence, placed) if _CANNOT_HAVE_IT.search(before) else []
        return [_as_marks(ways), *([] for _ in placed[1:])]
    if not excepted or not (bound := _bound_by(sentence, [placed[place] for place in main])):
        return None
    ways = _ways_out(sentence, [placed[place] for place in excepted])
    main = main[-bound:]
    groups = _groups([result[place][0] for place in main])
    for place in [*main, *excepted]:
        result[place] = []
    result[main[0]] = _as_marks([[*group, *way] for group in groups for way in ways])
    return result


def _bound_by(sentence: str, main: Sequence[Placed]) -> int:
    """How many of the last marks are bars or duties. What only grants something has no way round."""
    if duty := _DUTY.match(sentence, 0, main[-1].end):
        return sum(one.end > duty.end() for one in main)
    bars = [one.mark["role"] == "bar" and not _LACKS.search(sentence, 0, one.start) for one in reversed(main)]
    return [*bars, False].index(False)


def _ways_out(sentence: str, excepted: Sequence[Placed]) -> list[list[Mark]]:
    """As requirements, whichever role the tagger gave them."""
    marks: list[Mark] = [{**one.mark, "role": "need"} for one in excepted]
    is_any = any(" or " in sentence[one.end : other.start] for one, other in pairwise(excepted))
    return [marks] if is_any else [[mark] for mark in marks]


def _as_marks(requirements: Sequence[Sequence[Mark]]) -> list[Mark]:
    return [{**mark, "is_alternative": place > 0} for one in requirements for place, mark in enumerate(one)]


def _groups(marks: Sequence[Mark]) -> list[list[Mark]]:
    starts = [place for place, mark in enumerate(marks) if place == 0 or not mark["is_alternative"]]
    return [list(marks[first:end]) for first, end in pairwise([*starts, len(marks)])]
