"""Splits a text into the claims that it makes, each restated so that it can be judged alone."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from ruleout.language.asking import WH
from ruleout.language.framing import asserted, topic_of
from ruleout.language.pronouns import has_verb, readings
from ruleout.language.quoting import readable
from ruleout.language.sentences import TABLE_RULE, Span, count_words, lines, sentence_spans

_CODE = re.compile(r"^ {0,3}(```|~~~).*\n(?:.*\n)*? {0,3}\1.*", re.M)
_SIGNATURE = re.compile(
    r"^(?i:(?:\w+ )?(?:regards|sincerely|wishes)|best|cheers|thanks),\s+(?:[A-Z][\w.'-]*(?:\s+|\Z)){1,4}\Z", re.M
)
_DECORATION = re.compile(r" ?[\U0001f300-\U0001faff\u2728\ufe0f]\u200d?|\x1b\[[\d;]*m")
"""Emoji and terminal colours, but not ticks and crosses, which mean something."""
_PARAGRAPH = re.compile(r"[^\n]*\S[^\n]*(?:\n[^\n]*\S[^\n]*)*")
_MARKER = re.compile(r"(?:> ?)*(?:(?P<item>[-*+•]|\d{1,3}[.)]|\(?[a-z]\))|(?P<heading>#{1,6}))[ \t]+(?=\S)|(?:> ?)+")
_BOLD_LINE = re.compile(r"\*\*[^*]+(?<![.!])\*\*:?")
_TITLE = re.compile(rf"(?:{WH})\b", re.I)
_SCOPE = re.compile(r"(?:if|for|when|unless|after|before|during|in|on|under|as an?)\b", re.I)
_UNFINISHED = re.compile(r"\b(?:not|never|cannot|must|may|can|if|unless|when|who|that|\w+n['’]t)\b[\w ]{0,20}$", re.I)
_YES_OR_NO = re.compile(r"(yes|no)(?:[,.!]? (?:I|you|we|it|they|he|she|there) [\w'’]+(?: not)?)?\W*", re.I)
_IT_IS = re.compile(r"^(?:it|that)(?:['’]s| is) (?=\W?\d|(?-i:[A-Z]))", re.I)
_AGREEMENT = re.compile(r"(?:yes|no)(?:,| ?[-–—]) ", re.I)
_LONGEST_FRAGMENT = 6  # words


class FoundClaim(NamedTuple):
    start: int
    end: int
    readings: list[str]
    """What it states. There are several where a pronoun may mean several things, the likeliest first."""
    is_reply: bool = False
    """It is only a word or phrase, such as "Yes" or "25 days", which states something together with its question."""


class _Line(NamedTuple):
    start: int
    end: int
    """Its span, without a bullet or a heading's marks."""
    kind: str
    indent: int


def find_claims(text: str) -> list[FoundClaim]:
    """In order of appearance. Code blocks, titles, questions, courtesies and refusals claim nothing."""
    claims: list[FoundClaim] = []
    lead_ins: list[tuple[int, str]] = []  # Those of the lists that are open, by the indent of their line.
    header = ""
    found = list(_lines(text))
    for line, following in zip(found, [*found[1:], None], strict=False):
        if line.kind == "row":
            row = text[line.start : line.end]
            if following and following.kind == "rule":
                header = row
            elif stated := row_in_words(header, row):
                claims.append(FoundClaim(line.start, line.end, [stated]))
        elif line.kind != "rule":
            header = ""
            lead_ins = [(indent, lead) for indent, lead in lead_ins if line.kind == "item" and indent < line.indent]
            opens_list = following is not None and following.kind == "item" and following.indent > line.indent
            lead_in = _read_line(text, line, lead_ins[-1][1] if lead_ins else "", opens_list, claims)
            lead_ins.append((line.indent, lead_in))
    return [_as_reply(claims[0], len(found) == 1), *claims[1:]] if claims else []


def _as_reply(first: FoundClaim, on_one_line: bool) -> FoundClaim:
    """Marks a text's first claim if it is a bare reply. Above other lines, a phrase is more likely a title."""
    if said := _YES_OR_NO.fullmatch(first.readings[0]):
        return first._replace(readings=[said[1].capitalize()], is_reply=True)
    phrase = _IT_IS.sub("", first.readings[0]).rstrip(".!")
    return first._replace(readings=[phrase], is_reply=True) if on_one_line and _is_fragment(phrase) else first


