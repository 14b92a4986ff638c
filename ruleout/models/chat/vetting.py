"""Checks that a well-formed reply is about what was asked: a restatement says the same, and a citation bears on it."""

import re
import unicodedata
from collections.abc import Sequence

from ruleout.errors import ModelError
from ruleout.language.foreign import is_foreign
from ruleout.language.quotes import Quote, quoted
from ruleout.language.sentences import UNSPACED, one_line, sentences

_WORD = re.compile(rf"(?<!\w)-?\d+(?:[.,:/]\d+)*|\d+|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|[%$£€+#<>=]")
_CONTRACTED_NOT = re.compile(r"n['’]t\b|(?<=can)not\b")
_NEGATIONS = frozenset("no not never none nor neither nobody nothing nowhere without".split())  # noqa: SIM905
_GLUE = frozenset(
    """a an the this that these those there here it its they them their he him his she her i me my we us our you your
    one someone is are was were be been being am do does did done has have had having s will would wo can could may
    might shall should to of in on at by for from with as into about and or also so because since if then than
    what which who whom whose when where why how many much long often following below according yes true correct
    right answer option statement called known""".split()  # noqa: SIM905
)
_REFERRING = frozenset({"it", "its", "this", "that", "these", "they", "their", "he", "she", "such", "but", "however"})
_LOGIC = frozenset({"and", "or", "if", "because", "may", "might", "can", "could", "should", "shall", "from"})
_SHARE_OF_QUESTION_KEPT = 0.7
_REPEATS = 0.5  # The share of a reason's words that a sentence must have.
_RELATED = 0.3  # The embeddings' cosine. Sentences on unrelated subjects lie near 0.1.
_TO_THE_POINT = -5.0  # The reranker's logit. Where documents are silent, its best is about this.
_SUM = re.compile(r"([$£€¥₹]) ?(\d+(?:[.,]\d+)*)")
_NO_ANSWER = re.compile(
    r"\W*(?:n/a|unknown|unanswerable|no answer|(?:it is |it's )?not (?:stated|specified|mentioned|provided|given)\b.*"
    r"|(?:the )?(?:evidence|text|documents?) do(?:es)? not .*|(?=.* not ).* in the (?:provided |given )?evidence"
    r"|i do(?:n't| not) know.*)\W*",
    re.I | re.S,
)


def declines(answer: str) -> bool:
    """Whether a proposed answer only says that there is none."""
    return bool(_NO_ANSWER.fullmatch(answer))


def in_currency_of(evidence: str, text: str) -> str:
    """The text, with each sum under the sign that the evidence gives it. A small model reads "£300" as "$300"."""
    signs: dict[str, set[str]] = {}
    for sign, amount in _SUM.findall(evidence):
        signs.setdefault(amount, set()).add(sign)
    only = {amount: min(found) for amount, found in signs.items() if len(found) == 1}
    return _SUM.sub(lambda sum_: only[sum_[2]] + sum_[0][1:] if sum_[2] in only else sum_[0], text)


def says_the_same(statement: str, question: str, answer: str) -> bool:
    """Whether a statement only joins the question and its answer, without flipping, dropping or adding anything.

    It is strict, since a rejected statement costs nothing: code then puts the two side by side.
    """
    asked = sentences(one_line(question))[-1]
    stated, answered, wanted = _terms(statement), _terms(answer), _terms(asked)
    if not stated or statement.rstrip().endswith(("?", "？")) or _negations(statement) != _negations(asked, answer):
        return False
    if not answered and answer.casefold() != "yes" and answer not in statement:
        return False
    kept = _found(wanted, stated)
    # A yes-or-no question is all claim. Others lose a few words in the turning, such as "kind" in "what kind of".
    share = 1.0 if answer.casefold() == "yes" else _SHARE_OF_QUESTION_KEPT
    return (
        _keeps_small_words(statement, asked, answer)
        and len(kept) >= share * len(wanted)
        and all(term in kept for term in wanted if not term.isalpha())
        and _found(answered, stated) == answered
        and _found(stated, _terms(question) + answered) == stated
        and _in_order([term for term in answered if not term.isalpha()], stated)
    )


def bearing_on(statement: str, quotes: Sequence[Quote]) -> list[Quote]:
    """The quotes that share a word with the statement or are near it in meaning. May block, to load the embeddings.

    So does the sentence after one of these, if it refers back with a word such as "it" or "this".
    """
    terms = _terms(statement)
    texts = [f"{quote['passage']['heading']} {quoted(quote)}".strip() for quote in quotes]
    bearing = [quote for quote, text in zip(quotes, texts, strict=True) if _found(terms, _terms(text))]
    bearing = bearing or [quote for quote, text in zip(quotes, texts, strict=True) if _is_related(statement, text)]
    return [quote for quote in quotes if any(quote == other or _follows(quote, other) for other in bearing)]


