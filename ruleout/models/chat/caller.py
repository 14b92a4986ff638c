"""One call to a chat model, within the budgets and at the shared pace, retried until its reply is usable."""

import json
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables.config import ensure_config, merge_configs
from langgraph.constants import TAG_NOSTREAM
from pydantic import BaseModel

from ruleout.errors import CallError, RuleoutError, ServiceError
from ruleout.models.budget import current_budget
from ruleout.models.chat.faults import CutOffError, RejectedError, UnreachableError, fault_of, timed_out
from ruleout.models.chat.providers import Provider, Request
from ruleout.models.chat.replies import answer_of, as_message, check_finish, check_prompt_was_read, written
from ruleout.models.chat.schemas import read_form, schema_of, sketch_of
from ruleout.models.meter import count_call, count_tokens, transcribe
from ruleout.services.connections import close_in_forked_child
from ruleout.services.retries import Send, Service, retried

T = TypeVar("T")
Form = TypeVar("Form", bound=BaseModel)

_REJECTIONS_BEFORE_A_PROBE = 3
_HARMLESS = "Is water wet?"


class Caller:
    def __init__(self, provider: Provider, concurrency: int) -> None:
        self._provider = provider
        self._service = Service(f"{provider.name} {provider.address}", concurrency, provider.timeout, timed_out)
        self._reached = False
        self._rejections = 0
        """Since the last reply."""

    async def write(self, system: str, prompt: str, sample: bool) -> str:
        return await self._call(Request(_messages(system, prompt), sample=sample), answer_of)

    async def fill(self, form: type[Form], system: str, prompt: str, logprobs: bool = False) -> tuple[Form, AIMessage]:
        """The prompt shows the form too, for servers that ignore a schema and models that take none."""
        request = Request(_messages(system, _with_sketch(prompt, schema_of(form))), schema_of(form), logprobs)
        return await self._call(request, lambda reply: (read_form(form, answer_of(reply)), reply))

    async def _call(self, request: Request, read: Callable[[AIMessage], T]) -> T:
        async def attempt() -> T:
            return read(await self._service.request(partial(self._exchange, request)))

        try:
            return await retried(attempt)
        except RejectedError as rejection:
            await self._stop_if_all_are_rejected(request, rejection)
            raise
        except CallError as error:
            if isinstance(error.__cause__, UnreachableError) and not self._reached:
                raise ServiceError(f"Cannot reach {self._provider.name}; check the network and --base-url.") from None
            raise

    async def _stop_if_all_are_rejected(self, request: Request, rejection: RejectedError) -> None:
        """Sends a harmless text in the same way. If that is rejected too, the fault is not one question's."""
        self._rejections += 1
        if self._rejections < _REJECTIONS_BEFORE_A_PROBE and rejection.status != 403:
            return
        self._rejections = 0
        probe = replace(request, messages=_messages("", _with_sketch(_HARMLESS, request.schema)))

        def send_probe(send: Send[AIMessage]) -> AIMessage:
            try:
                return self._exchange(probe, send)
            except RejectedError as again:
                provider = self._provider
                advice = f"; {provider.key_advice}" if again.status == 403 else ""
                raise ServiceError(
                    f"{provider.name} rejects every request, with HTTP {again.status}{advice}. It said: {again.said}."
                ) from None

        try:
            await self._service.request(send_probe)
        except CallError:
            return  # It has settled nothing, and the question's own rejection is reported.

    def _exchange(self, request: Request, send: Send[AIMessage]) -> AIMessage:
        """Runs in the pool."""
        provider, budget = self._provider, current_budget.get()
        prompt = request.messages[-1].text
        expected = _most_tokens(request) if budget else 0
        with budget.reserved(expected, *provider.reply_range) if budget else nullcontext() as left:
            request = replace(
                request,
                schema=request.schema if provider.takes_schema else None,
                logprobs=request.logprobs and provider.gives_logprobs,
                longest_reply=left and min(left, provider.highest_limit or left),
            )
            try:
                reply = send(partial(self._invoke, request, expected))
                self._reached, self._rejections = True, 0
                transcribe(prompt, written(reply))
                check_finish(reply)
            except CutOffError:
                if budget and left and request.longest_reply == left:
                    budget.require(left + expected)  # Another attempt would have even less room.
                raise
        check_prompt_was_read(reply, prompt)
        return reply

    def _invoke(self, request: Request, expected: int) -> AIMessage:
        """Counts the request and its tokens, even if the reply comes after its time-out."""
        model, config = self._provider.runnable(request), merge_configs(ensure_config(), {"tags": [TAG_NOSTREAM]})
        count_call()
        try:
            reply = as_message(model.invoke(request.messages, config))
        except RuleoutError:
            raise
        except Exception as error:
            # OpenAI's client raises on a reply that was cut off or filtered, which is billed all the same.
            if billed := getattr(getattr(error, "completion", None), "usage", None):
                count_tokens(billed.prompt_tokens or 0, billed.completion_tokens or 0)
            raise fault_of(error, self._provider, request) from None  # The cause may quote the key.
        finally:
            close_in_forked_child(self._provider.model)
        if usage := reply.usage_metadata:
            count_tokens(usage["input_tokens"], usage["output_tokens"])
        elif budget := current_budget.get():
            budget.charge(expected + _tokens_in(written(reply)))
        return reply


def _messages(system: str, prompt: str) -> list[BaseMessage]:
    return [SystemMessage(system), HumanMessage(prompt)] if system else [HumanMessage(prompt)]


def _with_sketch(prompt: str, schema: dict[str, object] | None) -> str:
    return f"{prompt}\n\nReply with JSON only: {sketch_of(schema)}" if schema else prompt


def _most_tokens(request: Request) -> int:
    texts = [*(message.text for message in request.messages), json.dumps(request.schema)]
    return sum(_tokens_in(text) + 8 for text in texts)


def _tokens_in(text: str) -> int:
    """A high guess for any tokenizer: a token for three letters or spaces, and one for every other byte."""
    others = re.sub(r"[A-Za-z ]", "", text)
    return (len(text) - len(others)) // 3 + len(others.encode(errors="replace"))
