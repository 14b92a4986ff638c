"""The little English grammar that conditions need: finding a verb, a subject or a negation, and asking a question."""

import re

from anyascii import anyascii

from ruleout.language.asking import AUXILIARY
from ruleout.language.lexicon import (
    base_form,
    can_be_a_noun,
    can_be_an_adjective,
    is_mostly_a_verb,
    is_only_a_verb,
    is_plural,
    third_person,
    verb_form,
)

_PAST_FORMS = (
    "became:become began:begin bought:buy broke:break brought:bring built:build came:come chose:choose did:do "
    "drove:drive fell:fall felt:feel found:find gave:give got:get grew:grow had:have heard:hear held:hold kept:keep "
    "knew:know left:leave lost:lose made:make met:meet paid:pay ran:run rose:rise said:say saw:see sent:send "
    "sold:sell spent:spend took:take told:tell went:go wore:wear wrote:write has:have does:do goes:go "
)
_IRREGULAR = dict(pair.split(":") for pair in _PAST_FORMS.split())
_REMEDIES = re.compile(
    r"add|adjust|allow|always|apply|ask|avoid|book|bring|burn|call|change|chat|check|clean|clear|consult|contact|cut"
    r"|descale|dig|buy|drain|dry|email|empty|feed|fill|find|fit|flush|follow|give|go|have|hold|increase|install|keep|leave"
    r"|let|lower|make|measure|mist|move|mulch|never|note|open|order|phone|pick|pour|press|prune|pull|push|put|raise"
    r"|read|reboot|reduce|refill|refit|renew|repair|replace|report|repot|reseat|reset|restart|return|ring|rinse|run"
    r"|see|set|shut|soak|spray|stop|swap|switch|take|talk|tell|test|top|treat|trim|try|turn|undo|unplug|update|use"
    r"|visit|wait|wash|water|wipe"
)
"""Verbs that open a command more often than they open anything else."""
_STOP_WORDS = frozenset(
    f"""a an the and or but if of to in on at for from by with as than then that this these those it its i me my we us
    our you your yours he she his her they them their there here who whom whose which what when where why how any some
    all each every also too very just still not no never nor be been being get got so such about into up out able
    currently already either both one other s t re ve ll m d don doesn didn isn aren wasn weren haven hasn won cannot
    true case yes {AUXILIARY.replace("|", " ")}""".split()
)
PRONOUN = "I|you|we|they|he|she|it|there|someone"
DETERMINER = "the|a|an|your|my|our|their|his|her|its|this|that|these|those|no|any|all|every|each|both|some"
PREPOSITION = (
    "of|to|in|on|at|for|from|by|with|without|under|over|within|between|as|than|through|during|after|before|above|below"
    "|behind|beside|around|along|across|near|inside|outside|into|onto|towards?|against"
)
_OBJECT = "the|an?|your|my|our|their|its|it|them|him|her|us|any"
_JOINT = "and|but|or|so|while|although|though|because|as|until|unless|after|before|even"
_ADVERB = (
    r"(?:(?:also|ever|still|only|just|never|not|already|always|often|usually|either"
    r"|(?!(?:bel|supp|fami|assemb|rep|f|jel|hol|gul)ly)\w+ly) )*"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|none|neither|nobody|nothing)\b(?! (?:more|less|fewer|later|only) )|n't\b", re.I
)
_CONTRACTIONS = [
    (r"\bcan't\b|\bcannot\b|\bcant\b", "can not"),
    (r"\bwon't\b|\bwont\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should|must)n'?t\b", r"\1 not"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(I|you|we|they)'ve\b", r"\1 have"),
    (r"\b(I|you|we|they|it)'ll\b", r"\1 will"),
    (r"\bI'?m\b", "I am"),
    (r"\b(it|there|that|he|she)'s\b", r"\1 is"),
]


def spelt_out(text: str) -> str:
    """Without contractions."""
    text = text.replace("’", "'")
    for short, long in _CONTRACTIONS:
        text = re.sub(short, long, text, flags=re.I)
    return text


def content_words(text: str) -> set[str]:
    """The stems of the words that carry its meaning."""
    words = re.findall(r"[a-z]+|\d+(?:[,.]\d+)*", anyascii(text).lower())
    return {_stem(word) for word in words if word not in _STOP_WORDS}


def coverage(words: set[str], by: set[str]) -> float:
    return len(words & by) / len(words) if words else 0.0


def is_negative(text: str) -> bool:
    return len(_NEGATION.findall(text.replace("’", "'"))) % 2 == 1


def has_a_negative(text: str) -> bool:
    return bool(_NEGATION.search(text))


def opens_with_verb(text: str) -> bool:
    match = re.match(rf"{_ADVERB}([a-z]+)\b(?: (\w+))?", text, re.I)
    if match is None or match[2] in ("of", "is", "are", "was", "were", "has"):
        return False
    if re.fullmatch(AUXILIARY, match[1], re.I):
        return True
    is_finite = match[2] is not None and verb_form(match[1]) in ("base", "singular", "past")
    return is_finite and (is_mostly_a_verb(match[1]) or bool(re.fullmatch(_OBJECT, match[2])))


def subject_of(clause: str) -> str | None:
    """The words before its main verb, or None if it seems to have no subject and verb."""
    if pronoun := re.match(rf"(?:{PRONOUN})\b(?= )", clause, re.I):
        return pronoun[0]
    words, found = clause.split()[:14], None
    for place, word in enumerate(words[1:], 1):
        ends_the_clause = found and (re.fullmatch(_JOINT, word) or words[place - 1].endswith((",", ";")))
        if ends_the_clause or re.fullmatch(rf"who|which|that|whose|where|when|if|{PRONOUN}", word):
            break
        if (certain := _is_the_verb(words, place)) is not None:
            # "The drain holes are blocked" has a surer verb to come. One with an object has none.
            if certain or re.fullmatch(_OBJECT, "".join(words[place + 1 : place + 2])):
                found = place
                break
            found = found or place
    return re.sub(rf" {_ADVERB}$", "", " ".join(words[:found]) + " ").strip() if found else None


def subject_in_brief(clause: str) -> str | None:
    """The same where "the" may have been left out, as a guide does in "Bit smokes"."""
    if re.match(rf"(?:{AUXILIARY}) |(?:{PREPOSITION}) (?![^,]*(?:,| (?:it|there|you) ))", clause, re.I):
        return None
    if (subject := subject_of(clause)) or re.match(rf"(?:{DETERMINER})\b", clause, re.I):
        return subject
    if (subject := subject_of(f"the {clause}")) is None:
        return None
    subject = subject.removeprefix("the ")
    # "Dark streaks" only names something.
    return None if can_be_an_adjective(subject) and not is_mostly_a_verb(clause.split()[1].strip(",.;")) else subject


def _is_the_verb(words: list[str], place: int) -> bool | None:
    """True if the word must be the verb of those before it, False if it can be, and None if it cannot."""
    word = words[place].strip(",.;:")
    subject = re.sub(rf" {_ADVERB}$", "", " ".join(words[:place]) + " ").split()
    if re.fullmatch(rf"(?!both)(?:{DETERMINER}|{PREPOSITION}|and|or|.*'s)", subject[-1], re.I):
        return None
    if re.fullmatch(AUXILIARY, word):
        return True
    if not word.islower() or _is_participle(words[place:]):
        return None
    # Past a preposition, the noun that the verb agrees with is no longer the last.
    head = re.split(rf"(?: \w+ed)? (?:{PREPOSITION}) ", " ".join(subject))[0].split()[-1].strip(",")
    is_several = is_plural(head) or "and" in subject
    agrees = {"base": is_several, "singular": not is_several or head.lower() == "fish", "past": True}
    if not agrees.get(verb_form(word) or "") or not (can_be_a_noun(head) or is_several or subject[0].lower() == "the"):
        return None
    if verb_form(word) != "past" and is_only_a_verb(word):
        return True
    is_definite = re.fullmatch(r"the|your|my|our|their|its|this|one|each|every|no|some|many", subject[0], re.I)
    closes_a_phrase = place == len(words) - 1 and head != subject[-1]
    if closes_a_phrase and can_be_an_adjective(subject[-1]):
        return None  # "Vehicles for medical use".
    likely = is_mostly_a_verb(word) or (is_definite and not closes_a_phrase)
    return False if likely else None


def _is_participle(words: list[str]) -> bool:
    """Whether the first word only describes the subject, as in "connected by cable works"."""
    match = re.fullmatch(rf"\w+ed (?:by|to|with|in|on) (?:(?:{DETERMINER}) )?([\w-]+) (\w+s)\W*", " ".join(words))
    return bool(match and not re.fullmatch(DETERMINER, match[1]) and is_mostly_a_verb(match[2]))


def is_command(sentence: str) -> bool:
    """Whether it tells the reader to do something."""
    plain = re.sub(
        rf"^(?:(?:then|first|next(?: time)?|now|today|just|simply|\w+ly),? )+| {_ADVERB}",
        " ",
        spelt_out(sentence).lower(),
    )
    first, second, *_ = [*re.findall(r"[\w'-]+", plain), "", ""]
    if first in ("please", "do") or (first in ("always", "never") and verb_form(second) == "base"):
        return True
    if re.fullmatch(AUXILIARY, first) and first != "have":
        return False
    if re.fullmatch(rf"{AUXILIARY}|that|which", second) or (
        verb_form(second) == "singular" and is_mostly_a_verb(second)
    ):
        return False
    if re.fullmatch(_OBJECT, second) and first not in _STOP_WORDS:
        return verb_form(first) == "base" or bool(re.match(r"re|un(?!der|like)|de(?!spite)", first))
    if re.match(r" ?\w+ \w+s (?:are|have) ", plain):
        return False
    is_a_verb = _REMEDIES.fullmatch(first) or (is_only_a_verb(first) and verb_form(first) == "base")
    return bool(is_a_verb) and not (can_be_a_noun(first) and subject_of(f"the {plain.strip()}") == f"the {first}")


def without_not(statement: str) -> str | None:
    """The statement that "you do not own it" denies."""
    subject = subject_of(statement)
    match = subject and re.match(rf" ({AUXILIARY}) not ", statement[len(subject) :])
    if not (subject and match) or " because " in statement:
        return None
    verb, _, rest = statement[len(subject) + match.end() :].partition(" ")
    if match[1] == "does" and verb_form(verb) == "base":
        verb = third_person(verb)
    elif match[1] != "do":
        verb = f"{match[1]} {verb}"
    return f"{subject} {verb} {rest}".rstrip()


def in_first_person(text: str) -> str:
    """A rule speaks to "you", and the person says "I"."""
    for said, meant in [
        (r"^they\b", "you"),
        (r"\byou are\b", "I am"),
        (r"\bare you\b", "am I"),
        (r"\byou were\b", "I was"),
        (rf"\b({PREPOSITION}|gives?|pays?|tells?|helps?) you\b", r"\1 me"),
        (r"\byou\b", "I"),
        (r"\byour\b", "my"),
    ]:
        text = re.sub(said, meant, text, flags=re.I)
    return text


def as_question(statement: str) -> str:
    """ "Do you own your home?" for "you own your home"."""
    statement = statement.rstrip(" .")
    if (subject := subject_of(statement)) is None:
        return f"Does this apply: {statement}?"
    if adverb := re.match(rf" {_ADVERB}(?<=\w )", statement[len(subject) :]):
        subject += adverb[0].rstrip()
    verb, _, rest = statement[len(subject) :].strip().partition(" ")
    if re.match(rf"(?:{DETERMINER}|{PRONOUN})\b", subject, re.I) or subject[1:].islower():
        subject = subject if subject == "I" else subject[0].lower() + subject[1:]
    following = re.sub(rf"^{_ADVERB}", "", rest).partition(" ")[0]
    is_perfect = verb_form(following) in ("past", "participle") or following in ("put", "run", "come", "become")
    owns = verb in ("have", "has", "had") and not is_perfect
    if re.fullmatch(AUXILIARY, verb) and not owns and not subject.lower().startswith("no "):
        return f"{verb.capitalize()} {subject} {rest}".rstrip() + "?"
    plain = subject.lower() in ("you", "they", "we") and not verb.endswith(("ed", "ly"))
    if (
        base := base_form(verb) or (verb if plain and verb not in _STOP_WORDS else None)
    ) and not subject.lower().startswith("no "):
        helper = "Do" if base == verb else "Does" if verb.endswith("s") else "Did"
        rest = re.sub(r"\b(and|or|then) ([a-z]+s)\b", _without_ending, rest) if helper == "Does" else rest
        return f"{helper} {subject} {base} {rest}".rstrip() + "?"
    return f"Is it true that {subject} {verb} {rest}".rstrip() + "?"


def _without_ending(joined: re.Match[str]) -> str:
    return f"{joined[1]} {base_form(joined[2])}" if is_mostly_a_verb(joined[2]) else joined[0]


def _stem(word: str) -> str:
    word = _IRREGULAR.get(word) or {"children": "child", "people": "person", "women": "woman", "men": "man"}.get(
        word, word
    )
    if len(word) > 3 and word.isalpha():
        word = re.sub(r"(?:ie[sd]|y|ing|e[sd]|(?<!s)s|e)$", "", word) or word
    return re.sub(r"([a-z])\1$", r"\1", word)[:6] if word.isalpha() else word.replace(",", "")


def in_statement_order(question: str) -> str:
    """ "I can apply" for "Can I apply?", where the subject is a pronoun. Otherwise the question as it is."""
    thing = re.match(r"\w+ (?:this|that) (\w+) \w", question)
    if thing and can_be_a_noun(thing[1]) and not can_be_an_adjective(thing[1]) and thing[1] not in _STOP_WORDS:
        return question.rstrip(" ?")
    return re.sub(
        rf"^({AUXILIARY}) ({PRONOUN}|this|that)\b",
        lambda m: f"{m[2]} {m[1].lower()}",
        question.rstrip(" ?"),
        flags=re.I,
    )


def as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def as_hypothesis(condition: str) -> str:
    """A condition as the person would state it."""
    whole = subject_of(condition) or ": " in condition or opens_with_verb(condition)
    return as_sentence(in_first_person(condition) if whole else f"this is about {in_first_person(condition)}")
