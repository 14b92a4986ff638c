"""What the nodes search for.

The web hears only the user's own question and options, and each query once: in the first round.
"""

import asyncio
from dataclasses import replace

from ruleout.language.labels import alphabetically
from ruleout.language.quotes import Passage, merged
from ruleout.question import Problem
from ruleout.retrieval.excerpts import reranked
from ruleout.retrieval.sources import Sources
from ruleout.scoring.candidates import CandidateState, PremiseState, Standings

_MOST_WEB_OPTIONS = 8
_MOST_OPTIONS_SEARCHED = 14


async def search_for_run(sources: Sources, query: str, state: Standings) -> list[Passage]:
    """The passages that the run has read so far, and those that the query adds."""
    public = query if state["round"] == 1 else ""
    return merged(state["passages"], await sources.search(query, state["problem"], state["wide"], public))


async def search_for_options(sources: Sources, state: Standings) -> list[Passage]:
    """Searches for the question with its options. A few help to find the passage; hundreds drown the question."""
    problem = state["problem"]
    options = (
        sorted(problem["options"], key=alphabetically) if len(problem["options"]) <= _MOST_OPTIONS_SEARCHED else []
    )
    return await search_for_run(sources, " ".join([problem["question"], *options]), state)


async def search_for_premise(
    sources: Sources, premise: PremiseState, candidate: CandidateState, problem: Problem, *, wide: bool, first: bool
) -> list[Passage]:
    """What the premise finds, and what it has cited before. `first` is true in the first round."""
    given = candidate["text"] in problem["options"] and len(problem["options"]) <= _MOST_WEB_OPTIONS
    is_main = premise is candidate["premises"][0]
    public = f"{candidate['text']} {problem['question']}" if first and is_main and given else ""
    found = await sources.search(premise["text"], problem, wide, public)
    cited = [quote["passage"] for quote in premise["judgement"]["quotes"]] if premise["judgement"] else []
    return merged(found, cited)


async def best_passages(sources: Sources, problem: Problem) -> list[Passage]:
    """The few passages that the reranker finds best for the question, among them a context's beside documents."""
    question = problem["question"]
    found = await sources.find(question, problem, public=question)
    if problem["context"]:
        found = merged((await replace(sources, retrievers=[], web=None).find(question, problem))[:4], found)
    return [passage for _, passage in await asyncio.to_thread(reranked, question, found)]
