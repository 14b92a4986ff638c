"""A result as a table in the terminal."""

import re

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from ruleout import wording
from ruleout.result import Candidate, Evidence, Premise, Result
from ruleout.sentences import one_line

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_COLOURS = {"chosen": "green", "entailed": "green", "ruled_out": "red", "contradicted": "red"}
_MOST_ROWS = 12


def print_result(result: Result, console: Console) -> None:
    console.print(_text(result.question, "bold"))
    if result.candidates:
        console.print(_table(result))
    console.print(_text(wording.headline(result), "bold green" if result.status == "answered" else "bold yellow"))
    cost = f"{result.usage.calls} model call{'' if result.usage.calls == 1 else 's'} in {result.usage.seconds:.1f} s"
    console.print(_text(". ".join(filter(None, [wording.confidence(result), cost])) + ".", "dim"))


def _table(result: Result) -> Table:
    best = sorted(result.candidates, key=lambda candidate: -candidate.probability)[:_MOST_ROWS]
    shown = [candidate for candidate in result.candidates if candidate in best or candidate.outcome != "ruled_out"]
    hidden = len(result.candidates) - len(shown)
    caption = f"{hidden} more were ruled out; --json lists them." if hidden else None
    table = Table(box=box.SQUARE, show_lines=True, caption=caption)
    table.add_column("Candidate", max_width=20, overflow="fold")
    table.add_column("Outcome", width=12, overflow="fold")
    explained = any(candidate.premises for candidate in shown)
    if explained:
        table.add_column("Premises, verdicts and quotes", overflow="fold")
    for candidate in shown:
        why = [Group(*(line for premise in candidate.premises for line in _premise(premise)))] if explained else []
        table.add_row(_text(f"{candidate.label}. {candidate.text}"), _outcome(candidate), *why)
    return table


def _outcome(candidate: Candidate) -> Group:
    outcome = _text(wording.outcome(candidate), _COLOURS.get(candidate.outcome, "yellow"))
    return Group(outcome, _text(wording.percent(candidate.probability)))


def _premise(premise: Premise) -> list[Text]:
    lines = [Text.assemble((f"{premise.verdict}: ", _COLOURS.get(premise.verdict, "yellow")), _text(premise.text))]
    for asked in premise.sub_questions:
        lines.append(_text(f"{asked.question} {asked.answer} (answered by the {asked.answered_by})"))
        lines += map(_quote, asked.evidence)
    # Sentences that were read and settled nothing would look like reasons.
    return lines + ([] if premise.verdict == "unknown" else [_quote(evidence) for evidence in premise.evidence])


def _quote(evidence: Evidence) -> Text:
    return _text(f"“{evidence.quote}” ({wording.place(evidence)})", "italic")


def _text(text: str, style: str = "") -> Text:
    """Users' text stays text: no markup, and no escape codes."""
    return Text(_CONTROL.sub("\N{REPLACEMENT CHARACTER}", one_line(text)), style)
