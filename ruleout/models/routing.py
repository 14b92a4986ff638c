"""Has any Reasoner say which of a few options a message is about, or that it is about none of them."""

from collections.abc import Sequence

from ruleout.language.labels import alphabetically
from ruleout.language.messages import catch_all, latin_only, spelt_out
from ruleout.language.sentences import first_words, one_line
from ruleout.models.comparison import compare
from ruleout.models.reasoner import Reasoner
from ruleout.question import Problem
from ruleout.scoring.candidates import CandidateState

_QUESTION = 'A customer writes: "{message}" What is the message about?'
_NONE = "something else"
_OPENING = 400  # characters


async def choose(
    reasoner: Reasoner, problem: Problem, candidates: Sequence[CandidateState]
) -> tuple[dict[str, float], float]:
    """Each candidate's share by its label, and the share of "none of them"."""
    ordered = sorted(candidates, key=lambda candidate: alphabetically(candidate["text"]))
    descriptions, most_words = problem["descriptions"], reasoner.evidence_words // 6
    texts = [_shown(c["text"], descriptions.get(c["text"], ""), c["match"]["examples"], most_words) for c in ordered]
    texts.append(_shown(_NONE, descriptions.get(catch_all(problem["options"]) or "", ""), [], most_words))
    question = _QUESTION.format(message=one_line(problem["question"]))
    asked: Problem = {**problem, "question": question, "descriptions": {}}
    if len(texts) <= reasoner.most_compared:
        *shares, none = await reasoner.compare(asked, texts, [])
    else:
        *shares, none = await compare(reasoner, asked, texts, [])
    return {candidate["label"]: share for candidate, share in zip(ordered, shares, strict=True)}, none


def check_readable(reasoner: Reasoner, problem: Problem) -> None:
    """Of a message, a model reads only as much as it can, and a name in another script does no harm."""
    if problem["is_message"]:
        opening = latin_only(problem["question"][:_OPENING])
        names = [option[: _OPENING // 4] for option in problem["options"]]
        problem = {**problem, "question": opening, "context": problem["question"], "options": names}
    reasoner.check_readable(problem)


def _shown(name: str, description: str, examples: Sequence[str], most_words: int) -> str:
    described = ": ".join(first_words(text, most_words) for text in (spelt_out(name), description) if text)
    quoted = " or ".join(f'"{first_words(example, most_words)}"' for example in examples)
    return f"{described.rstrip('.')}, as in {quoted}" if quoted else described
