"""The few quotes that a person needs in order to act on a result, in a list of many."""

from typing import NamedTuple

from ruleout.language import reasons, wording
from ruleout.language.quoting import run_together
from ruleout.result import CONTENDER, Candidate, Evidence, Result, Verdict

_MOST_QUOTES = 4


class Ground(NamedTuple):
    side: str
    """What the quote speaks for or against. Empty where that is plainly the answer."""
    evidence: Evidence | None = None
    """None where `side` says that there is no quote."""


def at_stake(result: Result) -> list[Candidate]:
    """The candidates that stand or that the key names; if none stands, all of them."""
    shown, keyed = reasons.featured(result)[0], reasons.keyed(result)
    standing = [candidate for candidate in shown if candidate.outcome != "ruled_out"]
    return [candidate for candidate in shown if candidate in standing or candidate in keyed] if standing else shown


def grounds(result: Result) -> list[Ground]:
    """The deciding quote first. A key that is in doubt gets the evidence on it as well as that for its rival."""
    if result.status == "error":
        return []
    found = _by_quote(result)
    if result.evidence and result.unsure_reason == "no_evidence" and not found:
        found = [Ground(wording.NEAREST, result.evidence[0])]
    if result.status == "answered" and not found:
        return [Ground("The model's own judgement, with no quote")]
    if result.audit == "disagrees" and not any(_quote(c, "entailed", result) for c in reasons.keyed(result)):
        opposed = any(_quote(candidate, "contradicted", result) for candidate in reasons.keyed(result))
        found += [] if opposed or not result.key else [Ground("No quote was found for the key")]
    return found


def _by_quote(result: Result) -> list[Ground]:
    """One sentence often speaks for one candidate and against another, and is then given once."""
    keyed, plain = reasons.keyed(result), result.status == "answered" and result.correct is not False
    sides: dict[str, tuple[Evidence, list[str]]] = {}
    if result.evidence and result.unsure_reason != "no_evidence":
        sides[result.evidence[0].quote] = result.evidence[0], []
    for candidate, verdict in _claims(result):
        if evidence := _quote(candidate, verdict, result):
            whom = f"{'the key ' if candidate in keyed else ''}“{_named(candidate)}”"
            side = f"{'for' if verdict == 'entailed' else 'against'} {whom}"
            sides.setdefault(evidence.quote, (evidence, []))[1].append(side)
    if plain and result.kind == "one" and result.audit != "several_hold":
        return [Ground("", evidence) for evidence, _ in sides.values()][:1]
    joined = [(", and ".join(said), evidence) for evidence, said in sides.values()][:_MOST_QUOTES]
    return [Ground(side[:1].upper() + side[1:], evidence) for side, evidence in joined]


def _claims(result: Result) -> list[tuple[Candidate, Verdict]]:
    """What to look for a quote on, the most telling first."""
    leading, keyed = reasons.leading(result), reasons.keyed(result)
    if result.status == "none_survives":
        return [(candidate, "contradicted") for candidate in keyed or leading]
    contenders = sorted(reasons.backed(result), key=lambda candidate: -candidate.probability)
    in_doubt = result.status != "answered" or result.audit == "several_hold"
    rivals = [c for c in contenders if in_doubt and (c.outcome != "ruled_out" or c.probability >= CONTENDER)]
    claims: list[tuple[Candidate, Verdict]] = [(c, "entailed") for c in leading if c not in keyed]
    claims += [(c, "contradicted") for c in keyed if c not in leading]
    others = {candidate.label: candidate for candidate in [*keyed, *rivals] if (candidate, "entailed") not in claims}
    return claims + [(candidate, "entailed") for candidate in others.values()]


def _quote(candidate: Candidate, verdict: Verdict, result: Result) -> Evidence | None:
    """The deciding text if it is among the candidate's quotes, or else the first of them."""
    quotes = reasons.quotes(candidate, verdict)
    deciding = [quote for quote in quotes if result.evidence and quote.quote == result.evidence[0].quote]
    return next(iter(deciding or quotes), None)


def _named(candidate: Candidate) -> str:
    return "-".join(candidate.order) or run_together(candidate.text)
