"""Runs many questions through one graph, a bounded number at a time, here or on a Dask cluster."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from ruleout.batch.cluster.recipe import Recipe
from ruleout.batch.conditions import conditions
from ruleout.batch.questions import Row
from ruleout.batch.unanswered import unanswered
from ruleout.errors import InputError, ServiceError
from ruleout.graphs.eliminator import Graph, compile_graph
from ruleout.models.budget import Budgeted
from ruleout.models.choice import is_chat_model
from ruleout.nodes.dependencies import Dependencies
from ruleout.question import Question
from ruleout.result import Result
from ruleout.services.retries import Halt, batch_halt

_Answer = Callable[[Question], Awaitable[Result]]


def run_digest(rows: Sequence[Row], deps: Dependencies) -> str:
    """Changes with anything that could change a result. Call it after `tools.prepare()`."""
    digest = hashlib.sha256(json.dumps(list(conditions(deps).values())).encode())
    for row in rows:
        digest.update(json.dumps([row.line, row.fields]).encode())
    return digest.hexdigest()[:16]


async def run_rows(rows: Iterable[Row], deps: Dependencies, deliver: Callable[[Result], None]) -> None:
    """Delivers each result as it finishes. A bad row becomes an `error` result, and the others go on.

    When the token budget or a quota runs out, or the cluster fails, it raises ServiceError, and delivers no
    result that was cut short.
    """
    settings = deps.settings
    if settings.scheduler is None:
        # A question mostly has one hosted call in flight, and none while it searches.
        room = settings.concurrency * (2 if is_chat_model(deps.reasoner) else 1)
        await _run(rows, deps, deliver, partial(answer_here, compile_graph(deps), Halt()), lambda: room)
        return
    recipe, rows = Recipe.of(deps), iter(rows)
    if first := next(rows, None):  # A finished run needs no cluster.
        from ruleout.batch.cluster.client import open_cluster

        async with open_cluster(settings.scheduler, recipe, settings.concurrency) as cluster:
            await _run(chain([first], rows), deps, deliver, cluster.answer, cluster.room)


async def _run(
    rows: Iterable[Row], deps: Dependencies, deliver: Callable[[Result], None], answer: _Answer, room: Callable[[], int]
) -> None:
    budget = deps.reasoner.budget if isinstance(deps.reasoner, Budgeted) else None
    running: dict[asyncio.Task[Result], Row] = {}
    most_tokens = 0  # The most tokens that one question has taken.
    unfinished = False

    def has_room() -> bool:
        # Many questions that share the last tokens would all be cut short, and the run would keep nothing.
        affordable = not budget or 0 < most_tokens * (len(running) + 2) <= budget.limit - budget.spent
        return not running or (affordable and len(running) < room())

    async def collect() -> None:
        nonlocal most_tokens, unfinished
        finished, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
        for task in sorted(finished, key=lambda task: task.exception() is not None):
            result = task.result()
            result.line = running.pop(task).line
            # Where a server reports no usage, the first question's charge stands in for it.
            reported = result.usage.input_tokens + result.usage.output_tokens
            most_tokens = max(most_tokens, reported) or (budget.spent if budget else 0)
            if budget and budget.exhausted and _had_a_failure(result):
                unfinished = True
            else:
                deliver(result)

    try:
        for row in rows:
            while not has_room():
                await collect()
            if unfinished:
                break
            running[asyncio.create_task(_result(row, answer, deps))] = row
        while running:
            await collect()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if budget and unfinished:
        raise ServiceError(f"The budget of {budget.limit:,} tokens is spent (--max-total-tokens).")


async def answer_here(graph: Graph, halt: Halt, question: Question) -> Result:
    """Run it as a task of its own, whose context then keeps the batch's halt."""
    batch_halt.set(halt)
    result: Result = (await graph.ainvoke(question.model_dump()))["result"]
    return result


def _had_a_failure(result: Result) -> bool:
    return result.failed or result.unsure_reason == "budget_spent"


async def _result(row: Row, answer: _Answer, deps: Dependencies) -> Result:
    if isinstance(row.question, InputError):
        return unanswered(row, row.question, deps)
    try:
        return await answer(row.question)
    except InputError as error:
        return unanswered(row, error, deps)
