"""One call to a chat model, within the budgets and the concurrency limit, retried until its reply is usable."""

import json
import re
import threading
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables.config import ensure_config, merge_configs
from langgraph.constants import TAG_NOSTREAM
from pydantic import BaseModel

from ruleout.errors import CallError, ServiceError
from ruleout.models.budget import current_budget
from ruleout.models.chat.faults import UnreachableError, check_finish, fault_of
from ruleout.models.chat.providers import Provider, Request
from ruleout.models.chat.schemas import read_form, schema_of, sketch_of
from ruleout.models.meter import count_call, count_tokens, transcribe
from ruleout.services.pool import in_pool
from ruleout.services.retries import Halt, batch_halt, retried

T = TypeVar("T")
Form = TypeVar("Form", bound=BaseModel)


class Caller:
    def __init__(self, provider: Provider, system: str, concurrency: int) -> None:
        self._provider, self._concurrency = provider, concurrency
        self._opening: list[BaseMessage] = [SystemMessage(system)] if system else []
        self._halt = Halt()
        self._reached = False

    async def write(self, prompt: str, sample: bool) -> str:
        return await self._call(prompt, Request([], sample=sample), lambda reply: str(reply.text))

    async def fill(self, form: type[Form], prompt: str, logprobs: bool = False) -> tuple[Form, AIMessage]:
        """The prompt shows the form too, for servers that ignore a schema and models that take none."""
        prompt += f"\n\nReply with JSON only: {sketch_of(form)}"
        return await self._call(
            prompt, Request([], schema_of(form), logprobs), lambda reply: (read_form(form, reply), reply)
        )

    async def _call(self, prompt: str, wish: Request, read: Callable[[AIMessage], T]) -> T:
        request = replace(wish, messages=[*self._opening, HumanMessage(prompt)])
        halt, abandoned = batch_halt.get() or self._halt, threading.Event()

        async def attempt() -> T:
            reply = await in_pool(lambda: self._send(request, halt, abandoned), self._concurrency)
            transcribe(prompt, _written(reply))
            check_finish(reply)
            return read(reply)

        try:
            return await retried(attempt)
        except CallError as error:
            if isinstance(error.__cause__, UnreachableError) and not self._reached:
                raise ServiceError(f"Cannot reach {self._provider.name}; check the network and --base-url.") from None
            raise
        finally:
            abandoned.set()

    def _send(self, request: Request, halt: Halt, abandoned: threading.Event) -> AIMessage:
        """Runs in the pool."""
        provider, budget = self._provider, current_budget.get()
        expected = _most_tokens(request) if budget else 0
        with budget.reserved(expected) if budget else nullcontext() as longest_reply:
            if halt.reason:
                raise ServiceError(str(halt.reason))
            if abandoned.is_set():
                raise CallError("the call was cancelled")
            count_call()
            request = replace(
                request,
                schema=request.schema if provider.takes_schema else None,
                logprobs=request.logprobs and provider.gives_logprobs,
                longest_reply=longest_reply,
            )
            try:
                reply = provider.send(request, merge_configs(ensure_config(), {"tags": [TAG_NOSTREAM]}))
            except Exception as error:
                # OpenAI's client raises on a reply that was cut off or filtered, which is billed all the same.
                if billed := getattr(getattr(error, "completion", None), "usage", None):
                    count_tokens(billed.prompt_tokens or 0, billed.completion_tokens or 0)
                fault = fault_of(error, provider, request)
                if isinstance(fault, ServiceError):
                    halt.reason, self._halt = fault, Halt()  # A later run tries afresh.
                raise fault from None  # The cause may quote the key.
            self._reached = True
            if usage := reply.usage_metadata:
                count_tokens(usage["input_tokens"], usage["output_tokens"])
            elif budget:
                budget.charge(expected + _tokens_in(_written(reply)))
            return reply


def _written(reply: AIMessage) -> str:
    return json.dumps(reply.tool_calls[0]["args"]) if reply.tool_calls else str(reply.text)


def _most_tokens(request: Request) -> int:
    texts = [*(message.text for message in request.messages), json.dumps(request.schema)]
    return sum(_tokens_in(text) + 8 for text in texts)


def _tokens_in(text: str) -> int:
    """A high guess for any tokenizer: a token for three letters or spaces, and one for every other byte."""
    others = re.sub(r"[A-Za-z ]", "", text)
    return (len(text) - len(others)) // 3 + len(others.encode(errors="replace"))
