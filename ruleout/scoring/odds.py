"""Arithmetic on probabilities."""

import math
from collections.abc import Sequence

_CERTAIN = 1e-4  # No one reply is allowed to be surer than this.


def log(probability: float) -> float:
    return math.log(max(probability, _CERTAIN))


def log_share(share: float) -> float:
    """For a share among many, which may rightly be far smaller than any one reply."""
    return math.log(max(share, 1e-12))


def log_odds(probability: float) -> float:
    return log(probability) - log(1 - probability)


def from_log_odds(value: float) -> float:
    return softmax([value, 0.0])[0]


def softmax(scores: Sequence[float]) -> list[float]:
    """Log scores as probabilities that sum to 1."""
    top = max(scores, default=0.0)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


def mean_log_odds(probabilities: Sequence[float]) -> float:
    return sum(map(log_odds, probabilities)) / len(probabilities)
