"""The first node of every graph: decides what the question is, and starts the run's state afresh."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from ruleout.errors import InputError
from ruleout.language.asking import asks_yes_or_no, split_message
from ruleout.language.cases import Thread, said
from ruleout.language.conversation import new_case
from ruleout.language.facts import read_facts
from ruleout.language.forms import asks_for_a_statement, read_form
from ruleout.language.grounding import asks_for_steps
from ruleout.language.messages import are_categories, is_a_quiz
from ruleout.language.negation import made_positive
from ruleout.language.quotes import Passage
from ruleout.language.sentences import count_words
from ruleout.language.situations import asks_for_a_diagnosis, asks_for_any, asks_which_case, kind_asked_about
from ruleout.language.wording import counted
from ruleout.models.routing import check_readable
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import Record, Update
from ruleout.question import LONGEST_CONTEXT, Problem, Question
from ruleout.retrieval.context import read_context
from ruleout.retrieval.tagging.intent import asks_which_fits
from ruleout.scoring.routing import VERY_MANY

_MOST_DESCRIBED = 12
_LONGEST_FACTS = 300
"""Words. A longer context is a document, not somebody's case."""


async def read(given: Mapping[str, Any], deps: Dependencies) -> Update:
    question, problem = await asyncio.to_thread(read_problem, given, deps)
    await asyncio.to_thread(deps.prepare)
    check_readable(deps.reasoner, problem)
    # A mended word comes from the documents, so the web must not hear it. Quiz items are taken as written.
    if deps.does_logic and not problem["options"] and deps.sources.web is None:
        problem["question"] = await asyncio.to_thread(deps.sources.corrected, problem["question"])
    # With fixed options the question is somebody's message, whose wording is data.
    may_negate = deps.does_logic and problem["form"] == "choice" and problem["kind"] != "order" and not deps.options
    may_negate = may_negate and not problem["is_message"]
    positive = made_positive(problem["question"]) if may_negate and not asks_yes_or_no(problem["question"]) else None
    problem["question"] = positive or problem["question"]
    if deps.does_logic and await asyncio.to_thread(_asks_what_fits, problem, deps):
        problem["asks_what_fits"] = True
        problem["form"] = problem["form"] if problem["options"] else "open"  # "Is there any help for me?"
    problem["own_case"] = deps.does_logic and _is_own_case(problem, deps)
    problem["among_statements"] = problem["form"] == "choice" and asks_for_a_statement(problem["question"])
    record = Record(
        id=question.id, question=question.question, key=question.answer, extra=question.extra, started=time.time()
    )
    summary = _in_words(problem) + (f", to find what does not answer: {positive}" if positive else "")
    # Every key is set, or a thread's second question would inherit from its first.
    return {
        "record": record,
        "problem": problem,
        "negated": positive is not None,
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
        "result": None,
        "candidates": {},
        "step": {"summary": summary},
    }


def read_problem(given: Mapping[str, Any], deps: Dependencies) -> tuple[Question, Problem]:
    """The checked question, and what a model may know of it. In a conversation, `thread` has what else was said."""
    fields = {name: value for name, value in given.items() if name not in ("thread", "history") and value is not None}
    thread: Thread = given.get("thread") or Thread(new_case(""))
    context, documents = read_context(fields.get("context", ""))
    fields["context"], documents = _with_statements(context, documents, thread, deps)
    question = Question.parse({"question": "", **fields, "options": fields.get("options") or deps.options})
    brought = question.full_options
    options = deps.fixed_options or brought
    if question.options != [option.text for option in options] or any(
        not own.is_plain and own != option for own, option in zip(brought, options, strict=True)
    ):
        raise InputError("The options were fixed when the graph was created, so a question cannot bring others.")
    return question, Problem(
        question=question.question,
        options=question.options,
        descriptions={option.text: option.description for option in options if option.description},
        option_examples={o.text: list(o.examples) for o in brought if o.examples and not deps.fixed_options},
        context=question.context,
        documents=documents,
        facts=_facts(question, context, thread, deps),
        kind=question.kind,
        form=read_form(question.question, question.options, question.kind),
        own_case=False,
        among_statements=False,
        is_message=is_message(question, bool(context.strip()), deps),
        examples=deps.examples.shown_for(question),
        history=given.get("history", ""),
    )


