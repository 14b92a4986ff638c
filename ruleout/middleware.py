"""Checks the final answer of a `create_agent` agent. docs/verify.md says what a streaming caller sees."""

import asyncio
from collections.abc import Awaitable, Callable, Generator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, Literal, Unpack, get_args

from langchain_core.documents import Document
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langchain_core.messages.ai import add_usage
from langchain_core.runnables import RunnableLambda
from langgraph.constants import TAG_NOSTREAM

from ruleout.errors import InputError
from ruleout.graphs.verify import CheckKeywords, Verifier
from ruleout.language import findings
from ruleout.nodes.claims import TextInput
from ruleout.question import LONGEST_QUESTION
from ruleout.retrieval.tool_results import tool_documents
from ruleout.verification import Claim, Verification

try:
    from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'GroundingMiddleware needs the langchain extra; in ruleout\'s folder, run pip install ".[langchain]".',
        name=error.name,
    ) from error

OnFailure = Literal["flag", "block", "retry"]

BLOCKED = "I could not confirm my answer from the sources, so I am not giving it."
_RETRIES = "grounding_retries"
_FEEDBACK = (
    "Your answer was checked against the sources and was not sent.\n{findings}\n"
    "Answer the question again. State only what the sources say, and say so if they do not answer it. "
    "Do not mention this check."
)

_Steps = Generator[ModelRequest[Any] | TextInput, Any, ModelResponse[Any]]


class GroundingMiddleware(AgentMiddleware[Any, Any]):
    """Checks an agent's final answer against what its tools returned in that turn, or against given sources.

    The answer's `response_metadata["grounding"]` holds the outcome. One that is not grounded is passed on ("flag"),
    replaced by `blocked_message` ("block"), or sent back up to `max_retries` times and then blocked ("retry").
    """

    def __init__(
        self,
        on_failure: OnFailure = "flag",
        *,
        context: str | Document | Sequence[str | Document] | None = None,
        tool_results: bool | None = None,
        max_retries: int = 2,
        blocked_message: str = BLOCKED,
        on_check: Callable[[Verification], object] | None = None,
        **keywords: Unpack[CheckKeywords],
    ) -> None:
        if on_failure not in get_args(OnFailure):
            raise InputError(f"on_failure must be flag, block or retry, not {on_failure!r}.")
        if not isinstance(max_retries, int) or max_retries < 0:
            raise InputError(f"max_retries must be a whole number, 0 or more, not {max_retries!r}.")
        self._verifier = Verifier(**keywords)
        self._context = [] if context is None else list(context) if isinstance(context, list | tuple) else [context]
        has_sources = context is not None or self._verifier.deps.sources.searches
        if tool_results is False and not has_sources:
            raise InputError("With tool_results=False, give docs=, context=, retriever= or web=.")
        self._reads_tools = not has_sources if tool_results is None else tool_results
        self._withholds = on_failure != "flag"
        self._max_retries = max_retries if on_failure == "retry" else 0
        self._blocked_message, self._on_check = blocked_message, on_check

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        model, steps, outcome = self._unstreamed(handler), self._steps(request), None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as done:
                response: ModelResponse[Any] = done.value
                return response
            outcome = model.invoke(step) if isinstance(step, ModelRequest) else self._check(step)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        async def call(request: ModelRequest[Any]) -> ModelResponse[Any]:
            return await handler(request)

        model, steps, outcome = self._unstreamed(call), self._steps(request), None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as done:
                response: ModelResponse[Any] = done.value
                return response
            outcome = await (model.ainvoke(step) if isinstance(step, ModelRequest) else self._acheck(step))

    def _steps(self, request: ModelRequest[Any]) -> _Steps:
        """Yields each model call and check to be made, so that sync and async agents share the logic.

        All happens within one step of the agent, so a rejected draft enters neither its state nor a checkpoint.
        """
        if request.response_format is not None:
            raise InputError("GroundingMiddleware checks an answer's text, so the agent cannot have a response_format.")
        question, turn = _last_turn(request.state["messages"])
        context = [*self._context, *(tool_documents(turn) if self._reads_tools else [])]
        retries = max((message.response_metadata.get(_RETRIES, 0) for message in turn), default=0)
        usage = None
        while True:
            response: ModelResponse[Any] = yield request
            answer = response.result[-1]
            if not isinstance(answer, AIMessage):
                return response
            usage = add_usage(usage, answer.usage_metadata) if answer.usage_metadata else usage
            answer = answer.model_copy(update={"usage_metadata": usage})
            if answer.tool_calls:
                # The count has to outlast the tools' step, or an agent that searches again could retry for ever.
                return _ending_with(response, answer, {_RETRIES: retries} if retries else {})
            checked: Verification = yield TextInput(text=answer.text, question=question, context=context)
            if self._on_check:
                self._on_check(checked)
            if checked.grounded or not self._withholds or checked.failed or retries >= self._max_retries:
                break
            retries += 1
            feedback = HumanMessage(_FEEDBACK.format(findings=findings.reply(checked)))
            request = request.override(messages=[*request.messages, answer, feedback])
        blocked = self._withholds and not checked.grounded
        shown = {"grounded", "verdict"} if blocked else None  # The rest would give the draft away.
        outcome = {**checked.model_dump(mode="json", include=shown), "blocked": blocked, "retries": retries}
        if blocked:
            answer = AIMessage(self._blocked_message, name=answer.name, usage_metadata=usage)
        return _ending_with(response, answer, {"grounding": outcome})

    def _unstreamed(self, handler: Callable[[Any], Any]) -> RunnableLambda[Any, Any]:
        """Tokens cannot be taken back, so a draft that may be withheld is not streamed."""
        tags = [TAG_NOSTREAM] if self._withholds else []
        return RunnableLambda(handler, name="draft").with_config(tags=tags)  # type: ignore[return-value]

    def _check(self, given: TextInput) -> Verification:
        self._verifier.deps.prepare()
        try:
            return self._verifier.check(given)
        except InputError as error:
            return self._unchecked(given["text"], error)

    async def _acheck(self, given: TextInput) -> Verification:
        await asyncio.to_thread(self._verifier.deps.prepare)
        try:
            return await self._verifier.acheck(given)
        except InputError as error:
            return self._unchecked(given["text"], error)

    def _unchecked(self, text: str, error: InputError) -> Verification:
        """A fault in the set-up is raised by `prepare`. One in what a tool returned only fails this answer."""
        claim = Claim(text=text, start=0, end=len(text), statement=text, verdict="unknown", error=str(error))
        return Verification(text=text, model=self._verifier.deps.reasoner.name, claims=[claim])


def _last_turn(messages: Sequence[AnyMessage]) -> tuple[str, list[AnyMessage]]:
    """The person's last message, and all that came after it."""
    turn = list(takewhile(lambda message: not isinstance(message, HumanMessage), reversed(messages)))[::-1]
    return messages[-len(turn) - 1].text[-LONGEST_QUESTION:] if len(turn) < len(messages) else "", turn


def _ending_with(response: ModelResponse[Any], answer: AIMessage, metadata: dict[str, Any]) -> ModelResponse[Any]:
    noted = answer.model_copy(update={"response_metadata": {**answer.response_metadata, **metadata}})
    return replace(response, result=[*response.result[:-1], noted])
