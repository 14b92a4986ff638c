"""How likely each label is: by the service's log-probabilities, or else by the confidence that the model states."""

import math
import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage

_DOUBT = 0.04
"""Chat models are surer than they are right. This share is spread evenly, so that evidence can overturn one reply."""


def label_odds(reply: AIMessage, field: str, labels: Sequence[str], chosen: str, percent: int) -> list[float]:
    """Each label's probability, where the reply's `field` holds the chosen one."""
    tokens = (reply.response_metadata.get("logprobs") or {}).get("content") or []
    measured = _measured(tokens, field, labels, chosen)
    return _doubted(measured) if measured else stated_odds(labels, chosen, percent)


def stated_odds(labels: Sequence[str], chosen: str, percent: int) -> list[float]:
    share = max(percent / 100, 1.05 / len(labels))  # However unsure, the model's choice leads.
    return _doubted([share if label == chosen else (1 - share) / (len(labels) - 1) for label in labels])


def _doubted(odds: list[float]) -> list[float]:
    return [(1 - _DOUBT) * share + _DOUBT / len(odds) for share in odds]


def _measured(tokens: list[Any], field: str, labels: Sequence[str], chosen: str) -> list[float] | None:
    """Reads the alternatives to the token in which the label begins. That token may begin earlier, as `":"B` does."""
    text = "".join(token["token"] for token in tokens)
    offsets = [found.end() for found in re.finditer(rf'"{field}"\s*:\s*"', text)]
    if not offsets or not text.startswith(f'{chosen}"', offset := offsets[-1]):
        return None
    for token in tokens:
        if offset < len(token["token"]):
            break
        offset -= len(token["token"])
    lead, weights = token["token"][:offset], dict.fromkeys(labels, 0.0)
    alternatives = {other["token"]: other["logprob"] for other in [*(token.get("top_logprobs") or []), token]}
    for written, logprob in alternatives.items():
        start = written[offset:] if written.startswith(lead) else ""
        meant = [label for label in labels if f'{label}"'.startswith(start) or start.startswith(f'{label}"')]
        if len(meant) == 1 and logprob is not None:
            weights[meant[0]] += math.exp(min(logprob, 0))
    total = sum(weights.values())
    return [weight / total for weight in weights.values()] if total > 0 and len(alternatives) > 1 else None
