"""Decides what a question is. `read` does this once, and every later step takes its word for it."""

import re
from collections.abc import Sequence
from typing import Literal

from ruleout.language.asking import asks_yes_or_no
from ruleout.language.labels import yes_and_no
from ruleout.language.sentences import one_line, sentences

Kind = Literal["one", "all", "order"]
Form = Literal["open", "choice", "yes_no", "statement", "situation"]

_TRUE_OR_FALSE = re.compile(
    r"^\W*(?:true|t) ?(?:or|/) ?(?:false|f)\b[ ?:.,)–—-]*(?=\w)|[ (,:–—-]*\btrue ?(?:or|/) ?false\W*$", re.I
)
_ASKS_FOR_A_STATEMENT = re.compile(
    r"(?:[^,]{1,120}, ?)?(?:then )?(?:which(?: one)?|what)(?: of (?:these|the following))?"
    r"(?: (?:statements?|conclusions?|claims?))?(?: (?:about|regarding) .+?)?"
    r" (?:(?:is|are|must(?: also)? be) (?:true|correct|accurate|right|valid"
    r"|the (?:true|correct|right) (?:one|statement))|(?:logically )?follows"
    r"|can(?: properly| logically)? be(?: properly| logically)? (?:inferred|concluded|deduced))"
    r"(?: from (?:the|this|these) [\w ]{1,30})?\W*",
    re.I,
)


def read_form(question: str, options: Sequence[str], kind: Kind = "one") -> Form:
    """The form that the wording alone shows. When in doubt, a question is taken as written."""
    if not options:
        return "statement" if _TRUE_OR_FALSE.search(question) else "yes_no" if asks_yes_or_no(question) else "open"
    if kind == "one" and sorted(option.casefold().strip(".") for option in options) == ["false", "true"]:
        return "yes_no" if asks_yes_or_no(_TRUE_OR_FALSE.sub("", question)) else "statement"
    return "yes_no" if kind == "one" and yes_and_no(options) else "choice"


def statement_in(item: str) -> str:
    """What a true-or-false item asserts."""
    return one_line(_TRUE_OR_FALSE.sub("", item)).rstrip(" :.?_") + "."


def asks_for_a_statement(question: str) -> bool:
    """Such a question says nothing itself, so each option is a premise as it stands."""
    return bool(_ASKS_FOR_A_STATEMENT.fullmatch(sentences(one_line(question))[-1]))
