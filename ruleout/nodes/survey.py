"""Retrieves for the question and compares the candidates side by side. This is the prior."""

import math
from collections.abc import Sequence

from ruleout.errors import CallError
from ruleout.language import forms
from ruleout.language.quotes import Passage
from ruleout.language.wording import counted
from ruleout.models.reasoner import Reasoner
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.plan import is_open
from ruleout.nodes.searching import search_for_run
from ruleout.nodes.state import Candidate, State, Update, failed, ranked
from ruleout.question import Problem
from ruleout.scoring.odds import log, log_odds, log_share, softmax
from ruleout.scoring.verdicts import is_contradicted
from ruleout.services.pool import gather_all

_CLEAR = 0.88


async def survey(state: State, deps: Dependencies) -> Update:
    candidates = [candidate for candidate in state["candidates"].values() if candidate["combines"] is None]
    try:
        # Proposals were made from passages that were found without them, and are compared on the same.
        passages = state["passages"] if is_open(state["problem"]) else await find_passages(state, deps)
        if _lacks_only_a_quote(state, deps):
            summary = f"read {counted(len(passages), 'passage')}, in search of a quote"
            return {"passages": passages, "step": {"summary": summary}}
        priors = await _priors(state, deps.reasoner, candidates, passages)
    except CallError as error:
        even = 0.5 if stand_alone(state) else 1 / len(candidates)
        kept = {c["label"]: {**c, "prior": c["prior"] or even} for c in candidates}
        return {**failed("compare the candidates", error), "candidates": kept}
    if state["round"] > 1 and not is_open(state["problem"]):
        # A second reading is a second opinion, and the first still counts.
        priors = [math.sqrt(prior * candidate["prior"]) for prior, candidate in zip(priors, candidates, strict=True)]
    if not stand_alone(state):
        priors = softmax([log_share(prior) for prior in priors])
    updated = {c["label"]: {**c, "prior": prior} for c, prior in zip(candidates, priors, strict=True)}
    by_label = dict(zip(updated, priors, strict=True))
    leader = max(by_label, key=lambda label: by_label[label])
    summary = f"read {counted(len(passages), 'passage')}; {leader} leads"
    return {
        "passages": passages,
        "candidates": updated,
        "failure": state["failure"] if is_open(state["problem"]) else None,
        "step": {"summary": summary, "probabilities": by_label},
    }


def _lacks_only_a_quote(state: State, deps: Dependencies) -> bool:
    """A second comparison hardly ever unseats so clear a leader."""
    if state["round"] == 1 or state["moves"][-1] != "look again" or state["failure"]:
        return False
    leader = ranked(state)[0]
    return leader["probability"] >= _CLEAR and not is_contradicted(leader, deps.reasoner.calibration)


def stand_alone(state: State) -> bool:
    """Whether several options may be right, so that one's gain is not another's loss."""
    return state["problem"]["kind"] == "all" or any(c["combines"] is not None for c in state["candidates"].values())


async def find_passages(state: State, deps: Dependencies) -> list[Passage]:
    """A few options help to find the passage; hundreds drown the question."""
    problem = state["problem"]
    options = sorted(problem["options"], key=_alphabetically) if len(problem["options"]) <= 14 else []
    return await search_for_run(" ".join([problem["question"], *options]), state, deps)


async def _priors(
    state: State, reasoner: Reasoner, candidates: list[Candidate], passages: list[Passage]
) -> list[float]:
    problem, texts = state["problem"], [candidate["text"] for candidate in candidates]
    if stand_alone(state) or state["negated"]:
        affirmed = await gather_all(reasoner.affirm(problem, text, passages) for text in texts)
        right = [1 - probability for probability in affirmed] if state["negated"] else affirmed
        return right if stand_alone(state) else softmax([log_odds(probability) for probability in right])
    # On a second look the options stand in the opposite order, which cancels a liking for one position.
    compared = await compare(reasoner, problem, texts, passages, backwards=state["round"] % 2 == 0)
    return [share * candidate["proposed"] ** 2 for share, candidate in zip(compared, candidates, strict=True)]


async def compare(
    reasoner: Reasoner, problem: Problem, texts: Sequence[str], passages: Sequence[Passage], backwards: bool = False
) -> list[float]:
    """The model sees the candidates in alphabetical order, so that the order they were given in cannot matter."""
    places = list(range(len(texts)))
    if not any(map(forms.points_at_options, texts)):
        places.sort(key=lambda place: _alphabetically(texts[place]), reverse=backwards)
    compared = await _in_heats(reasoner, problem, [texts[place] for place in places], passages)
    return [share for _, share in sorted(zip(places, compared, strict=True))]


def _alphabetically(text: str) -> tuple[str, str]:
    return text.casefold(), text


async def _in_heats(
    reasoner: Reasoner, problem: Problem, texts: Sequence[str], passages: Sequence[Passage]
) -> list[float]:
    """Any number of candidates at linear cost: the best quarter of each heat goes on to the next round."""
    if len(texts) == 1:
        return [1.0]
    if len(texts) <= reasoner.most_compared:
        return await reasoner.compare(problem, texts, passages)
    count = math.ceil(len(texts) / reasoner.most_compared)
    heats = [range(first, len(texts), count) for first in range(count)]
    results = await gather_all(_in_heats(reasoner, problem, [texts[i] for i in heat], passages) for heat in heats)
    in_heat = {
        place: share
        for heat, result in zip(heats, results, strict=True)
        for place, share in zip(heat, result, strict=True)
    }
    orders = [sorted(heat, key=lambda place: -in_heat[place]) for heat in heats]
    quota = max(1, reasoner.most_compared // 4)
    through = [place for order in orders for place in order[:quota]]
    final = await _in_heats(reasoner, problem, [texts[place] for place in through], passages)
    scores = {place: log_share(share) for place, share in zip(through, final, strict=True)}
    for order in orders:
        # Who dropped out keeps the distance that it had to the last one through.
        last = order[:quota][-1]
        scores |= {place: scores[last] + log(in_heat[place]) - log(in_heat[last]) for place in order[quota:]}
    return softmax([scores[place] for place in range(len(texts))])
