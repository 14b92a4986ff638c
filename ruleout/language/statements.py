"""Makes whole statements of the words that were marked in a guide, and joins them by all, any and not."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, TypedDict

from ruleout.language.asking import AUXILIARY
from ruleout.language.bounds import bound_named, sets_a_limit
from ruleout.language.conditions import (
    Condition,
    Requirements,
    agreeing,
    all_of,
    any_of,
    cut_clause,
    distinct,
    negation,
)
from ruleout.language.grammar import (
    DETERMINER,
    PREPOSITION,
    PRONOUN,
    opens_with_verb,
    spelt_out,
    subject_in_brief,
    subject_of,
)
from ruleout.language.lexicon import can_be_an_adjective, is_a_person, is_mostly_a_verb, is_plural, singular, verb_form
from ruleout.language.phrases import one_of
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Quote

Role = Literal["need", "bar", "may", "stem"]
"""It must hold; it must not; only some cases show it; it is only the beginning of later marks."""
Opening = Literal["", "you", "you are", "you have", "your", "it", "it is", "there is", "^", "~", "#"]
"""What goes before the words: ^ is the subject of the last mark, ~ the last stem, and # the column's header."""

_NEEDS_NO_ARTICLE = re.compile(
    rf"(?:{DETERMINER}|{PRONOUN}|{PREPOSITION}|another|nothing|neither|something|one|two|little|few|only|\W?\d)\b", re.I
)
_TO_THE_READER = [
    (r"\bI am\b", "you are"),
    (r"\bI(?= [a-z])", "you"),
    (r"\bmy\b", "your"),
    (r"\b(?:their|his or her)\b", "your"),
    (r"\bthey\b", "you"),
]
_ALLOWED = re.compile(r" ?\b(?:allowed|accepted|permitted|included)\b", re.I)
_NEEDED = re.compile(r" ?\b(?:required|needed|only)\b", re.I)
_TWO_KINDS = re.compile(r"^(?!\w+ing )([\w -]{1,40}s) and (?=[\w -]{1,40}s$)")
_ASKS_OF_ONE = re.compile(r"must (?P<duty>.+)|(?:open|available) to (?P<people>.+)", re.I)


class Mark(TypedDict):
    """One thing that a guide says of a fault or scheme."""

    statement: str
    role: Role
    is_alternative: bool
    """It will do in place of the mark before it."""
    origin: Quote


def can_open(opening: Opening, words: str, has_a_stem: bool, header: str) -> bool:
    """Whether grammar allows it before the words, as far as that is plain."""
    is_a_subject = header and not re.match(r"(?:what|who|how|why)\b", header, re.I)
    if (opening == "~" and not has_a_stem) or (opening == "#" and not is_a_subject):
        return False
    first = words.split()[0]
    if re.fullmatch(f"{AUXILIARY}|be", first) or (
        first.islower() and opens_with_verb(words) and verb_form(first) != "past"
    ):
        return opening in ("you", "it", "^", "~", "#")
    is_a_clause = re.match(rf"(?:(?!that |which |who |when )[\w'’-]+ ){{1,4}}(?:{AUXILIARY}) ", words) or re.match(
        rf"(?i:{PRONOUN}) ", words
    )
    return opening in ("", "your") if is_a_clause else True


def statement_of(opening: Opening, words: str, before: str, stem: str) -> str:
    """`before` is the statement of the last mark, and `stem` that of the last stem."""
    words = to_the_reader(_lowered(spelt_out(words)), they_too=opening.startswith("you"))
    match opening:
        case "^":
            # The guide's own verb agrees already, unless it follows a "must".
            subject = _subject_in(before)
            return (
                f"{subject} {words}"
                if subject != "you" and words.startswith("have ") and " are " in before
                else agreeing(subject, words)
            )
        case "it":
            return agreeing("it", words)
        case "~":
            stem = re.sub(r"^an? ", "the ", stem)
            first = words.split()[0]
            is_a_state = can_be_an_adjective(first) and not is_mostly_a_verb(first)  # "Feel the floor. If wet, …"
            return f"{stem} {words}" if subject_of(f"{stem} x") else agreeing(stem or "it", "be " * is_a_state + words)
        case "you":
            return agreeing("you", words)
        case "you are":
            return f"you are {_one_person(words)}"
        case "there is":
            noun = re.split(rf" (?:{PREPOSITION}|or|when|that|\w+ing) ", words)[0].rpartition(" ")[2]
            return f"there {'are' if is_plural(noun) and not re.match('an? ', words) else 'is'} {words}"
        case "it is" if re.match(r"\w+days?\b", words):
            return f"it is on {words}"
        case "" | "#":
            return _with_article(_without_must(words))
    return f"{opening} {words}"


