"""How a result is put into words, the same in every view."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ruleout.language import reasons
from ruleout.language.labels import labels_for, yes_and_no
from ruleout.language.quoting import readable, run_together
from ruleout.language.sentences import one_line

if TYPE_CHECKING:
    from ruleout.result import Candidate, Evidence, Premise, Result, Verdict

HELD = {"entailed": "held", "contradicted": "failed", "unknown": "unknown"}
"""A condition's verdict."""
NEAREST = "Nearest passage, not an answer"

_DOUBTS = {
    "close_call": "it is a close call",
    "no_evidence": "the documents do not back any answer",
    "needs_info": "a fact is missing",
    "check_failed": "a check failed",
    "budget_spent": "the call budget is spent",
}
_DENIED = {"entailed": "false, as it must be", "contradicted": "true, but must be false", "unknown": "must be false"}
_FORMS = {
    "open": "an open question",
    "choice": "a choice of one option",
    "yes_no": "a yes-or-no question",
    "statement": "a statement that is true or false",
    "situation": "a situation, whose facts are tested against conditions",
}
_KINDS = {"all": "a choice of all that apply", "order": "sentences to put in order"}


class Point(NamedTuple):
    """A line of an outline."""

    depth: int
    lead: str
    text: str = ""
    verdict: Verdict | None = None

    def bulleted(self, bullet: str) -> str:
        return f"{'  ' * self.depth}{bullet} {self.lead}{': ' if self.text else ''}{self.text}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def percent(probability: float) -> str:
    """Never rounded to certainty."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def headline(result: Result) -> str:
    """The status, then the answer, the question to ask next or the best guess. An answer may take several lines."""
    if result.status == "answered":
        return f"Answer: {answer(result)}"
    return f"{doubt(result)} Best guess: {answer(result)}" if shows_a_guess(result) else doubt(result)


def doubt(result: Result) -> str:
    """Why there is no answer, with the question to ask next if there is one."""
    return " ".join(filter(None, [status(result), result.follow_up]))


def status(result: Result) -> str:
    if result.status == "error":
        return f"{'' if result.set_aside else 'Error: '}{result.error}"
    if result.status == "answered":
        return "Answer"
    if result.status == "none_survives":
        return "No candidate survives."
    if reasons.is_not_stated(result):
        return "Unsure: not stated in the documents."
    if result.unsure_reason == "no_evidence" and reasons.backed(result):
        return "Unsure: the documents do not settle it."
    return f"Unsure: {_DOUBTS[result.unsure_reason or 'close_call']}."


def shows_a_guess(result: Result) -> bool:
    return result.status == "unsure" and bool(result.answer) and not withholds_its_guess(result)


def withholds_its_guess(result: Result) -> bool:
    """Where a guess was made up, or would take the place of the question to ask."""
    return result.unsure_reason == "needs_info" or reasons.is_not_stated(result)


def has_labels(result: Result) -> bool:
    """Letters help only where the person gave the options."""
    return bool(result.options) and not yes_and_no(result.options)


def answer(result: Result) -> str:
    labels = ("-" if result.kind == "order" else ", ").join(result.answer)
    return f"{labels}. {result.answer_text}" if has_labels(result) and labels else result.answer_text or "none"


def key(result: Result, labelled: bool = True) -> str:
    """The user's key, spelt as the answer is."""
    if result.kind == "order":
        return "-".join(result.key or [])
    options = dict(zip(labels_for(len(result.options)), result.options, strict=True))
    names = {label: f"{label}. {text}" if labelled and has_labels(result) else text for label, text in options.items()}
    return "; ".join(names.get(part, part) for part in result.key or []) or "none"


def name(candidate: Candidate, result: Result) -> str:
    return f"{candidate.label}. {candidate.text}" if has_labels(result) else candidate.text


def confidence(result: Result) -> str:
    """Only an answer has one to show. Beside a doubt, the number would read as a second opinion."""
    if result.status != "answered" or result.confidence is None:
        return ""
    return f"Confidence {percent(result.confidence)}{'' if result.calibrated else ' (uncalibrated)'}"


def reading(result: Result) -> str:
    """How the question was read."""
    if result.form is None:
        return ""
    form = _KINDS.get(result.kind, _FORMS["choice"]) if result.form == "choice" else _FORMS[result.form]
    return f"Read as {form}{', asking for the odd one out' if result.negated else ''}"


def outcome(candidate: Candidate, result: Result) -> str:
    if candidate.outcome != "ruled_out":
        return candidate.outcome
    if candidate.reason == "outscored" and not reasons.was_checked(candidate):
        # Checking one side of a claim checks the other.
        two_sides = reasons.is_yes_or_no(result) or result.form == "statement"
        return "ruled out" if two_sides and any(map(reasons.was_checked, result.candidates)) else "not checked"
    # Only a reviewer's veto rules a candidate out without a reason.
    return f"ruled out: {candidate.reason or 'vetoed'}"


