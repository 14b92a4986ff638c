"""What a judgement means for its premise and its candidate."""

from ruleout.result import Verdict
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import CandidateState, PremiseState


def statement(premise: PremiseState) -> str:
    return f"It is false that: {premise['text']}" if premise["denied"] else premise["text"]


def for_and_against(premise: PremiseState) -> tuple[float, float]:
    """How likely the premise, as its candidate needs it, is entailed, and how likely contradicted."""
    judgement = premise["judgement"]
    if judgement is None:
        return 0.0, 0.0
    entailed, contradicted = judgement["entailed"], judgement["contradicted"]
    return (contradicted, entailed) if premise["denied"] else (entailed, contradicted)


def verdict_of(premise: PremiseState, calibration: Calibration) -> Verdict:
    if "thresholds" in premise:
        (support, objection), (holds_above, fails_above) = for_and_against(premise), premise["thresholds"]
        if support > max(holds_above, objection):
            return "entailed"
        return "contradicted" if objection > max(fails_above, support) and not premise.get("optional") else "unknown"
    judgement = premise["judgement"]
    entailed_above, contradicted_above = calibration.entailed_above, calibration.contradicted_above
    if "settled_above" in premise:
        entailed_above = contradicted_above = premise["settled_above"]
    if "origin" in premise:
        entailed_above, contradicted_above = calibration.holds_above, calibration.fails_above
        if premise.get("is_phrase"):
            entailed_above = contradicted_above = calibration.phrase_above
    if judgement and judgement["entailed"] > entailed_above:
        return "contradicted" if premise["denied"] else "entailed"
    if judgement and judgement["contradicted"] > contradicted_above:
        return "entailed" if premise["denied"] else "contradicted"
    return "unknown"


def is_judged(candidate: CandidateState) -> bool:
    return bool(candidate["premises"]) and all(premise["judgement"] for premise in candidate["premises"])


def is_contradicted(candidate: CandidateState, calibration: Calibration) -> bool:
    return any(verdict_of(premise, calibration) == "contradicted" for premise in candidate["premises"])


def is_quoted(candidate: CandidateState, verdict: Verdict, calibration: Calibration) -> bool:
    """Whether evidence, and not just the model's sense, gives one of its premises this verdict."""
    return any(
        premise["judgement"] and premise["judgement"]["quotes"] and verdict_of(premise, calibration) == verdict
        for premise in candidate["premises"]
    )


def is_supported(candidate: CandidateState, calibration: Calibration) -> bool:
    """Its main premise is entailed by a quote, and none is contradicted. All parts of a whole are main."""
    has_parts = candidate["combines"] is not None or "order" in candidate
    main = candidate["premises"][: None if has_parts else 1]
    return (
        bool(main)
        and all(is_quoted({**candidate, "premises": [premise]}, "entailed", calibration) for premise in main)
        and not is_contradicted(candidate, calibration)
    )
