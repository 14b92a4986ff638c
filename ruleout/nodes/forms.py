"""Recognises questions and options whose logic a model gets wrong and code gets right."""

import re
from collections.abc import Sequence

from ruleout.labels import labels_for
from ruleout.sentences import one_line, sentence_spans

_AUXILIARY = "is|are|was|were|am|do|does|did|can|could|will|would|shall|should|may|might|must|has|have|had"
_YES_OR_NO = re.compile(rf"(?:[^,]{{1,120}}, )?(?:{_AUXILIARY})\b(?!.*\bor\b).*\?", re.I)
_QUESTION_WORD = re.compile(r"\b(?:what|which|who|whom|whose|where|why|how)\b", re.I)
_OTHERS = r"(?: of)?(?: the| these| those)?(?: above| below| them| these| those| following| listed| preceding)"
_NOUN = r"(?: (?:answers|options|choices|statements))?(?: (?:are|is) (?:correct|true|right))?"
_ALL = re.compile(rf"(?:all|both){_OTHERS}{_NOUN}", re.I)
_NONE = re.compile(rf"(?:none|neither){_OTHERS}{_NOUN}", re.I)
_SOME = re.compile(
    r"(?:(both|only|neither) )?(\(?[a-z]\)?(?:(?:,|,? and|,? &|,? nor) \(?[a-z]\)?)+)(?: only)?" + _NOUN, re.I
)

_EXCEPT = re.compile(r",? ?\bexcept(?: for)?(?: which(?: one)?)?\W*$", re.I)
_EVERY = re.compile(r"\b(?:all|each|every one)(?: of)? (?=the following|these)", re.I)
_STRESSED = re.compile(r"(?<!the )(?<!\ba )\b(?:(CAN)NOT|NOT|NEVER)\b")
# Lower-case "not" only right after the main verb: in "Which rule applies if you do not pay?" it negates nothing.
_CLAUSE = r"if|when|whenever|that|who|which|whose|because|since|unless|where|while|why|although|but|and|so|after|before"
_OPEN_CLAUSE = re.compile(r"\b(?:if|when|unless|because|although|while|\w+ (?:who|that))\b[^,]*$", re.I)
_PLAIN_NOT = re.compile(
    rf"((?:which\b(?:(?!\b(?:{_CLAUSE}|{_AUXILIARY})\b).)*?|(?:what|who) )\b(?:{_AUXILIARY}))"
    r"(?: not|n['’]t|(?<=can)not)\b",
    re.I,
)
_FALSE = re.compile(r"(which\b.*\b(?:is|are) )(?:false|incorrect|untrue)\b(?=\W*$| about\b)", re.I)


def asks_yes_or_no(question: str) -> bool:
    last = one_line(question[_last_sentence(question) :])
    return bool(_YES_OR_NO.fullmatch(last)) and not _QUESTION_WORD.search(last)


def is_no(option: str, options: Sequence[str]) -> bool:
    """Whether this is the "no" of a choice between just yes and no."""
    return option.casefold().strip(".") == "no" and {text.casefold().strip(".") for text in options} == {"yes", "no"}


def combinations(options: Sequence[str]) -> dict[str, list[str]]:
    """For each option that speaks of the others, the labels that it says are right."""
    texts = {label: one_line(text).rstrip(".") for label, text in zip(labels_for(len(options)), options, strict=True)}
    plain = [label for label, text in texts.items() if not any(form.fullmatch(text) for form in (_ALL, _NONE, _SOME))]
    # Beside an option "A", as with blood groups or vitamins, "A and B" is an answer like any other.
    letters_are_answers = any(len(texts[label]) == 1 and texts[label].isalpha() for label in plain)
    found: dict[str, list[str]] = {}
    for label, text in texts.items():
        if _ALL.fullmatch(text):
            found[label] = plain
        elif _NONE.fullmatch(text):
            found[label] = []
        elif (some := _SOME.fullmatch(text)) and not letters_are_answers:
            named = re.findall(r"\b[A-Z]\b", some[2].upper())
            if set(named) <= set(plain):
                found[label] = [] if (some[1] or "").lower() == "neither" else named
    return found if plain else {}


def made_positive(question: str) -> str | None:
    """For a question that asks for the odd one out, the question that all the other options answer."""
    start = _last_sentence(question)
    before, last = question[:start], one_line(question[start:])
    last = re.sub(r"\bcan['’]t\b", "cannot", re.sub(r"\bwon['’]t\b", "will not", last))
    if _EXCEPT.search(last):
        stem, every = _EVERY.subn("which of ", _EXCEPT.sub("", last), count=1)
        return before + (f"{stem[:1].upper()}{stem[1:]}?" if every else stem)
    if re.search(r"\b(?:why|how)\b", last, re.I):
        return None
    if (match := _STRESSED.search(last)) and not last.isupper():
        if _OPEN_CLAUSE.search(last, 0, match.start()):
            return None
        return before + one_line(last[: match.start()] + ("can" if match[1] else "") + last[match.end() :])
    if match := _PLAIN_NOT.match(last):
        return before + match[1] + last[match.end() :]
    if match := _FALSE.match(last):
        return f"{before}{match[1]}true{last[match.end() :]}"
    return None


def _last_sentence(text: str) -> int:
    return max(start for start, _ in sentence_spans(text))
