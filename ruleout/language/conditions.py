"""Cuts the wording of a rule into single conditions, joined by all, any and not."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from ruleout.language.asking import AUXILIARY
from ruleout.language.blocks import Item
from ruleout.language.bounds import with_bounds
from ruleout.language.grammar import (
    DETERMINER,
    PRONOUN,
    content_words,
    opens_with_verb,
    spelt_out,
    subject_of,
    without_not,
)
from ruleout.language.lexicon import (
    base_form,
    can_be_a_noun,
    can_be_an_adjective,
    is_a_person,
    is_plural,
    is_somebody_else,
    third_person,
    verb_form,
)
from ruleout.language.quantities import Quantity, find_quantities
from ruleout.language.quotes import Quote, quoted

Joint = Literal["all", "any"]

_MOST_REQUIREMENTS = 6
"""That one "or" may be spread over."""
_BRACKETS = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]|\b(?:on|at) or (?:after|before|above|below)\b|\bwhether or not\b|\bto or from\b"
    r"|\bor (?:below|above|higher|lower|better|worse)\b(?! than| \W?\d)"
)
_ASIDE = re.compile(
    r"(?:,| [-–—]) (?:for example|for instance|such as|including any|e\.g\.|find out|see |this |even if|regardless"
    r"|whichever"
    r"|which ).*| because the .*",
    re.I,
)
_EXCEPTION = re.compile(r",? \(?(?:unless|except (?:if|when|where)|but not if) ", re.I)
_WITH = re.compile(r"(you are an? [^,]+?) with (an? .+)")
_OF_AN_AGE = re.compile(r"you are (an? [^,]+?),? (aged [^,]+|(?:over|under) \d\d(?: years old)?)")
_ANYBODY = re.compile(r"an? (?:young )?(?:person|adult|child|individual|applicant|passenger|customer|visitor)")
_CLOSING = re.compile(r"[ ,;.]*(?:\[[^\]]*\][ .]*)?$")
_ITEM_JOINT = re.compile(r"(?:[,;.]| ) ?\b(and|or)\W*(?:\[[^\]]*\])?$|^(and|or)\b,? ", re.I)
_ANY = re.compile(r"\b(?:any|one|either|one or more)(?: one)? of\b|\beither\b|\bany\b.*\b(?:following|these)\b", re.I)
_ALL = re.compile(r"\b(?:all|both|each|every)\b.*\b(?:following|these|below)\b|\b(?:all|both)\W*$", re.I)
_NONE_OF = re.compile(r"\b(?:none|neither) of\b| (?:not|never)(?: \w+)?(?: (?:any|either) of .*)?$")
_SEVERAL_OF = re.compile(r"(?<!all )(?<!the )\b(two|three|2|3)(?: or more)? of (?:the following|these)", re.I)
_POINTS_AT_THE_LIST = re.compile(r"\b(?:following|these|below)\b", re.I)
TAKES_A_THING = (
    r"\b(?!(?:if|unless|when|where|that|and|or|but|as|provided|meets?|satisf\w+|fulfill?s?|do|does|done|least)\b)\w+"
)
"""The word before "any of these", if the things in the list can follow it."""
_PREFIX = re.compile(
    r"^.*\b(?:(?:is|are) \w+ing|is|are|was|were|have|has|get|receive|hold|own|on|in|at|for|to|with|by|from|of)"
    rf"(?= (?!(?:{DETERMINER})$|least|most))",
    re.I,
)


_THE_READER = re.compile(
    r"(?:(?:the|an?|that|all|every|each) )?(?:applicant|candidate|claimant|participant|passenger|member|customer)s?"
    r"|that person",
    re.I,
)


class Condition(NamedTuple):
    text: str
    """A statement where the rule's wording allows one, and otherwise a noun phrase."""
    origin: Quote
    denied: bool = False
    """It must not hold."""
    key: str = ""
    """The words that tell it from the conditions beside it, if those are not all of its words."""
    optional: bool = False
    """A symptom that only some cases show. It counts for its fault, and never against it."""


Requirements = list[list[Condition]]
"""Every one must be met, and each is met by any one of its conditions."""


def all_of(parts: Iterable[Requirements]) -> Requirements:
    return [requirement for part in parts for requirement in part]


