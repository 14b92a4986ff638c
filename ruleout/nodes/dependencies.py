"""What the nodes work with: a model, evidence and settings. It is bound to them, so no key enters the state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ruleout.errors import InputError
from ruleout.models.examples import Examples
from ruleout.models.reasoner import Reasoner
from ruleout.question import Question
from ruleout.retrieval.sources import Sources
from ruleout.settings import Settings


@dataclass(frozen=True)
class Dependencies:
    reasoner: Reasoner
    sources: Sources
    settings: Settings
    examples: Examples
    options: Sequence[str] = ()
    """Those of every question, if they are fixed."""
    review: bool = False

    def for_app(self, options: Sequence[str] | None, review: bool) -> "Dependencies":
        if review and self.settings.strategy != "ruleout":
            raise InputError(f"review=True needs the strategy ruleout, not {self.settings.strategy}.")
        fixed = Question.parse({"question": "Which?", "options": options}).options
        return replace(self, options=fixed, review=review)

    @property
    def fit_conditions(self) -> dict[str, Any]:
        """Besides model and prompts, what a fitted threshold depends on."""
        method = self.settings.model_dump(include={"effort", "self_ask", "max_rounds", "max_calls", "web"})
        return {**method, "shots": self.examples.shots, "documents": bool(self.sources.retrievers)}

    def prepare(self) -> None:
        """The documents come first: they are the cheaper to find fault with."""
        self.sources.prepare()
        if self.settings.scheduler is None:  # Otherwise only the workers need the model.
            self.reasoner.prepare()
