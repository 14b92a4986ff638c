"""The words that carry a sentence's content, stemmed, for telling how much of a claim a text covers."""

import re
import unicodedata
from functools import lru_cache

import tantivy
from anyascii import anyascii

_FUNCTION_WORDS = """
a about above after again all along already also although am among an and another any are around as at be because been
before being below between both but by can could did do does doing down during each either else etc even every few for
from further had has have having he her here him his how however i if in include included includes including into is it
its itself just like made make makes many may me might more most much must my no nor not of off often on once one ones
only onto or other others our out over own per s same several shall she should since so some such t than that the their
them themselves then there thereby therefore these they this those though through thus to too typically under until up
upon us use used uses using usually various very via was we well were what when where whereas whether which while who
whom whose why will with within without would you your
"""
_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(r"[a-z]+|\d+(?:\.\d+)?"))
    .filter(tantivy.Filter.custom_stopword(_FUNCTION_WORDS.split()))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)


@lru_cache(maxsize=16384)
def terms(text: str) -> frozenset[str]:
    """Without case, accents or function words. 2,000 is 2000, and 4.50 is 4.5."""
    plain = re.sub(r"(?<=\d),(?=\d{3})|(?<=\d)\.0+\b|(?<=\d\.\d)0\b", "", anyascii(text).lower())
    return frozenset(_ANALYZER.analyze(plain))


def same_words(one: str, other: str) -> bool:
    """Whether two sentences differ only in case, spacing and a closing full stop."""
    first, second = (unicodedata.normalize("NFC", text).rstrip(". ").casefold().split() for text in (one, other))
    return first == second
