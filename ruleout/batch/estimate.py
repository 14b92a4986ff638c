"""How many hosted calls a batch will make, worked out before it makes any."""

from collections.abc import Sequence

from ruleout.batch.questions import Row
from ruleout.language.combinations import combinations
from ruleout.language.forms import read_form
from ruleout.language.negation import made_positive
from ruleout.language.wording import counted
from ruleout.models.chat.reasoner import plain_premise
from ruleout.models.chat.sharing import requests_for
from ruleout.models.choice import is_chat_model
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Question

_SELF_ASK_CALLS = 4  # One to ask, and up to three to answer.


def estimate(rows: Sequence[Row], deps: Dependencies) -> str | None:
    """None unless the model is a hosted one."""
    questions = [row.question for row in rows if isinstance(row.question, Question)]
    if not questions or not is_chat_model(deps.reasoner):
        return None
    limits = [deps.settings.call_budget(len(question.options)) for question in questions]
    calls = sum(min(expected_calls(asked, deps), limit) for asked, limit in zip(questions, limits, strict=True))
    return (
        f"Estimate: about {calls:,} calls to {deps.reasoner.name} for {counted(len(questions), 'question')}; "
        f"at most {sum(limits):,} with retries and backtracking (--max-calls)."
    )


def expected_calls(question: Question, deps: Dependencies) -> int:
    """For a run in which nothing fails or backtracks."""
    settings, given = deps.settings, len(question.options)
    proposes = read_form(question.question, question.options, question.kind) == "open"
    candidates = given or (settings.candidates if proposes else 2)
    if settings.strategy in ("cot", "self-consistency"):
        return 1 if settings.strategy == "cot" else settings.samples
    if settings.strategy in ("direct", "rag"):
        return requests_for(given) if question.kind == "all" else 1
    if question.kind == "order":
        confirms = settings.strategy == "ruleout" and bool(deps.sources.searches or question.context)
        return given * (given - 1) + confirms
    asks = _SELF_ASK_CALLS * settings.self_ask
    if settings.strategy != "ruleout":
        return proposes + candidates * (2 + asks)
    combining = len(combinations(question.options))
    one_by_one = question.kind == "all" or combining or (given and made_positive(question.question))
    candidates -= combining
    survey = requests_for(candidates) if one_by_one else 1
    if settings.effort == "fast":
        return proposes + survey + (candidates if one_by_one else 1) * (1 + asks)
    checked = candidates if one_by_one else min(candidates, deps.reasoner.most_compared)
    shared_steps = 1 if plain_premise(question.question, "it") else 2
    return proposes + survey + shared_steps * requests_for(checked) + checked * asks
