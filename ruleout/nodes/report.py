"""Writes a finished run's state as a Result."""

from ruleout import result as public
from ruleout.language.quotes import Quote, quoted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update
from ruleout.question import preamble
from ruleout.retrieval.pages import quote_place
from ruleout.scoring.audit import audit
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import CandidateState, PremiseState, failures, is_situation, stand_alone
from ruleout.scoring.decision import Decision, confidence_of, outcome_of
from ruleout.scoring.evidence import deciding_quotes
from ruleout.scoring.trace import usage_of
from ruleout.scoring.verdicts import for_and_against, statement, verdict_of

_MOST_WARNINGS = 20


def report(state: State, deps: Dependencies, decision: Decision) -> Update:
    problem, record, calibration = state["problem"], state["record"], deps.calibration
    candidates = state["candidates"]
    chosen = [candidates[label] for label in decision.labels]
    labels = chosen[0]["order"] if problem["kind"] == "order" and chosen else decision.labels
    messages = list(dict.fromkeys(failure["message"] for failure in failures(state)))
    summary = f"{decision.status}: {', '.join(decision.labels) or 'none'}"
    steps = [*state["steps"], {"node": "answer", "round": state["round"], "summary": summary}]
    result = public.Result(
        id=record["id"],
        question=record["question"],
        options=problem["options"],
        kind=problem["kind"],
        form="situation" if is_situation(state) else problem["form"],
        negated=state["negated"],
        strategy=deps.settings.strategy,
        model=deps.reasoner.name,
        status=decision.status,
        unsure_reason=decision.unsure_reason,
        follow_up=decision.follow_up,
        error=messages[0] if decision.status == "error" else None,
        warnings=_warnings(state, deps, messages),
        answer=labels,
        answer_text="; ".join(candidate["text"] for candidate in chosen),
        confidence=confidence_of(state, decision),
        calibrated=_is_calibrated(state, deps) and not messages,
        fallback=state["fallback"],
        key=record["key"],
        evidence=[evidence_of(quote) for quote in deciding_quotes(state, decision, calibration)],
        candidates=[_candidate(candidate, state, decision, calibration) for candidate in candidates.values()],
        steps=[public.Step.model_validate(step) for step in steps],
        usage=usage_of(state, record["started"]),
        extra=record["extra"],
    )
    result.audit = audit(result, needs_quotes=deps.sources.searches)
    return {"result": result.model_dump(mode="json"), "step": {"summary": summary}}


def _warnings(state: State, deps: Dependencies, messages: list[str]) -> list[str]:
    earlier = [step["failure"] for step in state["steps"] if "failure" in step]
    warnings = [*dict.fromkeys([*earlier, *messages]), *deps.sources.warnings]
    if not state["problem"]["is_message"] and any(option.examples for option in deps.options_of(state["problem"])):
        warnings.append("The options' examples were not used: they serve only to route a message, without evidence.")
    if state["fallback"]:
        warnings.insert(0, "The model's reply named no answer, so this one is a guess.")
    if differing := _unlike_the_fit(state, deps):
        warnings.insert(0, f"The calibration's promise does not hold: it was fitted with {differing}.")
    more = len(warnings) - _MOST_WARNINGS
    return warnings[:_MOST_WARNINGS] + ([f"There are {more} more warnings."] if more > 0 else [])


def _is_calibrated(state: State, deps: Dependencies) -> bool:
    """Only in the setting that the thresholds were fitted in."""
    problem, settings = state["problem"], deps.settings
    if deps.calibration.fit:
        fit = deps.policy(problem).fit(problem)
        return settings.strategy == "ruleout" and fit is not None and not _unlike_the_fit(state, deps)
    usual_run = settings.strategy == "ruleout" and settings.effort == "thorough" and not settings.self_ask
    usual_question = problem["kind"] == "one" and bool(problem["options"]) and not preamble(problem)
    usual_question = usual_question and not problem["is_message"]
    return deps.calibration.fitted and usual_run and usual_question and not (state["negated"] or stand_alone(state))


def _unlike_the_fit(state: State, deps: Dependencies) -> str:
    fit = deps.policy(state["problem"]).fit(state["problem"])
    fitted = fit.conditions if fit and deps.settings.strategy == "ruleout" else {}
    return ", ".join(f"{name}={value}" for name, value in fitted.items() if deps.fit_conditions.get(name) != value)


def _candidate(
    candidate: CandidateState, state: State, decision: Decision, calibration: Calibration
) -> public.Candidate:
    outcome, reason = outcome_of(candidate, state, decision, calibration)
    return public.Candidate(
        label=candidate["label"],
        text=candidate["text"],
        outcome=outcome,
        reason=reason,
        probability=candidate["probability"],
        premises=[_premise(premise, candidate["premises"], calibration) for premise in candidate["premises"]],
        order=candidate.get("order", []),
    )


def _premise(premise: PremiseState, siblings: list[PremiseState], calibration: Calibration) -> public.Premise:
    verdict, judgement = verdict_of(premise, calibration), premise["judgement"]
    entailed, contradicted = for_and_against(premise)
    probability = {"entailed": entailed, "contradicted": contradicted, "unknown": max(0.0, 1 - entailed - contradicted)}
    shared = sum(other.get("requirement") == premise.get("requirement") for other in siblings) > 1
    return public.Premise(
        text=statement(premise),
        verdict=verdict,
        denies=premise["text"] if premise["denied"] else None,
        origin=evidence_of(premise["origin"]) if "origin" in premise else None,
        any_of=premise.get("requirement") if shared else None,
        link=premise.get("link", []),
        probability=probability[verdict] if judgement else None,
        evidence=[evidence_of(quote) for quote in judgement["quotes"]] if judgement else [],
        sub_questions=[
            public.SubQuestion(
                question=asked["question"],
                answer=asked["answer"],
                answered_by="evidence" if asked["quotes"] else "model",
                evidence=[evidence_of(quote) for quote in asked["quotes"]],
            )
            for asked in premise["sub_questions"]
        ],
    )


def evidence_of(quote: Quote) -> public.Evidence:
    passage = quote["passage"]
    heading = {"heading": passage["heading"]} if passage["heading"] else {}
    page, metadata = quote_place(quote)
    return public.Evidence(
        source=passage["source"],
        page=page,
        quote=quoted(quote),
        heading=passage["heading"],
        metadata={**metadata, **heading},
        passage=passage["text"],
    )
