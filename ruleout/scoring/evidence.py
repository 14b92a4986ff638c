"""Picks the quotes that a result rests on."""

from collections.abc import Sequence

from ruleout.language.blocks import whole
from ruleout.language.quotes import Quote, quoted
from ruleout.result import Verdict
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import CandidateState, Standings, is_situation, ranked
from ruleout.scoring.conditions import standing_of
from ruleout.scoring.decision import Decision
from ruleout.scoring.verdicts import verdict_of

_MOST_QUOTES = 3


def deciding_quotes(state: Standings, decision: Decision, calibration: Calibration) -> list[Quote]:
    """Best first: what backs the answer, then what tells against its rivals, and failing both, what was nearest."""
    candidates = sorted(ranked(state), key=lambda candidate: candidate["label"] not in decision.labels)
    if is_situation(state):
        found = [standing_of(candidate, calibration) for candidate in candidates]
        deciding = [
            needed
            for s in found
            for needed in (s.failed or (s.unknown if decision.follow_up else []) or s.held or s.unknown)
        ]
        quotes = [alternatives[0]["origin"] for alternatives in deciding if "origin" in alternatives[0]]
    else:
        leaders = [c for c in candidates if c["label"] in decision.labels]
        quotes = (
            [
                *_quotes(leaders, "entailed", calibration),
                *_quotes(candidates, "contradicted", calibration),
                *_quotes(candidates, "entailed", calibration),
            ]
            or _quotes(candidates, "unknown", calibration)
            or list(map(whole, state["passages"]))
        )
    return list({(quote["passage"]["source"], quoted(quote)): quote for quote in quotes}.values())[:_MOST_QUOTES]


def _quotes(candidates: Sequence[CandidateState], verdict: Verdict, calibration: Calibration) -> list[Quote]:
    premises = [p for candidate in candidates for p in candidate["premises"] if verdict_of(p, calibration) == verdict]
    return [quote for premise in premises if premise["judgement"] for quote in premise["judgement"]["quotes"]]