def any_of(parts: Iterable[Requirements]) -> Requirements:
    """ "A, or B and C" becomes "A or B" and "A or C". Where that would multiply, a part is kept as one condition."""
    kept = [part for part in parts if part]
    while len(kept) > 1 and math.prod(map(len, kept)) > _MOST_REQUIREMENTS:
        place = max(range(len(kept)), key=lambda place: len(kept[place]))
        kept[place] = [[_as_one(kept[place])]]
    return [[condition for chosen in choice for condition in chosen] for choice in product(*kept)] if kept else []


def negation(requirements: Requirements) -> Requirements:
    return any_of([[c._replace(denied=not c.denied)] for c in requirement] for requirement in requirements)


def distinct(requirements: Requirements) -> Requirements:
    return list({str([(c.text, c.denied) for c in one]): one for one in requirements}.values())


def joined(joint: Joint, parts: Iterable[Requirements]) -> Requirements:
    return all_of(parts) if joint == "all" else any_of(parts)


def cut_clause(text: str, origin: Quote, nouns: bool = True) -> Requirements:
    """The conditions of one clause. With `nouns`, "a pension or an allowance" is two."""
    text = re.sub(r", (?:such as|for example|like) [^,]+, (?=(?:is|are|has|have|will)\b)", " ", text)
    text, *exception = _EXCEPTION.split(_CLOSING.sub("", _ASIDE.sub("", text)).strip(), maxsplit=1)
    if exception:
        # "You must be 18 unless you are married" lets the married off.
        return any_of([cut_clause(text, origin, nouns), cut_clause(exception[0].rstrip(")"), origin, nouns)])
    if len(parts := _split(text, r",? (?:provided(?: that)?|(?:as|so) long as|along with) ")) == 2:
        rest = parts[1] if subject_of(parts[1]) else f"you have {parts[1]}"
        return all_of([cut_clause(parts[0], origin, nouns), cut_clause(rest, origin, nouns)])
    if whom := re.fullmatch(r"(.+), for (an? [^,]*\d[^,]*)", text):
        return all_of([cut_clause(whom[1], origin, nouns), cut_clause(f"it is for {whom[2]}", origin, nouns)])
    text = re.sub(r"\bneither (.+?),? nor ", r"not \1 or ", text)
    # The outer joint is one with a comma, then one between whole clauses, then one between verbs.
    for comma, shares_a_subject in ((",", True), ("", False), ("", True)):
        if shares_a_subject and not comma and (denied := _denied_together(text)):
            return negation(cut_clause(denied, origin, nouns))
        joints: list[tuple[Joint, str]] = [("any", "or"), ("all", "(?:and|but)")]
        for joint, word in joints[:: -1 if re.search(r" and (?:\w+ )?either ", text) else 1]:
            parts = _clauses(text, rf"{comma or ',?'} (?i:{word}) (?:if |that |who )?", shares_a_subject)
            if len(parts) > 1:
                listed = [one for part in parts for one in _clauses(part, r", (?!which|who|such|like|including)")]
                return joined(joint, (cut_clause(part, origin, nouns) for part in listed))
    if both := re.fullmatch(r"(you (?:have|hold)) (an? [^,]+?),? and (an? [^,]+)", text):
        return all_of(cut_clause(f"{both[1]} {thing}", origin, nouns) for thing in both.groups()[1:])
    if (owner := _WITH.fullmatch(text)) and "(" not in owner[1]:
        return all_of([cut_clause(owner[1], origin, nouns), cut_clause(f"you have {owner[2]}", origin, nouns)])
    if (aged := _OF_AN_AGE.fullmatch(text)) and not _ANYBODY.fullmatch(aged[1]):
        # Code would find the age right, and nobody would look at the rest.
        return all_of(cut_clause(f"you are {part}", origin, nouns) for part in aged.groups())
    if nouns and len(alternatives := _alternatives(text)) > 1:
        return any_of(_single(statement, origin, key) for statement, key in alternatives)
    return _single(text, origin)


def cut_enumeration(text: str, origin: Quote) -> Requirements:
    """Kinds of thing or person, of which one is enough, whether "and" or "or" joins them."""
    text = _CLOSING.sub("", _ASIDE.sub("", text))
    is_a_list = ", " in _masked(text) or (len(text.split()) <= 5 and not re.search(r" (?:of|for|in|to) ", text))
    parts = _split(text, r",? (?:and|or) (?![a-z]+ (?:[a-z]+ )?(?:who|that) )|, " if is_a_list else " or ")
    return any_of(_single(part, origin) for part in parts)


