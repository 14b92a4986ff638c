"""Sets the logic between the marks of one sentence from the words that join them.

The tagger finds the conditions well, but takes each for a bar of its own in "you cannot apply if you own a car and live
in town, unless you are disabled".
"""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, product, takewhile
from typing import NamedTuple

from ruleout.language.grammar import spelt_out
from ruleout.language.phrases import is_one_kind_of_person, one_of
from ruleout.language.rules import denies
from ruleout.language.statements import Mark, Role, grouped

_OPENS_A_CASE = re.compile(
    r"\b(?:if|who|whose|that|which|where|when|unless)(?: (?:you|your|they|it|both|are|is|ha(?:s|ve))|['’]re)* $", re.I
)
_ITEM = re.compile(r"(?:[-*•]|\(?\w[.)]) [Yy]ou(?:r|['’]re)? (?!can|may|do|are not)")
_AND = re.compile(
    r"(?:,| ?,? (?P<and>and|but))(?: (?:you|your|they|it|also|are|is|ha(?:s|ve))|['’]re)*"
    r"(?P<not> not| (?:do|does|are|is|ha(?:s|ve)) ?n[o'’]t)? ",
    re.I,
)
_SHUTS_OUT = re.compile(
    r",? (?:you )?(?:(?:do(?:es)? ?n[o'’]t|can ?n[o'’]t|can['’]t|may not) (?:qualify|apply|claim)"
    r"|(?:is|are) (?:not eligible|ineligible|excluded))\W*$"
)
_IS_WAIVED = r"This (?:(?:rule|requirement|condition|limit|restriction|exclusion) )?does(?: not|n['’]t) apply"
_EXCEPTION = re.compile(
    rf"\b(?:unless|except (?:if|when|where)|(?<=\. ){_IS_WAIVED}"
    r"|(?P<of_people>except|(?:apart from|other than) (?:those|anyone)))\b",
    re.I,
)
_NEXT_CLAUSE = re.compile(
    r";|\)|, or if |,? (?:and|but) (?:(?:you|they|it|the \w+) )?(?:also )?(?:must|can(?:not)?|may|needs?|will)\b"
)
_DUTY = re.compile(
    r"(?:[^,]*,)*?(?:(?!\b(?:if|who|when|where|that)\b)[^,])*?\b(?:must|needs?|ha(?:ve|s) to|(?:is|are) required)\b",
    re.I,
)
_OF_A_KIND = re.compile(r"([A-Z][a-z]+s) (?:who|whose|with) ")
_GRANTS = re.compile(r"\b(?:can|may|to|you) (?:apply|claim|qualify),? $")
_MOST_WAYS = 16
_LACKS = re.compile(r"\b(?:do|does|are|is|ha(?:s|ve)) ?n[o'’]t (?:\w+ )?$")
_CANNOT_HAVE_IT = re.compile(r"\byou (?:\w+ )?(?:\w+n['’]t|\w*not) (?:get|qualify|apply|claim|eligible)\b", re.I)


class Placed(NamedTuple):
    """A mark, and where its words stand in the sentence."""

    start: int
    end: int
    mark: Mark


def continues(sentence: str) -> bool:
    """Whether it is an exception to the sentence before it, and so to be read with that."""
    return bool(re.match(_IS_WAIVED, sentence))


def rejoined(sentence: str, placed: Sequence[Placed]) -> list[list[Mark]]:
    """The marks that take the place of each. Those that an exception joins all go to the first of them."""
    together = _barred_together(sentence, placed)
    result = _with_its_exception(sentence, together) or [[one.mark] for one in together]
    # "Students who own a car cannot apply" bars nobody but students.
    kind = _OF_A_KIND.match(sentence)
    if kind and is_one_kind_of_person(kind[1]) and _SHUTS_OUT.search(sentence) and placed[0].start >= kind.end(1):
        others: Mark = {**placed[0].mark, "role": "bar", "statement": f"you are {one_of(kind[1].lower())}"}
        groups = grouped([mark for marks in result for mark in marks])
        return [_as_marks([[others, *group] for group in groups]), *([] for _ in placed[1:])]
    return result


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
                is_lacking = place > first and (before := gaps[place - 1]) and before["not"]
                role: Role = "need" if is_lacking else "bar"
                barred: Mark = {**placed[place].mark, "role": role, "is_alternative": place > first}
                result[place] = placed[place]._replace(mark=barred)
        first = last + 1
    return result


