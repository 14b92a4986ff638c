"""`--max-total-tokens`: one budget for all the questions that a model is asked."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ruleout.errors import BudgetError
from ruleout.models.reasoner import Reasoner
from ruleout.models.wrapper import Wrapper, with_variable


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
    def reserved(self, prompt: int, shortest_reply: int, longest_reply: int) -> Iterator[int | None]:
        """Sets tokens aside for one call, so that parallel calls cannot overspend.

        Yields None while there is room for the longest reply. Near the end of the budget it waits until the calls
        in flight have shown what they really cost, and then yields what is left, as a limit for the reply.
        """
        wanted = prompt + longest_reply
        with self._changed:
            self._changed.wait_for(lambda: not self._held or self.spent + self._held + wanted <= self.limit)
            self.require(prompt + min(shortest_reply, longest_reply))
            granted = min(wanted, self.limit - self.spent)
            self._held += granted
        try:
            yield granted - prompt if granted < wanted else None
        finally:
            with self._changed:
                self._held -= granted
                self._changed.notify_all()


current_budget: ContextVar[TokenBudget | None] = ContextVar("ruleout_budget", default=None)


class Budgeted(Wrapper):
    """Any Reasoner, with all its calls charged to one budget."""

    def __init__(self, model: Reasoner, limit: int) -> None:
        self.model, self.budget = model, TokenBudget(limit)
        super().__init__(model, lambda name: with_variable(getattr(model, name), current_budget, self.budget))
