"""Option labels, and when two texts are the same answer."""

import re
import unicodedata
from collections.abc import Iterable

MOST_OPTIONS = 200

_ARTICLE = re.compile(r"(?<!\S)(?:(?i:an|the)|a|^A)(?=\s)")
_MEANINGFUL = re.compile(r"(?<=\d)[-–.:/](?=\d)|(?<!\S)[-.](?=\d)|(?<=\w)#")


def label_of(position: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    rounds, letter = divmod(position, 26)
    return (label_of(rounds - 1) if rounds else "") + chr(ord("A") + letter)


def labels_for(count: int) -> list[str]:
    return [label_of(position) for position in range(count)]


def yes_and_no(options: Iterable[str]) -> list[str]:
    """Each option as "yes" or "no", if the choice is between just those two. Otherwise nothing."""
    words = [option.casefold().strip(".") for option in options]
    return words if sorted(words) == ["no", "yes"] else []


def answer_words(text: str) -> list[str]:
    """An answer without its case, articles and punctuation, but for what tells 1.5 from 15, or C# from C."""
    text = _ARTICLE.sub(" ", normal := unicodedata.normalize("NFKC", text))
    kept = {match.start() for match in _MEANINGFUL.finditer(text)}
    bare = "".join(char for place, char in enumerate(text) if place in kept or unicodedata.category(char)[0] != "P")
    return bare.replace("–", "-").casefold().split() or normal.casefold().split()


def alphabetically(text: str) -> tuple[str, str]:
    return text.casefold(), text


def is_no(option: str) -> bool:
    return option.casefold().strip(".") in ("no", "false")