def _with_its_exception(sentence: str, placed: Sequence[Placed]) -> list[list[Mark]] | None:
    """An exception to a bar or a duty is another way to meet it. None if there is no such exception."""
    cues = [cue for cue in _EXCEPTION.finditer(sentence) if not any(p.start <= cue.start() < p.end for p in placed)]
    if not cues:
        return None
    exception, clause = _scope(sentence, cues[-1].start())
    excepted = [place for place, one in enumerate(placed) if one.start in exception]
    main = [place for place, one in enumerate(placed) if one.start in clause]
    result = [[one.mark] for one in placed]
    if len(excepted) == len(placed):
        # "Late claims are refused unless you were ill" says nothing of those who claim in time.
        rule = sentence[clause.start : clause.stop].strip(" ,")
        is_misread = placed[0].mark["role"] == "bar" or placed[0].mark["is_alternative"]
        if not (is_misread and (denies(spelt_out(rule)) or _DUTY.match(rule))):
            return None
        ways = _ways_out(sentence, placed) if _CANNOT_HAVE_IT.search(rule) else []
        return [_as_marks(ways), *([] for _ in placed[1:])]
    if not (excepted and main) or _GRANTS.search(sentence, 0, cues[-1].start()):
        return None
    # "You must be a tenant, except council tenants" narrows the duty, and lets nobody off.
    duty = None if cues[-1]["of_people"] else _DUTY.match(sentence, _opening(sentence, clause), placed[main[-1]].end)
    if duty:
        main = [place for place in main if placed[place].end > duty.end()]
    else:  # What only grants something has no way round.
        main = list(takewhile(lambda place: _is_a_bar(sentence, placed[place]), reversed(main)))[::-1]
    if not main:
        return None
    ways = _ways_out(sentence, [placed[place] for place in excepted])
    groups = grouped([placed[place].mark for place in main])
    for place in [*main, *excepted]:
        result[place] = []
    result[main[0]] = _as_marks([[*group, *way] for group in groups for way in ways])
    if (
        (following := max(*main, *excepted) + 1) < len(placed)
        and not duty
        and sentence.startswith(", or if ", exception.stop)
    ):
        result[following] = _as_marks([[{**placed[following].mark, "role": "bar"}]])
    return result


def _scope(sentence: str, cue: int) -> tuple[range, range]:
    """The exception, and the one clause that it is an exception to."""
    comes_first = cue == 0 or sentence.endswith((" and, ", " but, "), 0, cue)
    start = max(sentence.find(",", cue), cue) if comes_first else cue
    end = following.start() if (following := _NEXT_CLAUSE.search(sentence, start)) else len(sentence)
    if comes_first:
        return range(cue, start), range(start, end)
    joints = [joint.start() for joint in _NEXT_CLAUSE.finditer(sentence, 0, cue) if joint[0] != ")"]
    return range(cue, end), range(max(joints, default=0), cue)


def _opening(sentence: str, clause: range) -> int:
    """Where to look for the clause's "must". In "you must A and, unless B, C" it stands further back."""
    return (
        0 if sentence.startswith(",", clause.start) and not _NEXT_CLAUSE.match(sentence, clause.start) else clause.start
    )


def _is_a_bar(sentence: str, one: Placed) -> bool:
    return one.mark["role"] == "bar" and not _LACKS.search(sentence, 0, one.start)


def _ways_out(sentence: str, excepted: Sequence[Placed]) -> list[list[Mark]]:
    """As requirements, whichever role the tagger gave them. "A and B or C" is met by both A and B, or by C."""
    gaps = [sentence[one.end : other.start] for one, other in pairwise(excepted)]
    is_a_choice = any(" or " in gap for gap in gaps) and not any(" and " in gap for gap in gaps)
    marks: list[Mark] = [
        {**one.mark, "role": "need", "is_alternative": not (is_a_choice or " or " in gap)}
        for one, gap in zip(excepted, ["", *gaps], strict=True)
    ]
    return [list(way) for way in islice(product(*grouped(marks)), _MOST_WAYS)]


def _as_marks(requirements: Sequence[Sequence[Mark]]) -> list[Mark]:
    return [{**mark, "is_alternative": place > 0} for one in requirements for place, mark in enumerate(one)]
