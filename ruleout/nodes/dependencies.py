"""What the nodes work with: a model, evidence and settings. It is bound to them, so no key enters the state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ruleout.errors import InputError
from ruleout.models.examples import Examples
from ruleout.models.reasoner import Reasoner
from ruleout.option_files import shared_options
from ruleout.options import Option, Options
from ruleout.question import Problem
from ruleout.retrieval.sources import Sources
from ruleout.scoring.calibration import Calibration, Excerpting
from ruleout.scoring.policy import Policy
from ruleout.settings import Settings


@dataclass(frozen=True)
class Dependencies:
    reasoner: Reasoner
    sources: Sources
    settings: Settings
    examples: Examples
    fixed_options: Sequence[Option] = ()
    """Those of every question, if they are fixed."""
    review: bool = False
    verifies: bool = False
    """The graph checks the claims of a text, which come with their own evidence."""

    def for_app(self, options: Options | None, review: bool) -> "Dependencies":
        if review and self.settings.strategy != "ruleout":
            raise InputError(f"review=True needs the strategy ruleout, not {self.settings.strategy}.")
        return replace(self, fixed_options=shared_options(options), review=review)

    @property
    def options(self) -> list[str]:
        """The texts of the fixed options."""
        return [option.text for option in self.fixed_options]

    def options_of(self, problem: Problem) -> list[Option]:
        """The problem's options with their descriptions and examples, whether they were fixed or came with it."""
        fixed = {option.text: option for option in self.fixed_options}
        descriptions, examples = problem["descriptions"], problem["option_examples"]
        return [
            fixed.get(text)
            or Option(text=text, description=descriptions.get(text, ""), examples=tuple(examples.get(text, ())))
            for text in problem["options"]
        ]

    @property
    def calibration(self) -> Calibration:
        return self.reasoner.calibration

    @property
    def does_logic(self) -> bool:
        """Whether code handles a question's negations. The other strategies leave them to the model."""
        return self.settings.strategy == "ruleout"

    def policy(self, problem: Problem) -> Policy:
        """What scoring has to know of this run."""
        return Policy(
            self.calibration,
            needs_quotes=self.sources.searches,
            has_sources=self.sources.searches or bool(problem["context"]),
            can_widen=self.sources.can_widen(problem["context"]),
            fast=self.settings.effort == "fast",
            max_rounds=self.settings.max_rounds,
            reads_excerpts=self.sources.searches and self.does_logic and not (self.settings.self_ask or self.verifies),
        )

    def excerpting(self, problem: Problem) -> Excerpting | None:
        return self.policy(problem).excerpting(problem)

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
