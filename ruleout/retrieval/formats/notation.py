"""Writes on one line what formats show by position or font: raised text, symbol fonts and formulas."""

import re
from functools import cache
from typing import NamedTuple

from ruleout.language.scripts import with_scripts

# Unicode keeps these code points for a program's own use. They pass through a library as any text does.
UNREADABLE = "\ufdd0"
"""Stands for something that a reader of the page sees, and that cannot be written as text."""
PICTURE = "\ufdd6"
_WITHIN_A_SENTENCE = re.compile(r"(?<=[\w,(])(\s*+)\ufdd6+(?=\s*+[a-z\d.,)])")
_OPENING = {"superscript": "\ufdd1", "subscript": "\ufdd2"}
_POSITIONS = {sign: position for position, sign in _OPENING.items()}
_CLOSING = "\ufdd3"
_SCRIPT = re.compile("([\ufdd1\ufdd2])([^\ufdd1-\ufdd3]*)\ufdd3?")
_SYMBOL_FONT = re.compile(r"(symbol|wingdings(?:[ -][23])?|webdings)(?:\d*|mt|-regular)", re.I)
_SYMBOL_RANGE = re.compile("[\uf020-\uf0ff]")
# Common signs for those that few fonts have, and that models have never seen.
_PLAINER = str.maketrans("🗶🗴🗷🗵🗹🗸μ", "✗✗☒☒☑✓µ")
_TERM = r"(?:\d+(?:\.\d+)?|[^\W\d_])"
_ROMAN = [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]
_LATEX_SIGNS = {
    **{"times": "×", "cdot": "·", "div": "÷", "pm": "±", "leq": "≤", "geq": "≥", "le": "≤", "ge": "≥", "neq": "≠"},
    **{"approx": "≈", "pi": "π", "mu": "µ", "Delta": "Δ", "infty": "∞", "%": "%", "left": "", "right": ""},
}


class Look(NamedTuple):
    """How a run of text is formatted, as far as that changes what it says."""

    hidden: bool = False
    """Or struck out."""
    position: str = ""
    """ "superscript", "subscript" or neither."""
    font: str = ""


def shown(text: str, look: Look) -> str:
    """What a reader sees of a run. Raised and lowered text is only marked, for `resolved` to write in its context."""
    if look.hidden:
        return ""
    if look.font and (symbols := symbols_of(look.font)):
        text = text.translate(symbols)
    text = _SYMBOL_RANGE.sub(UNREADABLE, text)
    return f"{_OPENING[look.position]}{text}{_CLOSING}" if look.position in _OPENING and text.strip() else text


def resolved(text: str) -> str:
    """Joined runs from `shown`, with "10^3" for a raised 3, and a word for a picture within a sentence."""
    if PICTURE in text:
        text = _WITHIN_A_SENTENCE.sub(r"\1[picture]", text).replace(PICTURE, "")
    parts = _SCRIPT.split(text)
    if len(parts) == 1:
        return text
    runs: list[tuple[str, str | None]] = [(parts[0], None)]
    for sign, script, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        runs += [(script, _POSITIONS[sign]), (after, None)]
    return with_scripts(runs).replace(_CLOSING, "")


@cache
def symbols_of(font: str) -> dict[int, str]:
    """What each code draws in Symbol, Wingdings or Webdings. Empty for any other font."""
    if not (known := _SYMBOL_FONT.fullmatch(font.strip("'\" "))):
        return {}
    from mammoth.docx.dingbats import dingbats  # type: ignore[import-untyped]

    family = known[1].title().replace("-", " ")
    drawn = {code: chr(sign).translate(_PLAINER) for (name, code), sign in dingbats.items() if name == family}
    return drawn | {0xF000 + code: sign for code, sign in drawn.items()}


def linear_formula(latex: str) -> str:
    """Simple fractions, powers and roots as people type them. Anything more stays LaTeX, which loses nothing."""
    text = re.sub(r"\\([A-Za-z]+|%)", lambda command: _LATEX_SIGNS.get(command[1], command[0]), latex)
    for _ in range(4):  # Each round unwraps one level of braces.
        text = re.sub(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}", r"\1", text)
        text = re.sub(r"([\^_])\{([^{}]*)\}", lambda script: script[1] + grouped(script[2], signed=True), text)
        text = re.sub(r"(?<![\w}])\{([^{}]*)\}(?=[\^_])", lambda base: grouped(base[1]), text)
        text = re.sub(r"\\sqrt\{([^{}]*)\}", lambda root: f"√{grouped(root[1])} ", text)
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda part: f" {fraction(part[1], part[2])} ", text)
    return " ".join(text.split())


def fraction(above: str, below: str) -> str:
    return f"{grouped(above)}/{grouped(below)}"


def grouped(term: str, signed: bool = False) -> str:
    """In brackets, unless it is one number or letter."""
    term = term.strip()
    return term if re.fullmatch(f"{'[-−+]?' * signed}{_TERM}|\\([^()]*\\)", term) else f"({term})"


def counted(number: int, family: str) -> str:
    """A number as a letter or a Roman numeral: `family` is such as "lower_alpha" or "upper_roman"."""
    if not 0 < number < 400:
        return str(number)
    label = "" if family.endswith("roman") else chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    for value, numeral in _ROMAN if not label else []:
        times, number = divmod(number, value)
        label += numeral * times
    return label.upper() if family.startswith("upper") else label
