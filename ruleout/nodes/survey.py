"""Retrieves for the question and compares the candidates side by side. This is the prior."""

from ruleout.errors import CallError
from ruleout.language.wording import counted
from ruleout.models.comparison import compared
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed
from ruleout.retrieval.queries import search_for_options
from ruleout.scoring.backtracking import lacks_only_a_quote
from ruleout.scoring.candidates import is_open
from ruleout.scoring.priors import with_even_priors


async def survey(state: State, deps: Dependencies) -> Update:
    proposed = is_open(state["problem"])
    if deps.excerpting(state["problem"]):
        return {"candidates": with_even_priors(state), "step": {"summary": "nothing to compare"}}
    try:
        # Proposals were made from passages that were found without them, and are compared on the same.
        passages = state["passages"] if proposed else await search_for_options(deps.sources, state)
        read = f"read {counted(len(passages), 'passage')}"
        if lacks_only_a_quote(state, deps.calibration):
            return {"passages": passages, "step": {"summary": f"{read}, in search of a quote"}}
        candidates = await compared(deps.reasoner, state, passages)
    except CallError as error:
        return {**failed("compare the candidates", error), "candidates": with_even_priors(state)}
    priors = {label: candidate["prior"] for label, candidate in candidates.items()}
    return {
        "passages": passages,
        "candidates": candidates,
        "failure": state["failure"] if proposed else None,
        "step": {"summary": f"{read}; {max(priors, key=priors.__getitem__)} leads", "probabilities": priors},
    }
