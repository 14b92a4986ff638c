"""Routes a message: narrows its options by nearness in meaning, then has the model choose among the few."""

import asyncio

from ruleout.errors import CallError
from ruleout.language.messages import is_english, spelt_out
from ruleout.language.sentences import count_words, first_words
from ruleout.language.wording import counted
from ruleout.models.routing import choose
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed, standings_step
from ruleout.question import Problem
from ruleout.retrieval.options import option_index
from ruleout.scoring.candidates import Candidates, CandidateState, Judgement, Match, given_candidates, new_premise
from ruleout.scoring.routing import by_choice, by_nearness, is_clear, shortlist, standings, within_reach

_MOST_PREMISES = 5
"""Of a long shortlist, only the best are given the model's verdict."""


async def narrow(state: State, deps: Dependencies) -> Update:
    """Finds how near the message is to each option. Where that is clear, the others fall without a model."""
    problem, routing = state["problem"], deps.calibration.routing
    excerpt, matches = await asyncio.to_thread(_matched, problem, deps)
    given = given_candidates(problem["options"]).items()
    candidates: Candidates = {label: {**c, "match": m} for (label, c), m in zip(given, matches, strict=True)}
    update = {"problem": {**problem, "question": excerpt, "option_examples": {}}}
    read = f"read {count_words(excerpt)} of the message's {count_words(problem['question'])} words; "
    summary = read * (excerpt != problem["question"]) + _nearest(candidates)
    probabilities = by_nearness(candidates, routing)
    if not is_clear(candidates, probabilities, routing):
        return {**update, "candidates": candidates, "step": {"summary": summary}}
    after = standings(candidates, probabilities, deps.calibration)
    step = standings_step(candidates, after)
    step["summary"] = f"{summary}; no model is asked; {step['summary']}"
    return {**update, "candidates": after, "step": step}


async def match(state: State, deps: Dependencies) -> Update:
    """The model compares the nearest options and "something else", and the improbable fall."""
    problem, candidates, routing = state["problem"], state["candidates"], deps.calibration.routing
    few = shortlist(candidates, await asyncio.to_thread(_shortlist_size, state, deps))
    try:
        shares, none = await choose(deps.reasoner, problem, few)
    except CallError as error:
        guessed = standings(candidates, by_nearness(candidates, routing), deps.calibration)
        spared = {label: {**candidate, "fallen": False} for label, candidate in guessed.items()}
        return {**failed("compare the options", error), "candidates": spared}
    after = standings(candidates, by_choice(candidates, shares, none, routing), deps.calibration)
    for label in sorted(shares, key=lambda label: -after[label]["probability"])[:_MOST_PREMISES]:
        after[label] = _judged(after[label], shares[label])
    step = standings_step(candidates, after)
    compared = f"compared {counted(len(few), 'option')} and “something else”"
    return {"candidates": after, "step": {**step, "summary": f"{compared}; {step['summary']}"}}


def _matched(problem: Problem, deps: Dependencies) -> tuple[str, list[Match]]:
    """As much of the message as the model reads, and how each option matches it."""
    message, options, routing = problem["question"], deps.options_of(problem), deps.calibration.routing
    most_words = min(routing.message_words, deps.reasoner.evidence_words)
    if not routing.nearness and len(options) <= _most_shown(deps) and count_words(message) <= most_words:
        # The embedder would decide nothing, so it need not be downloaded.
        return message, [Match(nearness=0.0, examples=list(o.examples[: routing.examples_shown])) for o in options]
    index = option_index(options)
    gist = index.gist(message)
    return index.excerpt(message, most_words), [
        Match(nearness=nearness, examples=index.nearest_examples(gist, place, routing.examples_shown))
        for place, nearness in enumerate(index.nearness(gist))
    ]


def _most_shown(deps: Dependencies) -> int:
    return min(deps.calibration.routing.shortlist, deps.reasoner.most_compared - 1)


def _shortlist_size(state: State, deps: Dependencies) -> int:
    """A model that knows more languages than the embedder must not depend on it for those."""
    problem, options, routing = state["problem"], state["problem"]["options"], deps.calibration.routing
    if len(options) < deps.reasoner.most_compared:
        return len(options)
    texts = [problem["question"], " ".join([*map(spelt_out, options), *problem["descriptions"].values()])]
    if routing.multilingual and not all(map(is_english, texts)):
        return len(options)
    return min(_most_shown(deps), within_reach(state["candidates"], routing))


def _nearest(candidates: Candidates) -> str:
    (nearest,) = shortlist(candidates, 1)
    if not nearest["match"]["nearness"]:
        return "the options are few enough to compare at once"
    example = "".join(f", as in “{first_words(text, 30)}”" for text in nearest["match"]["examples"][:1])
    return f"{nearest['label']} is nearest in meaning ({nearest['match']['nearness']:.2f}){example}"


def _judged(candidate: CandidateState, share: float) -> CandidateState:
    """Only one option is right, so the model's belief in the others is its belief that this one is wrong."""
    judgement = Judgement(entailed=share, contradicted=1 - share, quotes=[])
    premise = new_premise(f"The message is about “{spelt_out(candidate['text'])}”.", judgement=judgement)
    return {**candidate, "premises": [premise]}
