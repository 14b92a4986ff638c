"""How many hosted calls a batch will make, worked out before it makes any."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleout.batch.questions import Row
from ruleout.language.combinations import combinations
from ruleout.language.forms import read_form
from ruleout.language.negation import made_positive
from ruleout.language.wording import counted
from ruleout.models.chat.reasoner import plain_premise
from ruleout.models.choice import is_chat_model
from ruleout.models.roles import models_of
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.read import is_message
from ruleout.question import Question

_SELF_ASK_CALLS = 4  # One to ask, and up to three to answer.


class Calls(NamedTuple):
    writing: int
    judging: int


def estimate(rows: Sequence[Row], deps: Dependencies) -> str | None:
    """None unless a hosted model fills one of the roles."""
    questions = [row.question for row in rows if isinstance(row.question, Question)]
    if not questions or not is_chat_model(deps.reasoner):
        return None
    limits = [deps.settings.call_budget(len(question.options)) for question in questions]
    calls = sum(min(expected_calls(asked, deps), limit) for asked, limit in zip(questions, limits, strict=True))
    hosted = " and ".join(model.name for model in models_of(deps.reasoner) if is_chat_model(model))
    return (
        f"Estimate: about {calls:,} calls to {hosted} for {counted(len(questions), 'question')}; "
        f"at most {sum(limits):,} with retries and backtracking (--max-calls)."
    )


def expected_calls(question: Question, deps: Dependencies) -> int:
    """The hosted calls of a run in which nothing fails or backtracks."""
    models, calls = models_of(deps.reasoner), _calls(question, deps)
    return calls.writing * is_chat_model(models[0]) + calls.judging * is_chat_model(models[-1])


def _calls(question: Question, deps: Dependencies) -> Calls:
    settings, given = deps.settings, len(question.options)
    form = read_form(question.question, question.options, question.kind)
    proposes = form == "open"
    if is_message(question, bool(question.context), deps):
        return Calls(0, 1)
    if settings.strategy in ("cot", "self-consistency"):
        return Calls(1 if settings.strategy == "cot" else settings.samples, 0)
    if settings.strategy in ("direct", "rag"):
        return Calls(1, 0) if proposes or question.kind == "order" else Calls(0, given if question.kind == "all" else 1)
    if question.kind == "order":
        confirms = deps.does_logic and bool(deps.sources.searches or question.context)
        return Calls(0, (given + confirms) * (given - 1))
    candidates = given or (settings.candidates if proposes else 2)
    asks = _SELF_ASK_CALLS * settings.self_ask
    if not deps.does_logic:
        return Calls(proposes + candidates * (1 + asks), candidates)
    combining = len(combinations(question.options))
    one_by_one = question.kind == "all" or combining or (given and made_positive(question.question))
    fast = settings.effort == "fast"
    most_checked = 1 if fast or form in ("yes_no", "statement") else deps.reasoner.most_compared
    checked = candidates - combining if one_by_one else min(candidates, most_checked)
    restates = form in ("open", "yes_no") and not (fast or plain_premise(question.question, form, "it"))
    return Calls(proposes + checked * (restates + asks), (checked if one_by_one else 1) + checked)
