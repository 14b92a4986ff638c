"""The lines gathered for one question, and the entry that they make."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ruleout.batch.questions.bank import Entry
from ruleout.batch.questions.marks import TICKS, find_mark, is_ticked
from ruleout.batch.questions.typed.answers import answer_in, truth_in
from ruleout.batch.questions.typed.lines import Line
from ruleout.batch.questions.typed.tokens import Family, Token
from ruleout.batch.questions.unjudgeable import of_type
from ruleout.errors import InputError
from ruleout.language.labels import label_of, labels_for

_ASKING_WORDS = re.compile(
    r"(?i)(?:wh(?:at|ich|o|om|ose|ere|en|y)|how|is|are|was|were|does|do(?! not)|did|can|could|should|may|must|will)\b"
)
_TASK_WORDS = re.compile(
    r"(?i)(?:name|list|describe|explain|define|give|state|calculate|compute|find|solve|identify|discuss|compare)\b(?!:)"
)
_POINTS = re.compile(r"(?i)\s?[(\[]\d+(?:\.\d+)? ?(?:points?|pts?|marks?)\.?[)\]][.:]?")
_KEY_AT_END = re.compile(
    r"(?:(?<=[?.:_])\s+(?:[-–—→] )?|\s(?:[-–—→=]|->) |\t)"
    r"(?:[(\[] ?([A-HT]|(?i:true|false)) ?[)\]]|(True|False|TRUE|FALSE)\.?)$"
    r"|\s[(\[]((?i:true|false))[)\]]\.?$"
)
_TRUE_OR_FALSE = re.compile(r"(?i)(?<!\S)[(\[]?(true|t)(?: ?[/|] ?| or |\s+)(false|f)[)\]]?[?.:]?(?!\S)")
_CODE = re.compile(r"[={};]|\w\(|```")
_ORDERS = re.compile(r"(?i)\b(?:order|arrange|sequence|rank|sort)\b")
_NO_KEY = re.compile(r"(?i)[_ .…]*|\(?(?:answers|responses) (?:will|may) vary.*")
_UNJUDGED_TYPES = {"E": "essay", "MT": "matching"}
_MOST_UNLABELLED = 10


@dataclass(slots=True)
class Option:
    token: Token
    more: list[Line] = field(default_factory=list)
    """The lines that it goes on in."""


@dataclass(slots=True)
class Draft:
    line: int
    stem: list[Line]
    opening: Token | None = None
    """The token with its number, if it has one."""
    options: list[Option] = field(default_factory=list)
    family: Family | None = None
    answers: list[str] = field(default_factory=list)
    remarks: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    context: str = ""
    type: str = ""
    """Respondus's code for it, if the file gives one."""
    fault: InputError | None = None

    @property
    def number(self) -> str:
        return self.opening.label if self.opening else ""

    @property
    def asks(self) -> bool:
        return any(asks(line.text) for line in self.stem)

    @property
    def is_marked(self) -> bool:
        return any(is_marked(option.token) for option in self.options)


def asks(text: str) -> bool:
    """Whether it reads like a question, not like a title."""
    text = text.strip()
    return (
        "?" in text
        or "？" in text
        or bool(re.search(r"\w ___|___ \w", text))
        or (text.count(" ") > 1 and bool(_ASKING_WORDS.match(text) or _TASK_WORDS.match(text)))
    )


def looks_like_code(text: str) -> bool:
    return bool(_CODE.search(text))


def is_marked(token: Token) -> bool:
    starred = token.mark in ("*", "+") and token.label
    return bool(starred) or is_ticked(token.mark) or find_mark(token.text).right is True


def text_of(lines: Sequence[Line], margin: int = 0) -> str:
    """Code keeps its indentation. The first line began at the column `margin`, after its label."""
    first, *rest = [line.text for line in lines] or [""]
    indents = [line.indent for line in lines[1:] if line.text]
    margin = min([margin + len(first) - len(first.lstrip()), *indents])
    if first.endswith("?") and min(indents, default=0) > margin:
        margin = 0  # A block of code below the question, not a hanging indent.
    rest = [text.expandtabs(4)[margin:] if margin else text for text in rest]
    return re.sub(r"\n{3,}", "\n\n", "\n".join([first, *rest])).strip()


