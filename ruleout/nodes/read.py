"""The first node of every graph: checks the question and starts the run's state afresh."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from langgraph.types import Overwrite

from ruleout.nodes.state import Record, Tools, Update, counted
from ruleout.question import Question
from ruleout.records import Problem


async def read(given: Mapping[str, Any], tools: Tools) -> Update:
    question = Question.parse(given)
    problem = Problem(
        question=question.question,
        options=question.options,
        context=question.context,
        kind=question.kind,
        examples=tools.examples.shown_for(question),
    )
    await asyncio.to_thread(tools.prepare)
    tools.reasoner.check_readable(problem)
    record = Record(
        id=question.id, question=question.question, key=question.answer, extra=question.extra, started=time.time()
    )
    summary = f"a question with {counted(len(question.options), 'option')}" if question.options else "an open question"
    # Every key is set, or a thread's second question would inherit from its first.
    return {
        "record": record,
        "problem": problem,
        "negated": False,
        "passages": [],
        "wide": False,
        "round": 1,
        "budget": tools.settings.call_budget(len(question.options)),
        "moves": [],
        "run_off": None,
        "failure": None,
        "links": {},
        "replies": [],
        "chosen": [],
        "fallback": False,
        "result": None,
        "candidates": Overwrite({}),
        "step": {"summary": summary},
    }
