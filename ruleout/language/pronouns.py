"""Replaces the pronoun that opens a sentence with what the sentence before it may have meant."""

import re
from itertools import takewhile

from ruleout.language.asking import AUXILIARY

_PRONOUN = re.compile(
    r"((?:(?:in|on|at|for|after|during|by|since)(?: \w+){1,3}, )?)"
    r"(it|they|he|she|its|their|his|her)(?:['’](s|re|ll|ve))? "
    # In "it is wise to book" and "it takes a day to dry", "it" stands for nothing before it.
    r"(?!(?:(?:is|was|can be|may be|would be) )?(?:also |not )?(?:\w+(?:ed|ant|ble|al|ry|ful)|best|wise|safe|likely)"
    r" (?:to|that)\b(?<!ed to)|is recommended|(?:\w+ ){0,2}takes? .* to\b)",
    re.I,
)
_CONTRACTED = {"s": " is", "re": " are", "ll": " will", "ve": " have"}
_DETERMINER = re.compile(r"the|an?|every|each|all|some|any|your|our|their|its|his|her|this|these|no", re.I)
_LINK = re.compile(
    r"of|in|on|at|to|for|from|by|with|and|or|but|that|which|who|when|if|as|per|after|before|within|under|over|than",
    re.I,
)
_VERB = re.compile(
    rf"(?:{AUXILIARY})(?:n['’]t)?|cannot|can['’]t|won['’]t|also|only|never|usually|often|typically|always|[a-z]{{3,}}ed"
    r"|(?:get|take|make|give|need|wear|receive|require|include|provide|offer|allow|contain|refer|mean|consist|appl"
    r"|open|last|come|go|pay|earn|run|become|begin)(?:s|es|y|ies)?|costs|works|uses|got|took|made|gave|wrote|won|became"
)
_NO_NOUN = re.compile(r"i|u|you|we|it|they|he|she|there|this|that|these|to|if|when|once|after|with|please|do", re.I)
_WORD = re.compile(r"[^\s,;:()]+|[,;:(]")
_LONGEST_SUBJECT = 8  # words
_LONGEST_OBJECT = 3
_MOST_READINGS = 3


def readings(sentence: str, previous: str) -> list[str]:
    """The sentence with each noun phrase of `previous` that agrees with its pronoun, the subject first.

    Where the subject is not known or does not agree, the sentence as it stands is the last reading.
    """
    if not (pronoun := _PRONOUN.match(sentence)):
        return [sentence]
    word, words = pronoun[2].lower(), _WORD.findall(previous.rstrip(".!"))
    opens_with_a_phrase = "," in words and not has_verb(" ".join(words[: words.index(",")]))
    subject = _subject(words) or (_subject(words[words.index(",") + 1 :]) if opens_with_a_phrase else [])
    phrases = [" ".join(phrase) for phrase in [subject, *_objects(words[len(subject) :])] if _agrees(phrase, word)]
    ending = "'s" if word in ("its", "their", "his", "her") else _CONTRACTED.get((pronoun[3] or "").lower(), "")
    found = [f"{pronoun[1]}{phrase}{ending} {sentence[pronoun.end() :]}" for phrase in dict.fromkeys(phrases)]
    return found[:_MOST_READINGS] if _agrees(subject, word) else [*found[: _MOST_READINGS - 1], sentence]


def has_verb(text: str) -> bool:
    """Whether it seems to be a clause, and not only a name or a noun phrase."""
    return any(_VERB.fullmatch(word) for word in _WORD.findall(text)[1:])


def _subject(words: list[str]) -> list[str]:
    """The words before the first verb. An unknown word is a verb where "the" or a number follows it."""
    for place, word in enumerate(words[: _LONGEST_SUBJECT + 1]):
        if word in ",;:(":
            return words[:place] if word == "(" else []
        following = words[place + 1] if place + 1 < len(words) else ""
        takes_object = word.islower() and (_DETERMINER.fullmatch(following) or re.match(r"[\d$£€]", following))
        is_verb = _VERB.fullmatch(word) or (takes_object and not _LINK.fullmatch(word))
        if place and is_verb and not _DETERMINER.fullmatch(words[place - 1]):
            return [] if _NO_NOUN.fullmatch(words[0]) and (place == 1 or words[0].lower() != "this") else words[:place]
    return []


def _objects(words: list[str]) -> list[list[str]]:
    """Noun phrases that follow a determiner or a verb."""
    found = []
    for place, word in enumerate(words):
        determined = bool(_DETERMINER.fullmatch(word))
        if determined or (_VERB.fullmatch(word) and not re.fullmatch(AUXILIARY, word)):
            nouns = list(takewhile(_may_be_a_noun, words[place + 1 : place + 1 + _LONGEST_OBJECT]))
            found += [["the", *nouns] if determined else nouns] if nouns else []
    return found


def _may_be_a_noun(word: str) -> bool:
    return word[0].isalpha() and not any(kind.fullmatch(word) for kind in (_DETERMINER, _LINK, _VERB, _NO_NOUN))


def _agrees(phrase: list[str], pronoun: str) -> bool:
    if not phrase:
        return False
    head = [*takewhile(lambda word: not _LINK.fullmatch(word), phrase)][-1:] or phrase[-1:]
    plural = bool(re.search(r"[^sui']s$|^(?:people|children|men|women|staff)$", head[0], re.I))
    if pronoun in ("they", "their"):
        return plural or "and" in phrase
    is_name = len(phrase) > 1 and head[0][0].isupper()
    return is_name or not plural
