"""Splits options that share one cell."""

import ast
import re
import warnings
from collections.abc import Sequence

from ruleout.errors import InputError
from ruleout.language.labels import label_of

_LABEL = re.compile(r"\(?([A-Za-z])[.):]\s+")
_SEPARATORS = ("\n", "|", ";")


def separator_of(cells: Sequence[str]) -> str:
    """One for the whole column, because a single cell cannot tell a separator from an option such as `||`."""
    cells = [cell for cell in cells if cell and not (_listed(cell) or _lettered(cell))]
    splitting = {separator: sum(separator in cell for cell in cells) for separator in _SEPARATORS}
    best, second = sorted(_SEPARATORS, key=lambda separator: -splitting[separator])[:2]
    if not cells or (2 * splitting[best] > len(cells) and (best == "\n" or splitting[best] > splitting[second])):
        return best
    # Commas also stand inside options. Where they do, cells come apart into differing numbers of pieces.
    commas = {cell.count(",") for cell in cells}
    in_numbers = any(re.search(r"\d,\d{3}\b", cell) for cell in cells)
    if not splitting[best] and 0 not in commas and len(commas - {1}) <= 1 and not in_numbers:
        return ","
    raise InputError(f"Cannot tell what separates the options in {cells[0][:80]!r}; name it with --option-separator.")


def split_cell(cell: str, separator: str, named: bool) -> list[str]:
    """A separator that the user `named` comes before any other reading."""
    parts = None if named and separator in cell else _listed(cell) or _lettered(cell)
    return [part.strip() for part in parts or cell.split(separator)]


def without_labels(options: list[str]) -> list[str]:
    """Drops "A. ", "B. "... if every option begins with its own."""
    labels = [_LABEL.match(option) for option in options]
    pairs = list(zip(labels, options, strict=True))
    if all(not option or (label and label[1].upper() == label_of(n)) for n, (label, option) in enumerate(pairs)):
        return [option[label.end() :] if label else option for label, option in pairs]
    return options


def _listed(cell: str) -> list[str] | None:
    """A list as JSON or Python writes it."""
    if not re.fullmatch(r"\[.*\]", cell, re.S):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            # A list of numbers is cut, not evaluated, so that 1.50 stays as typed.
            items = ast.literal_eval(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    if not isinstance(items, list) or len(items) < 2:
        return None
    if all(isinstance(item, int | float) for item in items):
        return cell[1:-1].split(",")
    # JSON writes a character beyond the first 65,536 as two halves.
    return [str(item).encode("utf-16", "surrogatepass").decode("utf-16", "replace") for item in items]


def _lettered(cell: str) -> list[str] | None:
    """A) one *B) two. A label's star moves to the end of its option, where it is sure to be read as a mark."""
    if not (first := re.match(r"(\*?)(\(?)([Aa])([.):])\s", cell)):
        return None
    parts, start, star = [], first.end(), "(*)" * bool(first[1])
    for code in range(ord(first[3]) + 1, ord(first[3]) + 26):
        label = re.escape(f"{first[2]}{chr(code)}{first[4]}")
        # Where lines or marks divide the options, "Vitamin B. " inside one is no label.
        found = (re.compile(rf"{before}(\*?){label}\s").search(cell, start) for before in (r"[\n;|] ?", r"[,\s] ?"))
        if not (following := next(filter(None, found), None)):
            break
        parts.append(cell[start : following.start()].rstrip(";|") + star)
        start, star = following.end(), "(*)" * bool(following[1])
    return [*parts, cell[start:] + star] if parts else None
