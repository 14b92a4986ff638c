"""Writes superscripts and subscripts on one line, so that 10³ does not become 103."""

import re
from collections.abc import Iterable
from itertools import groupby

_SIGNS = {"superscript": "^", "subscript": "_"}
_ONE_TERM = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[^\W\d]+)|\d*[-−–+]|\([^()]*\)")
_ORDINAL = re.compile("st|nd|rd|th|er|re|ème")


def with_scripts(runs: Iterable[tuple[str, str | None]]) -> str:
    """Joins runs of text, each with its position: "superscript", "subscript" or anything else for the baseline."""
    parts: list[str] = []
    for sign, group in groupby((run for run in runs if run[0]), key=lambda run: _SIGNS.get(run[1] or "", "")):
        text = "".join(text for text, _ in group)
        parts.append(script(text, sign, parts[-1][-1] if parts else "") if sign else text)
    return "".join(parts)


def script(text: str, sign: str, before: str) -> str:
    """`text` after its `sign`, "^" or "_". "1st", "H2O" and "®" need none. `before` is the preceding character."""
    term = text.strip()
    ordinal = sign == "^" and before.isdigit() and _ORDINAL.fullmatch(term)
    atoms = sign == "_" and term.isdigit() and (before.isupper() or before == ")")
    if not term.strip("®™©°*†‡") or ordinal or atoms:
        return text
    return f"{sign}{term if _ONE_TERM.fullmatch(term) else f'({term})'}{text[len(text.rstrip()) :]}"
