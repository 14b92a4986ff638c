"""Markdown and MDX, as a reader sees them once rendered. The parser is markdown-it-py."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from ruleout.language.sentences import count_words, lines, one_line
from ruleout.retrieval.blocks import BREAK, TITLE, Block, table_header, table_row, tidy
from ruleout.retrieval.sections import could_be_bold_heading

_BOLD_HEADING = 7
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n((?:#.*\n|\s*\n)*+[\w\"' -]+[:=].*?\n)(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_TITLE = re.compile(r"^title *[:=](.*(?:\n +\S.*)*)", re.M | re.I)
# Lines that only instruct a site generator. A container's title, as in ":::tip Before you go", is shown.
_CONTAINER = re.compile(r"^([ \t]*):::+ *(?:\{[^}\n]*\}|[\w-]+)? *\[?([^\]\n]*)\]?.*$", re.M)
_PART = re.compile(r".{1,20000}(?:\Z|(?=\n))|.{1,20000}(?= )|.{1,20000}", re.S)
_ALERT = re.compile(r"\A\[![A-Za-z]+\][+-]?\s*")
_GENERATED = re.compile(
    r"\{%[^%\n]{0,200}%\}|\{\{[<%][^\n}]{0,200}\}\}|\{(?::| ?#|\.[a-z])[^}\n]{0,200}\}|\A\[\[?_?TOC_?\]\]?\Z"
)
_TAG = re.compile(r"</?([A-Za-z][\w.-]*)")
_ELEMENT = re.compile(
    "a|abbr|b|bdi|big|br|center|cite|code|del|details|dfn|div|em|font|i|iframe|img|input|ins|kbd|li|mark|nobr|ol|p|"
    "picture|q|s|samp|script|small|source|span|strike|strong|style|sub|summary|sup|time|tt|u|ul|var|video|wbr",
    re.I,
)


def markdown_blocks(text: str, indented_code: bool = True) -> Iterator[Block]:
    """In MDX, indentation does not make code."""
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if title := _title(front_matter[2]):
            yield Block(title, level=TITLE)
            yield BREAK
    text = outside_code(text, lambda part: _CONTAINER.sub(r"\n\1\2\n", part))
    yield from _blocks(SyntaxTreeNode(_parser(indented_code).parse(text)).children, 0)


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 50}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.core.ruler.at("inline", _parse_inline)
    return parser if indented_code else parser.disable("code")


def _parse_inline(state: StateCore) -> None:
    """Parses a very long paragraph in parts, since some of markdown-it's rules take quadratic time."""
    for token in state.tokens:
        if token.type == "inline":
            parts = _PART.findall(token.content)
            token.children = [child for part in parts for child in state.md.inline.parse(part, state.md, state.env, [])]


