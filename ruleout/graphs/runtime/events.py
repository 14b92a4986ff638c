"""What a run tells `stream_mode="custom"` as it goes: a candidate was checked, fell or was revived."""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

from langgraph.config import get_stream_writer

from ruleout.nodes.state import BranchReport
from ruleout.result import Verdict
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import CandidateState
from ruleout.scoring.verdicts import verdict_of


class Event(TypedDict):
    event: Literal["checked", "fell", "revived"]
    label: str
    text: str
    round: int
    verdicts: NotRequired[list[Verdict]]
    """Of a check: one for each premise."""
    failure: NotRequired[str | None]
    """Of a check: why it could not be finished."""


def announce_check(report: BranchReport, calibration: Calibration) -> None:
    for label, candidate in report["candidates"].items():
        event = Event(
            event="checked",
            label=label,
            text=candidate["text"],
            round=report["steps"][-1]["round"],
            verdicts=[verdict_of(premise, calibration) for premise in candidate["premises"]],
            failure=candidate["failure"]["message"] if candidate["failure"] else None,
        )
        get_stream_writer()(event)


def announce_changes(before: Mapping[str, CandidateState], after: Mapping[str, CandidateState], round: int) -> None:
    for label, candidate in after.items():
        if candidate["fallen"] != (label in before and before[label]["fallen"]):
            change: Literal["fell", "revived"] = "fell" if candidate["fallen"] else "revived"
            get_stream_writer()(Event(event=change, label=label, text=candidate["text"], round=round))
