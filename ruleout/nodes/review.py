"""A person sees the outcome before it is given, and may veto, revive or add candidates."""

from dataclasses import replace
from typing import Any, Self

from langgraph.types import interrupt
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ruleout.errors import CallError, InputError, invalid
from ruleout.language.labels import label_of
from ruleout.nodes.answer import answer
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.order import confirm
from ruleout.nodes.plan import is_open
from ruleout.nodes.prune import prune, standings
from ruleout.nodes.searching import search_for_run
from ruleout.nodes.state import Candidate, Review, State, Update, failed, new_candidate
from ruleout.nodes.survey import stand_alone, survey
from ruleout.question import Question
from ruleout.scoring.verdicts import is_contradicted, is_judged

_MOST_LATE_CHECKS = 12
_FORM = 'Resume with {"veto": [labels], "revive": [labels], "add": [texts]}, or with True to approve.'


class Changes(BaseModel):
    """What a reviewer changes. Empty lists approve the outcome."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    veto: list[str] = Field([], description="Labels of candidates to rule out.")
    revive: list[str] = Field([], description="Labels of ruled-out candidates to bring back.")
    add: list[str] = Field([], description="Texts of new candidates.")

    @model_validator(mode="before")
    @classmethod
    def _as_dict(cls, given: Any) -> Any:
        if given is not True and not isinstance(given, dict):
            raise InputError(f"A review cannot be {given!r:.60}.")
        return {} if given is True else given


async def review(state: State, deps: Dependencies) -> Update:
    changes = _ask_reviewer((await answer(state, deps))["result"], state, deps)
    problem, candidates = state["problem"], state["candidates"]
    # A person's suggestion starts level with the model's favourite.
    proposed = max((candidate["proposed"] for candidate in candidates.values()), default=1.0)
    labels = [label_of(len(candidates) + place) for place in range(len(changes.add))]
    changed: dict[str, Candidate] = {
        label: new_candidate(label, text, proposed) for label, text in zip(labels, changes.add, strict=True)
    }
    for label in changes.revive:
        changed[label] = {**candidates[label], "fallen": False, "proposed": proposed}
    for label in changes.veto:
        changed[label] = {**candidates[label], "fallen": True, "failure": None}
    if not changed:
        return {"step": {"summary": "approved"}}
    decided = Review(vetoed=changes.veto, revived=changes.revive, added=labels)
    options = [*problem["options"], *changes.add] if problem["options"] else []
    return {
        "review": decided,
        "candidates": changed,
        "problem": {**problem, "options": options},
        "budget": deps.settings.call_budget(len(candidates) + len(labels)),
        "round": state["round"] + 1,
        "run_off": None,
        "step": {"summary": _in_words(decided)},
    }


async def reconsider(state: State, deps: Dependencies) -> Update:
    """Compares the candidates afresh, now without the vetoed and with the added."""
    field, decided = _without_vetoed(state), _decided(state)
    if not field["candidates"]:
        return {"step": {"summary": "every candidate is vetoed"}}
    if is_open(state["problem"]) and decided["added"]:
        texts = [state["candidates"][label]["text"] for label in decided["added"]]
        try:
            field["passages"] = await search_for_run(" ".join([state["problem"]["question"], *texts]), state, deps)
        except CallError as error:
            return failed("search for the added answers", error)
    # As a first round, so that the earlier comparison has no say; the web has been asked already.
    update = await survey({**field, "round": 1}, replace(deps, sources=replace(deps.sources, web=None)))
    compared = update["candidates"]
    level = 0.5 if stand_alone(state) else max(candidate["prior"] for candidate in compared.values())
    for label in compared.keys() & decided["revived"]:
        compared[label]["prior"] = max(compared[label]["prior"], level)
    return update


def to_check_again(state: State) -> list[Candidate]:
    """Those that the reviewer put forward, and the likeliest of those that have had no verdict yet."""
    decided = _decided(state)
    plain = [c for c in state["candidates"].values() if c["combines"] is None and c["label"] not in decided["vetoed"]]
    likeliest = sorted(plain, key=lambda candidate: -candidate["prior"])[:_MOST_LATE_CHECKS]
    put_forward = [*decided["revived"], *decided["added"]]
    return [c for c in plain if c["label"] in put_forward or (c in likeliest and not is_judged(c))]


async def settle(state: State, deps: Dependencies) -> Update:
    """Prunes once more, and the reviewer has the last word."""
    field = _without_vetoed(state)
    pruned = (await prune(field, deps))["candidates"] if field["candidates"] else {}
    candidates = _overruled(pruned, state, deps)
    return {"candidates": candidates, "step": standings(state["candidates"], candidates)}


async def reorder(state: State, deps: Dependencies) -> Update:
    """Orders are not judged one by one, so only a new leader's quotes are still to find."""
    candidates = _overruled(state["candidates"], state, deps)
    confirmed = await confirm({**state, "candidates": candidates}, deps) if state["passages"] else {}
    candidates |= confirmed.get("candidates", {})
    return {**confirmed, "candidates": candidates, "step": standings(state["candidates"], candidates)}


