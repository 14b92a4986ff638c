"""The rule that comparison and checks must agree, for models whose confidence says little.

A chat model is nearly certain of every reply, so fusing the two would let one reply outweigh all the others.
"""

from ruleout.language.grammar import content_words
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import CandidateState, Standings, is_open, plain_candidates, stand_alone
from ruleout.scoring.verdicts import is_contradicted, is_supported, verdict_of

_NEARLY_FIRST = 0.5
"""A share of the best prior. Two comparisons that chose differently leave both of their choices above it."""
_CLEAR_WIN = 2.0
"""Mean log-odds in a run-off. Only a candidate that wins in both orders reaches it."""


def agree_against(candidate: CandidateState, state: Standings, calibration: Calibration) -> bool:
    """Whether it may fall: the comparison prefers another, and the checks contradict it or bear out only others."""
    if not calibration.needs_agreement or candidate["combines"] is not None:
        return True
    others = _others(candidate, state)
    if stand_alone(state):
        return not _is_favoured(candidate, state) and not _is_entailed(candidate, calibration)
    if not any(_is_favoured(other, state) for other in others):
        return False
    if not candidate["premises"] or is_contradicted(candidate, calibration):
        return True  # With no premises, it was too far behind to be checked.
    return not _is_entailed(candidate, calibration) and any(_is_entailed(other, calibration) for other in others)


def agree_on(chosen: list[CandidateState], state: Standings, calibration: Calibration) -> bool:
    """Whether they may be `answered`: the comparison favours them, and the checks single them out."""
    if not calibration.needs_agreement or state["problem"]["kind"] == "order":
        return True
    plain = {candidate["label"]: candidate for candidate in plain_candidates(state)}
    named = {label for c in chosen for label in ([c["label"]] if c["combines"] is None else c["combines"])}
    right, others = [plain[label] for label in named], [c for label, c in plain.items() if label not in named]
    if not all(_is_favoured(candidate, state) for candidate in right):
        return False
    if not any(candidate["premises"] for candidate in plain.values()):
        return True  # A fast run with no evidence checks nothing.
    if stand_alone(state) and any(_is_favoured(other, state) for other in others):
        return False
    rivals = [other for other in others if is_supported(other, calibration)]
    if is_open(state["problem"]):
        if not all(_are_one_answer(candidate, rival) for candidate in right for rival in rivals):
            return False
    elif rivals and not (len(rivals) < len(others) and _won_a_run_off(named, rivals, state)):
        return False
    by_elimination = not is_open(state["problem"]) and all(is_contradicted(other, calibration) for other in others)
    return by_elimination or all(_is_entailed(candidate, calibration) for candidate in right)


def is_tied_by_checks(
    leader: CandidateState, second: CandidateState, state: Standings, calibration: Calibration
) -> bool:
    """The comparison favours the leader, but quotes bear out the runner-up too, though not every option."""
    backed = [is_supported(candidate, calibration) for candidate in (leader, second, *plain_candidates(state))]
    return calibration.needs_agreement and _is_favoured(leader, state) and all(backed[:2]) and not all(backed)


def _won_a_run_off(named: set[str], rivals: list[CandidateState], state: Standings) -> bool:
    """Clearly, and against a rival that a quote backs. Two statements may be true where only one answers."""
    run_off = state["run_off"]
    if run_off is None or run_off["log_odds"] < _CLEAR_WIN:
        return False
    return named == {run_off["labels"][0]} and run_off["labels"][1] in [rival["label"] for rival in rivals]


def _are_one_answer(chosen: CandidateState, other: CandidateState) -> bool:
    """Proposed answers often say the same: the other is part of the chosen one, or both rest on one sentence."""
    first, second = (
        [quote for premise in c["premises"][:1] if premise["judgement"] for quote in premise["judgement"]["quotes"][:1]]
        for c in (chosen, other)
    )
    return first == second or content_words(other["text"]) <= content_words(chosen["text"])


def _is_favoured(candidate: CandidateState, state: Standings) -> bool:
    if stand_alone(state):
        return candidate["prior"] > 0.5
    return all(candidate["prior"] >= _NEARLY_FIRST * other["prior"] for other in _others(candidate, state))


def _is_entailed(candidate: CandidateState, calibration: Calibration) -> bool:
    main = candidate["premises"][:1]
    return bool(main) and verdict_of(main[0], calibration) == "entailed" and not is_contradicted(candidate, calibration)


def _others(candidate: CandidateState, state: Standings) -> list[CandidateState]:
    return [other for other in plain_candidates(state) if other["label"] != candidate["label"]]
