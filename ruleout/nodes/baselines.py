"""The plain ways to answer, which elimination is measured against."""

from collections.abc import Sequence

from ruleout.errors import CallError
from ruleout.language import replies
from ruleout.language.wording import counted
from ruleout.models.comparison import compare
from ruleout.models.free_text import free_prompt
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed
from ruleout.question import Problem, choices_of
from ruleout.retrieval.queries import search_for_options
from ruleout.scoring.candidates import Candidates, given_candidates, is_open, new_candidate
from ruleout.scoring.orders import order_candidate
from ruleout.scoring.votes import Vote, tally
from ruleout.services.pool import gather_all


async def retrieve(state: State, deps: Dependencies) -> Update:
    try:
        passages = await search_for_options(deps.sources, state)
    except CallError as error:
        return failed("search", error)
    return {"passages": passages, "step": {"summary": counted(len(passages), "passage")}}


async def choose(state: State, deps: Dependencies) -> Update:
    """Answers at once, with no reasoning."""
    try:
        if state["problem"]["kind"] == "order":
            return await _tally(
                [[await deps.reasoner.write(free_prompt(deps.reasoner.prompts, "direct", state))]], state, deps
            )
        return await _choose_at_once(state, deps)
    except CallError as error:
        return failed("answer", error)


async def reason(state: State, deps: Dependencies) -> Update:
    """One chain of thought, or for self-consistency several sampled ones."""
    sample = deps.settings.strategy == "self-consistency"
    prompt = free_prompt(deps.reasoner.prompts, "cot", state)
    try:
        chains = await gather_all(
            deps.reasoner.write(prompt, sample=sample) for _ in range(deps.settings.samples if sample else 1)
        )
    except CallError as error:
        return failed("reason", error)
    return {"replies": chains, "step": {"summary": " | ".join(chains)}}


async def extract(state: State, deps: Dependencies) -> Update:
    """Reads each chain's answer, asking the model for it where the chain does not say, and takes the majority."""

    async def concluded(chain: str) -> list[str]:
        if _read_vote(chain, state["problem"]) is not None:
            return [chain]
        return [chain, await deps.reasoner.write(free_prompt(deps.reasoner.prompts, "extract", state, reasoning=chain))]

    try:
        return await _tally(await gather_all(map(concluded, state["replies"])), state, deps)
    except CallError as error:
        return failed("extract the answer", error)


async def _choose_at_once(state: State, deps: Dependencies) -> Update:
    problem, passages, reasoner = state["problem"], state["passages"], deps.reasoner
    if is_open(problem):
        proposals = await reasoner.propose(problem, passages, 1, {})
        if not proposals:
            raise CallError("the model gave no answer")
        return _outcome({"A": new_candidate("A", proposals[0].text)}, [proposals[0].probability], ["A"])
    candidates = given_candidates(choices_of(problem))
    if problem["kind"] == "all":
        odds = await gather_all(reasoner.affirm(problem, option, passages) for option in problem["options"])
        return _outcome(candidates, odds, [label for label, p in zip(candidates, odds, strict=True) if p > 0.5])
    odds = await compare(reasoner, problem, choices_of(problem), passages)
    return _outcome(
        candidates,
        odds,
        [min(zip(odds, candidates.values(), strict=True), key=lambda p: (-p[0], p[1]["text"]))[1]["label"]],
    )


def _read_vote(reply: str, problem: Problem) -> Vote | None:
    options = choices_of(problem)
    if problem["kind"] == "one":
        single = replies.read_choice(reply, options) if options else replies.read_text_answer(reply)
        return (single,) if single else None
    several = (
        replies.read_choices(reply, options) if problem["kind"] == "all" else replies.read_order(reply, len(options))
    )
    return None if several is None else tuple(several)


async def _tally(attempts: Sequence[list[str]], state: State, deps: Dependencies) -> Update:
    """Each attempt votes with its last reply."""
    problem = state["problem"]
    votes = [vote for attempt in attempts if (vote := _read_vote(attempt[-1], problem)) is not None]
    if not votes:
        return {**await _guess([reply for attempt in attempts for reply in attempt], state, deps), "fallback": True}
    return _outcome(*tally(votes, problem))


async def _guess(written: Sequence[str], state: State, deps: Dependencies) -> Update:
    """For when no reply names an answer: the direct choice, or as much of an order as was written."""
    problem = state["problem"]
    if problem["kind"] != "order":
        return await _choose_at_once(state, deps)
    guess = order_candidate(problem, replies.guess_order(written, len(problem["options"])))
    return _outcome({guess["label"]: guess}, [0.0], [guess["label"]])


def _outcome(candidates: Candidates, probabilities: Sequence[float], chosen: list[str]) -> Update:
    scored = {
        label: {**candidate, "probability": probability, "fallen": label not in chosen}
        for (label, candidate), probability in zip(candidates.items(), probabilities, strict=True)
    }
    step = {
        "summary": f"chose {', '.join(chosen) or 'none'}",
        "probabilities": dict(zip(candidates, probabilities, strict=True)),
    }
    return {"candidates": scored, "chosen": chosen, "step": step}