async def answer_as_reviewed(state: State, deps: Dependencies) -> Update:
    update = await answer(state, deps)
    if (decided := state["review"]) is None:
        return update
    result = update["result"]
    result["calibrated"] = False
    result["warnings"].insert(0, f"The reviewer {_in_words(decided)}.")
    for candidate in result["candidates"]:
        if candidate["label"] in decided["vetoed"]:
            candidate["reason"] = None
    if state["candidates"].keys() <= set(decided["vetoed"]):
        result |= {"answer": [], "answer_text": "", "confidence": None}
    return update


def _ask_reviewer(draft: dict[str, Any], state: State, deps: Dependencies) -> Changes:
    # LangGraph stores a resume value only once it fits this schema, so a mistake can be put right.
    class Decision(Changes):
        @model_validator(mode="after")
        def _fits_the_candidates(self) -> Self:
            self.veto, self.revive = (list(dict.fromkeys(map(str.upper, named))) for named in (self.veto, self.revive))
            _check(self, state, deps)
            return self

    try:
        return interrupt(draft, response_schema=Decision)
    except ValidationError as error:
        mistake = InputError(f"{invalid(error)} {_FORM}")
        vars(mistake).update(vars(error))  # LangGraph's mark of a bad resume value, which no tool node swallows.
        raise mistake from None


def _check(changes: Changes, state: State, deps: Dependencies) -> None:
    problem, candidates = state["problem"], state["candidates"]
    for label in [*changes.veto, *changes.revive]:
        if label not in candidates:
            raise InputError(f"There is no candidate {label[:40]!r}; the labels are {', '.join(candidates) or 'none'}.")
        if label in changes.veto and label in changes.revive:
            raise InputError(f"{label} cannot be both vetoed and revived.")
    if not changes.add:
        return
    if problem["kind"] == "order":
        raise InputError("Candidates cannot be added to a question of kind order.")
    if "" in changes.add:
        raise InputError("An added candidate is empty.")
    if len(texts := [*(candidate["text"] for candidate in candidates.values()), *changes.add]) > 1:
        Question.parse({"question": problem["question"], "options": texts})
    deps.reasoner.check_readable({**problem, "options": texts})


def _decided(state: State) -> Review:
    assert state["review"] is not None, "the graph comes here only after a change"
    return state["review"]


def _in_words(decided: Review) -> str:
    changes = {"vetoed": decided["vetoed"], "revived": decided["revived"], "added": decided["added"]}
    return "; ".join(f"{verb} {', '.join(labels)}" for verb, labels in changes.items() if labels)


def _without_vetoed(state: State) -> State:
    """Where options stand alone they stay: a vetoed A is still a part of "both A and B"."""
    dropped = [] if stand_alone(state) else _decided(state)["vetoed"]
    return {**state, "candidates": {label: c for label, c in state["candidates"].items() if label not in dropped}}


def _overruled(scored: dict[str, Candidate], state: State, deps: Dependencies) -> dict[str, Candidate]:
    """Probabilities given that the vetoed are wrong. One that fell only in their shadow stands again."""
    decided, calibration = _decided(state), deps.reasoner.calibration
    kept = {label: candidate for label, candidate in scored.items() if label not in decided["vetoed"]}
    freed = sum(scored[label]["probability"] for label in scored.keys() - kept.keys())
    left = 1.0 if state["problem"]["kind"] == "all" else max(1 - freed, sum(c["probability"] for c in kept.values()))
    overruled: dict[str, Candidate] = {
        label: {**state["candidates"][label], "probability": 0.0, "fallen": True} for label in decided["vetoed"]
    }
    for label, candidate in kept.items():
        probability = candidate["probability"] / (left or 1)
        # Every order but the leading one breaks a link, so that cannot count against it now.
        refuted = is_contradicted(candidate, calibration) and state["problem"]["kind"] != "order"
        recovers = probability >= calibration.fall_below and not refuted
        fallen = candidate["fallen"] and not recovers and label not in decided["revived"]
        overruled[label] = {**candidate, "probability": probability, "fallen": fallen}
    return {label: overruled[label] for label in state["candidates"]}
