"""Which results need a person, and how urgently."""

from ruleout.result import Result

NEED_A_PERSON = {
    "disagrees": "Key disagrees",
    "several_hold": "Several hold",
    "none_holds": "None holds",
    "unsure": "Unsure",
    "not_covered": "No evidence found",
    "not_checked": "Not checked",
}
FINDINGS = {**NEED_A_PERSON, "answered": "Answered", "agrees": "Key agrees"}
"""Most urgent first."""


def finding_of(result: Result) -> str:
    """The audit, or for a question without a key its nearest equivalent."""
    if result.audit:
        return result.audit
    if result.unsure_reason == "no_evidence":
        return "not_covered"
    if result.several_hold:
        return "several_hold"
    return {"none_survives": "none_holds", "error": "not_checked"}.get(result.status, result.status)
