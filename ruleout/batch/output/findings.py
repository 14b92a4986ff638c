"""The cells that a spreadsheet of results adds to a question's row."""

from typing import NamedTuple

from ruleout.batch.output.grounds import Ground, grounds
from ruleout.batch.output.tasks import NOT_STATED, NOT_TAUGHT, task_of, why
from ruleout.batch.questions.bank import OUR_PREFIX
from ruleout.language import reasons, wording
from ruleout.result import Result


class Cells(NamedTuple):
    """What a person reads comes first, and the codes for programs last."""

    finding: str
    answer: str
    """As text, because the labels may be of a shuffle that the user never saw."""
    quote: str
    note: str
    source: str
    heading: str
    page: int | None
    status: str
    audit: str
    confidence: float | None


class Finding(NamedTuple):
    cells: Cells
    result: Result


HEADERS = [OUR_PREFIX + name for name in Cells._fields]


def finding(result: Result) -> Finding:
    found = grounds(result)
    # The nearest passage would pass for the reason if it stood in the quote's column.
    first = found[0].evidence if found and found[0].side != wording.NEAREST else None
    cells = Cells(
        finding=task_of(result).title,
        answer="" if wording.withholds_its_guess(result) else result.answer_text,
        quote=wording.quote(first) if first else "",
        note=result.error or "\n".join([*_doubts(result), *_reasons(found, first is not None, result)]),
        source=first.source if first else "",
        heading=first.heading if first else "",
        page=first.page if first else None,
        status="not_checked" if result.set_aside else result.status,
        audit=result.audit or "",
        confidence=None if result.confidence is None else round(result.confidence, 2),
    )
    return Finding(cells, result)


def _doubts(result: Result) -> list[str]:
    doubts = [why(result)]
    if result.status != "answered" and result.answer_text and not wording.withholds_its_guess(result):
        compared = {None: "", True: ", the same as the key", False: ", and differs from the key"}[result.correct]
        doubts.append(f"The answer is only a guess{compared}.")
    if result.key and result.audit != "agrees":
        doubts.append(f"The key is “{wording.key(result, labelled=False)}”.")
    if task_of(result) in (NOT_TAUGHT, NOT_STATED):  # A document that was skipped may have the answer.
        doubts += result.warnings[:3]
    return [" ".join(filter(None, doubts))] if any(doubts) else []


def _reasons(found: list[Ground], first_is_quoted: bool, result: Result) -> list[str]:
    if reasons.has_conditions(result):
        # A cell that began with a dash would have to be guarded as a formula.
        return [point.bulleted("•") for point in wording.situation(result, reasons.featured(result)[0])]
    lines = []
    for place, (side, evidence) in enumerate(found):
        if first_is_quoted and not place:
            lines += [f"The quote speaks {side[:1].lower()}{side[1:]}."] if side else []
        else:
            lines.append(f"{side}: {wording.cited(evidence)}" if evidence else f"{side}.")
    return lines
