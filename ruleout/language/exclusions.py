"""Finds exclusions that are too curt for the tagger, which would let the excluded through."""

import re
from collections.abc import Sequence

from ruleout.language.blocks import MARKER
from ruleout.language.grammar import DETERMINER, PRONOUN, opens_with_verb
from ruleout.language.lexicon import is_a_person, is_plural
from ruleout.language.segments import Segment, lead_in_of

_NONE = re.compile(r"No ([a-z-]+s)\.?")
_KIND = rf"(?!(?i:{PRONOUN}|{DETERMINER}|others|if|who|not)\b)[A-Z][a-z-]+(?: [a-z-]+)?"
_CANNOT = re.compile(
    rf"({_KIND}) (?:(?:can['’]t|cannot|may not) (?:claim|apply|join|get (?:it|this|one))"
    r"|(?:do not|don['’]t) qualify|(?:are not |aren['’]t |are in)eligible)\.?"
)
_EXCLUDING = re.compile(
    r"\b(?:(?:not |in)eligible|exclu(?:ded|sions)|not (?:open|available) to|not for"
    r"|(?:can['’]t|cannot|may not) (?:apply|join|claim)|(?:do not|don['’]t) qualify)\W*$",
    re.I,
)
_ONLY = re.compile(rf"(?:For |Open to )?({_KIND}|[a-z-]+s) only\.?")
_ITEM = re.compile(r"([A-Za-z][a-z-]+(?: [a-z-]+)?)[.,;]?")


def barred_by(segments: Sequence[Segment], place: int) -> str | None:
    """Who, in "Contractors can't claim." or in "Interns" under "Not eligible:"."""
    text = segments[place].text
    if none := _NONE.fullmatch(text):
        return none[1] if is_a_person(none[1]) else None
    barred = _CANNOT.fullmatch(text)
    if (marker := MARKER.match(text)) and (item := _ITEM.fullmatch(text[marker.end() :].strip())):
        lead_in = lead_in_of(segments, place)
        barred = item if lead_in and _EXCLUDING.search(lead_in.text) and not opens_with_verb(item[1]) else None
    return barred[1] if barred and is_plural(barred[1].split()[-1].lower()) else None


def reserved_for(sentence: str) -> str | None:
    """Who, in "Students only.", which excludes everybody else."""
    marker = MARKER.match(sentence)
    only = _ONLY.fullmatch(sentence, marker.end() if marker else 0)
    return only[1] if only and is_a_person(only[1].split()[-1]) else None
