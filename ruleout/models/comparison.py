"""Has any Reasoner compare any number of candidates, in a way that their order cannot sway."""

import math
from collections.abc import Sequence

from ruleout.language.combinations import points_at_options
from ruleout.language.labels import alphabetically
from ruleout.language.quotes import Passage
from ruleout.models.reasoner import Claim, Reasoner
from ruleout.question import Problem, without_history
from ruleout.scoring.candidates import (
    Candidates,
    CandidateState,
    PremiseState,
    Standings,
    plain_candidates,
    stand_alone,
)
from ruleout.scoring.priors import from_affirmations, from_comparison, from_groups, with_priors
from ruleout.services.pool import gather_all


async def compared(reasoner: Reasoner, state: Standings, passages: Sequence[Passage]) -> Candidates:
    """The plain candidates, with the priors that the passages give them."""
    problem, candidates = state["problem"], plain_candidates(state)
    texts = [candidate["text"] for candidate in candidates]
    if stand_alone(state) or state["negated"]:
        affirmed = await gather_all(reasoner.affirm(problem, text, passages) for text in texts)
        return with_priors(state, from_affirmations(affirmed, state))
    # On a second look the options stand in the opposite order, which cancels a liking for one position.
    shares = await compare(reasoner, problem, texts, passages, backwards=state["round"] % 2 == 0)
    return with_priors(state, from_comparison(shares, candidates))


async def compare(
    reasoner: Reasoner, problem: Problem, texts: Sequence[str], passages: Sequence[Passage], backwards: bool = False
) -> list[float]:
    """The model sees the candidates in alphabetical order, so that the order they were given in cannot matter."""
    places = list(range(len(texts)))
    if not any(map(points_at_options, texts)):
        places.sort(key=lambda place: alphabetically(texts[place]), reverse=backwards)
    shares = await _in_groups(reasoner, problem, [texts[place] for place in places], passages)
    return [share for _, share in sorted(zip(places, shares, strict=True))]


async def _in_groups(
    reasoner: Reasoner, problem: Problem, texts: Sequence[str], passages: Sequence[Passage]
) -> list[float]:
    """Compares many candidates in groups, at linear cost: the best quarter of each goes on to the next round."""
    if len(texts) == 1:
        return [1.0]
    if len(texts) <= reasoner.most_compared:
        return await reasoner.compare(problem, texts, passages)

    async def among(places: Sequence[int]) -> dict[int, float]:
        shares = await _in_groups(reasoner, problem, [texts[place] for place in places], passages)
        return dict(zip(places, shares, strict=True))

    count = math.ceil(len(texts) / reasoner.most_compared)
    results = await gather_all(among(range(first, len(texts), count)) for first in range(count))
    in_group = {place: share for result in results for place, share in result.items()}
    groups = [sorted(result, key=lambda place: -in_group[place]) for result in results]
    through = [place for group in groups for place in group[: max(1, reasoner.most_compared // 4)]]
    return from_groups(groups, in_group, await among(through))


async def judged_on(reasoner: Reasoner, candidate: CandidateState, state: Standings) -> CandidateState:
    """The candidate, with its premises judged on the passages that the run has read."""

    async def judged(premise: PremiseState) -> PremiseState:
        claim = Claim(without_history(state["problem"]), candidate["text"], premise["text"])
        return {**premise, "judgement": await reasoner.judge(claim, state["passages"])}

    return {**candidate, "premises": await gather_all(map(judged, candidate["premises"]))}
