"""What the nodes search for.

The web hears only the user's own question and options, and each query once: in the first round.
"""

from ruleout.language.quotes import Passage, merged
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Branch, Premise, State

_MOST_WEB_OPTIONS = 8


async def search_for_run(query: str, state: State, deps: Dependencies) -> list[Passage]:
    public = query if state["round"] == 1 else ""
    return merged(
        state["passages"], await deps.sources.search(query, state["problem"]["context"], state["wide"], public)
    )


async def search_for_premise(premise: Premise, branch: Branch, deps: Dependencies) -> list[Passage]:
    problem, candidate = branch["problem"], branch["candidate"]
    first_search = branch["round"] == 1 and premise is candidate["premises"][0]
    given = candidate["text"] in problem["options"] and len(problem["options"]) <= _MOST_WEB_OPTIONS
    public = f"{candidate['text']} {problem['question']}" if first_search and given else ""
    found = await deps.sources.search(premise["text"], problem["context"], branch["wide"], public)
    cited = [quote["passage"] for quote in premise["judgement"]["quotes"]] if premise["judgement"] else []
    return merged(found, cited)
