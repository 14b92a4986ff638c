"""reStructuredText, which docutils renders as a web page."""

import re
from pathlib import Path

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree

from ruleout.files.text import read_text
from ruleout.retrieval.formats.html import main_blocks
from ruleout.retrieval.formats.html_blocks import parse_html
from ruleout.retrieval.formats.reading import Reading, reading_of

_SETTINGS = {
    # A document may not read other files or addresses, nor be configured by a file beside it.
    **{"file_insertion_enabled": False, "raw_enabled": False, "_disable_config": True, "embed_stylesheet": False},
    **{"report_level": 5, "halt_level": 5, "doctitle_xform": False, "initial_header_level": 1},
    **{"syntax_highlight": "none", "math_output": "MathML", "output_encoding": "unicode", "line_length_limit": 10**9},
}
# Sphinx's roles, as in :ref:`the rules <rules>`, which docutils alone does not know.
_ROLE = re.compile(
    r"(?<![\w`]):(?!(?:math|sup|sub|superscript|subscript):)[\w:-]{1,30}:`[~!]?([^`<]{1,300})(?:<[^`]*>)?`"
)
_NOTE = re.compile(r"^( *\.\. )(seealso|versionadded|versionchanged|deprecated)::(.*)$", re.M)
_NOTE_OPENINGS = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated in"}
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+)::")
_WITHOUT_TEXT = {"toctree", "index", "highlight", "currentmodule", "module", "meta"}


def read(path: Path) -> Reading:
    source = _ROLE.sub(lambda role: role[1].strip(), _NOTE.sub(_as_note, read_text(path)))
    tree = publish_doctree(source, settings_overrides=_SETTINGS | {"report_level": 2, "warning_stream": False})
    unread = []
    for message in list(tree.findall(nodes.system_message)):
        for block in message.findall(nodes.literal_block) if message["level"] > 1 else []:
            directive = _DIRECTIVE.match(block.astext())
            if message["level"] > 2 or directive:
                unread += [] if directive and directive[1] in _WITHOUT_TEXT else [str(message.get("line"))]
    page = parse_html(publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS))
    for marker in page.css(".admonition:not([class*=admonition-]) > .admonition-title"):
        marker.decompose()
    note = f"directives or markup that cannot be read are left out (line {', '.join(unread[:10])})" if unread else ""
    return reading_of([main_blocks(page)], note, guess_headings=False)


def _as_note(directive: re.Match[str]) -> str:
    """Sphinx's own kinds of note, as one that docutils knows."""
    opening = _NOTE_OPENINGS.get(directive[2])
    return f"{directive[1]}note:: " + (f"{opening} version{directive[3]}." if opening else f"See also:{directive[3]}")
