"""Makes a statement of a question and an answer, by code wherever that is enough."""

import re

from anyascii import anyascii

from ruleout.language.sentences import one_line, sentences

_BLANK = re.compile(r"(?<!\w)_{2,}(?!\w)")
_OPENS_A_QUESTION = re.compile(
    r"(?:wh(?:at|ich|o|om|ose|y)|how|(?:when|where) (?:is|are|was|were|do|does|did))\b", re.I
)
_ASKS_FOR_A_STATEMENT = re.compile(
    r"(?:[^,]{1,120}, ?)?(?:then )?(?:which(?: one)?|what)(?: of (?:these|the following))?"
    r"(?: (?:statements?|conclusions?|claims?))?(?: (?:about|regarding) .+?)?"
    r" (?:(?:is|are|must(?: also)? be) (?:true|correct|accurate)|(?:logically )?follows"
    r"|can(?: properly| logically)? be(?: properly| logically)? (?:inferred|concluded|deduced))"
    r"(?: from (?:the|this|these) [\w ]{1,30})?\W*",
    re.I,
)


def asks_for_a_statement(question: str) -> bool:
    """Such a question says nothing itself, so each option is a premise as it stands."""
    return bool(_ASKS_FOR_A_STATEMENT.fullmatch(sentences(one_line(question))[-1]))


def completed(question: str, answer: str) -> str | None:
    """The statement, where the question is a blank to fill, a sentence to finish or a choice of statements."""
    question, answer = one_line(question), one_line(answer)
    last = sentences(question)[-1]
    if asks_for_a_statement(question):
        return answer
    if _BLANK.search(question):
        return _BLANK.sub(lambda _: answer, question, count=1)
    if "?" in last or _OPENS_A_QUESTION.match(last) or (last.endswith(".") and not last.endswith("..")):
        return None
    return f"{question.rstrip(' .…:')} {answer}"


def faithful(statement: str, question: str, answer: str) -> bool:
    """A small model may drop the answer or the question, or put in the answer that it prefers."""
    kept, answered, asked = stems(statement), stems(answer), stems(sentences(one_line(question))[-1])
    exact = {stem for stem in answered if stem.isdigit() or stem in ("no", "not")}
    keeps_answer = exact <= kept and len(answered & kept) >= 0.75 * len(answered)
    if not answered:
        keeps_answer = answer.casefold() in statement.casefold()
    return keeps_answer and len(asked & kept) >= 0.5 * len(asked)


def stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]+|\d+", anyascii(text).lower())
    return {
        word if word.isdigit() else word[:4]
        for word in words
        if len(word) > 3 or word.isdigit() or word in ("no", "not")
    }
