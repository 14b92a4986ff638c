"""Reads Moodle's XML format."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ruleout.batch.questions.bank import Entry, UnjudgeableError
from ruleout.batch.questions.gift import credited
from ruleout.batch.questions.markup import MEDIA, html_text
from ruleout.batch.questions.unjudgeable import needs_picture, of_type
from ruleout.errors import InputError
from ruleout.language.labels import label_of

_CHOICES = ("multichoice", "multichoiceset", "oumultiresponse", "truefalse")


def read_moodle_xml(text: str) -> list[Entry]:
    if "<!ENTITY" in text:
        raise InputError("It declares XML entities, which Moodle XML never does.")
    try:
        quiz = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"It is not valid XML ({error}).") from None
    if quiz.tag != "quiz":
        raise InputError("It is XML, but not Moodle XML, which begins with <quiz>; export it as that, GIFT or CSV.")
    entries: list[Entry] = []
    category = ""
    for question in quiz.iterfind("question"):
        if question.get("type") == "category":
            category = question.findtext("category/text", "").strip()
        else:
            entries.append(_entry(len(entries) + 1, question))
            entries[-1].fields |= {"category": category} if category else {}
    return entries


def _entry(number: int, question: Element) -> Entry:
    kind, name = question.get("type", ""), question.findtext("name/text", "").strip()
    entry = Entry(number, {"id": name} if name else {}, keys_are="letter", place=f"Question {number}")
    entry.fields["question"] = _text(question.find("questiontext"), "html") or name
    if feedback := _text(question.find("generalfeedback"), "html"):
        entry.fields["feedback"] = feedback
    answers = question.findall("answer")
    texts = [_text(answer, "plain_text" if kind == "shortanswer" else "html") for answer in answers]
    try:
        weights = [float(answer.get("fraction") or 0) for answer in answers]
    except ValueError:
        weights, entry.fault = [], InputError("An answer's fraction is not a number.")
    single = question.findtext("single", "true").strip().lower() not in ("false", "0") and kind not in _CHOICES[1:3]
    right = credited(weights) if single else [place for place, weight in enumerate(weights) if weight > 0]
    if kind in _CHOICES:
        entry.options = [text.capitalize() for text in texts] if kind == "truefalse" else texts
        entry.key = [label_of(place) for place in right] or None
        if not single or (len(right) > 1 and max(weights) >= 100):
            entry.fields["kind"] = "one" if single else "all"
    elif kind == "shortanswer":
        entry.key = [texts[place] for place in right] or None
    elif kind == "ordering":
        entry.right, entry.fields["kind"] = texts, "order"
    else:
        entry.fault = of_type(kind) or UnjudgeableError(f"It is of the type {kind[:40]!r}, which is not read.")
    shown = [question.findtext("questiontext/text", ""), *(answer.findtext("text", "") for answer in answers)]
    if any(map(MEDIA.search, shown)) or question.findtext("image", "").strip():
        entry.fault = needs_picture()
    return entry


def _text(element: Element | None, default_format: str) -> str:
    if element is None or (text := element.find("text")) is None:
        return ""
    if len(text):  # HTML that was typed without CDATA.
        return html_text(ElementTree.tostring(text, encoding="unicode"))
    is_html = element.get("format", default_format) in ("html", "moodle_auto_format")
    source = (text.text or "").strip()
    # An option that is only a tag, such as "<br>", was meant as text. An editor leaves "<p></p>" in an empty field.
    return source if not is_html or re.fullmatch("<[^<>]+>", source) else html_text(source)
