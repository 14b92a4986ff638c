"""Tells what each line of a typed quiz looks like. What it is depends on its neighbours, and is the reader's job."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ruleout.batch.questions.marks import BOXES, TICKS
from ruleout.batch.questions.typed.lines import Line

Kind = Literal["blank", "text", "heading", "rule", "number", "option", "answer", "remark", "detail", "key heading"]
Family = Literal["letter", "bare letter", "roman", "number", "box", "bullet"]


@dataclass(slots=True)
class Token:
    kind: Kind
    line: Line
    body: Line
    """What follows the label."""
    label: str = ""
    style: str = ""
    """How the label is written, apart from its letter or number."""
    mark: str = ""
    """What stands before the label, such as a star, or a key written in a blank."""
    places: dict[Family, int] = field(default_factory=dict)
    """Its place, from 0, in each kind of list that it could belong to. "i" is a ninth letter or a first numeral."""

    @property
    def text(self) -> str:
        return self.body.text.strip()

    @property
    def margin(self) -> int:
        """Where the body begins in the line."""
        return len(self.line.text) - len(self.body.text)


_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "абвгдеж", "αβγδε", "ａｂｃｄｅｆ")
_BULLETS = "-–—*+•◦▪■·○●◯⚪\uf0b7"
_MARK = (
    rf"(?P<mark>(?:[{_BULLETS}=>→►{TICKS}{BOXES}❌✗✘]\ufe0f?\s*|\[[ xX*{TICKS}]?\]\s*|_{{2,9}}[xX]?_{{0,9}}\s*){{0,3}})"
)
_OPTION = re.compile(
    rf"\s*{_MARK}(?P<word>(?i:option|choice) )?(?P<open>[(\[（] ?)?(?P<label>[ivx]{{2,4}}|[IVX]{{2,4}}|[^\W\d_])"
    r"(?P<star>\*(?=[.)]))?(?P<close>\.\)| ?[)\]）]\.?|\.-|[．、]"
    r"| ?\.(?![A-Za-z]\.|[a-z_]+\(|\.)|[:/](?=\s|$)| ?[-–—](?=\s)|\t| (?=\S))\s*"
)
_BULLET = re.compile(
    rf"\s*(?:[-*+] +)?(?P<box>\[[ xX*{TICKS}]?\]|\([ xX*•{TICKS}]?\)(?=\s)|[{BOXES}])\ufe0f?\s*"
    rf"|\s*(?P<bullet>[{_BULLETS}](?:\s+|$)|[•◦▪■○●]|-(?=[A-Z])|o\t)"
)
_QUESTION_WORDS = "question|ques|qn|q|problem|exercise|item|mcq|no|pregunta|pergunta|questão|frage|domanda|câu|вопрос"
_NUMBER = re.compile(
    rf"\s*(?P<mark>_{{0,20}}[A-HT]_{{0,20}}\s+(?=\d+[.)]\s)|_{{2,20}}\s*|[-*+>{TICKS}]\s*)?"
    rf"(?P<word>(?i:{_QUESTION_WORDS})\.?[ -]?(?i:no\.? ?|#)?|#)?(?P<open>[(\[])?(?P<label>\d{{1,6}}(?:\.\d{{1,2}})?)"
    r"(?P<close>\.[)-]| ?[)\]）]\.?|[．、]| ?\.(?!\d)| ?:(?!\d)| ?[-–—](?!\s*\d)|\t|\s|$)\s*"
)
_UNNUMBERED = re.compile(r"\s*(?:(?i:question|pregunta|pergunta|frage|q) ?:|Q[.)](?=\s)|#Q )\s*")
ANSWER_WORDS = (
    r"(?:(?:the )?(?:correct|right|best|model|expected) |the )?(?:answer(?:s|\(s\))?|ans)"
    r"(?: key| (?:&|and|with) explanation| (?:to|for) (?:question |q)?\d+)?"
    r"|(?:the )?(?:correct|right) (?:option|choice|response|letter)s?"
    r"|(?:respuesta|resposta|risposta)(?: correcta| correta| corretta)?|gabarito|(?:richtige )?antwort"
    r"|(?:bonne )?réponse(?: correcte)?|antwoord|jawaban|đáp án|(?:правильный )?ответ|(?:正确)?答案"
)
VAGUE_ANSWER_WORDS = "key|solution|sol|correct|lösung|solución"
"""These may also begin an explanation, or a line of the question."""
_ANSWER = re.compile(
    rf"\W{{0,8}}(?P<label>{ANSWER_WORDS}|{VAGUE_ANSWER_WORDS})"
    r"(?P<close>(?: is| are)?\s*(?:[:：](?:-(?=\s))?|=>?|->|→|[-–—](?!\d))|-(?=\d)|(?<=ans)\.:?| is\b| are\b|$"
    r"|\s*(?=(?-i:[(\[]?[A-H](?:[).\]]|$|, ?[A-H]\b)|\(?[a-h]\)|[a-h]$)))\s*|\s*\^ ",
    re.I,
)
_REMARK_WORDS = (
    r"(?:(?:answer|general|detailed|short|correct|incorrect) )?(?:explanations?|rationales?|feedback|justification)"
    r"|reasoning|hint|expl?|explicación|explicação|explication|erklärung|begründung|解析"
)
_REMARK = re.compile(
    rf"\W{{0,8}}(?:(?P<label>{_REMARK_WORDS})(?: (?:for|of) [\w ]{{1,30}})?(?:\s*[:：]|\s*[-–—]\s|\.\s|$)"
    r"|why (?:are |is )?(?:not )?(?:the )?other[\w ]{0,40}[:?]?$"
    r"|why(?: not \w| [\w ()]{1,30} (?:in)?correct)?[:?](?=\s|$)"
    r"|(?:incorrect|wrong|other) (?:answers|options|choices)[\w ]{0,20}(?::|$)|distractors?[\w ]{0,20}:)\s*"
    r"|\s*(?:[@~]|\.\.\.) (?=(?-i:[A-Z]))",
    re.I,
)
_DETAIL = re.compile(
    r"\W{0,4}(?:(?:points?|pts|marks?) ?: ?[\d.]+.{0,200}|\d+ (?:points?|marks?)\)?|(?-i:MC|MA|TF)"
    r"|(?:options|choices|(?:select|choose) one(?: or more)?):?"
    r"|(?:dif(?:ficulty)?(?: level)?|topic|category|tags?|(?:question )?type|title|ref(?:erences?)?"
    r"|(?:learning )?obj(?:ective)?|bloom\S{0,2}(?: level)?) ?:[^?]{0,200})",
    re.I,
)
_KEY_HEADING = re.compile(
    r"\W{0,6}(?:[\w ]{1,40}[:–—-] ?|(?:quiz|test|exam|part|section|chapter|unit)\b[\w ]{0,20} )?"
    r"(?:(?:the |correct |teacher['’]?s? )?(?:answers?[ -]?(?:keys?|sheet)|answers|keys?|solutions)|mark(?:ing)? scheme"
    r"|respuestas|soluciones|respostas|gabarito|lösungen|antworten|corrigé|réponses|ответы)"
    r"(?: (?:and|&|with) \w+| (?:for|to) [\w ]{1,40}"
    r"| ?[(:–—-] ?(?:for|quiz|test|part|section|chapter|teacher)[\w ]{0,40})?"
    r"\W{0,6}",
    re.I,
)
_RULE = re.compile(r"\s*([-=*_~#─—])(?: ?\1){2,}+|\s*[.…]{5,}")
_PAGE_FURNITURE = re.compile(
    r"(?i)page \d+(?: of \d+)?|mark(?:ed| [\d.]+) out of [\d.]+|question text|flag question"
    r"|not yet answered|(?:view|show) answer"
)
_INNER_LABEL = re.compile(rf"(?<=[\s?])[*{TICKS}]?(?P<open>\(?)(?P<label>[A-Ha-h1-6])(?P<close>\)|\.(?=\s))")
_JOINS = re.compile(r"(?i)\b(?:both|and|or|nor|either|neither|only|options?|than|of|in|to|vitamin)\s*$")
_INNER_NOTE = re.compile(
    r"(?:(?<=[?.)_\]\s])\s|\t|\s(?=[(\[]|(?-i:[AC])))[(\[]?(?:(?:correct )?answer ?:|ans ?[:.])(?= ?[^\s_])"
    rf"|\s(?:[-–—|] |[(\[])?(?:{_REMARK_WORDS}|(?-i:PTS|DIF|REF|Reason)) ?:(?= ?\S)",
    re.I,
)


def tokens_of(lines: Sequence[Line]) -> list[Token]:
    """A line that holds several things, such as "a) one  b) two", gives a token for each."""
    whole = [token_of(line) for line in _with_lone_letters_as_labels(lines)]
    filled = [token for token in whole if token.kind != "blank"]
    following = {id(token): after for token, after in pairwise(filled)}
    return [part for token in whole for part in _parts(token, following.get(id(token)))]


def _with_lone_letters_as_labels(lines: Sequence[Line]) -> list[Line]:
    """Text that was copied from a web page may have A, B and C each on a line above its option."""
    lines = list(lines)
    filled = [place for place, line in enumerate(lines) if line.text and not line.code]
    texts = [lines[place].text.strip() for place in filled]
    for start in (at for at, text in enumerate(texts) if text == "A" and texts[at + 2 : at + 3] == ["B"]):
        for at, letter in zip(range(start, len(texts) - 1, 2), "ABCDEFGH", strict=False):
            if texts[at] != letter or texts[at + 1] in list("ABCDEFGH"):
                break
            lines[filled[at]] = lines[filled[at]]._replace(text=f"{letter})")
    return lines


def token_of(line: Line) -> Token:
    text = line.text
    if line.code or not text.strip():
        return Token("text" if line.code else "blank", line, line)
    if _RULE.fullmatch(text) or _PAGE_FURNITURE.fullmatch(text.strip()):
        return Token("rule", line, line)
    if len(text) < 150 and _KEY_HEADING.fullmatch(text.strip()) and not (_NUMBER.match(text) or _OPTION.match(text)):
        return Token("key heading", line, line)
    if not re.match(r"\s*[-*+•] +(?:\[.?\]|[^:]*$)", text):  # "- Feedback" is an option.
        if match := _ANSWER.match(text):
            label, close = (match["label"] or "^").lower(), (match["close"] or "").strip()
            return Token("answer", line, _unbracketed(line, match.end()), label, close)
        if match := _REMARK.match(text):
            return Token("remark", line, _unbracketed(line, match.end()), (match["label"] or "").lower())
        if _DETAIL.fullmatch(text):
            return Token("detail", line, line)
    if match := _UNNUMBERED.match(text):
        return Token("number", line, line.cut(match.end()), style="q")
    return _numbered(line) or _option(line) or Token("heading" if line.heading else "text", line, line)


def _unbracketed(line: Line, start: int) -> Line:
    closed = line.text.lstrip(" -–—|")[:1] + line.text[-1] in ("()", "[]", "**")
    return line.cut(start, len(line.text) - closed)


def _numbered(line: Line) -> Token | None:
    if not (match := _NUMBER.match(line.text)):
        return None
    body, word, close = line.cut(match.end()), match["word"], match["close"].strip(" ")
    # Without a full stop or the like, "1 Which..." is numbered but "3 apples cost..." is not.
    begins_a_sentence = body.text[:1].isupper() or not body.text or re.match(r"(?:wh[aeioy]|how )", body.text)
    if (not close or "." in match["label"]) and not begins_a_sentence and (not word or body.text[:1].islower()):
        return None
    if (match["mark"] or "").strip() in ("-", "*", "+") and not word and not (close in (".", ")") and body.text):
        return None  # A bullet, as in "- 30".
    style = "q" if word else "#" if line.heading and (close or not body.text) else f"{match['open'] or ''}1{close}"
    places: dict[Family, int] = {"number": int(match["label"].rpartition(".")[2]) - 1}
    return Token("number", line, body, match["label"], style, (match["mark"] or "").strip(), places)


def _option(line: Line) -> Token | None:
    places: dict[Family, int] = {}
    if match := _OPTION.match(line.text):
        label, close = match["label"], match["close"].strip(" ")
        bare = not close and not match["word"]
        for alphabet in _ALPHABETS:
            if len(label) == 1 and label.lower() in alphabet:
                places["bare letter" if bare else "letter"] = alphabet.index(label.lower())
        if label.lower() in _ROMAN and not bare:
            places["roman"] = _ROMAN.index(label.lower())
        bulleted = (bare or label in "xXo") and _BULLET.match(line.text) and (match["mark"] != "*" or not bare)
        if places and not bulleted and not (match["open"] and not close.strip(".:-")):
            if match["mark"] and (bullet := _BULLET.match(line.text)):  # "- J. Smith" may be a bullet's whole text.
                places["box" if bullet["box"] else "bullet"] = 0
            style = f"{match['open'] or ''}{'A' if label.isupper() else 'a'}{close}"
            return Token(
                "option", line, line.cut(match.end()), label, style, match["star"] or match["mark"].strip(), places
            )
    return bullet_of(line)


def bullet_of(line: Line) -> Token | None:
    """The line as an option with a bullet or a box to tick, and no label."""
    if match := _BULLET.match(line.text):
        places: dict[Family, int] = {"box" if match["box"] else "bullet": 0}
        return Token("option", line, line.cut(match.end()), mark=match[0].strip(), places=places)
    return None


def _parts(token: Token, following: Token | None) -> Iterator[Token]:
    line = token.line
    if line.code or token.kind not in ("text", "heading", "number", "option", "answer"):
        yield token
        return
    begins = token.margin if token.kind != "answer" else 0
    notes = [note.start() for note in _INNER_NOTE.finditer(line.text, begins + 1)][:4]
    if token.kind == "answer":
        notes = [start for start in notes if start >= token.margin and token_of(line.cut(start)).kind != "answer"]
    elif following and _first_place(following) == 0 and token.kind != "option":
        notes = [start for start in notes if len(line.text) - start < 30]  # Else it is the question's own wording.
    end = notes[0] if notes else len(line.text)
    cuts = [*(_option_starts(token, begins, end, following) if token.kind != "answer" else []), *notes]
    if not cuts:
        yield token
        return
    for start, stop in pairwise([0, *cuts, len(line.text)]):
        part = line.cut(start, stop)
        if start in cuts or stop not in notes:
            part = part.cut(0, len(part.text.rstrip(",;| ")))
        yield token_of(part._replace(heading=part.heading and not start))


def _first_place(token: Token) -> int | None:
    return token.places.get("letter", token.places.get("box"))


def _option_starts(token: Token, begin: int, end: int, following: Token | None) -> list[int]:
    """Where further options begin within the line."""
    text = token.line.text
    listed = "letter" in token.places or token.style == "(1)"
    last, style = (token.label, token.style) if listed else ("", "")
    starts: list[int] = []
    labels: list[str] = []
    spaced = True
    for match in _INNER_LABEL.finditer(text, begin + listed, end):
        label, before = match["label"], text[max(match.start() - 12, 0) : match.start()]
        written = f"{match['open']}{'1' if label.isdigit() else 'A' if label.isupper() else 'a'}{match['close']}"
        apart = before.endswith(("\t", "  "))
        if last:  # Options in two columns may run A, C on one line and B, D on the next.
            step = ord(label) - ord(last[-1])
            fits = written == style and (step == 1 or (apart and 1 < step < 4))
        else:
            fits = label in "Aa" or written + label == "(1)1"
        if fits and (apart or not _JOINS.search(before)):
            starts.append(match.start())
            labels.append(label)
            last, style, spaced = label, written, spaced and apart
    if not starts or (following and following.label == labels[0] and following.style == style and not spaced):
        return []
    goes_on = bool(following and following.style == style and following.label == chr(ord(last) + 1))
    if listed:
        return starts if spaced or goes_on or len(starts) > 1 or ")" in style or token.label in "AaCc" else []
    asked = text[: starts[0]].rstrip().endswith(("?", ":", ".", "_", "…")) or spaced or len(starts) > 2
    has_its_own = following is not None and _first_place(following) == 0
    return starts if asked and (starts[1:] or goes_on) and not has_its_own and "?" not in text[starts[-1] :] else []
