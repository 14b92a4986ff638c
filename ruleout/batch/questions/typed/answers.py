"""Finds the key in what follows "Answer:", which may go on with the option's text or an explanation."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleout.batch.questions.marks import TICKS
from ruleout.errors import InputError
from ruleout.language.sentences import one_line

_LEAD = re.compile(rf"(?i)[\s{TICKS}\ufe0f>]*(?:(?:the )?(?:correct )?(?:answer|option|choice|letter)s?(?: is|:)? )?")
_LABEL = re.compile(r"[(\[（]?([ivx]{2,4}|[IVX]{2,4}|\d{1,2}|[^\W\d_])(?![\w'’])([)\]）]?)")
_BETWEEN = re.compile(r"[.:]?\s*(?:(?:[,;&+/\n]|-?>|→|-(?=\S))\s*(?:and |or )?|and |or |\s(?=\w(?:\s\w)*$))(?:[-*] )?")
_BEFORE_TEXT = re.compile(r"^(?:[\s:–—(\"“']|[.-](?!\d))+")
_ENDS = re.compile(r"\s*(?:$|[.,;:)!–—(\[\n✓✔✅](?!\d)|-\s|(?:because|since|as|is|only)\b)")
_TRUTH = re.compile(r"(?i)(?:(true|t|verdadero|vrai|wahr)|false|f|falso|faux|falsch)(?:$|\s*[.,;:(–—-]| because)")


class Answer(NamedTuple):
    places: list[int]
    either: bool = False
    """As in "A or C"."""


def truth_in(text: str) -> bool | None:
    match = _TRUTH.match(text.strip(f" ([{TICKS}").rstrip(")]"))
    return bool(match[1]) if match else None


def answer_in(text: str, labels: Sequence[str], options: Sequence[str]) -> Answer | None:
    """None if it begins with no label and no option. Raises InputError if a label has another option's text."""
    places = {label.casefold(): place for place, label in enumerate(labels)}
    texts = [_plain(option) for option in options]
    if _plain(text) not in places and texts.count(_plain(text)) == 1:
        return Answer([texts.index(_plain(text))])
    text = text[lead.end() :].strip() if (lead := _LEAD.match(text)) else text
    if found := _by_labels(text, places, texts):
        return found
    if (place := _option_at(text, texts)) is not None and not re.match(r"\s*[,;]", _after(text, texts[place])):
        return Answer([place])
    truths = [truth_in(option) for option in options]
    if (truth := truth_in(text)) is not None and sorted(map(str, truths)) == ["False", "True"]:
        return Answer([truths.index(truth)])
    return None


def _by_labels(text: str, places: dict[str, int], texts: list[str]) -> Answer | None:
    found: list[int] = []
    either, case, rest = False, "", text
    while len(found) < len(texts) and (label := _LABEL.match(rest)) and label[1].casefold() in places:
        if found and label[1].isupper() != case.isupper():
            break
        place, case, rest = places[label[1].casefold()], label[1], rest[label.end() :]
        beside = _BEFORE_TEXT.sub("", rest)
        named = _option_at(beside, texts, preferred=place)
        between = _BETWEEN.match(rest)
        listed = between and (after := _LABEL.match(rest, between.end())) and after[1].casefold() in places
        if named == place:
            rest = _after(beside, texts[place]).lstrip(")\"”'")
        elif named is not None and not listed and not _after(beside, texts[named]).strip(" .)\"”'"):
            raise InputError(f"The answer {text[:80]!r} has the label of one option and the text of another.")
        elif not (label[2] or listed or _ENDS.match(rest)):
            break  # As in "A dog".
        found.append(place)
        if not (between := _BETWEEN.match(rest)) or "." in between[0]:
            break
        either, rest = either or "or" in between[0], rest[between.end() :]
    return Answer(list(dict.fromkeys(found)), either and len(found) > 1) if found else None


def _option_at(text: str, texts: list[str], preferred: int | None = None) -> int | None:
    """The longest option that `text` begins with, as a whole phrase."""
    plain = _plain(text)
    fitting = [
        place
        for place, option in enumerate(texts)
        if option and plain.startswith(option) and (place == preferred or _ENDS.match(plain, len(option)))
    ]
    return max(fitting, key=lambda place: (len(texts[place]), place == preferred), default=None)


def _after(text: str, option: str) -> str:
    return one_line(text.replace("`", "").replace("\n", " ; ")).strip('"“”')[len(option) :]


def _plain(text: str) -> str:
    return one_line(text.replace("`", "").replace("\n", " ; ")).strip('"“”').rstrip(".").lower()
