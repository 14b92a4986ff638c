"""A result as a table in the terminal. Colour only repeats what the words say."""

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from ruleout.language import wording
from ruleout.language.sentences import one_line
from ruleout.result import Candidate, Evidence, Premise, Result
from ruleout.views import lanes
from ruleout.views.attention import FINDINGS
from ruleout.views.text import showable

_COLOURS = {"chosen": "green", "entailed": "green", "ruled_out": "red", "contradicted": "red"}


def print_result(result: Result, console: Console) -> None:
    def say(text: str, style: str = "") -> None:
        # In a pipe a line stays whole, for grep.
        console.print(_text(text, style), soft_wrap=not console.is_terminal)

    say(result.question, "bold")
    if result.kind == "order":
        for label, sentence in lanes.options_of(result).items():
            say(f"{label}. {sentence}")
    if result.candidates:
        console.print(_table(result))
    say(wording.headline(result), "bold green" if result.status == "answered" else "bold yellow")
    if result.key is not None:
        say(f"{FINDINGS[result.audit] if result.audit in ('agrees', 'disagrees') else 'Key'}: {lanes.key_of(result)}")
    say(". ".join(filter(None, [wording.confidence(result), lanes.cost_of(result)])) + ".", "dim")


def _table(result: Result) -> Table:
    shown, rest = lanes.featured(result)
    caption = f"And {len(rest)} more; --html shows them all." if rest else None
    table = Table(box=box.SQUARE, show_lines=True, caption=caption)
    explained = any(candidate.premises for candidate in shown)
    table.add_column("Candidate", max_width=20 if explained else None, overflow="fold")
    table.add_column("Outcome", width=12, overflow="fold")
    if explained:
        table.add_column("Premises, verdicts and quotes", overflow="fold")
    for candidate in shown:
        name = candidate.label if result.kind == "order" else f"{candidate.label}. {candidate.text}"
        why = Group(*(line for premise in candidate.premises for line in _premise(premise, result)))
        table.add_row(_text(name), _outcome(candidate), *([why] if explained else []))
    return table


def _outcome(candidate: Candidate) -> Group:
    outcome = _text(wording.outcome(candidate), _COLOURS.get(candidate.outcome, "yellow"))
    return Group(outcome, _text(wording.percent(candidate.probability)))


def _premise(premise: Premise, result: Result) -> list[Text]:
    statement = premise.text
    if link := lanes.link_of(premise, result):
        statement = f"{link.first} comes before {link.second}" + (f" ({link.fault})" if link.fault else "")
    lines = [Text.assemble((f"{premise.verdict}: ", _COLOURS.get(premise.verdict, "yellow")), _text(statement))]
    for asked in premise.sub_questions:
        lines.append(_text(f"{asked.question} {asked.answer} (answered by the {asked.answered_by})"))
        lines += map(_quote, asked.evidence)
    # Sentences that were read and settled nothing would look like reasons.
    if premise.verdict != "unknown" and premise.evidence:
        lines.append(_quote(premise.evidence[0]))
        if more := len(premise.evidence) - 1:
            lines.append(_text(f"and {more} more in --json or --html", "dim"))
    return lines


def _quote(evidence: Evidence) -> Text:
    return _text(f"“{evidence.quote}” ({wording.place(evidence)})", "italic")


def _text(text: str, style: str = "") -> Text:
    """Users' text stays text: no markup, and no escape codes."""
    return Text(showable(one_line(text)), style)
