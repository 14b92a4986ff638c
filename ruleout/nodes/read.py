"""The first node of every graph: checks the question and starts the run's state afresh."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from langchain_core.documents import Document
from langchain_core.messages import AnyMessage
from langgraph.types import Overwrite

from ruleout.errors import InputError
from ruleout.language.wording import counted
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.messages import asked_in, digests, earlier_turns, inside_a_parent_graph, left_over
from ruleout.nodes.state import Record, Update
from ruleout.question import Problem, Question


async def read(given: Mapping[str, Any], deps: Dependencies) -> Update:
    fields = {name: value for name, value in given.items() if name != "messages" and value is not None}
    question, conversation = await asyncio.to_thread(_asked, fields, given.get("messages"), deps)
    problem = problem_of(question, deps)
    problem["examples"] += conversation
    await asyncio.to_thread(deps.prepare)
    deps.reasoner.check_readable(problem)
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
        "budget": deps.settings.call_budget(len(question.options)),
        "moves": [],
        "run_off": None,
        "failure": None,
        "links": None,
        "replies": [],
        "chosen": [],
        "fallback": False,
        "review": None,
        "replying_to": digests(fields) if "messages" in given else None,
        "result": None,
        "candidates": Overwrite({}),
        "step": {"summary": summary},
    }


def question_of(fields: Mapping[str, Any], deps: Dependencies) -> Question:
    question = Question.parse({**fields, "options": fields.get("options") or deps.options})
    if deps.options and question.options != deps.options:
        raise InputError("The options were fixed when the graph was created, so a question cannot bring others.")
    return question


def problem_of(question: Question, deps: Dependencies) -> Problem:
    return Problem(
        question=question.question,
        options=question.options,
        context=question.context,
        kind=question.kind,
        examples=deps.examples.shown_for(question),
    )


def _asked(given: Mapping[str, Any], messages: list[AnyMessage] | None, deps: Dependencies) -> tuple[Question, str]:
    """The question, and if a message asked it, the turns that led up to it."""
    stale = left_over(messages, given) if messages and inside_a_parent_graph() else set()
    fields = {name: value for name, value in given.items() if name not in stale}
    if isinstance(parts := fields.get("context"), list | tuple):
        fields["context"] = "\n\n".join(
            part.page_content if isinstance(part, Document) else str(part) for part in parts
        )
    conversation = ""
    if not fields.get("question") and messages is not None:
        fields = asked_in(messages, {"options": deps.options, **fields})
        conversation = earlier_turns(messages, deps.reasoner.evidence_words // 3)
    fields.setdefault("question", "")
    try:
        return question_of(fields, deps), conversation
    except InputError:
        # In many a parent's state, `answer` is the last turn's output and no key at all.
        if not inside_a_parent_graph() or fields.pop("answer", None) is None:
            raise
        return question_of(fields, deps), conversation
