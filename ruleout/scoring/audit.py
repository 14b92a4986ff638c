"""What a result says of the user's key."""

from ruleout.language.answers import agrees_with
from ruleout.result import Audit, Result

_CLEARLY_AHEAD = 2


def audit(result: Result, needs_quotes: bool) -> Audit | None:
    """With documents, nothing is said against a key without a quote."""
    if result.key is None:
        return None
    if result.status == "error":
        return "not_checked"
    if result.status == "none_survives":
        if result.key == []:
            return "agrees"
        refuted = any(candidate.is_quoted("contradicted") for candidate in result.candidates)
        return "none_holds" if refuted or not needs_quotes else "not_covered"
    if _key_lost_to_a_quote(result):
        return "disagrees"
    if result.unsure_reason == "no_evidence":
        return "not_covered"
    if result.several_hold:
        return "several_hold"
    if result.status == "unsure":
        return "unsure"
    if result.correct or (not result.options and any(agrees_with(result.answer_text, key) for key in result.key)):
        return "agrees"
    quoted = any(candidate.is_quoted("entailed") for candidate in result.candidates)
    return "disagrees" if quoted or not needs_quotes else "unsure"


def _key_lost_to_a_quote(result: Result) -> bool:
    """A run may be unsure which rival is right, and yet have shown that the key is not."""
    if result.kind != "one" or not result.options or result.failed:
        return False
    accepted = (candidate for candidate in result.candidates if candidate.label in (result.key or []))
    key = max(accepted, key=lambda candidate: (candidate.outcome != "ruled_out", candidate.probability))
    ahead = (
        c for c in result.candidates if c.outcome != "ruled_out" and c.probability > _CLEARLY_AHEAD * key.probability
    )
    unfounded = key.outcome == "ruled_out" or not key.is_quoted("entailed")
    return unfounded and any(rival.is_quoted("entailed") for rival in ahead)
