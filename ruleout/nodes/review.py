"""A person sees the outcome before it is given, and may veto, revive or add candidates."""

from dataclasses import replace
from typing import Any, Self

from langgraph.types import interrupt
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ruleout.errors import CallError, InputError, invalid
from ruleout.language.labels import label_of
from ruleout.models.comparison import compared, judged_on
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.report import report
from ruleout.nodes.state import State, Update, failed, standings_step
from ruleout.question import Question
from ruleout.retrieval.queries import search_for_options, search_for_run
from ruleout.scoring.candidates import Candidates, Standings, is_open, is_situation, new_candidate, ranked
from ruleout.scoring.decision import decide
from ruleout.scoring.fusion import pruned
from ruleout.scoring.priors import with_even_priors
from ruleout.scoring.review import Review, levelled, overruled, without_vetoed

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
    changes = _ask_reviewer(_draft(state, deps)["result"], state, deps)
    problem, candidates = state["problem"], state["candidates"]
    # A person's suggestion starts level with the model's favourite.
    proposed = max((candidate["proposed"] for candidate in candidates.values()), default=1.0)
    labels = [label_of(len(candidates) + place) for place in range(len(changes.add))]
    changed: Candidates = {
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
    decided = _decided(state)
    # As a first round, so that the earlier comparison has no say.
    field: Standings = {**without_vetoed(state, decided), "round": 1}
    if not field["candidates"]:
        return {"step": {"summary": "every candidate is vetoed"}}
    sources, passages = replace(deps.sources, web=None), state["passages"]  # The web has been asked already.
    try:
        if not is_open(state["problem"]):
            passages = await search_for_options(sources, field)
        elif added := [state["candidates"][label]["text"] for label in decided["added"]]:
            passages = await search_for_run(sources, " ".join([state["problem"]["question"], *added]), field)
        candidates = levelled(await compared(deps.reasoner, field, passages), state, decided)
    except CallError as error:
        return {**failed("compare the candidates", error), "candidates": with_even_priors(field)}
    priors = {label: candidate["prior"] for label, candidate in candidates.items()}
    step = {"summary": f"compared {', '.join(candidates)}", "probabilities": priors}
    return {"passages": passages, "candidates": candidates, "failure": None, "step": step}


async def settle(state: State, deps: Dependencies) -> Update:
    """Prunes once more, and the reviewer has the last word."""
    field = state if is_situation(state) else without_vetoed(state, _decided(state))
    scored = pruned(field, deps.policy(state["problem"])) if field["candidates"] else {}
    candidates = overruled(scored, state, _decided(state), deps.calibration)
    return {"candidates": candidates, "step": standings_step(state["candidates"], candidates)}


async def reorder(state: State, deps: Dependencies) -> Update:
    """Orders are not judged one by one, so only a new leader's quotes are still to find."""
    candidates, fault = overruled(state["candidates"], state, _decided(state), deps.calibration), {}
    reviewed: State = {**state, "candidates": candidates}
    if state["passages"]:
        leader = ranked(reviewed)[0]
        try:
            candidates[leader["label"]] = await judged_on(deps.reasoner, leader, state)
        except CallError as error:
            fault = failed("confirm the order", error)
    return {**fault, "candidates": candidates, "step": standings_step(state["candidates"], candidates)}


async def answer_as_reviewed(state: State, deps: Dependencies) -> Update:
    update = _draft(state, deps)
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


def _draft(state: State, deps: Dependencies) -> Update:
    return report(state, deps, decide(state, deps.policy(state["problem"])))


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
