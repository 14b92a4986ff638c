"""Makes a statement of a question and an answer, by code wherever that is enough."""

import re

from anyascii import anyascii

from ruleout.language.asking import split_message
from ruleout.language.grammar import as_sentence, in_statement_order
from ruleout.language.sentences import one_line, sentences

_BLANK = re.compile(r"(?<!\w)_{2,}(?!\w)")
_INSTRUCTION = re.compile(
    r"(?:please )?(?:select|choose|pick|identify|name|find|mark|tick|circle|give|list)"
    r" (?:((?:the|an?) [^?]+?)|all\b.*|one\b.*|wh\w+\b.*)(?: (?:below|from .*))?[ .:]*",
    re.I,
)
_OPENS_A_QUESTION = re.compile(
    r"(?:wh(?:at|ich|o|om|ose|y)|how|(?:when|where) (?:is|are|was|were|do|does|did))\b", re.I
)


def completed(question: str, answer: str) -> str | None:
    """The statement, where the question is a blank to fill or a sentence to finish."""
    question, answer = one_line(question), one_line(answer)
    last = sentences(question)[-1]
    if _BLANK.search(question):
        return _BLANK.sub(lambda _: answer, question, count=1)
    if instruction := _INSTRUCTION.fullmatch(last):
        return f"{question[: -len(last)]}{answer} is {instruction[1]}." if instruction[1] else None
    if "?" in last or _OPENS_A_QUESTION.match(last) or (last.endswith(".") and not last.endswith("..")):
        return None
    return f"{question.rstrip(' .…:')} {answer}"


def keeps_the_question(statement: str, question: str) -> bool:
    """Whether it has half of the question's words. Asked to restate one, a small model may write only the answer."""
    asked = stems(sentences(one_line(question))[-1])
    return len(asked & stems(statement)) >= 0.5 * len(asked)


def stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]+|\d+", anyascii(text).lower())
    return {
        word if word.isdigit() else word[:4]
        for word in words
        if len(word) > 3 or word.isdigit() or word in ("no", "not")
    }


def as_claim(question: str, answer: str) -> str:
    """What a hurried question asks, with its answer: "I can apply" for "im 19 can i apply" and Yes."""
    asked = as_sentence((split_message(question)[1] or one_line(question)).rstrip(" ?") + "?")
    statement = in_statement_order(asked)
    return statement if answer == "Yes" and statement != asked.rstrip("?") else f"{asked} {one_line(answer)}"