def cut_list(opening: str, items: Sequence[Item], origin: Quote, default: Joint) -> Requirements:
    """`opening` is the end of the lead-in, from its "if": "you are", or "any of these apply"."""
    opening = opening.strip(" :,.-–—")
    said = [next(filter(None, m.groups())).lower() for item in items if (m := _ITEM_JOINT.search(item.text))]
    joint = default
    if _ANY.search(opening) or _ALL.search(opening):
        joint = "all" if _ALL.search(opening) and not _ANY.search(opening) else "any"
    elif said:
        joint = "any" if said[-1] == "or" else "all"
    # "If you own it and any of these apply" sets a condition of its own before the list.
    *before, prefix = _split(opening, r",? (?:and|plus)(?: |$)")
    shared = all_of(cut_clause(one, origin) for part in before for one in _clauses(part, ", "))
    if _NONE_OF.search(prefix):
        positive = re.sub(
            r"\b(?:none|neither) of", "any of", re.sub(r"(?: (?:do|does|did))? (?:not|never)\b", "", prefix)
        )
        kept = [item._replace(text=_ITEM_JOINT.sub("", item.text)) for item in items]
        return shared + negation(cut_list(positive, kept, origin, "any"))
    several = _SEVERAL_OF.search(prefix)
    if _POINTS_AT_THE_LIST.search(prefix):
        if limits := [q for q in find_quantities(prefix) if q.dimension in ("date", "day of year", "duration")]:
            shared += _single(f"it happened {prefix[limits[0].start : limits[0].end]}", origin)
        last = TAKES_A_THING if are_things(items) else r"\b(?:get|receive|be|are|is|in|for|on|hold)"
        verb = re.match(rf"(.*?{last}) (?:any|one|all|both|either|at least)\b", prefix)
        prefix = verb[1] if verb else ""
    prefix = re.sub(r" ?\b(?:also|either|both|all)\b", "", prefix)
    parts = [_item(prefix, item, origin, default) for item in items]
    if several and len(parts) <= _MOST_REQUIREMENTS:
        # Two of five hold if one does among any four.
        spare = max(0, len(parts) - (2 if several[1].lower() in ("two", "2") else 3))
        return shared + all_of(map(any_of, combinations(parts, spare + 1)))
    return shared + joined(joint, parts)


def as_statement(text: str) -> str:
    """With its verb made to agree with its subject."""
    subject = subject_of(re.sub(r"(?: not)? be\b", " is", text, count=1))
    return agreeing(subject, text[len(subject) + 1 :]) if subject else text


def agreeing(subject: str, predicate: str) -> str:
    """ "you are 18" for "you" and "be 18", which is what a "must" leaves behind."""
    one = re.fullmatch(r"an? (\w+)", subject, re.I)
    is_anyone = one and is_a_person(one[1]) and not is_somebody_else(one[1])
    subject = "you" if is_anyone or _THE_READER.fullmatch(subject) else subject
    words = re.match(r"((?:not |also |already |still |either )*)([a-z]+)\b", predicate)
    if not subject or words is None or re.search(r" (?:will|would|can|may)(?: \w+)?$", subject):
        return f"{subject} {predicate}".strip()
    adverbs, verb, rest = words[1], words[2], predicate[words.end() :]
    plural = subject.lower() in ("you", "we", "they") or is_plural(subject.split(" of ")[0].split()[-1])
    if verb in ("be", "is", "are"):
        return f"{subject} {'are' if plural else 'is'} {adverbs}".rstrip() + rest
    if "not" in adverbs:
        is_perfect = verb == "have" and verb_form("".join(rest.split()[:1])) in ("past", "participle")
        helper = ("have" if plural else "has") if is_perfect else "do" if plural else "does"
        return f"{subject} {helper} {adverbs}{'' if is_perfect else verb}".rstrip() + rest
    if plural:
        verb = "were" if verb == "was" else (verb_form(verb) == "singular" and base_form(verb)) or verb
    elif verb_form(verb) == "base" and subject != "I" and not re.fullmatch(r"can|may|will|must|shall", verb):
        verb = third_person(verb)
    return f"{subject} {adverbs}{verb}{rest}"