def _read_line(text: str, line: _Line, lead_in: str, opens_list: bool, claims: list[FoundClaim]) -> str:
    """Adds the line's claims to those before it, and returns what it would lend to the items of a list under it."""
    spans = list(_sentences(text, line))
    for start, end in spans:
        stated = asserted(_plain(text[start:end]))
        if not is_yes_or_no(stated) and (agreement := _AGREEMENT.match(stated)):
            stated = asserted(stated[agreement.end() :])
        if not stated:
            continue
        previous = claims[-1].readings[0] if claims else ""
        options = [_under(lead_in if start == spans[0][0] else "", each) for each in readings(stated, previous)]
        is_title = line.kind == "heading" and (_TITLE.match(stated) or not has_verb(stated))
        introduces = end == spans[-1][1] and (stated.endswith(":") or (opens_list and _is_fragment(stated)))
        if is_title or introduces:
            if not is_title and _is_complete(stated.rstrip(":"), opens_list):
                claims.append(FoundClaim(start, end, [topic_of(each.rstrip(":")) for each in options]))
            return options[0].rstrip(":.")
        claims.append(FoundClaim(start, end, options))
    return ""


def _is_complete(lead_in: str, opens_list: bool) -> bool:
    """Whether a lead-in states something by itself. One that its items complete is checked with each of them."""
    topic = topic_of(lead_in)
    only_announces = topic != lead_in and not re.search(r"\d|, (?:and|which|but|so)\b", topic)
    dangles = has_verb(f"it {topic.rpartition(' ')[2]}") or topic.endswith((" to", "ing"))
    dangles = dangles or (opens_list and bool(_UNFINISHED.search(topic)))
    return has_verb(topic) and not (only_announces or _SCOPE.match(topic) or (dangles and topic == lead_in))


def _under(lead_in: str, item: str) -> str:
    """An item with its lead-in, if it completes that or holds only under it."""
    if not lead_in:
        return item
    topic = topic_of(lead_in)
    sets_scope = _SCOPE.match(topic) or (topic == lead_in and count_words(topic) <= 2)
    completes = (
        not item.endswith((".", "!")) or count_words(item) <= 3 or (topic == lead_in and _UNFINISHED.search(topic))
    )
    return f"{topic}: {item}" if topic and (sets_scope or completes) else item


def is_yes_or_no(text: str) -> bool:
    """Whether it says no more than "Yes" or "No, you cannot"."""
    return bool(_YES_OR_NO.fullmatch(text))


def _is_fragment(text: str) -> bool:
    return is_yes_or_no(text) or (count_words(text) <= _LONGEST_FRAGMENT and not has_verb(text))


def row_in_words(header: str, row: str) -> str:
    """A row of a Markdown table, with each cell behind its column's name."""
    names, cells = ([_plain(cell) for cell in line.strip("|").split("|")] for line in (header, row))
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip_longest(names, cells) if cell)


def _plain(markdown: str) -> str:
    return readable(" ".join(_DECORATION.sub("", markdown).split()), ".md")


def _sentences(text: str, line: _Line) -> Iterator[Span]:
    flat = re.sub(r"\s", " ", text[line.start : line.end])
    return ((line.start + start, line.start + end) for start, end in sentence_spans(flat))


def _lines(text: str) -> Iterator[_Line]:
    """Lines as their author meant them: one that an editor wrapped is whole."""
    prose = _CODE.sub(lambda code: "\n" * len(code[0]), re.sub(r"\r(?!\n)", "\n", text))
    for paragraph in _PARAGRAPH.finditer(_SIGNATURE.sub(lambda signed: "\n" * len(signed[0]), prose)):
        introduced = False  # The lines under "Contractors:" are a list, even without bullets.
        for start, end in lines(paragraph[0]):
            indent = start - paragraph[0].rfind("\n", 0, start) - 1
            start, end = paragraph.start() + start, paragraph.start() + end
            marker = _MARKER.match(prose, start, end)
            if TABLE_RULE.fullmatch(prose, start, end):
                kind = "rule"
            elif prose[start] == "|":
                kind = "row"
            else:
                kind = (marker and marker.lastgroup) or ("heading" if _BOLD_LINE.fullmatch(prose, start, end) else "")
            if kind or prose[end - 1] == ":":
                introduced = not kind
            elif introduced:
                kind = "item"
            yield _Line(marker.end() if marker else start, end, kind, indent if kind == "item" else -1)
