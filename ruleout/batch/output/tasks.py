"""What a result asks of the person who reads it. Summaries, pages and spreadsheets all count by this."""

from typing import NamedTuple

from ruleout.language import wording
from ruleout.result import Result


class Task(NamedTuple):
    code: str
    """For addresses and styles."""
    title: str
    one: str
    several: str
    """What follows a count."""

    def counted(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.several}"


CHANGE = Task("change", "Change this key", "key to change", "keys to change")
CHECK = Task("check", "Check by hand", "row to check", "rows to check")
ASK = Task("ask", "Ask for a fact", "needs a fact", "need a fact")
NOT_TAUGHT = Task("not-taught", "Not taught", "topic not taught", "topics not taught")
NOT_STATED = Task("not-stated", "Not stated", "not stated", "not stated")
NONE_FITS = Task("none-fits", "None fits", "where none fits", "where none fits")
ANSWERED = Task("answered", "Answered", "answered", "answered")
CONFIRMED = Task("confirmed", "Confirmed", "key confirmed", "keys confirmed")

TASKS = (CHANGE, CHECK, ASK, NOT_TAUGHT, NOT_STATED, NONE_FITS, ANSWERED, CONFIRMED)
"""The most urgent first."""
OF_AN_AUDIT = (CHANGE, CHECK, NOT_TAUGHT, CONFIRMED)
DONE = (ANSWERED, CONFIRMED)


def task_of(result: Result) -> Task:
    if result.audit:
        return {"disagrees": CHANGE, "not_covered": NOT_TAUGHT, "agrees": CONFIRMED}.get(result.audit, CHECK)
    if result.status == "answered":
        return ANSWERED
    if result.status == "none_survives":
        return NONE_FITS
    return {"needs_info": ASK, "no_evidence": NOT_STATED}.get(result.unsure_reason or "", CHECK)


def why(result: Result) -> str:
    """What the task's title leaves unsaid. Empty for a plain answer."""
    if result.audit == "several_hold":
        return "Quotes back more than one option."
    if result.audit == "disagrees" and result.status == "unsure":
        return "The evidence is against the key, but leaves the right answer in doubt."
    if result.status != "answered":
        return wording.doubt(result)
    return "The answer is not the key, but no quote backs it." if result.audit == "unsure" else ""
