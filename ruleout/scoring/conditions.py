"""The logic of a situation, in three values: a condition holds, fails or is unknown. Silence is unknown, never no."""

import math
import operator
from collections.abc import Collection
from typing import NamedTuple

from ruleout.language.cues import names_an_error_code
from ruleout.language.grammar import as_question, content_words, coverage, is_negative
from ruleout.scoring.calibration import Calibration, ConditionWeights
from ruleout.scoring.candidates import Candidates, CandidateState, PremiseState, Standings, is_claim, ranked
from ruleout.scoring.odds import softmax
from ruleout.scoring.verdicts import for_and_against, verdict_of

_HALF_SEEN = 0.5
_CLEAR_LEAD = 0.6
_FOR_AN_UNKNOWN = 0.25
"""A fault is the one if over half its symptoms seem to be there, and it leads each rival by most of a symptom."""
_BEYOND_HALF = 0.2
"""While a rival stands, a faint hint of the other half is not enough."""
_SHARPNESS = 2.5
_ENOUGH_SYMPTOMS = 0.6
"""The share of a fault's symptoms that must be seen for it to be among several that are right."""
_ENOUGH_ALONE = 0.8
"""The same where one fault is asked about. Its rivals are not tested, and may have most of its symptoms."""
_SAME_MATTER = 0.5
"""The share of their words that two conditions have in common when they speak of one thing."""


class Standing(NamedTuple):
    """A candidate's requirements, by their verdict. Each is a list of alternatives."""

    held: list[list[PremiseState]]
    failed: list[list[PremiseState]]
    unknown: list[list[PremiseState]]

    @property
    def share_held(self) -> float:
        return len(self.held) / (sum(map(len, self)) or 1)


def standing_of(candidate: CandidateState, calibration: Calibration) -> Standing:
    standing = Standing([], [], [])
    for alternatives in _requirements(candidate["premises"]).values():
        verdicts = {verdict_of(premise, calibration) for premise in alternatives}
        if "entailed" in verdicts:
            standing.held.append(alternatives)
        elif not alternatives[0].get("optional"):
            (standing.unknown if "unknown" in verdicts else standing.failed).append(alternatives)
    return standing


def by_conditions(state: Standings, calibration: Calibration) -> Candidates:
    """One failed requirement rules a candidate out. Among the others, each one that holds counts in its favour."""
    candidates = state["candidates"]
    standings = {label: standing_of(candidate, calibration) for label, candidate in candidates.items()}
    met = {label for label, c in candidates.items() if _is_met(c, standings[label], is_claim(state["problem"]))}
    failed = {label for label, standing in standings.items() if standing.failed}
    chances = {label: _chance(standing) for label, standing in standings.items() if "subject" in candidates[label]}
    if len(chances) == 1 and len(candidates) == 2:
        (side,) = chances
        (other,) = candidates.keys() - {side}
        chances[other] = 1 - chances[side]
        failed |= {other} if side in met else set()
    elif state["negated"]:
        chances, failed = {label: 1 - chance for label, chance in chances.items()}, met
    elif state["problem"]["kind"] == "one" and all(candidates[label]["subject"]["diagnosis"] for label in chances):
        chances = _shares({label: standings[label] for label in chances})
    tested = dict(chances)
    for label in candidates.keys() - tested.keys():
        if (parts := candidates[label]["combines"]) == []:
            chances[label] = math.prod(1 - chance for chance in tested.values())
            failed |= {label} if met else set()
        else:
            chances[label] = math.prod(tested.get(part, 0.5) for part in parts) if parts else 0.5 ** len(candidates)
            failed |= {label} if failed.intersection(parts or ()) else set()
    total = 1.0 if state["problem"]["kind"] == "all" else max(1.0, sum(chances.values()))
    return {
        label: {**candidate, "probability": chances[label] / total, "fallen": label in failed}
        for label, candidate in candidates.items()
    }


def chosen_by_conditions(state: Standings, calibration: Calibration) -> list[str] | None:
    """The labels that the facts settle on, or None while they settle nothing."""
    standing = {label: c for label, c in state["candidates"].items() if not c["fallen"]}
    found = {label: standing_of(candidate, calibration) for label, candidate in standing.items()}
    if state["negated"]:
        settled = [label for label in standing if found[label].failed]
    elif len(standing) == 1 and not any("subject" in candidate for candidate in standing.values()):
        # The other side of a yes or no, or "none of these". An option that no document describes is never certain.
        is_opposite = len(state["candidates"]) == 2 or any(c["combines"] == [] for c in standing.values())
        return list(standing) if is_opposite else None
    elif state["problem"]["kind"] == "one" and (wholes := [c for c in standing.values() if c["combines"]]):
        # While "both A and B" stands, neither part alone is the answer.
        whole = max(wholes, key=lambda candidate: len(candidate["combines"] or ()))
        holds = all(_is_met(standing[part], found[part]) for part in whole["combines"] or ())
        return [whole["label"]] if holds else None
    elif is_claim(state["problem"]):
        settled = [label for label, candidate in standing.items() if _is_met(candidate, found[label], alone=True)]
    else:
        settled = [label for label, candidate in standing.items() if _explains(candidate, found, label)]
    if state["problem"]["kind"] == "all":
        return settled if len(settled) == len(standing) else None
    return settled if len(settled) == 1 else None


