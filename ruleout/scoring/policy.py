"""The facts about a run, besides its standings, that its decisions depend on."""

from typing import NamedTuple

from ruleout.question import Problem
from ruleout.scoring.calibration import Calibration, Excerpting, Fit, Weights


class Policy(NamedTuple):
    calibration: Calibration
    needs_quotes: bool
    """Documents or the web are searched, so that nothing is answered without a quote."""
    has_sources: bool
    """The same, or there is a context."""
    can_widen: bool
    """A wider search could find more."""
    fast: bool
    max_rounds: int
    reads_excerpts: bool
    """Claims and open questions may be settled on excerpts, if the model's calibration says how."""

    def weights(self, problem: Problem) -> Weights:
        if not self.has_sources:
            return self.calibration.without_evidence
        return self.calibration.of_statements if problem["among_statements"] else self.calibration.with_evidence

    def fit(self, problem: Problem) -> Fit | None:
        """What `calibrate` found. It speaks only of questions with one right answer among given options."""
        return self.calibration.fit if problem["kind"] == "one" and problem["form"] != "open" else None

    def excerpting(self, problem: Problem) -> Excerpting | None:
        """Set where a claim or an open question is settled on a few reranked sentences, in one pass."""
        return self.calibration.excerpting if self.reads_excerpts and problem["form"] != "choice" else None
