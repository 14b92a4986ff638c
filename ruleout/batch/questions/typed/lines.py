"""A typed quiz as lines with their emphasis, and how text and Markdown give them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleout.batch.questions.markup import with_inline_html
from ruleout.files.sheets import Sheet


class Span(NamedTuple):
    start: int
    end: int
    style: str
    """One of `marks.EMPHASES`."""


class Line(NamedTuple):
    number: int
    text: str
    """With its indentation."""
    spans: tuple[Span, ...] = ()
    heading: bool = False
    code: bool = False
    folded: bool = False
    """It is in a block that opens to show an answer or an explanation."""

    @property
    def indent(self) -> int:
        return len(self.text[: len(self.text) - len(self.text.lstrip())].expandtabs(4))

    def cut(self, start: int, end: int | None = None) -> "Line":
        end = len(self.text) if end is None else end
        spans = (Span(max(a, start) - start, min(b, end) - start, style) for a, b, style in self.spans)
        kept = tuple(span for span in spans if span.start < span.end)
        return self._replace(text=self.text[start:end].rstrip(), spans=kept)

    def emphasis(self) -> frozenset[str]:
        """The styles that cover all its letters and digits."""
        counted = str.isalnum if self.spans and any(map(str.isalnum, self.text)) else str.strip
        left: dict[str, set[int]] = {}
        for start, end, style in self.spans:
            if style not in left:
                left[style] = {place for place, char in enumerate(self.text) if counted(char)}
            left[style].difference_update(range(start, end))
        return frozenset(style for style, plain in left.items() if not plain)


class Document(NamedTuple):
    lines: list[Line]
    tables: list[Sheet]
    """Their text is among the lines too."""


_FENCE = re.compile(r"\s*(`{3,}|~{3,})[\w+#-]*$")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w -]+:.*\n|[ \t-].*\n){1,50}?---\n")
_TABLE_RULE = re.compile(r"\s*\|? ?:?-+:? ?(?:\| ?:?-+:? ?)+\|?$")
# No pattern that reads a line has to cope with a longer run of spaces than this leaves.
_LONG_GAP = re.compile(r"[^\S\n]{41,}")
_INVISIBLE = str.maketrans({"\u00a0": " ", "\u200b": None, "\ufeff": None, "\f": None, "\v": " ", "\u00ad": None})
_SUMMARY = re.compile(r"<summary\b[^<>]*>((?:[^<]|<(?!/?summary))*)</summary>", re.I)
_REVEALS = re.compile(r"(?i)(?!.*\?)(?:.{0,30}\b)?(answer key|answers|answer|solutions?|explanation|hint)\b.{0,30}")
_WRAPPERS = re.compile(r"</?details\b[^<>]*>|^</?(?:p|div)>$|<br ?/?>$|(?<=[^\\] )\\$", re.I)
_COMMENT = re.compile(r"<!--((?:(?!<!--|-->).)*)-->")
_EMPHASIS = (
    r"(?P<code>`[^`]+`)"
    r"|(?<![\w*\\])\*{2,3}(?P<bold>[^\s*](?:[^*]|\*(?!\*)){0,2000}?)\*{2,3}(?!\*)"
    r"|(?<=[A-Za-z\d][.)])\*\*(?P<bold_>[^*]+)\*\*"
)
_MARKDOWN_EMPHASIS = (
    r"|(?<![\w\\])__(?![a-z]+__(?!\w))(?P<bold__>[^\s_][^_]*)(?<!\s)__(?!\w)"
    r"|(?<![\w=])==(?P<highlight>[^\s=][^=]*)(?<!\s)==(?![\w=])"
    r"|(?<![\w*\\])\*(?P<italic>[^\W_][^*]*)(?<!\s)\*(?![\w*])"
    r"|(?<![\w\\])_(?P<italic_>[^\W_][^_]*)(?<!\s)_(?!\w)"
    r"|<(?:b|strong)>(?P<bold___>[^<>]+)</(?:b|strong)>|<(?:u|ins)>(?P<underline>[^<>]+)</(?:u|ins)>"
    r"|<mark>(?P<highlight_>[^<>]+)</mark>|\\(?P<escaped>[*_#.`<>\[\]])"
)
_INLINE = {False: re.compile(_EMPHASIS), True: re.compile(_EMPHASIS + _MARKDOWN_EMPHASIS)}


def tidied(text: str) -> str:
    """Without invisible characters and very long runs of spaces."""
    return _LONG_GAP.sub(" " * 40, text.translate(_INVISIBLE))


def text_document(text: str, markdown: bool) -> Document:
    """Plain text may have Markdown's headings, bold and code fences too, as when it was pasted from a chat."""
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), tidied(text))
    lines = list(_lines([line.rstrip() for line in text.split("\n")], markdown))
    return Document(lines, list(_tables(lines)))


