"""Rules about a message that is to be routed, and about the names of its options."""

import re
from collections.abc import Sequence

from ruleout.language.combinations import combinations, points_at_options
from ruleout.language.foreign import is_foreign
from ruleout.language.negation import made_positive

_CATCH_ALL = re.compile(
    r"(?:all )?others?|(?:something|anything|everything) else|none(?: of (?:these|them|the above))?|misc(?:ellaneous)?"
    r"|unknown|uncategori[sz]ed|fallback|out of scope|off topic",
    re.I,
)
_NAMES_ITS_OPTIONS = re.compile(r"\b(?:which|what)\b[^.?!]{0,80}\b(?:of these|the following)\b", re.I)
_NO_CATEGORY = re.compile(r"\W*(?:yes|no|true|false|[a-z]|[\d\W]*)\W*", re.I)
_NOT_LATIN = re.compile(r"[^\x00-\u024f]")


def spelt_out(name: str) -> str:
    """An identifier as words: card_arrival, card-arrival and CardArrival. Any other text stays as it is."""
    if " " in name:
        return name
    return re.sub(r"_+|(?<=[^\W\d])[-./](?=[^\W\d])|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).strip() or name


def catch_all(options: Sequence[str]) -> str | None:
    """The option, such as "other", that is meant for a message that fits none of the rest."""
    return next((option for option in options if _CATCH_ALL.fullmatch(spelt_out(option).rstrip("."))), None)


def are_categories(options: Sequence[str]) -> bool:
    """Whether a message could be about them, as it cannot be about numbers, letters, or true and false."""
    return 2 * sum(bool(_NO_CATEGORY.fullmatch(option[:100])) for option in options) < len(options)


def latin_only(text: str) -> str:
    return _NOT_LATIN.sub(" ", text)


def is_english(text: str) -> bool:
    mostly_latin = 2 * sum(map(str.isalpha, latin_only(text))) >= sum(map(str.isalpha, text))
    return mostly_latin and not is_foreign(text)


def is_a_quiz(question: str, options: Sequence[str]) -> bool:
    """Whether the wording shows a question about its options, where a message would know nothing of them."""
    refers = any(combinations(options).values()) or any(map(points_at_options, set(options) - {catch_all(options)}))
    return refers or bool(_NAMES_ITS_OPTIONS.search(question)) or made_positive(question) is not None
