"""Reads the sentence in which a guide names a fault: "If the horn is weak, suspect the battery"."""

import re
from typing import NamedTuple

from ruleout.language.grammar import PREPOSITION, spelt_out, subject_of
from ruleout.language.lexicon import can_be_a_noun, can_be_an_adjective, verb_form

_HEDGE = r"(?:(?:almost|most|very|just|always|often|then|\w+ly) )*"
_SIGN_OF = (
    rf"(?:(?:is|are) {_HEDGE}(?:caused by|due to|down to|(?:an? |the )?(?:[\w-]+ )?(?:sign|symptom|result|mark)s? of)"
    rf"|{_HEDGE}(?:points? to|indicates?|means?|suggests?|tells you (?:that )?it is))"
)
_CUE = re.compile(
    rf"\b(?:(?P<label>^(?:(?:likely|probable|possible) )?(?:cause|fault|diagnosis):)|(?P<sign>{_SIGN_OF})"
    r"|the (?:\w+ ){0,2}(?:cause|fault|problem|culprit|reason|trouble|mistake) (?:is|will be)|suspect|blame"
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
    r"|culprit|(?<=opposite )problem|(?<=other )problem))\b(?! of)"
    r"|(?:Usually|Probably|Almost always|Often) (?:an? |the )?([\w' -]+)$"
)
_ANNOUNCED = re.compile(r"(?!It |This |That )([A-Z]\w+(?: \w+)?) (?:announces|shows|betrays) itself (?:as|by) (.+)")
_A_READING = re.compile(rf"(?:{PREPOSITION}) [^,]*\d[^,]*,? ", re.I)
_CONCLUDED = re.compile(
    r"(?:If|When) (.+?), (?:then )?(the [\w -]+ (?:is|are|has|have) [\w -]+)(?:, and (?:you|we) .*)?"
)
_DESCRIBED = re.compile(
    r"((?:[\w-]+,? ){1,8}(?:that|with) .+?),? (?:is|has been|has) (?:an? )?([\w-]+(?: [\w-]+){0,2})(?:; .*)?"
)
_LONGEST_NAME = 6
_LONGEST_SENTENCE = 600


class Diagnosis(NamedTuple):
    name: str
    signs: list[str]
    """What the same sentence says that one would see."""
    is_explicit: bool
    """Its wording cannot be an ordinary remark, as "It is a nuisance" may."""


def diagnosis_in(sentence: str) -> Diagnosis | None:
    if len(sentence) > _LONGEST_SENTENCE:
        return None
    sentence = _OPENING.sub("", spelt_out(sentence)).rstrip(" .!")
    return _named_first(sentence) or _after_a_cue(sentence) or _as_the_predicate(sentence)


def _named_first(sentence: str) -> Diagnosis | None:
    """ "Scale is the usual reason"."""
    if (first := _NAMED_FIRST.match(sentence)) and _could_name_a_fault(name := first[1] or first[2], strict=False):
        further = _FURTHER.match(sentence, first.end()) or re.compile(r",? (?:and )?(.+)").match(sentence, first.end())
        return Diagnosis(name, [further[1]] if further and not further[1].startswith("more ") else [], bool(first[1]))
    if given := re.fullmatch(r"With (\w+ing), (the .+)", sentence) or _ANNOUNCED.fullmatch(sentence):
        return Diagnosis(given[1], [given[2]], True)
    return None


def _after_a_cue(sentence: str) -> Diagnosis | None:
    for cue in reversed(list(_CUE.finditer(sentence))):
        before, named = sentence[: cue.start()], _NAME.match(sentence, cue.end())
        if named is None or re.search(r"\b(?:not|never|we)(?: always| necessarily)? $", before, re.I):
            continue
        supposing = _SUPPOSING.match(before)
        # In "if it is red, …" the cue stands inside the condition.
        if supposing and cue["plain"] and re.search(r"\b(?:and|but|or) $", supposing[1] + " "):
            continue
        is_alone = re.fullmatch(r"(?:.*, but )?(?:this|that|it|these)?\W*", before, re.I)
        leads_to_it = cue["sign"] or (before.endswith(", so ") and not cue["plain"]) or _A_READING.fullmatch(before)
        is_a_name = _could_name_a_fault(named[0], strict=bool(cue["plain"]) and not cue["article"])
        if is_a_name and (supposing or is_alone or leads_to_it):
            further = _FURTHER.match(sentence, named.end())
            seen = supposing[1] if supposing else "" if is_alone else before.removesuffix("so ").strip(" ,")
            signs = [sign for sign in (seen, further and further[1]) if sign]
            return Diagnosis(named[0].strip(), signs, bool(signs or not cue["plain"]))
    return None


def _as_the_predicate(sentence: str) -> Diagnosis | None:
    """With no cue: "If the wheels lock, the gain is too high", or "A loaf that sinks has been over-proved"."""
    if (concluded := _CONCLUDED.fullmatch(sentence)) and not re.search(
        r" (?:sound|fine|ok|good|not \w+)$", concluded[2]
    ):
        name = re.sub(r"^the \w+ (?:is|has been) (?:left |stuck |set )?in ", "", concluded[2])
        return Diagnosis(name, [concluded[1]], False) if len(name.split()) <= _LONGEST_NAME + 1 else None
    described = _DESCRIBED.fullmatch(sentence)
    if described and _could_name_a_fault(described[2], strict=not re.fullmatch(r".*ed|\w+ing", described[2])):
        return Diagnosis(described[2], [described[1]], False)
    return None


def _could_name_a_fault(phrase: str, strict: bool) -> bool:
    words = phrase.split()
    if not 0 < len(words) <= _LONGEST_NAME or re.match(r"(?:not|no|to|that|one|you|it|there|all|also)\b", phrase):
        return False
    if not strict:
        return True
    is_a_state = verb_form(words[-1]) in ("past", "participle") and len(words) == 1
    is_a_thing = can_be_a_noun(words[-1]) and not can_be_an_adjective(words[-1])
    return (is_a_state or is_a_thing) and not subject_of(phrase) and not re.search(r"\d", phrase)