def missing_condition(state: Standings, calibration: Calibration, asked: Collection[str] = ()) -> PremiseState | None:
    """The unknown condition that best separates the survivors, or else the likeliest candidate's first."""
    survivors = [c for c in ranked(state) if not c["fallen"] and "subject" in c]
    found = [standing_of(candidate, calibration) for candidate in survivors]
    takes_one = state["problem"]["kind"] == "one" and not any(c["combines"] for c in state["candidates"].values())
    if takes_one and sum(bool(s.held and not s.unknown) for s in found) > 1:
        return None
    unknown = [
        (place, premise)
        for place, standing in enumerate(found)
        for alternatives in standing.unknown
        for premise in alternatives
        if verdict_of(premise, calibration) == "unknown" and as_question(premise["text"]) not in asked
    ]
    if not survivors or not survivors[0]["subject"]["diagnosis"]:
        return unknown[0][1] if unknown else None

    def separates(entry: tuple[int, PremiseState]) -> tuple[float, int]:
        """A rival that says something else about the same matter would fall if this held."""
        place, premise = entry
        rivals = (other for other in range(len(survivors)) if other != place)
        # Only what is still unknown of a rival can bring it down.
        return survivors[place]["probability"] + sum(
            survivors[rival]["probability"] * _bears_against(premise, [p for at, p in unknown if at == rival])
            for rival in rivals
        ), -place

    return max(unknown, key=separates)[1] if unknown else None


def _bears_against(premise: PremiseState, rivals: list[PremiseState]) -> float:
    """From 0 to 1: how far a rival with these conditions would fall behind if this one held."""
    words = content_words(premise["text"])
    near = [rival for rival in rivals if _overlap(words, content_words(rival["text"])) >= _SAME_MATTER]
    if any(content_words(rival["text"]) == words and _denies(rival) == _denies(premise) for rival in near):
        return 0.0
    return 1.0 if near else 0.2


def _denies(premise: PremiseState) -> bool:
    return premise["denied"] != is_negative(premise["text"])


def _overlap(one: set[str], other: set[str]) -> float:
    return max(coverage(one, other), coverage(other, one))


def _is_met(candidate: CandidateState, standing: Standing, alone: bool = False) -> bool:
    if "subject" not in candidate or standing.failed or not standing.held:
        return False
    if not candidate["subject"]["diagnosis"]:
        return not standing.unknown
    return standing.share_held >= (_ENOUGH_ALONE if alone else _ENOUGH_SYMPTOMS)


def _explains(candidate: CandidateState, found: dict[str, Standing], label: str) -> bool:
    """A scheme must be met in full. A fault must fit better than any other that is left."""
    own = found[label]
    if "subject" not in candidate or not candidate["subject"]["diagnosis"]:
        return _is_met(candidate, own)
    rivals = [rival for other, rival in found.items() if other != label]
    if not rivals and any(len(one) == 1 and names_an_error_code(one[0]["text"]) for one in own.held):
        return True
    odds = [_odds(alternatives) for part in own for alternatives in part]
    needed = _HALF_SEEN * len(odds) + _BEYOND_HALF * (bool(rivals) and len(own.held) <= len(own.unknown))
    is_seen = bool(own.held) and sum(support - objection / 2 for support, objection in odds) > needed
    # With a symptom of its own still unknown, it may lead a half-seen rival only by having more of them listed.
    is_contested = bool(own.unknown) and any(rival.share_held >= _HALF_SEEN for rival in rivals)
    return is_seen and not is_contested and all(_fit(own) - _fit(rival) > _CLEAR_LEAD for rival in rivals)


def _fit(standing: Standing) -> float:
    """About how many of a fault's symptoms are there, less those that are not."""
    odds = [_odds(alternatives) for part in standing for alternatives in part]
    return sum(support - objection for support, objection in odds) - _FOR_AN_UNKNOWN * len(standing.unknown)


def _chance(standing: Standing) -> float:
    """As likely as its weakest requirement. One that is unknown halves that, and more do more where few hold."""
    known = [*(_odds(one)[0] for one in standing.held), *(1 - _odds(one)[1] for one in standing.failed)]
    unknown = len(standing.unknown) or not any(standing)
    return min([1.0, *known]) * (0.5 * (1 + len(standing.held)) / (unknown + len(standing.held)) if unknown else 1)


def _shares(standings: dict[str, Standing]) -> dict[str, float]:
    """Of faults, by how well each fits. The rest is the chance that the fault is none of them."""
    scores = [_SHARPNESS * (_fit(standing) - bool(standing.failed)) for standing in standings.values()]
    return dict(zip(standings, softmax([*scores, -_SHARPNESS / 2]), strict=False))


def in_the_light_of_each_other(
    premises: list[PremiseState], diagnosis: bool, alone: bool, weights: ConditionWeights
) -> list[PremiseState]:
    """Where a candidate's other conditions hold, a doubtful one more likely holds too, and must fail more clearly."""
    leanings = {
        number: operator.sub(*_odds(alternatives))
        for number, alternatives in _requirements(premises).items()
        if not alternatives[0].get("optional")
    }
    easier = weights.easier_for_a_symptom if diagnosis else weights.easier_for_a_requirement
    fails_above = weights.fails_above if alone else weights.fails_among_rivals_above

    def thresholds(premise: PremiseState) -> list[float]:
        others = [leaning for number, leaning in leanings.items() if number != premise["requirement"]]
        support = max(0.0, sum(others) / (len(others) or 1))
        return [weights.holds_above - easier * support, fails_above + weights.harder_to_fail * support]

    return [{**premise, "thresholds": thresholds(premise)} for premise in premises]


def _requirements(premises: list[PremiseState]) -> dict[int, list[PremiseState]]:
    requirements: dict[int, list[PremiseState]] = {}
    for premise in premises:
        requirements.setdefault(premise.get("requirement", -1), []).append(premise)
    return requirements


def _odds(alternatives: list[PremiseState]) -> tuple[float, float]:
    """How likely one of them holds, and how likely all fail."""
    supports, objections = zip(*map(for_and_against, alternatives), strict=True)
    return max(supports), 0.0 if alternatives[0].get("optional") else min(objections)
