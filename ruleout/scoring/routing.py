"""Turns a message's nearness to each option, and a model's choice among the nearest, into standings."""

import math
from collections.abc import Mapping, Sequence

from ruleout.language.messages import catch_all
from ruleout.scoring.calibration import Calibration, Routing
from ruleout.scoring.candidates import Candidates, CandidateState
from ruleout.scoring.fusion import falls_below
from ruleout.scoring.odds import from_log_odds, log, log_odds, softmax

VERY_MANY = 27
"""So many options are a list of categories, even where nothing else says so."""
_REACH = 2.5  # in log-odds
_FEWEST_SHOWN = 3


def shortlist(candidates: Candidates, size: int) -> list[CandidateState]:
    """The nearest. A catch-all option is among them only if examples give it a meaning of its own."""
    other = _catch_all(candidates)
    named = (c for label, c in candidates.items() if label != other or c["match"]["examples"])
    return sorted(named, key=lambda candidate: (-candidate["match"]["nearness"], candidate["text"]))[:size]


def within_reach(candidates: Candidates, routing: Routing) -> int:
    """How many options the model could still lift to the top. Bare names say too little to pass any over."""
    (nearest,) = shortlist(candidates, 1)
    if not nearest["match"]["examples"]:
        return len(candidates)
    lowest = _score(nearest, routing) - _REACH
    return max(_FEWEST_SHOWN, sum(_score(candidate, routing) >= lowest for candidate in candidates.values()))


def by_nearness(candidates: Candidates, routing: Routing) -> dict[str, float]:
    """Each option's probability before any model is asked. What they leave is the chance that none fits."""
    named = shortlist(candidates, len(candidates))
    return _probabilities(candidates, {candidate["label"]: 0.0 for candidate in named}, 0.0, routing)


def by_choice(candidates: Candidates, shares: Mapping[str, float], none: float, routing: Routing) -> dict[str, float]:
    """The same once a model has shared its belief among some of the options, and "none of them"."""
    if not _nearness_tells(candidates):
        weights = {"nearness": routing.nearness * routing.trust_in_few_names, "choice": routing.choice_among_few_names}
        routing = routing.model_copy(update=weights)
    # Those that it did not see keep the share that nearness gave them.
    before = {c["label"]: _score(c, routing) for c in shortlist(candidates, len(candidates))}
    seen = _log_sum([before[label] for label in shares])
    after = _log_sum([before[label] + routing.choice * log(share) for label, share in shares.items()])
    lifts = dict.fromkeys(before, 0.0 if routing.nearness else -math.inf)
    lifts |= {label: routing.choice * log(share) + seen - after for label, share in shares.items()}
    return _probabilities(candidates, lifts, routing.choice_of_none * log_odds(none), routing)


def is_clear(candidates: Candidates, probabilities: Mapping[str, float], routing: Routing) -> bool:
    """Whether nearness settles it, so that the model would hardly ever change the outcome."""
    likeliest = max(*probabilities.values(), 1 - sum(probabilities.values()))
    return _nearness_tells(candidates) and likeliest > routing.clear_above


def standings(candidates: Candidates, probabilities: Mapping[str, float], calibration: Calibration) -> Candidates:
    """The improbable fall. All do, if it is likelier than not that none fits."""
    none_fits = sum(probabilities.values()) < 1 - calibration.routing.none_above
    threshold = math.inf if none_fits else falls_below(max(probabilities.values()), calibration)
    return {
        label: {**candidates[label], "prior": share, "probability": share, "fallen": share < threshold}
        for label, share in probabilities.items()
    }


def _probabilities(
    candidates: Candidates, lifts: Mapping[str, float], lift_of_none: float, routing: Routing
) -> dict[str, float]:
    """A catch-all option also takes the chance that none of the others fits."""
    shares = softmax([_score(candidates[label], routing) + lift for label, lift in lifts.items()])
    (nearest,) = shortlist(candidates, 1)
    # Among more options, some will be near by chance; and messages are nearer to examples than to names.
    constant, weight = routing.needed_by_examples if nearest["match"]["examples"] else routing.needed_by_name
    needed = constant + weight * math.log(len(candidates))
    none = from_log_odds(routing.distance * (needed - nearest["match"]["nearness"]) + lift_of_none)
    fitting, other = dict(zip(lifts, shares, strict=True)), _catch_all(candidates)
    return {label: (1 - none) * fitting.get(label, 0.0) + none * (label == other) for label in candidates}


def _catch_all(candidates: Candidates) -> str | None:
    labels = {candidate["text"]: label for label, candidate in candidates.items()}
    return labels.get(catch_all(list(labels)) or "")


def _nearness_tells(candidates: Candidates) -> bool:
    """A few broad names, such as "positive" or "technical support", are hardly nearer to their messages than to any."""
    return len(candidates) >= VERY_MANY or all(c["match"]["examples"] for c in shortlist(candidates, len(candidates)))


def _score(candidate: CandidateState, routing: Routing) -> float:
    return routing.nearness * candidate["match"]["nearness"]


def _log_sum(scores: Sequence[float]) -> float:
    return max(scores) - math.log(max(softmax(scores)))
