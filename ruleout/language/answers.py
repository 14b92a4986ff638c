"""Tells whether two freely worded answers say the same."""

import re

from ruleout.language.labels import answer_words

_LEADS_IN = re.compile(r"in|on|at|for|by|from|to|of|with|your|their|our|my|his|her|its|it|is|are|was|were")
_CHANGES_THE_ANSWER = re.compile(
    r"no|not|non|never|without|half|hundred|thousand|[mb]illion|vice|deputy|assistant|former|senior|junior|chief"
    r"|north|south|east|west|new|or|and|to|plus|more|less|.*\d.*"
)


def same_answer(one: str, other: str) -> bool:
    """One only adds words that change nothing: "25" and "25 days", but not "25 million" or "more than 25"."""
    (shorter, _), (longer, text) = sorted(
        ((answer_words(text), text) for text in (one, other)), key=lambda p: len(p[0])
    )
    names = {word.casefold() for word in re.findall(r"\b[A-Z][a-z]+", text)} if f"{one} {other}".istitle() else set()
    for start in range(len(longer) - len(shorter) + 1):
        if longer[start : start + len(shorter)] == shorter:
            before = [word for word in longer[:start] if not _LEADS_IN.fullmatch(word)]
            added = [*before, *longer[start + len(shorter) :]]
            return set(before) <= names and not any(map(_CHANGES_THE_ANSWER.fullmatch, added))
    return False
