"""Cuts what a guide says of a fault into its symptoms, leaving out the remedies and the asides."""

import re
from collections.abc import Sequence

from ruleout.language.blocks import Block, Item
from ruleout.language.conditions import Condition, Requirements, all_of, any_of
from ruleout.language.grammar import (
    DETERMINER,
    content_words,
    coverage,
    is_command,
    opens_with_verb,
    spelt_out,
    subject_of,
)
from ruleout.language.quotes import Quote

REMEDY = re.compile(
    r"\b(?:fix(?:es)?|remed(?:y|ies)|solutions?|resolution|treatment|cure|action|repair|prevention|what to do|how to"
    r"|steps?|advice|control|workaround|notes?|why|causes?)\b",
    re.I,
)
_LABEL = re.compile(r"([\w '’-]{3,30}): ")
_SIGNS = re.compile(r"\b(?:symptoms?|signs?|look|see|notice|recogni[sz]e|spot|indications?|happens|tell)\b", re.I)
_LEAD = re.compile(
    r"(?:.*?\b(?:you (?:will|should|can) (?:also )?(?:find|see|notice|hear|feel|smell|get)|the (?:\w+ )?"
    r"(?:difference|giveaway|clue|sign|symptom|tell)s? (?:is|are)|look (?:out )?for|check (?:whether|if))(?: that)?:? "
    r"|(?:un)?like [^,]+, |.*? shows (?:itself|up) as |(?:here|again|also|typically|usually|often|in this case"
    r"|this time|however|then|but|and|so)(?: too)?,? )+",
    re.I,
)
_SETTING = re.compile(r"(?:when|if|once|because|as|since) [^,]+, ", re.I)
_ASIDE = re.compile(
    r"(?:this|that|these|we|our)\b|you will need|it (?:is(?! .*\d)|takes|can|may|will|sounds|happens|usually"
    r"|often)\b|.*\b(?:we|can|may|might|should"
    r"|must|costs?|common\w*|caused by|happens when|mistaken|helps|speaking|over time|warranty|recommend\w*"
    r"|harm\w*)\b(?! not\b)",
    re.I,
)
_JOINT = re.compile(r"; |,? (?:and|but|although|even though|though|while|whereas|yet) |, (?=(?:the|there|it|no) )")
_CONSEQUENCE = re.compile(r"(?:, (?:so|which|because|as)| because|, especially) (?!the \w+ is\b).*")
_PADDING = re.compile(
    r", (?:on any|in any|often|sometimes|usually|typically) .*| (?:as well|too|whatever|as usual)$"
    r"|(?<= )as (?=\w+ as ever)| as ever"
)
_EMPTY = re.compile(r"\W*(?:any|either|varies|n/?a|variable)?\W*", re.I)


def symptoms_in(name: str, blocks: Sequence[Block]) -> Requirements:
    symptoms: list[Requirements] = []
    in_remedy = None
    for block in blocks:
        text = spelt_out(block.text)
        if label := _LABEL.match(f"{text} "):
            is_remedy = REMEDY.search(label[1]) and not _SIGNS.search(label[1])
            in_remedy = block.quote["passage"] if is_remedy else None
            text = text[label.end() :] if _SIGNS.search(label[1]) else text
        if in_remedy is block.quote["passage"]:
            continue
        if block.cells:
            symptoms += [_cell(header, cell, block.quote) for header, cell in block.cells if cell != name]
        elif block.items:
            symptoms.append(_listed(name, spelt_out(block.text), block.items, block.quote))
        else:
            symptoms.append(_sentence(name, text, block.quote))
    return all_of(symptoms)


def _cell(header: str, cell: str, origin: Quote) -> Requirements:
    if _EMPTY.fullmatch(cell) or (REMEDY.search(header) and not _SIGNS.search(header)) or is_command(cell):
        return []
    if not header or _SIGNS.search(header) or re.search(r"\b(?:problem|description)\b", header, re.I):
        return all_of(_sentence("", part, origin) for part in re.split(r"(?<=\.) ", spelt_out(cell)))
    if cell.lower() in ("yes", "no"):
        return [[Condition(header.rstrip("?"), origin, denied=cell.lower() == "no")]]
    first, *others = _clauses(_lowered(spelt_out(cell)))
    if len(first.split()) < 2 or opens_with_verb(first) or not subject_of(first.partition(",")[0]):
        verb = "" if opens_with_verb(first) and first.split()[0].endswith("s") else "is "
        first = f"the {_lowered(header.rstrip('?'))} {verb}{first}"
    return [[Condition(clause, origin)] for clause in [first, *others]]


def _listed(name: str, lead: str, items: Sequence[Item], origin: Quote) -> Requirements:
    if REMEDY.search(lead) and not _SIGNS.search(lead):
        return []
    parts = []
    for item in items:
        label = _LABEL.match(item.text)
        if item.items:
            parts.append(_listed(name, item.text, item.items, origin))
        else:
            parts.append(_cell(label[1] if label else "", item.text[label.end() if label else 0 :], origin))
    return any_of(parts) if re.search(r"\b(?:any|one|either) of\b", lead, re.I) else all_of(parts)


def _sentence(name: str, sentence: str, origin: Quote) -> Requirements:
    sentence = re.sub(r" as (?:they|it) should\b", " normally", sentence)
    if lead := _LEAD.match(sentence):
        sentence = sentence[lead.end() :]
    if name:
        sentence = re.sub(rf"^(?:with|in|during) (?:an? |the )?{re.escape(name)},? ", "", sentence, flags=re.I)
    if is_command(sentence) or sentence.endswith("?"):
        return []
    sentence = _SETTING.sub("", sentence, count=1) if _SETTING.match(sentence) else sentence
    found = _clauses(sentence.rstrip(" .!"))
    found = [] if re.search(r"\bhelps\b", found[0]) else [part for clause in found for part in clause.split(", with ")]
    clauses = [_lowered(clause) for clause in found if not _ASIDE.match(clause)]
    named = content_words(name)
    told = [c for c in clauses if content_words(c) and not is_command(c) and coverage(content_words(c), named) < 1]
    return [[Condition(clause, origin)] for clause in told]


def _clauses(sentence: str) -> list[str]:
    """Cut only where a subject and verb follow, so that "wired and wireless devices fail" stays whole."""
    sentence = re.sub(r"\b(and|but) (?:because|as|since) [^,]+, ", r"\1 ", sentence)
    clauses, start = [], 0
    for joint in _JOINT.finditer(sentence):
        following = _JOINT.split(sentence[joint.end() :], maxsplit=1)[0]
        opens = re.match(rf"(?:{DETERMINER}|there|it|they|you)\b", following, re.I) or joint[0] != " and "
        is_sure = joint[0] == "; " or (joint[0] == ", and " and following.startswith("the "))
        if is_sure or (opens and subject_of(following) and len(sentence[start : joint.start()].split()) > 1):
            clauses.append(sentence[start : joint.start()])
            start = joint.end()
    clauses = [_PADDING.sub("", _CONSEQUENCE.sub("", clause)) for clause in [*clauses, sentence[start:]]]
    # "Water flows, but it is cold" says that the water is.
    subject = subject_of(clauses[0]) or ""
    stands_for = subject if subject and not re.match(r"it|there|you|no\b", subject, re.I) else "it"
    return [clauses[0], *(re.sub(r"^(?:it|they)\b", lambda _: stands_for, clause) for clause in clauses[1:])]


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:] if re.match(r"[A-Z](?:[a-z]*\b)(?!-[A-Z])", text) and text[:2] != "I " else text
