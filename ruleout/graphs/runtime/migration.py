"""Brings the state in a checkpoint that 0.2 wrote up to date, as it is read."""

from operator import or_
from typing import Any

from langgraph.channels import BinaryOperatorAggregate, LastValue

from ruleout.language.conversation import HISTORY_OPENING
from ruleout.language.forms import asks_for_a_statement, read_form
from ruleout.question import plain_problem


class StoredProblem(LastValue[Any]):
    """0.2 stored no form, and kept a conversation's turns at the end of the examples."""

    def get(self) -> Any:
        stored = super().get()
        if "form" in stored:
            return stored
        examples, opening, turns = stored["examples"].partition(HISTORY_OPENING)
        return {
            **plain_problem(stored["question"], read_form(stored["question"], stored["options"], stored["kind"])),
            **stored,
            "among_statements": bool(stored["options"]) and asks_for_a_statement(stored["question"]),
            "examples": examples,
            "history": opening + turns,
        }


class StoredCandidates(BinaryOperatorAggregate[Any]):
    """Candidates by label, merged as branches report. 0.2 spelt an order in its label alone."""

    def __init__(self, typ: Any, operator: Any = or_) -> None:
        super().__init__(dict, operator)

    def get(self) -> Any:
        stored = super().get()
        return {label: {"order": label.split("-"), **c} if "-" in label else c for label, c in stored.items()}