def _lines(texts: list[str], markdown: bool) -> Iterator[Line]:
    fences = [place for place, text in enumerate(texts) if _FENCE.match(text)]
    fence, folded, has_html = "", False, markdown or any("<details" in text for text in texts)
    for place, text in enumerate(texts):
        mark = _FENCE.match(text)
        # A fence that is never closed would hide the rest of the quiz.
        if fence or (mark and place < fences[-1]):
            yield Line(place + 1, text, code=True, folded=folded)
            fence = mark[1] if mark and not fence else "" if text.strip().startswith(fence) else fence
            continue
        parts = _without_html(text) if has_html else [text]
        if "<summary" in text:
            folded = any(part.lower() in ("answer:", "solution:", "explanation:") for part in parts)
        for part in parts:
            heading = _HEADING.match(part)
            if heading and not markdown and part.startswith("# ") and place and texts[place - 1]:
                heading = None  # A comment in code.
            line = _emphasised(place + 1, part[heading.end() :].rstrip("# ") if heading else part, markdown)
            if heading and part.endswith("#") and not part.rstrip("#").endswith(" "):
                line = _emphasised(place + 1, part[heading.end() :], markdown)  # As in "C#".
            yield line._replace(heading=bool(heading), folded=folded)
        folded = folded and "</details" not in text


def _without_html(text: str) -> list[str]:
    """A folded block's title becomes a label such as "Answer:", and a comment stays only if it could be one."""

    def title(summary: re.Match[str]) -> str:
        reveals = _REVEALS.fullmatch(re.sub(r"<[^<>]*>", "", summary[1]).strip())
        return f"\n{reveals[1]}:\n" if reveals else f"\n{summary[1]}\n" + "Answer:\n" * ("?" in summary[1])

    if "<" not in text and not text.endswith("\\"):
        return [text]
    if "`" not in text:
        text = _COMMENT.sub(lambda comment: f"\n{comment[1].strip()}" if ":" in comment[1] else "", text)
    parts = _WRAPPERS.sub("", _SUMMARY.sub(title, text)).split("\n")
    return [part.rstrip() for part in parts if part.strip()] or [""]


def _emphasised(number: int, source: str, markdown: bool, nested: bool = False) -> Line:
    parts: list[str] = []
    spans: list[Span] = []
    length = end = 0
    source = with_inline_html(source) if "<" in source and "`" not in source else source
    for match in _INLINE[markdown].finditer(source):
        name = match.lastgroup or ""
        inner, plain = Line(number, match[name]), name in ("code", "escaped")
        if not plain and not nested:
            inner = _emphasised(number, inner.text, markdown, nested=True)
        start = length + match.start() - end
        parts += [source[end : match.start()], inner.text]
        length, end = start + len(inner.text), match.end()
        spans += [] if plain else [Span(start, length, name.rstrip("_"))]
        spans += [Span(start + a, start + b, style) for a, b, style in inner.spans]
    return Line(number, "".join([*parts, source[end:]]), tuple(spans))


def _tables(lines: list[Line]) -> Iterator[Sheet]:
    """Markdown's tables, as one sheet whose rows have the numbers of their lines."""
    rows: list[list[str]] = [[]] * len(lines)
    emphasised: dict[tuple[int, int], frozenset[str]] = {}
    inside = False
    for line, following in zip(lines, [*lines[1:], Line(0, "")], strict=True):
        inside = "|" in line.text and not line.code and (inside or bool(_TABLE_RULE.match(following.text)))
        if inside and not _TABLE_RULE.match(line.text):
            cells = [line.cut(*cell.span(1)) for cell in re.finditer(r"(?:^\s*\||\||^)((?:\\\||[^|])*)", line.text)]
            row = rows[line.number - 1] = [cell.text.strip().replace("\\|", "|") for cell in cells]
            emphasised |= {(line.number, place): cell.emphasis() for place, cell in enumerate(cells) if cell.spans}
            while row and not row[-1]:
                row.pop()
    if any(rows):
        yield Sheet("", rows, emphasised=emphasised)
