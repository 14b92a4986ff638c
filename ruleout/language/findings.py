"""A checked text's verdicts in words, the same in every view."""

from collections import Counter
from typing import TYPE_CHECKING

from ruleout.language.sentences import one_line
from ruleout.language.wording import cited, counted

if TYPE_CHECKING:
    from ruleout.verification import Claim, Verification

_MOST_LISTED = 30


def verdict(claim: "Claim") -> str:
    return "not checked" if claim.error else claim.verdict


def headline(checked: "Verification") -> str:
    if not checked.claims:
        return "Grounded: the text claims nothing."
    counts = Counter(map(verdict, checked.claims))
    parts = [
        f"{counts[name]} {name}" for name in ("contradicted", "unknown", "not checked", "entailed") if counts[name]
    ]
    status = "Grounded" if checked.grounded else "Not grounded"
    return f"{status}. Of {counted(len(checked.claims), 'claim')}: {', '.join(parts)}."


def reasons(claim: "Claim") -> list[str]:
    """Why it has its verdict. Sentences that settled nothing are left out, since they would look like reasons."""
    quotes = [] if claim.verdict == "unknown" else [cited(evidence) for evidence in claim.evidence[:1]]
    return [*filter(None, [claim.error or claim.note]), *quotes]


def reply(checked: "Verification") -> str:
    """For an agent: the headline, then each claim that is not entailed."""
    failed = [claim for claim in checked.claims if claim.verdict != "entailed"]
    lines = [
        f"- {verdict(claim)}: “{one_line(claim.text)}” {' '.join(reasons(claim)) or 'The sources do not say so.'}"
        for claim in failed[:_MOST_LISTED]
    ]
    more = [f"And {len(failed) - _MOST_LISTED} more."] if len(failed) > _MOST_LISTED else []
    return "\n".join([headline(checked), *lines, *more, *map(one_line, checked.warnings)])
