"""The plain ways to answer, which elimination is measured against."""

from collections import Counter
from collections.abc import Sequence

from ruleout.errors import CallError
from ruleout.language import replies
from ruleout.language.labels import answer_words, label_of
from ruleout.language.wording import counted
from ruleout.models.prompts import show_options, show_passages
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.order import order_candidate
from ruleout.nodes.plan import given_candidates, is_open
from ruleout.nodes.state import Candidate, State, Update, failed, new_candidate
from ruleout.nodes.survey import compare, find_passages
from ruleout.question import Problem
from ruleout.services.pool import gather_all

Vote = tuple[str, ...]
"""Labels, or for an open question the answer's text."""

_INSTRUCTIONS = {
    "one": "",
    "all": "Give the letters of all the options that apply, or none.\n",
    "order": "Give the letters of all the sentences in the right order.\n",
}


async def retrieve(state: State, deps: Dependencies) -> Update:
    try:
        passages = await find_passages(state, deps)
    except CallError as error:
        return failed("search", error)
    return {"passages": passages, "step": {"summary": counted(len(passages), "passage")}}


async def choose(state: State, deps: Dependencies) -> Update:
    """Answers at once, with no reasoning."""
    try:
        if state["problem"]["kind"] == "order":
            return await _tally([[await deps.reasoner.write(free_prompt("direct", state, deps))]], state, deps)
        return await _choose_at_once(state, deps)
    except CallError as error:
        return failed("answer", error)


async def reason(state: State, deps: Dependencies) -> Update:
    """One chain of thought, or for self-consistency several sampled ones."""
    sample = deps.settings.strategy == "self-consistency"
    prompt = free_prompt("cot", state, deps)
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
        return [chain, await deps.reasoner.write(free_prompt("extract", state, deps, reasoning=chain))]

    try:
        return await _tally(await gather_all(map(concluded, state["replies"])), state, deps)
    except CallError as error:
        return failed("extract the answer", error)


def free_prompt(name: str, state: State, deps: Dependencies, **fields: str) -> str:
    problem, evidence = state["problem"], show_passages(state["passages"])
    options = show_options(_options(problem))
    laid_out = {
        "examples": problem["examples"],
        "evidence": f"{evidence}\n\n" if evidence else "",
        "question": problem["question"],
        "options": f"Options:\n{options}" if options else "",
        "instruction": _INSTRUCTIONS[problem["kind"]],
    }
    return deps.reasoner.prompts.fill(name, **laid_out | fields)


def _options(problem: Problem) -> list[str]:
    return problem["options"] or ([] if is_open(problem) else ["Yes", "No"])


async def _choose_at_once(state: State, deps: Dependencies) -> Update:
    problem, passages, reasoner = state["problem"], state["passages"], deps.reasoner
    if is_open(problem):
        proposals = await reasoner.propose(problem, passages, 1, {})
        if not proposals:
            raise CallError("the model gave no answer")
        return _outcome({"A": new_candidate("A", proposals[0].text)}, [proposals[0].probability], ["A"])
    candidates = given_candidates(_options(problem))
    if problem["kind"] == "all":
        odds = await gather_all(reasoner.affirm(problem, option, passages) for option in problem["options"])
        return _outcome(candidates, odds, [label for label, p in zip(candidates, odds, strict=True) if p > 0.5])
    odds = await compare(reasoner, problem, _options(problem), passages)
    return _outcome(candidates, odds, [label_of(odds.index(max(odds)))])


def _read_vote(reply: str, problem: Problem) -> Vote | None:
    options = _options(problem)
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
    if is_open(problem):
        wordings = {tuple(answer_words(text)): text for (text,) in reversed(votes)}
        counts = Counter(tuple(answer_words(text)) for (text,) in votes).most_common()
        candidates = given_candidates([wordings[words] for words, _ in counts])
        return _outcome(candidates, [count / len(votes) for _, count in counts], ["A"])
    counts = Counter(votes).most_common()
    if problem["kind"] == "order":
        orders = {"-".join(vote): order_candidate(problem, list(vote)) for vote, _ in counts}
        return _outcome(orders, [count / len(votes) for _, count in counts], list(orders)[:1])
    candidates = given_candidates(_options(problem))
    backing = {label: sum(label in vote for vote in votes) / len(votes) for label in candidates}
    chosen = [label for label in backing if backing[label] > 0.5] if problem["kind"] == "all" else list(counts[0][0])
    return _outcome(candidates, list(backing.values()), chosen)


async def _guess(written: Sequence[str], state: State, deps: Dependencies) -> Update:
    """For when no reply names an answer: the direct choice, or as much of an order as was written."""
    problem = state["problem"]
    if problem["kind"] != "order":
        return await _choose_at_once(state, deps)
    guess = order_candidate(problem, replies.guess_order(written, len(problem["options"])))
    return _outcome({guess["label"]: guess}, [0.0], [guess["label"]])


def _outcome(candidates: dict[str, Candidate], probabilities: Sequence[float], chosen: list[str]) -> Update:
    scored = {
        label: {**candidate, "probability": probability, "fallen": label not in chosen}
        for (label, candidate), probability in zip(candidates.items(), probabilities, strict=True)
    }
    step = {
        "summary": f"chose {', '.join(chosen) or 'none'}",
        "probabilities": dict(zip(candidates, probabilities, strict=True)),
    }
    return {"candidates": scored, "chosen": chosen, "step": step}
