"""Writes a finished run's state as a Result."""

import math
import time
from typing import NamedTuple

from ruleout import result as public
from ruleout.language.quotes import Quote, quoted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.recalibrate import fit_for
from ruleout.nodes.state import Candidate, Premise, State, Update, failures
from ruleout.nodes.survey import stand_alone
from ruleout.retrieval.pages import quote_place
from ruleout.scoring.audit import audit
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.verdicts import for_and_against, is_quoted, is_supported, statement, verdict_of

_MOST_WARNINGS = 20


class Decision(NamedTuple):
    status: public.Status
    labels: list[str]
    unsure_reason: public.UnsureReason | None = None


def report(state: State, deps: Dependencies, decision: Decision) -> Update:
    problem, record, calibration = state["problem"], state["record"], deps.reasoner.calibration
    candidates = state["candidates"]
    chosen = [candidates[label] for label in decision.labels]
    labels = decision.labels[0].split("-") if problem["kind"] == "order" and chosen else decision.labels
    messages = list(dict.fromkeys(failure["message"] for failure in failures(state)))
    summary = f"{decision.status}: {', '.join(decision.labels) or 'none'}"
    steps = [*state["steps"], {"node": "answer", "round": state["round"], "summary": summary}]
    backed = {label for label, candidate in candidates.items() if is_supported(candidate, calibration)}
    result = public.Result(
        id=record["id"],
        question=record["question"],
        options=problem["options"],
        kind=problem["kind"],
        strategy=deps.settings.strategy,
        model=deps.reasoner.name,
        status=decision.status,
        unsure_reason=decision.unsure_reason,
        error=messages[0] if decision.status == "error" else None,
        warnings=_warnings(state, deps, messages),
        answer=labels,
        answer_text="; ".join(candidate["text"] for candidate in chosen),
        confidence=_confidence(state, decision),
        calibrated=_is_calibrated(state, deps) and not messages,
        fallback=state["fallback"],
        key=record["key"],
        candidates=[_candidate(candidate, state, decision, backed, calibration) for candidate in candidates.values()],
        steps=[public.Step.model_validate(step) for step in steps],
        usage=public.Usage(
            calls=sum(step["calls"] for step in state["steps"]),
            input_tokens=sum(step["input_tokens"] for step in state["steps"]),
            output_tokens=sum(step["output_tokens"] for step in state["steps"]),
            seconds=round(time.time() - record["started"], 3),
        ),
        extra=record["extra"],
    )
    result.audit = audit(result, needs_quotes=deps.sources.searches)
    return {"result": result.model_dump(mode="json"), "step": {"summary": summary}}


def _warnings(state: State, deps: Dependencies, messages: list[str]) -> list[str]:
    warnings = [*messages, *deps.sources.warnings]
    if state["fallback"]:
        warnings.insert(0, "The model's reply named no answer, so this one is a guess.")
    if differing := _unlike_the_fit(state, deps):
        warnings.insert(0, f"The calibration's promise does not hold: it was fitted with {differing}.")
    more = len(warnings) - _MOST_WARNINGS
    return warnings[:_MOST_WARNINGS] + ([f"There are {more} more warnings."] if more > 0 else [])


def _confidence(state: State, decision: Decision) -> float | None:
    candidates = state["candidates"]
    if decision.status == "error" or not candidates:
        return None
    if state["problem"]["kind"] != "all":
        return candidates[decision.labels[0]]["probability"]
    return math.prod(
        c["probability"] if label in decision.labels else 1 - c["probability"] for label, c in candidates.items()
    )


def _is_calibrated(state: State, deps: Dependencies) -> bool:
    """Only in the setting that the thresholds were fitted in."""
    problem, settings = state["problem"], deps.settings
    if deps.reasoner.calibration.fit:
        fit = fit_for(problem, deps.reasoner.calibration)
        return settings.strategy == "ruleout" and fit is not None and not _unlike_the_fit(state, deps)
    usual_run = settings.strategy == "ruleout" and settings.effort == "thorough" and not settings.self_ask
    usual_question = problem["kind"] == "one" and bool(problem["options"]) and not problem["examples"]
    return (
        deps.reasoner.calibration.fitted
        and usual_run
        and usual_question
        and not (state["negated"] or stand_alone(state))
    )


def _unlike_the_fit(state: State, deps: Dependencies) -> str:
    fit = fit_for(state["problem"], deps.reasoner.calibration)
    fitted = fit.conditions if fit and deps.settings.strategy == "ruleout" else {}
    return ", ".join(f"{name}={value}" for name, value in fitted.items() if deps.fit_conditions.get(name) != value)


def _candidate(
    candidate: Candidate, state: State, decision: Decision, backed: set[str], calibration: Calibration
) -> public.Candidate:
    outcome: public.Outcome = "open"
    reason: public.Reason | None = None
    if candidate["fallen"]:
        outcome, reason = "ruled_out", "outscored"
        standing = {label for label in backed if not state["candidates"][label]["fallen"]}
        evidence_backs_others = bool(standing) or state["problem"]["kind"] == "all"
        if is_quoted(candidate, "contradicted", calibration):
            reason = "contradicted"
        elif evidence_backs_others and is_quoted(candidate, "unknown", calibration):
            reason = "unsupported"
    elif decision.status == "answered" and candidate["label"] in decision.labels:
        outcome = "chosen"
    return public.Candidate(
        label=candidate["label"],
        text=candidate["text"],
        outcome=outcome,
        reason=reason,
        probability=candidate["probability"],
        premises=[_premise(premise, calibration) for premise in candidate["premises"]],
    )


def _premise(premise: Premise, calibration: Calibration) -> public.Premise:
    verdict, judgement = verdict_of(premise, calibration), premise["judgement"]
    entailed, contradicted = for_and_against(premise)
    probability = {"entailed": entailed, "contradicted": contradicted, "unknown": max(0.0, 1 - entailed - contradicted)}
    return public.Premise(
        text=statement(premise),
        verdict=verdict,
        probability=probability[verdict] if judgement else None,
        evidence=[_evidence(quote) for quote in judgement["quotes"]] if judgement else [],
        sub_questions=[
            public.SubQuestion(
                question=asked["question"],
                answer=asked["answer"],
                answered_by="evidence" if asked["quotes"] else "model",
                evidence=[_evidence(quote) for quote in asked["quotes"]],
            )
            for asked in premise["sub_questions"]
        ],
    )


def _evidence(quote: Quote) -> public.Evidence:
    passage = quote["passage"]
    heading = {"heading": passage["heading"]} if passage["heading"] else {}
    page, metadata = quote_place(quote)
    return public.Evidence(
        source=passage["source"],
        page=page,
        quote=quoted(quote),
        metadata={**metadata, **heading},
        passage=passage["text"],
    )
