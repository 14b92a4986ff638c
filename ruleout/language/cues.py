"""Words around a marked condition that settle what it means, where the tagger may be in doubt."""

import re
from collections.abc import Collection

from ruleout.language.grammar import has_a_negative

_SPEAKS_AGAINST = re.compile(
    r"n['’]t\b|\b(?:not?|never|cannot|unless|except|exclude\w*|out|instead|rather|else\w*|other\w*|just|only|unlikely"
    r"|forget|clears?|normal|innocent)\b",
    re.I,
)
_REFUSES = re.compile(
    r"\bwe (?:will not|won['’]t|cannot|can['’]t|do not|don['’]t|never) (?:pay|help|fund|cover|accept|support)"
    r" (?:anyone|anybody|those|people|\w+s) (?:who|whose|that) $"
    r"|^(?:(?!\b(?:if|not|never|no|unless|where|when)\b).)* (?:is|are|will be) (?:refused|rejected|excluded|ineligible)"
    r" (?:if|where|when) (?!.*(?:unless|except|but|;|, and))",
    re.I,
)
_REMEDY = re.compile(r"(?:the )?(?:fix|remedy|solution|cure|action|what to do|how to fix it|prevention)\W*", re.I)
_BINDS = re.compile(
    r"\b(?:must|needs?|only|(?:all|any|every|each)(?! (?:year|month|week|day))|none|no|not|cannot|requir\w+"
    r"|\w*eligib\w+|qualif\w+|open|have to)\b",
    re.I,
)
_ANY = re.compile(r"\b(?:any|one|either)(?: one| or more)? of\b|\beither:", re.I)
_ALL = re.compile(r"\b(?:all|both|each)\b(?: of)?(?: the)? (?:these|following|conditions)\b", re.I)
_ERROR_CODE = re.compile(r"\b(?:code|error|shows?|reads?)\b.*\b[A-Z]{1,3}-?\d{1,3}$")
_SPARES = re.compile(r"\b(?:apart from|except(?: for)?|other than) (?:the |an? )?(.+)", re.I)
_NEXT_NAME = re.compile(r"^(?:,? (?:and|or) |, )(?:the |an? )?")
_EITHER_WAY = re.compile(r"\b(?:with or without|whether or not(?: you| they)?) $", re.I)


def speaks_against(around: str) -> bool:
    """A sign that rules a fault out has some such word around it."""
    return bool(_SPEAKS_AGAINST.search(around))


def turns_round(before: str) -> bool:
    """Whether what follows must not hold: "on foot, without …" or "we will not pay anyone who …"."""
    is_without = before.endswith(" without ") and not has_a_negative(before.removesuffix("without "))
    return is_without or bool(_REFUSES.search(before) or re.search(r" must (?:not|never) (?:be )?$", before))


def is_all_subject(sentence: str, words: str) -> bool:
    """Whether they only name the thing that must be so, as in "Your combined income must be …"."""
    return bool(re.fullmatch(r"(?:Your|The)(?: [\w-]+){1,3}", words)) and sentence.startswith(f"{words} must be ")


def is_waived(before: str) -> bool:
    """Whether what follows makes no difference: "with or without …"."""
    return bool(_EITHER_WAY.search(before))


def binds(around: str) -> bool:
    """Whether an opening sentence sets a rule for all, and does not just say whom the schemes are meant to help."""
    return bool(_BINDS.search(around))


def lists_alternatives(lead_in: str) -> bool | None:
    """Whether one of the items under it will do. None if it does not say."""
    is_any, is_all = bool(_ANY.search(lead_in)), bool(_ALL.search(lead_in))
    return None if is_any == is_all else is_any


def is_a_further_duty(sentence: str, last: str) -> bool:
    """Whether it has a "must" of its own, and so is no part of the "unless" that the last one ends with."""
    return " must " in sentence and " unless " in last and not re.search(r"\bor\W*$", last, re.I)


def heads_a_remedy(heading: str) -> bool:
    return bool(_REMEDY.fullmatch(heading))


def spared_by(sentence: str, names: Collection[str]) -> set[str]:
    """Those that a rule for all leaves out: "…, apart from the Boat Grant". The names are in lower case."""
    spared = _SPARES.search(sentence.lower())
    found, rest = set(), spared[1] if spared else ""
    while name := max((name for name in names if name and rest.startswith(name)), key=len, default=""):
        found.add(name)
        rest = _NEXT_NAME.sub("", rest.removeprefix(name))
    return found


def names_an_error_code(symptom: str) -> bool:
    """ "the display shows E2", by which the machine itself says what its fault is."""
    return bool(_ERROR_CODE.search(symptom))
