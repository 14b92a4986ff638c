"""Notices a question that is not in English. Flan-T5 can spell Spanish, and would answer it confidently and wrongly."""

import re
from functools import cache
from typing import Any

from ruleout.language.grammar import content_words
from ruleout.language.lexicon import is_english

# Common in English and rare elsewhere. They spare most questions the detector's loading time.
_PLAINLY_ENGLISH = re.compile(
    r"\b(?:the|what|which|who|whose|why|how|when|where|that|this|these|and|with|from|does|would|should|many|they|you|your)\b"
    r"|^(?:is|can|did|could|were|have|(?:do|am|will|may|must) (?:I|we))\b|\b(?:is|are)\W*$",
    re.I,
)
_NAME = re.compile(r"(?<=\w )(?:(?:d[aeio]|v[ao]n) )?[A-Z][^\W\dA-Z]+")
_FEWEST_WORDS = 3
_LIKELIER_BY = 8.0  # In log-odds. Technical terms alone make a short English question look a little foreign.


def is_foreign(question: str) -> bool:
    """The options have no say, since a question may ask for a translation or a title."""
    if _PLAINLY_ENGLISH.search(question):
        return False
    unnamed = _NAME.sub("", question)
    words = re.findall(r"[^\W\d]+", unnamed)
    if len(words) < _FEWEST_WORDS or all(
        is_english(word) or not content_words(word) for word in words if len(word) > 1
    ):
        return False
    scores: dict[str, float] = dict(_detector().rank(unnamed))
    return max(scores.values()) - scores["en"] > _LIKELIER_BY


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
