"""Counts the model calls of one step, and refuses those past its budget."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from ruleout.errors import BudgetError
from ruleout.files.forking import ProcessLock
from ruleout.models.budget import current_budget


@dataclass
class Meter:
    allowance: int
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    by_model: dict[str, dict[str, int]] = field(default_factory=dict)
    """The same three counts for each model, where two share the work."""

    def add(self, **counts: int) -> None:
        model = current_model.get()
        own = self.by_model.setdefault(model, {}) if model else {}
        for name, count in counts.items():
            setattr(self, name, getattr(self, name) + count)
            own[name] = own.get(name, 0) + count


current_meter: ContextVar[Meter | None] = ContextVar("ruleout_meter", default=None)
_counting = ProcessLock()  # Hosted calls count from the threads that make them.
current_model: ContextVar[str | None] = ContextVar("ruleout_model", default=None)


def count_call(prompt_tokens: int = 0) -> None:
    """A Reasoner calls this before each request, a retry too; with the prompt's length, if it knows that."""
    if budget := current_budget.get():
        budget.require(prompt_tokens)
    if meter := current_meter.get():
        with _counting:
            if meter.calls >= meter.allowance:
                raise BudgetError("the call budget is spent (--max-calls)")
            meter.add(calls=1)


current_transcript: ContextVar[Callable[[str, str], None] | None] = ContextVar("ruleout_transcript", default=None)


def transcribe(prompt: str, reply: str) -> None:
    """Hands a raw exchange to whoever asked to keep them."""
    if keep := current_transcript.get():
        keep(prompt, reply)


def count_tokens(read: int, written: int) -> None:
    if budget := current_budget.get():
        budget.charge(read + written)
    if meter := current_meter.get():
        with _counting:
            meter.add(input_tokens=read, output_tokens=written)
