"""How an element of a web page looks, from its tag, its `style` attribute and the simple rules of style sheets."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ruleout.retrieval.formats.notation import Look

_POSITIONS = {"sup": "superscript", "super": "superscript", "sub": "subscript"}
_ONE_CLASS = re.compile(r"([a-z\d]*)\.([\w-]+)")
_COMMENT = re.compile(r"/\*(?:.*?\*/|.*)|<!--|-->", re.S)

Rules = Mapping[str, Mapping[str, str]]
"""Declarations, by a selector such as ".note" or "span.note"."""


def class_rules(sheets: Iterable[str]) -> Rules:
    """The rules that name one class and always apply. Word processors write their formatting so."""
    rules: dict[str, dict[str, str]] = {}
    displayed: Counter[str] = Counter()
    opened: list[str] = []
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", _COMMENT.sub("", "\n".join(sheets))):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            selectors, declared = opened.pop(), _declarations(text)
            displayed.update(
                set(re.findall(r"\.([\w-]+)", selectors)) if declared.keys() & {"display", "visibility"} else ()
            )
            for selector in map(str.strip, selectors.split(",") if not opened else []):
                if _ONE_CLASS.fullmatch(selector):
                    rules.setdefault(selector, {}).update(declared)
    for selector, declared in rules.items():
        if displayed[selector.partition(".")[2]] > 1:  # Another rule shows it, as for a tab that can be opened.
            declared.update(display="", visibility="")
    return rules


def style_of(tag: str, attributes: Mapping[str, str | None], rules: Rules) -> dict[str, str]:
    style: dict[str, str] = {}
    for name in (attributes.get("class") or "").split() if rules else []:
        style |= {**rules.get(f".{name}", {}), **rules.get(f"{tag}.{name}", {})}
    if face := attributes.get("face"):
        style["font-family"] = face
    return style | _declarations(attributes.get("style") or "")


def look_of(tag: str, style: Mapping[str, str], around: Look) -> Look:
    struck = tag in ("del", "s", "strike") or any(
        "line-through" in style.get(name, "") for name in ("text-decoration", "text-decoration-line")
    )
    hidden = struck or style.get("display") == "none" or style.get("visibility") == "hidden"
    position = _POSITIONS.get(style.get("vertical-align", tag), _POSITIONS.get(tag, around.position))
    if tag == "span" and style.get("position") == "relative" and "font-size" in style and "top" in style:
        position = "superscript" if style["top"].startswith("-") else "subscript"
    return Look(hidden, position, style.get("font-family", around.font).partition(",")[0])


def is_bold(tag: str, style: Mapping[str, str], around: bool) -> bool:
    weight = style.get("font-weight", "bold" if tag in ("b", "strong") else "")
    return weight in ("bold", "bolder", "600", "700", "800", "900") if weight else around


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.lower().split(";"))
    return {name.strip(): value.removesuffix("!important").strip() for name, _, value in pairs if value}