def led_by_the_reason(reason: str, cited: Sequence[Quote], shown: Sequence[Quote]) -> list[Quote]:
    """First comes the sentence that the model's reason repeats, if any does. A small model often miscounts lines."""
    terms = _terms(reason)
    shares = [len(_found(terms, _terms(quoted(quote)))) / (len(terms) or 1) for quote in (*cited, *shown)]
    best = [*cited, *shown][shares.index(max(shares))]
    return [best, *(quote for quote in cited if quote != best)] if max(shares) >= _REPEATS else list(cited)


def answers(question: str, answer: str, quotes: Sequence[Quote]) -> bool:
    """Whether the quotes give this as an answer to the question. A small model takes any as one. It blocks."""
    figures = {term for term in _terms(answer) if term[0].isdigit()}
    having = [figures <= set(_terms(quoted(quote))) for quote in quotes]
    if any(having) and not having[0] and any(map(str.isdigit, quoted(quotes[0]))):
        return False  # The deciding sentence gives another figure.
    return _is_to_the_point(question, quotes)


def _is_to_the_point(question: str, quotes: Sequence[Quote]) -> bool:
    """By the reranker, which knows only English, and is not fetched for a context or the web alone."""
    sources = {quote["passage"]["source"] for quote in quotes}
    if is_foreign(question) or any(re.match(r"context$|conversation$|https?://", source) for source in sources):
        return True
    from ruleout.retrieval.reranking import relevance

    try:
        return max(relevance(question, [f"{q['passage']['heading']} {quoted(q)}" for q in quotes])) > _TO_THE_POINT
    except ModelError:
        return True


def _keeps_small_words(statement: str, asked: str, answer: str) -> bool:
    """A "may" cannot become "should", nor "or" become "and". The "A" of "vitamin A" is no article."""
    stated, given = set(_words(statement)), set(_words(f"{asked} {answer}"))
    needed = {word for word in _words(answer) if word in _LOGIC} | set(_words(answer)[-1:]) & _GLUE - {"yes"}
    return needed <= stated and stated & _LOGIC <= given


def _is_related(statement: str, text: str) -> bool:
    if _script(statement) != _script(text):
        return True  # Neither words nor English embeddings can tell.
    from ruleout.retrieval.embedding import embed

    quantities = all(re.search(r"\d", side) for side in (statement, text))  # Embeddings make little of numbers.
    try:
        return float(embed(statement) @ embed(text)) >= (_RELATED / 2 if quantities else _RELATED)
    except ModelError:
        return False  # They cannot be downloaded, so nothing shows a bearing.


def _follows(quote: Quote, other: Quote) -> bool:
    between = quote["passage"]["text"][other["end"] : quote["start"]]
    adjoins = quote["passage"] == other["passage"] and other["end"] <= quote["start"] and not between.strip()
    return adjoins and not _REFERRING.isdisjoint(_words(quoted(quote)))


def _script(text: str) -> str:
    names = [unicodedata.name(char, "?").split()[0] for char in text if char.isalpha()]
    return max(sorted(set(names)), key=names.count, default="LATIN")


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(_CONTRACTED_NOT.sub(" not", re.sub("can['’]t", "cannot", plain)))


def _terms(text: str) -> list[str]:
    return [word for word in _words(text) if word not in _GLUE and word not in _NEGATIONS]


def _negations(*texts: str) -> int:
    return sum(word in _NEGATIONS for text in texts for word in _words(text))


def _found(terms: list[str], among: list[str]) -> list[str]:
    known = set(among)
    return [term for term in terms if term in known or any(_same_stem(term, other) for other in known)]


def _same_stem(one: str, other: str) -> bool:
    """They differ only in an ending: "stay" and "staying", but not "contract" and "control", or "use" and "useless"."""
    stem = next((n for n, (a, b) in enumerate(zip(f"{one} ", f"{other}.", strict=False)) if a != b), 0)
    endings = one[stem:], other[stem:]
    return one.isalpha() and stem >= 3 and all(re.fullmatch(r"[ey]?|\w?(?:e?s|e?d|ing)|ly", end) for end in endings)


def _in_order(numbers: list[str], terms: list[str]) -> bool:
    rest = iter(terms)
    return all(number in rest for number in numbers)
