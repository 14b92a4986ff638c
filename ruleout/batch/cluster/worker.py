"""What runs on a Dask worker. Expected errors are returned, since Dask would log a raised one as a crash."""

from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from distributed import secede

from ruleout.batch.cluster.recipe import Recipe
from ruleout.batch.runner import answer_here
from ruleout.errors import RuleoutError
from ruleout.graphs.eliminator import Graph, compile_graph
from ruleout.graphs.runtime.background import in_background
from ruleout.models.meter import current_transcript
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Question
from ruleout.result import Result
from ruleout.services.retries import Halt


class Refusal(NamedTuple):
    """Why this worker can have no part in the run."""

    reason: str


class Reply(NamedTuple):
    outcome: Result | RuleoutError
    exchanges: list[tuple[str, str]]
    """Prompts and replies, if they were asked for."""


@dataclass
class _Run:
    deps: Dependencies
    graph: Graph
    documents: str
    halt: Halt = field(default_factory=Halt)
    under_way: set[Future[Any]] = field(default_factory=set)


_runs: dict[str, _Run] = {}


def join(recipe: Recipe) -> Refusal | None:
    """The model and the index belong to the process, so a later run finds them loaded."""
    try:
        deps = recipe.make_dependencies()
        deps.sources.prepare()
        recipe.check(deps)
        deps.prepare()
    except RuleoutError as error:
        return Refusal(str(error))
    _runs[recipe.run] = _Run(deps, compile_graph(deps), recipe.conditions["documents"])
    return None


def answer(run_id: str, question: Question, keep_raw: bool) -> Reply | Refusal | None:
    """None where the run is over, or this process has replaced the one that joined it."""
    if (run := _runs.get(run_id)) is None:
        return None
    # This thread only waits. Outside the worker's pool, it lets more questions in to share the model's batches.
    secede()  # type: ignore[no-untyped-call]
    exchanges: list[tuple[str, str]] = []
    token = current_transcript.set((lambda prompt, reply: exchanges.append((prompt, reply))) if keep_raw else None)
    try:
        with in_background(answer_here(run.graph, run.halt, question)) as work:
            run.under_way.add(work)
            work.add_done_callback(run.under_way.discard)
            outcome: Result | RuleoutError = work.result()
    except RuleoutError as error:
        outcome = error
    except CancelledError:
        return None
    finally:
        current_transcript.reset(token)
    if run.deps.sources.digest != run.documents:  # The index follows edits.
        return Refusal("Its documents have changed since the run began.")
    return Reply(outcome, exchanges)


def leave(run_id: str) -> None:
    """Dask cannot stop a task that has begun, and a hosted model's calls cost money."""
    if run := _runs.pop(run_id, None):
        for work in list(run.under_way):
            work.cancel()