def the_rest(rest: list[Candidate]) -> str:
    return f"{len(rest)} more{'' if any(map(reasons.was_checked, rest)) else ', not checked'}"


def verdict(premise: Premise, result: Result) -> str:
    """To stand before `statement(premise)`. Where the premise denies that statement, it says so."""
    word = HELD[premise.verdict] if result.form == "situation" else premise.verdict
    if premise.denies is None:
        return word
    denial = _DENIED[premise.verdict]
    return f"{word} ({denial})" if word in HELD.values() else denial


def statement(premise: Premise) -> str:
    return " comes before ".join(premise.link) or premise.denies or premise.text


def place(evidence: Evidence) -> str:
    return evidence.source if evidence.page is None else f"{evidence.source}, page {evidence.page}"


def quote(evidence: Evidence) -> str:
    """Its words without markup. A list keeps its lines."""
    return readable(evidence.quote, evidence.source, evidence.passage)


def cited(evidence: Evidence) -> str:
    """The quote and where it stands, on one line."""
    where = " > ".join(filter(None, [place(evidence), evidence.heading]))
    return f"“{run_together(quote(evidence))}” ({one_line(where)})"


def conditions(candidate: Candidate, result: Result, depth: int = 0, failed_only: bool = False) -> list[Point]:
    """An outline: each rule's quote, then its conditions, each with the fact that settled it."""
    points, rule, fact_above = [], "", None
    for needed in reasons.requirements(candidate):
        if failed_only and needed.verdict != "contradicted":
            continue
        origins = " ".join(dict.fromkeys(cited(premise.origin) for premise in needed.premises if premise.origin))
        if origins and origins != rule:
            points.append(Point(depth, "Rule", origins))
        rule, inner = origins, depth + bool(origins)
        if len(needed.premises) > 1:
            points.append(Point(inner, HELD[needed.verdict], "one of these", needed.verdict))
            inner += 1
        for premise in needed.premises:
            fact = reasons.fact_of(premise)
            told = "" if not fact else " — the same fact" if fact == fact_above else f" — fact: {cited(fact)}"
            text, fact_above = one_line(statement(premise)) + told, fact
            points.append(Point(inner, verdict(premise, result), text, premise.verdict))
    return points


def situation(result: Result, candidates: list[Candidate]) -> list[Point]:
    """An outline of these candidates' conditions. One that is ruled out shows only those that it failed."""
    if subject := reasons.sole_subject(result):
        return [Point(0, f"Conditions for “{subject.text}”"), *conditions(subject, result, depth=1)]
    points = []
    for candidate in candidates:
        failed = candidate.outcome == "ruled_out" and bool(reasons.deciding(candidate, "contradicted"))
        points.append(Point(0, f"{one_line(name(candidate, result))} ({outcome(candidate, result)})"))
        points += conditions(candidate, result, depth=1, failed_only=failed)
    return points


def reply(result: Result) -> str:
    """For a chat or an agent. It leaves the guess out, because whoever passes it on may drop the doubt."""
    first = f"Answer: {run_together(answer(result))}" if result.status == "answered" else one_line(doubt(result))
    grid, listed = reasons.fact_grid(result), "\n".join(_candidates(result))
    notes = [f"{note}." for note in (confidence(result), reading(result) if result.negated else "") if note]
    notes += [one_line(warning) for warning in result.warnings if warning != result.error]
    parts = [first, _evidence(result, listed), _table(grid, result) if grid else "", listed, " ".join(notes)]
    return "\n\n".join(filter(None, parts))


def _evidence(result: Result, listed: str) -> str:
    if not result.evidence or (best := cited(result.evidence[0])) in listed:
        return ""
    return f"{NEAREST}: {best}" if result.unsure_reason == "no_evidence" else best


def _candidates(result: Result) -> list[str]:
    shown, rest = reasons.featured(result)
    if result.form == "situation":
        lines = [point.bulleted("-") for point in situation(result, shown)]
    else:
        # The answer to an open question stands above with its quote.
        said = reasons.is_open(result) and bool(result.evidence)
        lines = [_listed(candidate, result) for candidate in shown if not (said and candidate.outcome == "chosen")]
    return [*lines, f"- and {the_rest(rest)}"] if rest else lines


def _listed(candidate: Candidate, result: Result) -> str:
    line = f"- {run_together(name(candidate, result))} ({outcome(candidate, result)})"
    quotes = reasons.quotes(candidate, "contradicted" if candidate.outcome == "ruled_out" else "entailed")
    return f"{line} {cited(quotes[0])}" if quotes else line


def _table(grid: reasons.FactGrid, result: Result) -> str:
    """In Markdown, padded so that it can also be read as it is."""
    rows = [["Candidate", *(f"“{quote(fact)}”" for fact in grid.facts), "Unknown"]]
    for candidate, cells, unknown in grid.rows:
        verdicts = [HELD[reasons.cell_verdict(cell)] if cell else "" for cell in cells]
        rows.append([name(candidate, result), *verdicts, str(len(unknown) or "")])
    rows = [[one_line(cell).replace("|", "\\|") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
