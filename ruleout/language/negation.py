"""Recognises a question that asks for the odd one out, whose logic a model gets wrong and code gets right.

The rules are narrow on purpose. A form that they miss is left to the model; one that they imagine inverts the answer.
"""

import re

from ruleout.language.asking import AUXILIARY, PREAMBLE, asking_sentence

_EXCEPT = re.compile(r",? ?\b(except)(?: for)?(?: which(?: one)?)?\W*$", re.I)
_EVERY = re.compile(r"\b(?:all|each|every one)(?: of)? (?=the following|these)", re.I)
_CLAUSE = "if|when|whenever|that|who|which|whose|because|since|unless|where|while|why|although|but|and|so|after|before"
_SUBJECT = r"(?-i: (?:I|you|we|they|he|she|it|(?:the|a|an|my|our|your)(?: \w+){1,2}|[A-Z][a-z]+(?: [A-Z][a-z]+)?))"
# Only the main verb's "not" turns a question: in "Which rule applies if you do not pay?" it does not.
_REPORTING = (
    r"(?:mean|say|show|state|tell|warn|signal|suggest|indicate|explain|ensure|require|prove|confirm|remind|assume)s"
    r"|said|meant|told|showed|stated|implies|specifies|signifies|mean|say|tell|indicate|suggest|imply|I|you|we|they"
)
_NOT = re.compile(
    rf"({PREAMBLE}(?:which\b(?:(?!(?<!the)(?<!these)(?<!which) (?:{_REPORTING})\b|\b(?:{_CLAUSE}|{AUXILIARY})\b).)"
    rf"{{1,200}}?|(?:what|who)(?: (?!(?:{_REPORTING})\b)\w+)? )"
    rf"\b(?:(?:do|does|did|can|should|would|will|must){_SUBJECT}|{AUXILIARY}))"
    r"(?: not|n['’]t|(?<=can)not|(?-i: NEVER))\b(?! only\b| just\b|(?-i: [A-Z]{2}))",
    re.I,
)
_SUBJECT_ASKED = re.compile(rf"\bwhich\b(.*?) (?:{AUXILIARY}|of|in|on|at|for|from|about|among|below|above)\b", re.I)
_UNFINISHED_NOT = re.compile(rf"(.*\b(?:{AUXILIARY})) NOT\b(?=(?: an?| the)?[ .:…_]*$)")
_FALSE = re.compile(rf"({PREAMBLE}which\b.*\b(?:is|are) )(?:false|incorrect|untrue)\b(?=\W*$| about\b)", re.I)


def made_positive(question: str) -> str | None:
    """For a question that asks for the odd one out, the question that all the other options answer."""
    before, asking = asking_sentence(question)
    asking = re.sub(r"\bcan['’]t\b", "cannot", re.sub(r"\bwon['’]t\b", "will not", asking))
    if (match := _EXCEPT.search(asking)) and (match[1].isupper() or re.search(r"\b(?:all|each|every)", asking, re.I)):
        stem, every = _EVERY.subn("which of ", asking[: match.start()], count=1)
        return before + (f"{stem[:1].upper()}{stem[1:]}?" if every else stem) if stem else None
    match = _NOT.match(asking)
    if match := match if match and _has_a_plain_subject(match) else _UNFINISHED_NOT.match(asking):
        return before + match[1] + asking[match.end() :]
    if match := _FALSE.match(asking):
        return f"{before}{match[1]}true{asking[match.end() :]}"
    return None


def _has_a_plain_subject(match: re.Match[str]) -> bool:
    """A long run of words before a lower-case "not" may hide a verb of its own, whose clause the "not" is in."""
    subject = _SUBJECT_ASKED.search(match[1])
    return subject is None or len(subject[1].split()) <= 2 or match[0].endswith(("NOT", "NEVER"))
