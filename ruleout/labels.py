"""Option labels, and when two texts are the same answer."""

import re
import unicodedata


def label_of(position: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    rounds, letter = divmod(position, 26)
    return (label_of(rounds - 1) if rounds else "") + chr(ord("A") + letter)


def labels_for(count: int) -> list[str]:
    return [label_of(position) for position in range(count)]


def answer_words(text: str) -> list[str]:
    """An answer without its case, punctuation and articles, as SQuAD compares them."""
    bare = "".join(
        char
        for char in unicodedata.normalize("NFKC", text).casefold()
        if not unicodedata.category(char).startswith("P")
    )
    return re.sub(r"\b(?:a|an|the)\b", " ", bare).split() or text.casefold().split()
