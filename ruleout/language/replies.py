"""Finds the answer in a freely written reply. A reply that gives none yields None, never a default."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ruleout.language.labels import answer_words, labels_for
from ruleout.language.sentences import one_line, sentences

_CUE = re.compile(
    r"(?<!other )(?<!wrong )\b(?:answers?|choice|order|sequence|correct options?)\b\**"
    r"(?: (?:is|are|would be|must be|should be)\b:?|\s*:)|\bI (?:choose|pick|select|go with)\b",
    re.I,
)
_SECOND_THOUGHT = re.compile(
    r"[,;(] ?(?:but|not|while|as)\b|[,; (]+(?:though|although|rather than|because|since|whereas)\b"
    r"|(?<=\))\. |(?<=^[A-Z])\. "
)
_LIST_LINE = re.compile(r"\W*(?:\d+[.)] \W*)?(?:[Oo]ption |[Ss]entence )?\(?([A-Z]{1,2})(?:[).:*]|$)")
_NONE = re.compile(r"\W*(?:none|neither|no option)\b", re.I)


def conclusion(reply: str) -> str | None:
    """What follows the last "the answer is", up to any second thought. Of a list, its labels."""
    for cue in reversed(list(_CUE.finditer(reply))):
        rows = [row for row in reply[cue.end() :].lstrip(" *\n").split("\n") if row.strip()]
        listed = [match[1] for match in takewhile(bool, map(_LIST_LINE.match, rows)) if match]
        if len(listed) > 1 and reply[cue.end() :].lstrip(" *").startswith("\n"):
            return ", ".join(listed)
        stated = _SECOND_THOUGHT.split(sentences(rows[0])[0], maxsplit=1)[0].strip() if rows else ""
        if stated and not re.match(r"not\b", stated):
            return stated
    return None


def read_choice(reply: str, options: Sequence[str]) -> str | None:
    texts = dict(zip(labels_for(len(options)), options, strict=True))
    stated = conclusion(reply)
    text = stated or (sentences(one_line(reply)) or [""])[-1]
    for same in (str.strip, answer_words):
        if len(exact := [label for label, option in texts.items() if same(option) == same(text)]) == 1:
            return exact[0]
    words = f" {' '.join(answer_words(text))} "
    within = [label for label, option in texts.items() if stated and f" {' '.join(answer_words(option))} " in words]
    named = _labels_in(text, list(texts))
    # The D of "vitamin D" belongs to an option's text.
    if len(within) == 1 and set(named) <= set(texts[within[0]].split()) and "(" not in text:
        return within[0]
    if len(named) == 1 and (stated or _is_bare(text, list(texts)) or re.match(r"\(?[A-Z]{1,2}[).:]", reply.strip())):
        return named[0]
    return None


def read_choices(reply: str, options: Sequence[str]) -> list[str] | None:
    labels = labels_for(len(options))
    stated = conclusion(reply)
    text = stated or one_line(reply)
    if (named := _labels_in(text, labels)) and (stated or _is_bare(text, labels)):
        return sorted(named, key=labels.index)
    if single := read_choice(reply, options):
        return [single]
    return [] if _NONE.match(text) else None


def read_order(reply: str, count: int) -> list[str] | None:
    named = _order_in(reply, count)
    return named if len(named) == count else None


def guess_order(replies: Sequence[str], count: int) -> list[str]:
    """The fullest of some unfinished orders, and then the sentences that it left out."""
    begun = max((_order_in(reply, count) for reply in replies), key=len)
    return list(dict.fromkeys([*begun, *labels_for(count)]))


def _order_in(reply: str, count: int) -> list[str]:
    labels = labels_for(count)
    text = conclusion(reply) or reply
    if run := re.search(rf"\b[A-{labels[-1]}]{{{count}}}\b", text):
        text = " ".join(run[0])
    return _labels_in(text, labels)


def read_text_answer(reply: str) -> str | None:
    text = conclusion(reply) or (one_line(reply) if len(reply.split()) <= 8 else "")
    return text.strip(' ."*') or None


def _labels_in(text: str, labels: Sequence[str]) -> list[str]:
    """In order of appearance. The article in "A dog" and the pronoun in "I think" are not labels."""
    marked = re.findall(r"\(([A-Za-z]{1,2})\)", text)
    bare = re.findall(r"(?<![\w'’])(?![AI] (?!and\b|or\b|then\b|is\b)[a-z])([A-Z]{1,2})(?![\w'’])", text)
    return [label for label in dict.fromkeys(found.upper() for found in marked or bare) if label in labels]


def _is_bare(text: str, labels: Sequence[str]) -> bool:
    return all(
        word.upper() in labels or word.lower() in ("and", "option", "options") for word in re.findall(r"\w+", text)
    )
