"""`--max-total-tokens`: one budget for all the questions that a model is asked."""

import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from ruleout.errors import BudgetError

if TYPE_CHECKING:
    from ruleout.models.reasoner import Reasoner

P = ParamSpec("P")
T = TypeVar("T")

_LONGEST_REPLY = 4096  # A model's hidden reasoning counts too.
_SHORTEST_REPLY = 16  # The lowest limit that OpenAI accepts.


class TokenBudget:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0
        self.exhausted = False
        """A call has been refused, and every later one will be."""
        self._held = 0
        self._changed = threading.Condition()

    def charge(self, tokens: int) -> None:
        with self._changed:
            self.spent += tokens

    def require(self, tokens: int) -> None:
        with self._changed:
            self.exhausted |= self.spent + tokens >= self.limit
            if self.exhausted:
                raise BudgetError("the token budget is spent (--max-total-tokens)")

    @contextmanager
    def reserved(self, prompt_tokens: int) -> Iterator[int]:
        """Sets tokens aside for one call, so that parallel calls cannot overspend, and yields its reply's limit.

        Near the end of the budget it blocks until the calls in flight have shown what they really cost.
        """
        wanted = prompt_tokens + _LONGEST_REPLY
        with self._changed:
            self._changed.wait_for(lambda: not self._held or self.spent + self._held + wanted <= self.limit)
            self.require(prompt_tokens + _SHORTEST_REPLY)
            granted = min(wanted, self.limit - self.spent)
            self._held += granted
        try:
            yield granted - prompt_tokens
        finally:
            with self._changed:
                self._held -= granted
                self._changed.notify_all()


current_budget: ContextVar[TokenBudget | None] = ContextVar("ruleout_budget", default=None)


class Budgeted:
    """Any Reasoner, with all its calls charged to one budget."""

    def __init__(self, model: "Reasoner", limit: int) -> None:
        self.model, self.budget = model, TokenBudget(limit)
        self.name, self.prompts, self.calibration = model.name, model.prompts, model.calibration
        self.evidence_words, self.most_compared = model.evidence_words, model.most_compared
        self.prepare, self.check_readable = model.prepare, model.check_readable
        self.propose, self.compare = self._charged(model.propose), self._charged(model.compare)
        self.affirm, self.precedes = self._charged(model.affirm), self._charged(model.precedes)
        self.judge, self.write = self._charged(model.judge), self._charged(model.write)
        self.state_premises, self.continuity = self._charged(model.state_premises), self._charged(model.continuity)
        self.ask_sub_questions = self._charged(model.ask_sub_questions)

    def _charged(self, method: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        async def call(*arguments: P.args, **keywords: P.kwargs) -> T:
            token = current_budget.set(self.budget)
            try:
                return await method(*arguments, **keywords)
            finally:
                current_budget.reset(token)

        return call