def entry_of(draft: Draft) -> Entry:
    entry = Entry(draft.line, {"id": draft.number} if draft.number else {}, keys_are="letter", fault=draft.fault)
    stem = [line for place, line in enumerate(draft.stem) if line.text or (place and draft.stem[place - 1].text)]
    if stem[1:] and draft.opening and re.fullmatch(r"\([^()]*\):?", stem[0].text):  # "Question 3 (Multiple choice)"
        del stem[0]
    while stem and not stem[-1].text:
        stem.pop()
    answers = [answer for answer in draft.answers if not _NO_KEY.fullmatch(answer)]
    if draft.opening and (written := draft.opening.mark.strip("_ ")).isalpha():
        answers.append(written)
    labels = _take_options(draft, entry) if draft.options else _take_unlabelled(stem, answers, entry)
    question = _POINTS.sub("", text_of(stem, draft.opening.margin if draft.opening else 0)).strip()
    if (key := _KEY_AT_END.search(question, max(len(question) - 60, 0))) and (
        entry.options or truth_in(key[key.lastindex or 0]) is not None
    ):
        question, answers = question[: key.start()], [*answers, key[key.lastindex or 0]]
    entry.fields["question"] = question
    entry.fields |= {"context": draft.context} if draft.context else {}
    entry.fields |= {name: "\n".join(texts).strip() for name, texts in draft.remarks.items() if any(texts)}
    if draft.type == "F" and not entry.marked and not answers:  # The lettered lines are the answers that are accepted.
        entry.key, entry.options = entry.options or None, []
    entry.fault = of_type(_UNJUDGED_TYPES.get(draft.type, "")) or entry.fault
    if not entry.options and answers and truth_in(answers[0]) is not None:
        entry.options = ["True", "False"]
    try:
        _take_key(entry, answers, labels or labels_for(len(entry.options)))
    except InputError as error:
        entry.fault = entry.fault or error
    if re.match(r"(?i)match (?:the|each|these|column)\b", question) and not re.fullmatch(r"\W*\w\W*", "".join(answers)):
        entry.fault = entry.fault if draft.is_marked else of_type("matching")
    return entry


def _take_options(draft: Draft, entry: Entry) -> list[str]:
    """Returns their labels, as typed."""
    family = draft.family or "bullet"
    options = sorted(draft.options, key=lambda option: option.token.places[family])
    tokens = [option.token for option in options]
    bodies = [token.body for token in tokens]
    lead_ins = [_emphasised_start(body) for body in bodies]
    if sum(map(bool, lead_ins)) == 1 and not any(body.emphasis() for body in bodies):
        bodies = [lead_in or body for lead_in, body in zip(lead_ins, bodies, strict=True)]
    for option, body in zip(options, bodies, strict=True):
        wrapped = not any(line.code or looks_like_code(line.text) for line in option.more)
        texts = [body.text.strip(), *(line.text.strip() for line in option.more)]
        entry.options.append(
            " ".join(filter(None, texts)) if wrapped else text_of([body, *option.more], option.token.margin)
        )
        label = option.token.line.cut(0, option.token.margin)
        entry.emphases.append(body.emphasis() | {f"{style} label" for style in label.emphasis() if option.token.label})
    # A star or a plus before every option is a bullet.
    starred = [place for place, token in enumerate(tokens) if set(token.mark) & set("*+=>→►●")]
    if len(starred) == len(tokens):
        starred = [place for place, token in enumerate(tokens) if token.mark.count("*") > 1]
    entry.marked = [place for place, token in enumerate(tokens) if is_ticked(token.mark)] or starred
    if not all(entry.options):
        entry.fault = entry.fault or InputError(f"Option {label_of(entry.options.index(''))} is empty.")
    if family in ("bullet", "box"):
        return []
    _check_labels(tokens, family, entry)
    return [token.label for token in tokens]


def _emphasised_start(body: Line) -> Line | None:
    """As in "**Orange** - see the guide"."""
    end = max((span.end for span in body.spans if span.start == 0), default=0)
    return body.cut(0, end) if end and re.match(r"\s*(?:[-–—] |[(←]|<-)", body.text[end:]) else None


