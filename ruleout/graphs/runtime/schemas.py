"""What every strategy's graph takes and returns."""

from collections.abc import Sequence
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage
from langgraph.channels import BinaryOperatorAggregate, EphemeralValue, LastValue
from langgraph.graph import add_messages
from langgraph.managed import RemainingSteps
from typing_extensions import TypedDict  # The one that pydantic can make a JSON schema of, on Python 3.11.

from ruleout.graphs.runtime.migration import StoredCandidates, StoredProblem
from ruleout.nodes.state import Branch, State
from ruleout.question import Problem
from ruleout.result import Result
from ruleout.scoring.candidates import Candidates


class _StoredResult(LastValue[Any]):
    """Plain JSON in a checkpoint, where a class would need an allow-list, and a Result to whoever reads it."""

    def get(self) -> Result | None:
        stored = super().get()
        return stored and Result.model_validate(stored)


class _Conversation(BinaryOperatorAggregate[Any]):
    """Messages, absent until some are given: a caller with no conversation gets no reply."""

    def __init__(self, typ: Any, operator: Any = add_messages) -> None:
        super().__init__(Any, operator)

    def update(self, values: Sequence[Any]) -> bool:
        given = [value for value in values if value is not None]
        return super().update(given if self.is_available() or not given else [[], *given])


Messages = Annotated[list[AnyMessage], _Conversation]


class Input(TypedDict, total=False):
    """A question, or messages. The fields are ephemeral, or a thread's second question would inherit them."""

    question: Annotated[str, EphemeralValue]
    options: Annotated[list[str | dict[str, Any]] | dict[str, Any], EphemeralValue]
    context: Annotated[str | list[Any], EphemeralValue]
    kind: Annotated[str, EphemeralValue]
    id: Annotated[str, EphemeralValue]
    answer: Annotated[str | list[str], EphemeralValue]
    extra: Annotated[dict[str, Any], EphemeralValue]
    messages: Messages


class Run(State):
    """The state, with the channels that LangGraph keeps it in."""

    problem: Annotated[Problem, StoredProblem]
    candidates: Annotated[Candidates, StoredCandidates]
    remaining_steps: RemainingSteps


class BranchRun(Branch):
    problem: Annotated[Problem, StoredProblem]


class Output(TypedDict):
    """The result and, in a conversation, the messages."""

    result: Annotated[Result, _StoredResult]
    messages: NotRequired[Messages]
