"""Files of plain text, Markdown and MDX."""

import re
from pathlib import Path

from ruleout.files.text import read_text
from ruleout.retrieval.formats.markdown import markdown_blocks, outside_code
from ruleout.retrieval.formats.notation import UNREADABLE
from ruleout.retrieval.formats.plain import plain_blocks
from ruleout.retrieval.formats.reading import Reading, reading_of

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # As in a log that was saved from a terminal.
_SCRIPT = re.compile(r"^(?:import [\w{*\"']|export (?:const|let|var|function|default|\{)).*(?:\n.+)*", re.M)
_BRACES = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_MDX = re.compile(
    rf"(?P<code>`[^`\n]*+`|\\.)|(?P<component></?[A-Z][\w.]*+(?P<settings>(?:[^<>{{]|{_BRACES})*+)>)|(?P<value>{_BRACES})"
)
_LABEL = re.compile(r"\b(?:title|label)=\"([^\"]*)\"")


def read(path: Path) -> Reading:
    text, suffix = _COLOUR.sub("", read_text(path)).replace("\u00a0", " "), path.suffix.lower()
    if suffix == ".mdx":
        text = outside_code(text, lambda part: _MDX.sub(_rendered, _SCRIPT.sub("", part)))
    is_plain = suffix in (".txt", ".text")
    blocks = plain_blocks(text) if is_plain else markdown_blocks(text, indented_code=suffix != ".mdx")
    return reading_of([blocks], guess_headings=False)


def _rendered(found: re.Match[str]) -> str:
    """What MDX shows for a piece of JavaScript. A component's children stay, and its title, such as a tab's name."""
    if found["component"]:
        label = _LABEL.search(found["settings"])
        return f"\n\n**{label[1]}**\n\n" if label else ""
    if not found["value"]:
        return found[0]
    code = found["value"][1:-1].strip()
    if code.startswith(("/*", "#")) or found.string[found.start() - 1 : found.start()] == "=":
        return "" if code.startswith(("/*", "#")) else '""'
    return code[1:-1] if re.fullmatch(r"'[^']*'|\"[^\"]*\"", code) else UNREADABLE
