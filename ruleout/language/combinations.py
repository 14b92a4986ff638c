"""Options that speak of other options, such as "both A and B" and "none of these"."""

import re
from collections.abc import Sequence

from ruleout.language.labels import labels_for
from ruleout.language.sentences import one_line

_OTHERS = r"(?: of)?(?: the| these| those)?(?: above| below| them| these| those| following| listed| preceding)"
_NOUN = r"(?: (?:answers|options|choices|statements))?(?: (?:are|is) (?:correct|true|right))?"
_ALL = re.compile(rf"(?:all|both){_OTHERS}{_NOUN}", re.I)
_NONE = re.compile(rf"(?:none|neither){_OTHERS}{_NOUN}", re.I)
_SOME = re.compile(
    r"(?:(both|only|neither) )?(\(?[a-z]\)?(?:(?:,|,? and|,? &|,? nor) \(?[a-z]\)?)+)(?: only)?" + _NOUN, re.I
)
_POINTS = re.compile(
    rf"\b(?:all|both|none|neither|any|either|some|two|three){_OTHERS}\b|\b(?:option|answer|choice) \(?(?-i:[A-Z])\b"
    r"|(?-i:\b[A-Z]\)?,? (?:and|or|nor|but not|&) \(?[A-Z]\b)",
    re.I,
)


def combinations(options: Sequence[str]) -> dict[str, list[str]]:
    """For each option that speaks of the others, the labels that it says are right."""
    texts = {label: one_line(text).rstrip(".") for label, text in zip(labels_for(len(options)), options, strict=True)}
    plain = [label for label, text in texts.items() if not any(form.fullmatch(text) for form in (_ALL, _NONE, _SOME))]
    # Beside an option "O" or "Vitamin C", "A and B" is an answer like any other.
    letters_are_answers = any(re.search(r"(?:^| )[A-Z]$", texts[label]) for label in plain)
    found: dict[str, list[str]] = {}
    for label, text in texts.items():
        if _ALL.fullmatch(text):
            found[label] = plain
        elif _NONE.fullmatch(text):
            found[label] = []
        elif (some := _SOME.fullmatch(text)) and (some[1] or not letters_are_answers):
            named = re.findall(r"\b[A-Z]\b", some[2].upper())
            if set(named) <= set(plain) and max(named) < label:
                found[label] = [] if (some[1] or "").lower() == "neither" else named
    return found if plain else {}


def points_at_options(option: str) -> bool:
    """Whether it may speak of other options by letter or place, so that they have to stay where they are."""
    return bool(_POINTS.search(option))