def to_the_reader(words: str, they_too: bool = True) -> str:
    for said, meant in _TO_THE_READER if they_too else _TO_THE_READER[:3]:
        words = re.sub(said, meant, words)
    return words


def as_either_kind(people: str) -> str:
    """ "students or interns" for "students and interns", since a bar on both falls on each."""
    return _TWO_KINDS.sub(r"\1 or ", people)


def is_plainly_a_condition(header: str, cell: str) -> bool:
    """A number under "Income limit", or a yes or no under "Must be a resident", whatever the tagger thinks."""
    if cell.lower() in ("yes", "no"):
        return bool(_ASKS_OF_ONE.fullmatch(header))
    return bool(header and re.match(r"[£$€]?\d", cell)) and sets_a_limit(f"{header.rstrip(':')} 1")


def in_column(header: str, cell: str, is_a_fault: bool) -> tuple[str, bool] | None:
    """What a cell says under its header, and whether it denies that: "Red" under "Lamp", "No" under "Pets allowed".

    None where it sets no condition, as "No" under "Receipt required".
    """
    header, cell = _lowered(header.rstrip("?:")), _lowered(spelt_out(cell))
    if (cell == "no" and _NEEDED.search(header)) or (cell == "yes" and _ALLOWED.search(header)):
        return None
    if cell in ("yes", "no") and (asks := _ASKS_OF_ONE.fullmatch(header)):
        statement = agreeing("you", asks["duty"]) if asks["duty"] else f"you are {_one_person(asks['people'])}"
        return (statement, cell == "no") if (cell == "yes") == bool(asks["duty"]) else None
    if cell in ("yes", "no", "required"):
        thing = _ALLOWED.sub("", _NEEDED.sub("", header))
        return (_with_article(thing) if is_a_fault or subject_of(thing) else f"you have {thing}"), cell == "no"
    if not is_a_fault and re.fullmatch(r"no limit|any|n/a|unlimited|\W*", cell):
        return None
    if not is_a_fault and ((named := bound_named(header)) or header.endswith(" limit")):
        if cell == "none":
            return None
        numbers = find_quantities(cell)
        is_bare = numbers and not any(quantity.is_limit for quantity in numbers)
        if named:
            header, bound = named
            cell = f"{bound} {cell}" if is_bare else cell
        elif not is_bare:
            header = header.removesuffix(" limit")
    if is_a_fault and (own := subject_in_brief(cell)) and " " not in own and "," not in cell:
        return _with_article(cell), False  # "Extruder clicks", under "Sound".
    if header in ("age", "ages"):
        return f"you are aged {cell}", False
    subject, first = f"{'the' if is_a_fault else 'your'} {header}", cell.split()[0]
    if (
        subject_of(f"{subject} x")
        or re.fullmatch(AUXILIARY, first)
        or (verb_form(first) == "singular" and is_mostly_a_verb(first))
    ):
        return f"{subject} {cell}", False
    return agreeing(subject, f"be {cell}"), False


def requirements_from(marks: Sequence[Mark], are_symptoms: bool) -> Requirements:
    def conditions_in(mark: Mark) -> Requirements:
        own = _symptoms_in(mark) if are_symptoms else cut_clause(_without_has_to(mark), mark["origin"])
        return negation(own) if mark["role"] == "bar" else own

    return distinct(all_of(any_of(map(conditions_in, group)) for group in grouped(marks)))