def are_things(items: Sequence[Item]) -> bool:
    """Whether they mean nothing without their lead-in. One may only look like a clause, as "rent arrears" does."""
    clauses = sum(bool(subject_of(item.text)) or opens_with_verb(item.text) for item in items)
    return bool(items) and 2 * clauses <= len(items) and not any(item.items for item in items)


def item_text(item: Item) -> str:
    """Its first sentence, as it would stand after the lead-in."""
    text = _ITEM_JOINT.sub("", spelt_out(item.text).partition(". ")[0]).strip()
    if text[1:2].islower() and (opens_with_verb(text) or re.match(rf"(?:{DETERMINER}|{PRONOUN})\b", text, re.I)):
        text = text[0].lower() + text[1:]
    return text


def _item(prefix: str, item: Item, origin: Quote, default: Joint) -> Requirements:
    text = item_text(item)
    prefix = "you" if _THE_READER.fullmatch(prefix) else prefix
    stands_alone = re.match(rf"(?:{PRONOUN})\b", text) or (
        subject_of(text) and re.fullmatch(PRONOUN, prefix, re.I) and not opens_with_verb(text)
    )
    if opens_with_verb(text) and re.search(r" (?:be|is|are)$", prefix) and re.match(r"(?:have|be|hold)\b", text):
        prefix = prefix.rpartition(" ")[0]
    if (
        not prefix
        and re.match(r"(?:are|be|have|\w+ (?:your|in|for|an?|the))\b", text)
        and opens_with_verb(text)
        and not re.match(r"\w+(?:s|ed)\b", text)
    ):
        prefix = "you"
    whole = f"{prefix} {text}"
    statement = (
        text if stands_alone or not prefix else agreeing(prefix, text) if prefix == "you" else as_statement(whole)
    )
    if item.items:
        return cut_list(statement, item.items, origin, default)
    conditions = cut_clause(statement, origin, nouns=default == "all")
    return [[conditions[0][0]._replace(key=text)]] if conditions and conditions == [conditions[0][:1]] else conditions


def _single(text: str, origin: Quote, key: str = "") -> Requirements:
    text = re.sub(r"^(?:either|both|also|and|or) |(?<= )either ", "", text.strip(" ,;:"))
    if not content_words(text) or re.fullmatch(r"(?:this|that|it|so) (?:happens|applies|occurs)|.* (?:that|who)", text):
        return []
    text = re.sub(r"^(?:you have )?(?:The|Your|You|An?|It|They)\b", lambda first: first[0].lower(), text)
    text = re.sub(r"^the (?:applicant|claimant|passenger|member|customer)'s ", "your ", text, flags=re.I)
    text = with_bounds(text, quoted(origin))
    text = as_statement(text) if _THE_READER.fullmatch(subject_of(text) or "") else text
    positive = without_not(re.sub(r"\b(is|are) unable to ", r"can not ", text, count=1))
    return [[Condition(positive or text, origin, positive is not None, key)]]


def _denied_together(text: str) -> str | None:
    """ "you own a home or have savings", where "you do not own a home or have savings" denies both."""
    positive, (first, *others) = without_not(text), _split(text, ",? or ")
    if not positive or not others or re.search(r" (?:and|but) ", _masked(first)):
        return None
    starts_afresh = AUXILIARY if not re.search(r" (?:do|does|did) not ", first) else r"is|are|was|were|do|does"
    has_own_verb = (re.match(rf"(?:{starts_afresh})\b", other) for other in others)
    return None if any(has_own_verb) else positive


