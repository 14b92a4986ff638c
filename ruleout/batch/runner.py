"""Runs many questions through one graph, a bounded number at a time."""

import asyncio
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version

from ruleout.errors import InputError
from ruleout.graphs.eliminator import Graph, compile_graph
from ruleout.nodes.state import Tools
from ruleout.question import Question
from ruleout.question_files import Row
from ruleout.result import Result


def run_digest(rows: Sequence[Row], tools: Tools) -> str:
    """Changes with anything that could change a result. Call it after `tools.prepare()`."""
    digest = hashlib.sha256()
    made_under = [
        version("ruleout"),
        tools.reasoner.name,
        tools.reasoner.prompts.digest,
        tools.reasoner.calibration.model_dump(),
        tools.settings.model_dump(exclude={"concurrency", "docs", "examples", "prompts"}),
        tools.library.digest,
        [example.model_dump() for example in tools.examples.worked],
    ]
    for part in (made_under, *([row.line, row.fields] for row in rows)):
        digest.update(json.dumps(part).encode())
    return digest.hexdigest()[:16]


async def run_rows(rows: Iterable[Row], tools: Tools, deliver: Callable[[Result], None]) -> None:
    """Delivers each result as it finishes. A bad row becomes an `error` result, and the others go on."""
    graph, waiting = compile_graph(tools), iter(rows)

    async def work() -> None:
        for row in waiting:
            result = await _answer(row, graph, tools)
            result.line = row.line
            deliver(result)

    workers = [asyncio.create_task(work()) for _ in range(tools.settings.concurrency)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()


async def _answer(row: Row, graph: Graph, tools: Tools) -> Result:
    if isinstance(row.question, InputError):
        return _error(row, row.question, tools)
    try:
        result: Result = (await graph.ainvoke(row.question.model_dump()))["result"]
    except InputError as error:
        return _error(row, error, tools)
    return result


def _error(row: Row, error: InputError, tools: Tools) -> Result:
    result = Result(
        question="",
        strategy=tools.settings.strategy,
        model=tools.reasoner.name,
        status="error",
        error=f"Line {row.line}: {error}",
    )
    if isinstance(asked := row.question, Question):
        result.id, result.question, result.options, result.kind = asked.id, asked.question, asked.options, asked.kind
        result.key, result.extra = asked.answer, asked.extra
    else:
        identifier, key = row.fields.get("id"), row.fields.get("answer")
        result.id = None if identifier is None else str(identifier)
        result.question = str(row.fields.get("question") or "")
        result.key = None if key is None else [str(part) for part in (key if isinstance(key, list) else [key])]
        result.extra = {name: value for name, value in row.fields.items() if name not in Question.model_fields}
    result.audit = None if result.key is None else "not_checked"
    return result
