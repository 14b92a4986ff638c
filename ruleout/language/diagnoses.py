"""Reads the sentence in which a guide names a fault: "If the horn is weak, suspect the battery"."""

import re
from typing import NamedTuple

from ruleout.language.grammar import PREPOSITION, spelt_out, subject_of
from ruleout.language.lexicon import can_be_a_noun, can_be_an_adjective, verb_form

_HEDGE = r"(?:(?:almost|most|very|just|always|often|then|\w+ly) )*"
_SIGN_OF = (
    rf"(?:(?:is|are) {_HEDGE}(?:caused by|due to|down to|(?:an? |the )?(?:[\w-]+ )?(?:sign|symptom|result|mark)s? of)"
    rf"|{_HEDGE}(?:points? to|indicates?|means?|suggests?))"
)
_CUE = re.compile(
    rf"\b(?:(?P<label>^(?:(?:likely|probable|possible) )?(?:cause|fault|diagnosis):)|(?P<sign>{_SIGN_OF})"
    r"|the (?:\w+ ){0,2}(?:cause|fault|problem|culprit|reason|trouble) (?:is|will be)|suspect|blame"
    r"|(?:it|this) (?:could|may|might|can)(?: also)? be(?= an? )"
    rf"|(?P<plain>(?:it|this|that|there) (?:is|will be)|(?:you|it|they) {_HEDGE}(?:have|has)(?: got)?"
    rf"|you are {_HEDGE}(?:dealing with|looking at))) {_HEDGE}(?P<article>(?:an?|the|your) )?",
    re.I,
)
_NAME = re.compile(
    rf"[\w'’/ -]+?(?=$|[.,;:!(]| [-–—] | (?:and|but|so|which|that|because|if|when|somewhere|rather|too|again"
    rf"|(?!of|in the)(?:{PREPOSITION}))\b)"
)
_SUPPOSING = re.compile(r"(?:if|when|where|should) (.+?),? (?:then )?(?:(?:the \w+ is \w+|it is \w+),? and )?$", re.I)
_FURTHER = re.compile(r",? (?:especially |particularly )?(?:if|when|(?:which|and it) shows (?:itself |up )?as) (.+)")
_OPENING = re.compile(r"^(?:A: )?(?:(?:No|Yes|Finally|Then|Next|And|Unfortunately|Most likely)\b,? (?=\w+ \w))?")
_NAMED_FIRST = re.compile(
    r"(?:(?:An?|The) )?([\w' -]+?) (?:is|are) (?:\w+ly )?(?:to blame|(?:the|an?) (?:\w+ ){0,2}(?:reason|cause"
    r"|culprit))\b(?! of)"
    r"|(?:Usually|Probably|Almost always|Often) (?:an? |the )?([\w' -]+)$"
)
_LONGEST_NAME = 6


class Diagnosis(NamedTuple):
    name: str
    signs: list[str]
    """What the same sentence says that one would see."""
    is_explicit: bool
    """Its wording cannot be an ordinary remark, as "It is a nuisance" may."""


def diagnosis_in(sentence: str) -> Diagnosis | None:
    sentence = _OPENING.sub("", spelt_out(sentence)).rstrip(" .!")
    if (first := _NAMED_FIRST.match(sentence)) and _could_name_a_fault(name := first[1] or first[2], strict=False):
        further = _FURTHER.match(sentence, first.end()) or re.compile(r",? (?:and )?(.+)").match(sentence, first.end())
        return Diagnosis(name, [further[1]] if further else [], bool(first[1]))
    for cue in reversed(list(_CUE.finditer(sentence))):
        before, named = sentence[: cue.start()], _NAME.match(sentence, cue.end())
        supposing = _SUPPOSING.match(before)
        is_alone = re.fullmatch(r"(?:.*, but )?(?:this|that|it|these)?\W*", before, re.I)
        if named is None or not (supposing or is_alone or cue["sign"]):
            continue
        # In "if it is red, …" the cue stands inside the condition.
        if supposing and cue["plain"] and re.search(r"\b(?:and|but|or) $", supposing[1] + " "):
            continue
        if not _could_name_a_fault(named[0], strict=bool(cue["plain"]) and not cue["article"]):
            continue
        further = _FURTHER.match(sentence, named.end())
        signs = [supposing[1] if supposing else "" if is_alone else before.strip(" ,"), further[1] if further else ""]
        return Diagnosis(named[0].strip(), list(filter(None, signs)), bool(supposing or further or not cue["plain"]))
    # "If the wheels lock, the gain is too high" has no cue, and ends in no advice.
    plain = re.fullmatch(r"(?:If|When) (.+), (?:then )?(the [\w -]+ (?:is|are|has|have) [\w -]+)", sentence)
    return Diagnosis(plain[2], [plain[1]], False) if plain and len(plain[2].split()) <= _LONGEST_NAME + 1 else None


def _could_name_a_fault(phrase: str, strict: bool) -> bool:
    words = phrase.split()
    if not 0 < len(words) <= _LONGEST_NAME or re.match(r"(?:not|no|to|that|one|you|it|there|all|also)\b", phrase):
        return False
    if not strict:
        return True
    is_a_state = verb_form(words[-1]) in ("past", "participle") and len(words) == 1
    is_a_thing = can_be_a_noun(words[-1]) and not can_be_an_adjective(words[-1])
    return (is_a_state or is_a_thing) and not subject_of(phrase) and not re.search(r"\d", phrase)
