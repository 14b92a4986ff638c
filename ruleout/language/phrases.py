"""Turns the noun phrase that says whom or what a rule is for into conditions: "tenants over 60 who live alone"."""

import re

from ruleout.language.asking import AUXILIARY
from ruleout.language.conditions import Requirements, agreeing, all_of, any_of, cut_clause, cut_enumeration, negation
from ruleout.language.grammar import DETERMINER, PREPOSITION, PRONOUN, content_words, subject_of
from ruleout.language.lexicon import can_be_a_noun, is_a_person, is_plural, is_somebody_else, singular, verb_form
from ruleout.language.quantities import find_quantities
from ruleout.language.quotes import Quote

RELATIVE = re.compile(r" (?:who|that|whose|which) ", re.I)
_ANYBODY = content_words("people person anyone anybody someone everyone those applicant claimant individual eligible")
_READERS = _ANYBODY | content_words("employee staff team member customer passenger user resident worker regular")
"""Whom a document is written for. "All members" and "members who …" do not ask whether one is a member."""
_QUANTIFIER = re.compile(rf"(?:(?:only|{DETERMINER}) (?!who|whose|aged|with))+", re.I)
_MAIN_VERB = re.compile(
    rf"{AUXILIARY}|(?:pay|save|get|receive|enjoy|travel|ride|go|earn|benefit|attract)s?|qualif(?:y|ies)"
)
_PARTICLE = rf"{PREPOSITION}|out|up|{DETERMINER}"


def cut_noun_phrase(phrase: str, origin: Quote) -> Requirements:
    phrase = re.sub(r", including [^,]+,| of any (?:kind|age|type|size)", "", phrase).strip(" .,")
    if len(sides := re.split(r", (?:but )?not (?:to |for )?", phrase)) == 2:
        return all_of([cut_noun_phrase(sides[0], origin), negation(cut_noun_phrase(sides[1], origin))])
    if not RELATIVE.search(phrase):
        phrase = re.sub(r" and (?:costs?|is|offers?|gives?|pays?) .*", "", phrase)
    if len(kinds := re.split(r",? (?:or|and) (?:to |for )?(?=anyone|those|people|anybody)", phrase)) > 1:
        return any_of(cut_noun_phrase(kind, origin) for kind in kinds)
    head, *relative = RELATIVE.split(phrase, maxsplit=1)
    if ", " in head and (relative or is_a_person(head.split(" ")[0])):
        return any_of(cut_noun_phrase(part, origin) for part in re.split(r", (?:and |or )?", phrase) if part != phrase)
    pronoun = phrase[len(head) :].split()[0].lower() if relative else ""
    kind, detail = _kind_and_detail(head.rstrip(","))
    noun = kind.rpartition(" ")[2]
    is_person = pronoun == "who" or is_a_person(noun)
    owner = "you" if is_person and not is_somebody_else(noun) else f"the {singular(noun).lower()}"
    # In "artists who live here", the lone noun only says what the rest is about.
    says_something = " " in kind or not (detail or relative)
    taken_as_read = _READERS if detail or relative or re.match(r"(?:all|any|every|our) ", head, re.I) else _ANYBODY
    parts = [
        _kinds(kind, is_person, origin) if says_something and content_words(kind) - taken_as_read else [],
        cut_clause(_about(owner, noun, detail), origin) if detail else [],
        cut_clause(_relative(owner, pronoun, relative[0]), origin) if relative else [],
    ]
    return all_of(parts)


def is_one_kind_of_person(noun: str) -> bool:
    """As "students" are, and "applicants" are not."""
    return is_a_person(noun) and not is_somebody_else(noun) and not content_words(noun) <= _READERS


def split_subject(sentence: str) -> tuple[str, str] | None:
    """The noun phrase that opens a sentence, with all its clauses, and the rest: "Owners who live here", "save 5%"."""
    words, clauses = sentence.split(" "), 0
    if re.fullmatch(rf"{PRONOUN}|this|that|these|some|many|most|certain|if|when|{PREPOSITION}", words[0], re.I):
        return None
    for place, word in enumerate(words[1:], 1):
        before = words[place - 1]
        follows_a_relative = before in ("who", "that", "which") and verb_form(word)
        if word in ("who", "whose", "that", "which"):
            clauses += 1
        elif re.fullmatch(rf"{AUXILIARY}|{DETERMINER}|{PREPOSITION}|and|or|not", before) and not (
            follows_a_relative or (words[place - 2] in ("or", "and") and before in ("over", "under", "above", "below"))
        ):
            continue
        elif clauses and (follows_a_relative or _MAIN_VERB.fullmatch(word) or re.fullmatch(PRONOUN, before)):
            clauses -= 1
        elif _MAIN_VERB.fullmatch(word):
            return " ".join(words[:place]).rstrip(","), " ".join(words[place:])
    return None