def _with_statements(
    context: Any, documents: list[Passage], thread: Thread, deps: Dependencies
) -> tuple[Any, list[Passage]]:
    """What the person stated in other turns joins the context, where it can be quoted."""
    if not isinstance(context, str):
        raise InputError("The context must be a text, a document or a list of them.")
    stated = "\n\n".join([*thread.background, *thread.case["earlier"], *thread.case["later"]])[-LONGEST_CONTEXT // 2 :]
    if not stated:
        return context, documents
    # A context may be a guide, and the statements would then read as the end of its last section.
    parts = documents or ([said("context", context)] if context.strip() and not deps.sources.searches else [])
    return f"{context}\n\n{stated}", parts and [*parts, said("conversation", stated)]


def is_message(question: Question, has_context: bool, deps: Dependencies) -> bool:
    """Options that are fixed, described or very many are categories, unless evidence is to decide among them."""
    is_a_choice = question.kind == "one" and read_form(question.question, question.options) == "choice"
    if not (deps.does_logic and is_a_choice) or has_context or deps.sources.searches:
        return False
    options = deps.fixed_options or question.full_options
    described = not all(option.is_plain for option in options)
    if not (described or are_categories(question.options)):
        return False
    if deps.fixed_options or any(option.examples for option in options):
        return True
    return (described or len(options) >= VERY_MANY) and not is_a_quiz(question.question, question.options)


def _facts(question: Question, context: str, thread: Thread, deps: Dependencies) -> list[Passage]:
    """`context` is the one that was given, without the conversation's statements."""
    beside = deps.sources.searches or any(option.description for option in deps.fixed_options or question.full_options)
    stated = [
        said("context", context.strip() if beside else ""),
        *(said("conversation", text) for text in thread.case["earlier"]),
        said("question", question.question),
        *(said("conversation", text) for text in thread.case["later"]),
    ]
    return [passage for passage in stated if passage["text"] and count_words(passage["text"]) <= _LONGEST_FACTS]


def _asks_what_fits(problem: Problem, deps: Dependencies) -> bool:
    """Whether the person gives facts, and asks which of the documents' faults or schemes they point to. It blocks."""
    question = problem["question"]
    if not (deps.sources.retrievers or problem["context"]) or not read_facts(problem["facts"]):
        return False
    if asks_for_steps(question):
        return False
    # The classifier needs the embedder, which a chat model with only a context does without.
    asks_it = asks_which_fits if deps.sources.retrievers else asks_which_case
    if problem["form"] == "yes_no":
        return not problem["options"] and asks_for_any(question) and asks_it(question)
    return problem["form"] != "statement" and asks_it(question)


def _is_own_case(problem: Problem, deps: Dependencies) -> bool:
    has_facts = bool(read_facts(problem["facts"]))
    if len(problem["descriptions"]) > 1:
        options = deps.options_of(problem)
        are_few = len(options) <= _MOST_DESCRIBED and not any(option.examples for option in options)
        # A ticket that asks why something happened is routed, and one that asks for the fault is tested.
        asked = split_message(problem["question"])[1]
        return are_few and has_facts and bool(asked) and asks_which_case(asked) and "why" not in asked.lower()
    if not (deps.sources.retrievers or (problem["context"] and has_facts and not deps.sources.searches)):
        return False
    if problem["form"] == "open":
        return has_facts and bool(problem.get("asks_what_fits") or kind_asked_about(problem["question"]))
    # A quiz's unfinished stem states nothing of anybody's case.
    only_a_stem = [fact["source"] for fact in problem["facts"]] == ["question"] and not split_message(
        problem["question"]
    )[1]
    if problem["form"] == "statement" or (only_a_stem and not deps.options and not problem["question"].endswith(".")):
        return False
    return problem["form"] == "yes_no" or has_facts or asks_for_a_diagnosis(problem["question"])


def _in_words(problem: Problem) -> str:
    if problem["is_message"]:
        return f"a message to route among {counted(len(problem['options']), 'option')}"
    if problem["form"] == "choice":
        return f"a question with {counted(len(problem['options']), 'option')}"
    return {"open": "an open question", "yes_no": "a yes-or-no question"}.get(problem["form"], f"a {problem['form']}")
