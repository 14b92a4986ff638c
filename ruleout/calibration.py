"""The numbers that turn a model's raw probabilities into decisions."""

from pydantic import BaseModel, ConfigDict


class Weights(BaseModel):
    """A candidate's score is a weighted sum of log-odds."""

    model_config = ConfigDict(frozen=True)

    prior: float = 1.0
    entailed: float = 0.5
    contradicted: float = 0.5
    run_off: float = 0.5


class Calibration(BaseModel):
    """The defaults are a cautious guess, for models that nobody has fitted."""

    model_config = ConfigDict(frozen=True)

    fitted: bool = False
    """Fitted on single-answer questions with options and documents; only there is confidence called calibrated."""
    with_evidence: Weights = Weights()
    without_evidence: Weights = Weights(entailed=0.25, contradicted=0.25)
    alone: Weights = Weights(entailed=0.25, contradicted=0.25)
    """For options that stand or fall each on its own."""
    link: float = 1.0
    """The weight of one pairwise link in an order."""
    continuity: float = 0.0
    """The weight, in an order, of how well each sentence reads after its neighbour."""
    fall_below: float = 0.05
    answer_above: float = 0.7
    entailed_above: float = 0.5
    contradicted_above: float = 0.8