def _title(front_matter: str) -> str:
    """Only the title is parsed, so that a mistake in another field does not lose it."""
    if not (found := _TITLE.search(front_matter)):
        return ""
    try:
        title = yaml.load(found[1][:1000], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        title = None
    return one_line(title if isinstance(title, str) else found[1])


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Applies a change to all but the fenced blocks of code."""
    parts = re.split(r"(^[ \t]*```.*$)", text, flags=re.M)
    parts[::4] = map(change, parts[::4])
    return "".join(parts)


def _blocks(nodes: Sequence[SyntaxTreeNode], depth: int) -> list[Block]:
    blocks: list[Block] = []
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if not node.type.endswith("_list") or depth or not _is_contents(node):
            blocks += _node_blocks(node, following, depth)
            continue
        if blocks and blocks[-1].is_paragraph and count_words(blocks[-1].text) <= 4 and blocks[-1].text[-1] != ".":
            blocks.pop()
        blocks.append(BREAK)
    return blocks


def _node_blocks(node: SyntaxTreeNode, following: SyntaxTreeNode | None, depth: int) -> Iterator[Block]:
    match node.type:
        case "heading" if not depth:
            yield Block(one_line(_inline(node)), level=int(node.tag[1]))
        case "paragraph" if not depth and _is_bold_heading(node, following):
            yield Block(_inline(node), level=_BOLD_HEADING)
        case "paragraph" | "heading" | "dt" | "admonition_title":
            is_marker = node.type == "admonition_title" and node.parent and '"' not in node.parent.info
            if text := "" if is_marker else _inline(node):
                yield Block(text, depth=depth, marker="" if depth else "-")
        case "fence" | "code_block":
            code = f"```{node.info.strip()}\n{node.content.rstrip()}\n```"
            yield Block(code if node.content.strip() else "", depth=depth, marker="" if depth else "-")
        case "bullet_list" | "ordered_list":
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                yield from _item(item, depth + 1, f"{number}." if node.type == "ordered_list" else "-")
        case "dd":
            yield from _item(node, depth + 1, "-")
        case "table":
            head, *body = [[_inline(cell) for cell in row.children] for part in node.children for row in part.children]
            header = table_header(head) if body else ""
            yield from (Block(table_row(row), header=header) for row in body or [head] if any(row))
            yield BREAK
        case "html_block":
            for block in _html_blocks(node.content):
                yield replace(block, depth=depth, marker="") if depth and block.is_paragraph else block
        case "footnote_reference":
            for position, block in enumerate(_blocks(node.children, depth)):
                yield block if position else replace(block, text=f"[{node.meta['label']}] {block.text}")
        case "hr":
            yield BREAK
        case _:
            yield from _blocks(node.children, depth)


def _item(node: SyntaxTreeNode, depth: int, marker: str) -> list[Block]:
    blocks = _blocks(node.children, depth)
    if blocks and blocks[0].depth == depth:
        blocks[0] = replace(blocks[0], marker=marker)
    elif not node.children and marker != "-":  # A number with a full stop, alone on its line.
        blocks.append(Block(marker, depth=depth - 1, marker=""))
    return blocks


def _is_contents(node: SyntaxTreeNode) -> bool:
    """Whether a list holds only links to places in the same page."""
    parts = [part for inline in node.walk() if inline.type == "inline" for part in _unemphasised(inline)]
    links = [part for part in parts if part.type != "text" or any(map(str.isalpha, part.content))]
    return bool(links) and all(part.type == "link" and str(part.attrs["href"]).startswith("#") for part in links)


def _unemphasised(node: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    for child in node.children:
        yield from _unemphasised(child) if child.type in ("strong", "em") else [child]


def _is_bold_heading(paragraph: SyntaxTreeNode, following: SyntaxTreeNode | None) -> bool:
    """A line in bold on its own is the lowest heading, unless it is the lead-in of a list."""
    parts = [part.type for part in paragraph.children[0].children if part.type != "text" or part.content.strip(": ")]
    if parts != ["strong"] or paragraph.level:
        return False
    text = _inline(paragraph)
    return could_be_bold_heading(text) and not (text.endswith(":") and following and following.type.endswith("_list"))


def _inline(node: SyntaxTreeNode) -> str:
    """The text of a paragraph, heading or cell. HTML within it is read as in a web page."""
    if not node.children or (inline := node.children[0].token) is None:
        return ""
    tokens = inline.children or []
    has_html = any(token.type == "html_inline" for token in tokens)
    wrapped = len(lines(inline.content)) == 1
    is_prose = inline.content.rstrip("*_").endswith((".", ":", "?", "!"))
    parts: list[str] = []
    struck, stars = 0, []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        next_letter = after.content[:1] if after else ""
        text = ""
        match token.type:
            case "text":
                text = _GENERATED.sub("", token.content)
            case "code_inline":
                text = token.content
            case "softbreak":
                text = " " if wrapped or (is_prose and not next_letter.isupper()) else "\n"
            case "hardbreak":
                text = "\n"
            case "footnote_ref":
                text = f" [{token.meta['label']}]"
            case "s_open" | "s_close":
                struck += token.nesting
            case "em_open" | "strong_open":  # In 2*3*4, the stars are meant.
                stars.append(token.markup if parts and parts[-1][-1:].isdigit() and next_letter.isdigit() else "")
                text = stars[-1]
            case "em_close" | "strong_close":
                text = stars.pop()
            case "html_inline":
                tag = _TAG.match(token.content)
                if not tag or _ELEMENT.fullmatch(tag[1]):
                    parts.append(token.content)
                    continue
                # As in "List<String>" or "<your name>", it is meant as text.
                text = "" if "=" in token.content or "/" in token.content else token.content
        if not struck:
            parts.append(escape(text).replace("\n", "<br>") if has_html else text)
    text = "\n".join(block.text for block in _html_blocks("".join(parts))) if has_html else "".join(parts)
    return tidy(_ALERT.sub("", text))


def _html_blocks(html: str) -> list[Block]:
    from ruleout.retrieval.formats.html_blocks import fragment_blocks  # Its parser is loaded only if it is needed.

    return fragment_blocks(html)
