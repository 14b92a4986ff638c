"""Recognises questions and options whose logic a model gets wrong and code gets right.

The rules are narrow on purpose. A form that they miss is left to the model; one that they imagine inverts the answer.
"""

import re
from collections.abc import Sequence

from ruleout.language.labels import labels_for, yes_and_no
from ruleout.language.sentences import one_line, sentence_spans

_AUXILIARY = "is|are|was|were|am|do|does|did|can|could|will|would|shall|should|may|might|must|has|have|had"
_PREAMBLE = r"(?:[^,]{1,120}, )?"
_YES_OR_NO = re.compile(rf"({_PREAMBLE})(?:{_AUXILIARY})\b(?!.*\bor\b(?! (?:more|less|fewer|not)\b)).*\?", re.I)
_QUESTION_WORD = re.compile(r"\b(?:what|which|who|whom|whose|where|why|how)\b", re.I)
_REQUEST = re.compile(
    r"\b(?:(?:can|could|would|will) (?:you|someone|anyone)(?: please)? "
    r"(?:tell|name|give|list|explain|say|show|find|look|check|remind|describe|let)|"
    r"(?:do|does) (?:you|anyone) (?:know|remember|recall)|(?:may|can|could) I (?:ask|know))\b",
    re.I,
)
_ASIDE = re.compile(r"\W*(?:choose|select|pick|tick|mark|thanks?)\b", re.I)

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

_EXCEPT = re.compile(r",? ?\b(except)(?: for)?(?: which(?: one)?)?\W*$", re.I)
_EVERY = re.compile(r"\b(?:all|each|every one)(?: of)? (?=the following|these)", re.I)
_CLAUSE = "if|when|whenever|that|who|which|whose|because|since|unless|where|while|why|although|but|and|so|after|before"
_SUBJECT = r"(?-i: (?:I|you|we|they|he|she|it|(?:the|a|an|my|our|your)(?: \w+){1,2}|[A-Z][a-z]+(?: [A-Z][a-z]+)?))"
# Only the main verb's "not" turns a question: in "Which rule applies if you do not pay?" it does not.
_NOT = re.compile(
    rf"({_PREAMBLE}(?:which\b(?:(?!\b(?:{_CLAUSE}|{_AUXILIARY})\b).){{1,200}}?|(?:what|who)(?: \w+)? )"
    rf"\b(?:(?:do|does|did|can|should|would|will|must){_SUBJECT}|{_AUXILIARY}))"
    r"(?: not|n['’]t|(?<=can)not|(?-i: NEVER))\b(?! only\b| just\b|(?-i: [A-Z]{2}))",
    re.I,
)
_UNFINISHED_NOT = re.compile(rf"(.*\b(?:{_AUXILIARY})) NOT\b(?=(?: an?| the)?[ .:…_]*$)")
_FALSE = re.compile(rf"({_PREAMBLE}which\b.*\b(?:is|are) )(?:false|incorrect|untrue)\b(?=\W*$| about\b)", re.I)


def asks_yes_or_no(question: str) -> bool:
    asking = _parts(question)[1]
    match = _YES_OR_NO.fullmatch(asking)
    return match is not None and not (
        _QUESTION_WORD.match(match[1])
        or _REQUEST.search(asking)
        or _QUESTION_WORD.search(asking.rpartition(", ")[2][:5])
    )


def is_no(option: str, options: Sequence[str]) -> bool:
    """Whether this is the "no" of a choice between just yes and no."""
    return option.casefold().strip(".") == "no" and bool(yes_and_no(options))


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


def made_positive(question: str) -> str | None:
    """For a question that asks for the odd one out, the question that all the other options answer."""
    before, asking = _parts(question)
    asking = re.sub(r"\bcan['’]t\b", "cannot", re.sub(r"\bwon['’]t\b", "will not", asking))
    if (match := _EXCEPT.search(asking)) and (match[1].isupper() or re.search(r"\b(?:all|each|every)", asking, re.I)):
        stem, every = _EVERY.subn("which of ", asking[: match.start()], count=1)
        return before + (f"{stem[:1].upper()}{stem[1:]}?" if every else stem) if stem else None
    if match := _NOT.match(asking) or _UNFINISHED_NOT.match(asking):
        return before + match[1] + asking[match.end() :]
    if match := _FALSE.match(asking):
        return f"{before}{match[1]}true{asking[match.end() :]}"
    return None


def _parts(question: str) -> tuple[str, str]:
    """What leads up to the sentence that asks, and that sentence. A closing "Choose one." is left off."""
    spans = list(sentence_spans(question))
    start, end = ([span for span in spans if not _ASIDE.match(question, span[0])] or spans)[-1]
    asking = re.sub(r" \((?:choose|select|pick|tick|mark)\b[^)]*\)\W*$", "", one_line(question[start:end]), flags=re.I)
    return question[:start], asking
