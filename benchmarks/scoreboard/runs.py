"""The ways to run a set: the strategies, and the default strategy with one step left out."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

from tqdm import tqdm

from benchmarks.scoreboard.items import Item, Set
from ruleout import InputError, Result, RuleoutError, ServiceError, create_eliminator
from ruleout.errors import ModelError
from ruleout.language.blocks import whole
from ruleout.language.conditions import Condition
from ruleout.language.quotes import quoted
from ruleout.retrieval.index import searched_text
from ruleout.retrieval.subjects import marks_of

_CONDITIONS = "ruleout.nodes.conditions"
_REASONER = "ruleout.models.embedded.reasoner.EmbeddedReasoner"


@dataclass(frozen=True)
class Run:
    settings: Mapping[str, Any] = field(default_factory=dict)
    patches: Mapping[str, Any] = field(default_factory=dict)
    """Dotted names and what replaces them. No setting leaves a step out, so these reach inside."""

    @property
    def embedded_only(self) -> bool:
        return any(name.startswith(_REASONER) for name in self.patches)


async def _no_preference(self, problem, candidates, passages):
    return [1 / len(candidates)] * len(candidates)


async def _no_inference(self, problem, candidate):
    return [f"{problem['question']} {candidate}"]


def _uncut(quotes, question):
    """All that is said of a candidate, as one condition."""
    words = " ".join(dict.fromkeys(map(quoted, quotes))).split()
    return [[Condition(" ".join(words[:150]), quotes[0])]] if quotes else []


def _uncut_marks(marks, are_symptoms):
    return _uncut([mark["origin"] for mark in marks], "")


def _only_found(seed, sources, problem):
    """The one passage that the question's own search found."""
    return [whole(seed)]


def _only_first_passage(subject, sources, problem):
    """What the first passage on a fault or scheme says of it, without the notes and the rules for all."""
    marks = marks_of(subject, sources, problem)
    own = [m["origin"]["passage"] for m in marks if subject["name"] in searched_text(m["origin"]["passage"])]
    return [mark for mark in marks if not own or mark["origin"]["passage"] == own[0]]


async def _no_search(*arguments, **keywords):
    return []


async def _no_verdict(self, claim, passages):
    return {"entailed": 0.0, "contradicted": 0.0, "quotes": []}


RUNS = {
    "ruleout": Run(),
    "fast": Run({"effort": "fast"}),
    **{name: Run({"strategy": name}) for name in ("rag", "cot", "direct", "self-consistency", "iep", "iep-cot")},
    "no-backtrack": Run({"max_rounds": 0}),
    "no-survey": Run(patches={f"{_REASONER}.compare": _no_preference}),
    "no-infer": Run(
        patches={
            f"{_REASONER}.state_premises": _no_inference,
            f"{_CONDITIONS}.conditions_of": _uncut,
            f"{_CONDITIONS}.requirements_from": _uncut_marks,
        }
    ),
    "no-gather": Run(
        patches={
            "ruleout.nodes.check.search_for_premise": _no_search,
            f"{_CONDITIONS}.section_around": _only_found,
            f"{_CONDITIONS}.marks_of": _only_first_passage,
        }
    ),
    "no-entail": Run(patches={f"{_REASONER}.judge": _no_verdict}),
}


async def run_set(
    chosen: Set, items: Sequence[Item], run: Run, models: Mapping[str, Any], in_flight: int
) -> list[dict[str, Any]]:
    """One record for each item, in the items' order."""
    groups = defaultdict(list)
    for item in items:
        groups[repr(item.settings)].append(item)
    results = {}
    with ExitStack() as stack:
        for name, replacement in run.patches.items():
            stack.enter_context(patch(name, replacement))
        progress = stack.enter_context(tqdm(total=len(items), delay=5, leave=False, disable=None))
        for group in groups.values():
            settings = {**group[0].settings, **models, **run.settings}
            async for item, result in (chosen.ask or ask)(group, settings, in_flight):
                results[item.id] = result
                progress.update()
    return [_record(chosen, item, results[item.id]) for item in items]


async def ask(items: Sequence[Item], settings: Mapping[str, Any], in_flight: int):
    """Yields each item with its result. A question that is refused, or that meets a bug, has the status `error`."""
    strategy = settings.get("strategy", "ruleout")
    questions = [
        {**item.question, "options": item.baseline_options}
        if item.baseline_options and strategy != "ruleout"
        else item.question
        for item in items
    ]
    graph = create_eliminator(**settings)
    outputs = graph.abatch_as_completed(questions, {"max_concurrency": in_flight}, return_exceptions=True)
    async for place, output in outputs:
        if isinstance(output, ServiceError | ModelError):
            raise output
        if not isinstance(output, Exception):
            yield items[place], output["result"]
            continue
        if not isinstance(output, RuleoutError):
            logging.getLogger(__name__).error("Item %s met a bug.", items[place].id, exc_info=output)
        error = str(output) if isinstance(output, InputError) else repr(output)
        question = questions[place]["question"]
        yield items[place], Result(question=question, strategy=strategy, model="", status="error", error=error)


def _record(chosen: Set, item: Item, result: Result) -> dict[str, Any]:
    return {
        "id": item.id,
        "question": item.question,
        "gold": item.gold,
        "marks": chosen.mark(item, result),
        "result": result.model_dump(mode="json"),
    }