def grouped(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Each mark with the alternatives that follow it."""
    starts = [place for place, mark in enumerate(marks) if place == 0 or not mark["is_alternative"]]
    return [list(marks[first:end]) for first, end in pairwise([*starts, len(marks)])]


def _symptoms_in(mark: Mark) -> Requirements:
    """ "The washing is damp and cold" is two, since a small model takes the one for both."""
    if lacking := re.fullmatch(r"(.+ (?:on|in|over) [\w -]+) without (an? [\w -]+)", mark["statement"]):
        parts = (lacking[1], False), (f"there is {lacking[2]}", True)
        return [[Condition(text, mark["origin"], denied, optional=mark["role"] == "may")] for text, denied in parts]
    pair = re.fullmatch(
        r"(.+ (?:is|are|feels?|comes? out)) ([a-z]+) (?:and|but) (?:still )?([a-z]+)", mark["statement"]
    )
    is_two = pair and all(map(can_be_an_adjective, pair.groups()[1:]))
    statements = [f"{pair[1]} {state}" for state in pair.groups()[1:]] if pair and is_two else [mark["statement"]]
    return [[Condition(statement, mark["origin"], optional=mark["role"] == "may")] for statement in statements]


def _without_must(clause: str) -> str:
    subject, must, predicate = clause.partition(" must ")
    return agreeing(subject, predicate) if must else clause


def _without_has_to(mark: Mark) -> str:
    """Of a requirement: "the van has to be taxed" is met if it is. But "you need to lie down" may be one as it is."""
    subject, *predicate = re.split(r" (?:needs?|has|have) to ", mark["statement"], maxsplit=1)
    is_a_duty = predicate and subject != "you" and subject == subject_of(f"{subject} is")
    return agreeing(subject, *predicate) if is_a_duty else mark["statement"]


def _subject_in(statement: str) -> str:
    """Of "there are white grubs", it is "the white grubs"."""
    if thing := re.match(rf"there (?:is|are) (?:an? )?(.+?)(?: (?:{PREPOSITION}) .*)?$", statement):
        return f"the {thing[1]}"
    return re.sub(r"^an? ", "the ", subject_of(statement) or "it")


def _one_person(words: str) -> str:
    """ "a full-time student aged 19" for "full-time students aged 19"."""
    if anyone := re.match(rf"any(?:one|body) (?=(?:{PREPOSITION}|aged) )", words):
        return words[anyone.end() :]
    if (both := re.fullmatch(r"((?:[\w-]+ )?[\w-]+s) or ((?:[\w-]+ )?[\w-]+s)", words)) and "ing " not in words:
        return " or ".join(map(_one_person, both.groups()))
    parts = words.split(" ")
    ends = next(
        (n for n, word in enumerate(parts[:4], 1) if is_a_person(word) or (is_plural(word) and word.isalpha())), 0
    )
    ends += 0 < ends < len(parts) and is_a_person(parts[ends]) and is_plural(parts[ends])  # "Adult members".
    people = " ".join(parts[:ends])
    if not ends or find_quantities(people) or re.search(rf"\b(?:{PREPOSITION}|{DETERMINER})\b|^\w+ing\b", people):
        return words
    others = [singular(word) if is_a_person(word) and parts[ends] == "or" else word for word in parts[ends:]]
    return " ".join([one_of(people), *others])


def _with_article(clause: str) -> str:
    """A guide leaves it out of "Bit smokes"."""
    subject = subject_in_brief(clause)
    if not subject or _NEEDS_NO_ARTICLE.match(subject) or (opens_with_verb(clause) and not subject_of(clause)):
        return clause
    return clause if subject_of(clause) and is_plural(subject.split()[-1]) else f"the {clause}"


def _lowered(text: str) -> str:
    """Unless it opens with a name of several words, or with initials."""
    is_a_word = re.match(r"[A-Z][a-z]*\b(?!-[A-Z])", text) and not re.match(
        r"I |(?!The |An? |Your )\w+ [A-Z][a-z]", text
    )
    return text[0].lower() + text[1:] if is_a_word else text
