"""Breaks a premise into sub-questions and answers each, from the evidence where it can."""

from collections.abc import Sequence

from ruleout.language.labels import answer_words
from ruleout.language.quotes import Passage, Quote, quoted, sentence_quotes
from ruleout.models.reasoner import Reasoner
from ruleout.question import Problem, plain_problem
from ruleout.retrieval.sources import Sources
from ruleout.scoring.candidates import SubQuestionState
from ruleout.services.pool import gather_all

_MOST_SUB_QUESTIONS = 3


async def ask_about(premise: str, problem: Problem, reasoner: Reasoner, sources: Sources) -> list[SubQuestionState]:
    async def answered(question: str) -> SubQuestionState:
        passages = await sources.search(question, problem)
        asked = plain_problem(question, context=problem["context"])
        proposals = await reasoner.propose(asked, passages, 1, {})
        answer = proposals[0].text if proposals else ""
        return SubQuestionState(question=question, answer=answer, quotes=_stating(answer, question, passages))

    questions = dict.fromkeys(filter(None, await reasoner.ask_sub_questions(premise)))
    return await gather_all(map(answered, list(questions)[:_MOST_SUB_QUESTIONS]))


def _stating(answer: str, question: str, passages: Sequence[Passage]) -> list[Quote]:
    """The sentence that has the answer's words and most of the question's. Without one, the answer is the model's."""
    wanted, asked = set(answer_words(answer)) - {"yes", "no"}, set(answer_words(question))
    quotes = sentence_quotes(passages)
    stating = [quote for quote in quotes if wanted and wanted <= set(answer_words(quoted(quote)))]
    return sorted(stating, key=lambda quote: -len(asked & set(answer_words(quoted(quote)))))[:1]