def _check_labels(tokens: Sequence[Token], family: Family, entry: Entry) -> None:
    """Letters may run on from the question before, and may leave out I."""
    first = tokens[0].places[family]
    expected = 0 if first == 1 else first
    for token in tokens:
        if token.places[family] != expected and (token.label.upper(), expected) != ("J", 8):
            wanted = label_of(expected) if "letter" in family else expected + 1
            entry.fault = entry.fault or InputError(f"Option {token.label} stands where {wanted} should.")
        expected = token.places[family] + 1


def _take_unlabelled(stem: list[Line], answers: list[str], entry: Entry) -> list[str]:
    """Moves options without labels, or a key without one, out of the `stem`."""
    if stem and (choice := _true_or_false(stem[-1], alone=len(stem) > 1)):
        entry.options = ["True", "False"]
        entry.emphases = [stem[-1].cut(*choice.span(word)).emphasis() for word in (1, 2)]
        if choice.end() == len(stem[-1].text):
            stem[-1] = stem[-1].cut(0, choice.start())
        return []
    ends = (place for place, line in enumerate(stem) if line.text.endswith(("?", ":", "？")) or "___" in line.text)
    asking = max(ends, default=0)
    rest = [line for line in stem[asking + 1 :] if line.text]
    texts = [find_mark(line.text.strip()).text for line in rest]
    if len(rest) == 1 and not answers and not rest[0].code:
        short = texts[0].count(" ") < 12 and not (asks(texts[0]) or looks_like_code(texts[0]) or texts[0][:1] in "([_")
        if truth_in(texts[0]) is not None or (short and stem[asking].text.endswith("?")):
            answers.append(texts[0].lstrip(f"-=>→{TICKS} "))
            del stem[asking + 1 :]
    elif 1 < len(rest) <= _MOST_UNLABELLED and not any(line.code for line in rest):
        marked = any(find_mark(line.text.strip()).right or line.emphasis() for line in rest)
        named = any(
            re.fullmatch("[A-Ja-j]", key) or key.rstrip(".").casefold() in map(str.casefold, texts) for key in answers
        )
        plain = not any(map(looks_like_code, texts)) and all(text[:1] not in "|_" for text in texts)
        if named or (plain and not answers and (marked or stem[asking].text.endswith("?"))):
            entry.options = [line.text.strip() for line in rest]
            entry.emphases = [line.emphasis() for line in rest]
            del stem[asking + 1 :]
    return []


def _true_or_false(line: Line, alone: bool) -> re.Match[str] | None:
    """ "True or false" at the start or the end of the line."""
    for choice in _TRUE_OR_FALSE.finditer(line.text):
        before = line.text[: choice.start()].strip()
        if choice.end() == len(line.text):
            if (alone and not before) or before.endswith((".", "?", ":", "_", "-", "–")) or "/" in choice[0]:
                return choice
        elif not before:
            return choice
    return None


def _take_key(entry: Entry, answers: list[str], labels: Sequence[str]) -> None:
    if not answers:
        return
    if not entry.options:
        entry.key = [answers[0]]
        if re.fullmatch(r"\(?[A-Ea-e]\)?\.?", answers[0]) and "letter" not in entry.fields["question"]:
            raise InputError("Its key is a letter, but it has no options that begin with A) or A.")
        return
    if answers[0].isdecimal() and not labels[0].isdecimal():  # An option's text, or else its position.
        entry.key, entry.keys_are = [answers[0]], "text"
        return
    texts = [find_mark(option).text for option in entry.options]
    first, *others = (answer_in(answer, labels, texts) for answer in answers)
    if first is None:
        entry.key, entry.keys_are = [answers[0]], "text"
        return
    if any(other and other.places != first.places for other in others):
        raise InputError(f"It has keys that differ: {' and '.join(repr(answer[:40]) for answer in answers[:3])}.")
    entry.key = [label_of(place) for place in first.places]
    if first.either:
        entry.fields["kind"] = "one"
    elif len(first.places) == len(texts) and _ORDERS.search(entry.fields["question"]):
        entry.fields["kind"] = "order"