def _kind_and_detail(head: str) -> tuple[str, str]:
    """Parts "vehicles" from "over 3.5 tonnes", and "tickets" from "bought through an agent"."""
    head = head[opening.end() :] if (opening := _QUANTIFIER.match(head)) else head
    words, limits = head.split(" "), {quantity.start for quantity in find_quantities(head) if quantity.is_limit}
    for place, word in enumerate(words[1:], 1):
        kind, following = " ".join(words[:place]), "".join(words[place + 1 : place + 2])
        before = words[place - 1]
        if re.fullmatch(rf"{_PARTICLE}|and|or|.*,", before):
            break
        is_a_noun = can_be_a_noun(before) or is_a_person(before)
        describes = verb_form(word) in ("past", "participle", "gerund") and (
            re.fullmatch(_PARTICLE, following) or is_plural(before) or is_a_person(before)
        )
        is_a_limit = any(len(kind) < start <= len(kind) + len(" of ") for start in limits)
        is_a_state = is_a_person(before) and word in ("with", "on", "in", "of", "without")
        if word in ("aged", "ages") or (following and ((is_a_noun and describes) or is_a_limit or is_a_state)):
            return kind, " ".join(words[place:])
    return head, ""


def _kinds(kind: str, is_person: bool, origin: Quote) -> Requirements:
    if re.fullmatch(r"(?:hold|own)ers?", kind, re.I):
        return []
    alternatives = cut_enumeration(kind, origin)
    if not is_person:
        return alternatives
    kinds = (c for one in alternatives for c in one)
    return [[c._replace(text=f"you are {one_of(c.text)}", key=c.text) for c in kinds]] if alternatives else []


def one_of(people: str) -> str:
    """ "a council tenant" for "Council tenants"."""
    *before, noun = people.split()
    one = " ".join([*before, singular(noun)])
    one = one[0].lower() + one[1:] if one[1:].islower() else one
    if re.match(r"an? ", one) or not (is_plural(noun) or is_a_person(noun)):
        return one
    return f"{'an' if re.match(r'[aeio]|un(?!i)', one) else 'a'} {one}"


def _about(owner: str, noun: str, detail: str) -> str:
    if holding := re.fullmatch(r"(hold|own)ers? of (.*)", f"{noun} {detail}", re.I):
        return f"you {holding[1].lower()} {holding[2]}"
    if having := re.match(r"with(out)? ", detail):
        return agreeing(owner, f"{'not ' * bool(having[1])}have {detail[having.end() :]}")
    detail = re.sub(r" with (?=an? |at least|no |\d)", f" and {'have' if owner == 'you' else 'has'} ", detail)
    if owner != "you" and (size := re.match(r"of (?=\d)", detail)):
        return agreeing(owner, f"have {detail[size.end() :]}")
    if owner == "you" and (age := re.match(r"(?:of|from|ages) (?=\d)", detail)):
        detail = detail[age.end() :]
    if owner == "you" and detail.startswith("of "):
        return f"you are {one_of(noun)} {detail}"
    return agreeing(owner, f"be {detail}")


def _relative(owner: str, pronoun: str, clause: str) -> str:
    own = "your" if owner == "you" else "the"
    clause = re.sub(r"\b(and|or) whose ", rf"\1 {own} ", re.sub(r"\b(and|or) (?:who|that|which) ", r"\1 ", clause))
    clause = re.sub(r"\btheir\b", "your", clause) if owner == "you" else clause
    if pronoun == "whose":
        return f"{own} {clause}"
    if said := re.fullmatch(r"(?:an?|the|your) \w+ (?:says|has said|confirms|certifies) (.+)", clause):
        return agreeing(owner, said[1])
    if pronoun != "who" and re.match(rf"(?:{PRONOUN}|{DETERMINER})\b", clause) and subject_of(clause):
        return f"{clause} {owner}"  # "Money that you lose".
    return agreeing(owner, clause)
