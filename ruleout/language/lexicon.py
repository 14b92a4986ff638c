"""What part of speech an English word can be, and what form of it. It knows nothing of the words around it."""

import re
from functools import lru_cache
from typing import Literal

VerbForm = Literal["base", "singular", "past", "participle", "gerund"]

_MOSTLY_VERBS = re.compile(
    r"affect|apply|be|bear|beep|blink|blow|book|break|build|burn|buy|buzz|call|care|carry|cause|change|charge|check"
    r"|claim|click|close|collect|come|cost|cover|crack|cross|curl|cut|deal|die|do|drain|dribble|drip|drive|drop|end"
    r"|export|fail|fall|file|find|finish|flash|flicker|flow|give|glow|go|have|help|hire|hold|hum|import|join|keep|lack"
    r"|last|leak|leave|lift|light|live|look|make|meet|move|need|notice|number|occupy|offer|open|own|pass|pay|plan|play"
    r"|pull|purchase|qualify|raise|rattle|reach|read|register|remain|rent|return|rise|run|say|sell|serve|set|shake"
    r"|share|show|sign|skip|slip|smell|sound|spin|spread|stall|stand|start|stay|stick|stop|study|supply|support|swing"
    r"|take|travel|trip|try|turn|use|visit|want|wear|wish|wobble|work"
)
_PEOPLE = re.compile(
    r"\w*(?:person|people|(?<!hu)man|woman|holder|owner|worker)|\w{3,}(?:(?<!guarant)ee|ist|ian)|adult|applicant"
    r"|apprentice|borrower|buyer|cadet|candidate|carer|child|citizen|claimant|client|contractor|customer|director"
    r"|driver|employer|farmer|graduate|guest|individual|intern|landlord|learner|manager|member|minor|national|nurse|officer"
    r"|parent|passenger|patient|pensioner|player|pupil|resident|rider|senior|spouse|staff|student|subscriber|teacher"
    r"|tenant|travell?er|undergraduate|user|veteran|visitor|volunteer|widow|youngster"
    r"|anyone|anybody|everyone|someone|somebody|those"
)


@lru_cache(maxsize=8192)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas  # It takes a moment to load, and most questions never need it.

    return dict(getAllLemmas(word.lower()))


def is_english(word: str) -> bool:
    """Of nouns, verbs, adjectives and adverbs, and a few pronouns."""
    return bool(_lemmas(word))


def base_form(word: str) -> str | None:
    """Of a word that can be a verb."""
    return next(iter(_lemmas(word).get("VERB", ())), None)


def verb_form(word: str) -> VerbForm | None:
    word = word.lower()
    if (base := base_form(word)) is None:
        return None
    if word == base or word.endswith("ing"):
        return "base" if word == base else "gerund"
    if word.endswith("s"):
        return "singular"
    return "participle" if re.search(r"(?:[erw]n|ne)$", word) else "past"


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "z", "sh", "ch", "x", "o")) else "s")


def is_only_a_verb(word: str) -> bool:
    return _lemmas(word).keys() - {"AUX"} == {"VERB"}


def is_mostly_a_verb(word: str) -> bool:
    """Such as "earns", or "works" too, which is seldom a noun where a verb could stand."""
    return is_only_a_verb(word) or bool(_MOSTLY_VERBS.fullmatch(base_form(word) or ""))


def can_be_a_noun(word: str) -> bool:
    """An unknown word is taken for a name."""
    return not _lemmas(word) or "NOUN" in _lemmas(word)


def can_be_an_adjective(word: str) -> bool:
    return "ADJ" in _lemmas(word)


def singular(noun: str) -> str:
    """In the case that it came in."""
    if noun.lower().endswith("people"):
        return f"{noun[:-6]}{noun[-6]}erson"
    lemmas = _lemmas(noun).get("NOUN") or (re.sub(r"(?<=[^su])s$", "", noun.lower()),)
    base = {"leaves": "leaf"}.get(noun.lower(), min(lemmas, key=len))
    return noun if base == noun.lower() else noun[0] + base[1:]


def is_plural(noun: str) -> bool:
    return can_be_a_noun(noun) and (singular(noun) != noun or noun.lower() in ("fish", "sheep", "staff", "both"))


def is_somebody_else(noun: str) -> bool:
    """A person whom the reader of a rule is more likely to ask about than to be."""
    return singular(noun).lower() in ("child", "minor", "pupil", "parent", "spouse")


def is_a_person(noun: str) -> bool:
    return bool(_PEOPLE.fullmatch(singular(noun).lower()))
