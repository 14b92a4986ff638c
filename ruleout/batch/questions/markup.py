"""Turns the HTML in exported questions into the text that a student sees."""

import html
import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from ruleout.batch.questions.bank import Entry
from ruleout.language.scripts import script
from ruleout.language.sentences import one_line

MEDIA = re.compile(r"<(?:img|audio|video|source)\b[^<>]{0,500}\bsrc|!\[[^\]]{0,200}\]\(|\[picture\]", re.I)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,9}|#\d{1,6}|#[xX][\dA-Fa-f]{1,5});")
_ABOUT_MARKUP = re.compile(
    r"(?i)\b(?:x?html\d?|xml|markdown|(?:character|named) entit|escap|encod|tags?\b|markup)"
    r"|(?:does|is) &#?\w+;(?: (?:stand|mean|represent|display|show|produce|used)|\?)"
)
_SCRIPT = re.compile(r"<(su[bp])\b[^<>]*>((?:[^<]|<(?!/?su[bp]\b))*)</\1>", re.I)
_BLOCK = re.compile(r"(?=<(?:br|p|div|li|tr|td|h\d)\b)", re.I)
_PRE = re.compile(r"(<pre\b(?:[^<]|<(?!/?pre\b))*</pre>)", re.I)
_WRAPPED = re.compile(r"<(p|div|span|b|strong)\b.*</\1>", re.S)
_LESS_THAN = re.compile(r"<(?![A-Za-z/!][^<>]*>)")
_MOST_TAGS = 5_000


def html_text(source: str) -> str:
    """On one line, but for preformatted code."""
    if source.count("<") > _MOST_TAGS:  # An HTML parser takes quadratic time over tags that are never closed.
        return one_line(html.unescape(re.sub(r"<[^<>]*>", " ", with_inline_html(source))))
    parts = []
    for place, part in enumerate(_PRE.split(_LESS_THAN.sub("&lt;", source))):
        page = LexborHTMLParser(_BLOCK.sub("\n" if place % 2 else " ", _SCRIPT.sub(_script, part)))
        page.strip_tags(["style", "script"])
        parts.append(page.text().strip("\n") if place % 2 else one_line(page.text()))
    return "\n".join(filter(None, parts))


def with_inline_html(text: str) -> str:
    """Writes out superscripts and subscripts that follow something, and leaves other tags as they are."""
    return _SCRIPT.sub(lambda match: _script(match) if match.start() else match[0], text)


def _script(match: re.Match[str]) -> str:
    before = match.string[match.start() - 1 : match.start()]
    return script(re.sub(r"<[^<>]*>", "", match[2]), "^" if match[1].lower() == "sup" else "_", before)


def is_about_markup(question: str) -> bool:
    return bool(_ABOUT_MARKUP.search(question))


def decode_html(entries: Sequence[Entry]) -> None:
    """For formats that do not say whether their text is HTML. A question about HTML is left as it is."""
    # Entities in a question on another subject show that a program has escaped the whole file.
    questions = (str(entry.fields.get("question")) for entry in entries)
    escaped = any(_ENTITY.search(question) and not is_about_markup(question) for question in questions)
    for entry in entries:
        question = entry.fields.get("question")
        if not isinstance(question, str):
            continue
        texts = [question, *entry.options, *entry.right, *(entry.key or [])]
        if not any("&" in text or "<" in text for text in texts) or any(map(MEDIA.search, texts)):
            continue
        about_markup = is_about_markup(question) or any(map(_ENTITY.fullmatch, entry.options))
        is_html = bool(_WRAPPED.fullmatch(question)) and (question.startswith(("<p", "<div")) or not about_markup)
        if is_html or escaped or not about_markup:
            decode = html_text if is_html else _unescaped
            entry.fields["question"] = decode(question)
            entry.options, entry.right = list(map(decode, entry.options)), list(map(decode, entry.right))
            entry.key = entry.key and list(map(decode, entry.key))


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), with_inline_html(text)).replace("\u00ad", "").strip()