def _clauses(text: str, joint: str, shares_a_subject: bool = True) -> list[str]:
    """The parts, if what follows each joint is a clause or a verb. A verb gets the subject that went before."""
    first, *others = _split(text, joint)
    clauses = [first]
    for gap, other in zip(re.findall(joint, _masked(text)), others, strict=True):
        subject = subject_of(clauses[-1])
        has_an_object = subject and len(re.sub(r" \w+ly\b", "", clauses[-1]).split()) > len(subject.split()) + 1
        opens_one = re.match(rf"(?:{PRONOUN}|{DETERMINER}) ", other) or (
            has_an_object and re.match(r"(?:[\w-]+ ){1,3}(?:is|are) ", other)
        )
        ends_a_list = re.search(r"\b(?:an?|the) [\w-]+, [\w-]+$", clauses[-1]) and can_be_a_noun(other.split(" ")[0])
        if ends_a_list and "," not in gap:
            clauses[-1] += gap + other
        elif subject and opens_one and subject_of(other):
            clauses.append(other)
        elif shares_a_subject and subject and has_an_object and other[:1].islower() and opens_with_verb(other):
            clauses.append(agreeing(subject, other))
        else:
            clauses[-1] += gap + other
    return clauses


def _alternatives(text: str) -> list[tuple[str, str]]:
    """ "you get A, B or C" as three statements, each with its own words."""
    if " or " not in _masked(text) or re.search(r" or \w+ \w+s or ", text):
        return []
    first, *others = _split(text, r",? or |, ")
    prefix = _PREFIX.match(first)
    if prefix is None or any(re.search(r" (?:is|are|who|that|by|for|in|on|with|within|to) ", o) for o in others):
        return []
    others = [other.removeprefix(f"{prefix[0].split()[-1]} ") for other in others]
    own = first[prefix.end() :]
    if (
        len(others) == 1
        and re.fullmatch(r" an? [\w-]+", own)
        and can_be_an_adjective(own.split()[-1])
        and re.fullmatch(rf"(?!(?:{DETERMINER}) )[\w-]+ [\w-]+", others[0])
        and not is_a_person(own.split()[-1])
    ):
        own, first = (f"{part} {others[0].split()[-1]}" for part in (own, first))  # "A second or holiday home".
    shares_the_article = own.startswith(" a ") and not any(
        re.match(rf"(?:{DETERMINER}) |[aeiouA-Z]", o) or is_plural(o.split()[-1]) for o in others if o
    )
    return [(first, own), *((f"{prefix[0]} {'a ' * shares_the_article}{other}", other) for other in others)]


def _masked(text: str) -> str:
    """With brackets and quantities blotted out, since an "or" inside those joins no conditions."""
    spans = [match.span() for match in _BRACKETS.finditer(text)] + [(q.start, q.end) for q in find_quantities(text)]
    for start, end in spans:
        text = text[:start] + "#" * (end - start) + text[end:]
    return text


def _split(text: str, joint: str) -> list[str]:
    cuts = [0, *(edge for match in re.finditer(joint, _masked(text)) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _as_one(requirements: Requirements) -> Condition:
    def worded(condition: Condition) -> str:
        return f"it is not so that {condition.text}" if condition.denied else condition.text

    text = ", and ".join(" or ".join(map(worded, requirement)) for requirement in requirements)
    return Condition(text, requirements[0][0].origin)


def has_alternatives(condition: str) -> bool:
    """Whether a whole other way to meet it was left uncut."""
    return ", or " in _masked(condition)


def presupposed(condition: str, limits: Sequence[Quantity]) -> str | None:
    """What must hold before its limits can: "you have a child" for "you have a child under 12"."""
    for limit in reversed(limits):
        is_a_ceiling = limit.high < math.inf and limit.dimension not in ("age", "duration")
        before = re.sub(r" (?:aged|for|of)$", "", condition[: limit.start].rstrip())
        if is_a_ceiling or (limit.per and limit.high < math.inf):
            return None  # Whoever earns nothing earns less than anything.
        condition = before + re.sub(r"^ (?:an?|per) \w+", "", condition[limit.end :])
    return (
        condition
        if content_words(condition) - {"ag", "old"} and not re.search(r" (?:is|are|was)(?: from .*)?$", condition)
        else None
    )


def said_of(pronoun: str | None, condition: str) -> str:
    """ "she is a student" for "you are a student"."""
    if pronoun is None or not condition.startswith("you "):
        return condition
    return re.sub(r"\byour\b", "her" if pronoun == "she" else "his", agreeing(pronoun, condition.removeprefix("you ")))


def rates_without_a_number(text: str) -> bool:
    """As "the pressure is normal" does."""
    return bool(re.search(r"\b(?:is|are|was|looks?|seems?) (?:too )?(?:normal|high|low|correct|fine|ok)\b", text, re.I))
