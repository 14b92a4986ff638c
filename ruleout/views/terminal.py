"""A result as tables in the terminal. Colour only repeats what the words say."""

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ruleout.batch.output.tasks import task_of
from ruleout.language import reasons, wording
from ruleout.language.sentences import one_line
from ruleout.result import Candidate, Premise, Result
from ruleout.views import lanes
from ruleout.views.text import showable

_COLOURS = {"chosen": "green", "entailed": "green", "ruled_out": "red", "contradicted": "red"}
_FACTS_ACROSS = 4  # What fits 80 columns. More facts go into a further grid.


def print_result(result: Result, console: Console) -> None:
    def say(text: str, style: str = "") -> None:
        # In a pipe a line stays whole, for grep.
        console.print(_text(text, style), soft_wrap=not console.is_terminal)

    say(result.question, "bold")
    if reading := wording.reading(result):
        say(f"{reading}.", "dim")
    if result.kind == "order":
        for label, sentence in lanes.options_of(result).items():
            say(f"{label}. {sentence}")
    for table in _tables(result):
        console.print(table)
    if result.evidence and result.unsure_reason == "no_evidence":
        say(f"{wording.NEAREST}: {wording.cited(result.evidence[0])}", "italic")
    elif result.evidence and not reasons.has_conditions(result):
        say(f"Evidence: {wording.cited(result.evidence[0])}", "italic")
    first, *more = wording.headline(result).splitlines()
    for line in [first, *(f"  {line}" for line in more)]:
        style = "bold green" if result.status == "answered" else "bold yellow"
        console.print(Text(showable(line), style), soft_wrap=not console.is_terminal)
    if result.key is not None:
        say(f"Key: {wording.key(result).removesuffix('.')}. {task_of(result).title}.")
    say(". ".join(filter(None, [wording.confidence(result), lanes.cost_of(result)])) + ".", "dim")


def _tables(result: Result) -> list[Table]:
    if subject := reasons.sole_subject(result):
        return [_conditions(subject, result)]
    shown, rest = reasons.featured(result)
    if not shown or (reasons.is_open(result) and result.evidence and [c.outcome for c in shown] == ["chosen"]):
        return []
    grid = reasons.fact_grid(result)
    starts = range(0, len(grid.facts), _FACTS_ACROSS) if grid else ()
    return [_candidates(shown, rest, result), *(_grid(grid, start, result) for start in starts if grid)]


def _candidates(shown: list[Candidate], rest: list[Candidate], result: Result) -> Table:
    caption = f"And {wording.the_rest(rest)}; --html shows them all." if rest else None
    table = Table(box=box.SQUARE, show_lines=True, caption=caption, min_width=len(caption or ""))
    explained = any(candidate.premises for candidate in shown)
    table.add_column("Candidate", max_width=20 if explained else None, overflow="fold")
    table.add_column("Outcome", width=12, overflow="fold")
    if explained:
        title = "Conditions against facts" if result.form == "situation" else "Premises, verdicts and quotes"
        table.add_column(title, overflow="fold")
    for candidate in shown:
        name = " → ".join(candidate.order) or wording.name(candidate, result)
        outcome = _text(wording.outcome(candidate, result), _colour(candidate.outcome))
        standing = Group(outcome, _text(wording.percent(candidate.probability)))
        table.add_row(_text(name), standing, *([Group(*_why(candidate, result))] if explained else []))
    return table


def _conditions(subject: Candidate, result: Result) -> Table:
    table = Table(box=box.SQUARE)
    table.add_column(_text(f"Conditions for “{subject.text}”, against the facts"), overflow="fold")
    table.add_row(Group(*_why(subject, result)))
    return table


def _grid(grid: reasons.FactGrid, start: int, result: Result) -> Table:
    table, across = Table(box=box.SQUARE), slice(start, start + _FACTS_ACROSS)
    for title in ["Candidate", *(f"“{wording.quote(fact)}”" for fact in grid.facts[across]), "Unknown"]:
        table.add_column(_text(title), overflow="fold")
    for candidate, cells, unknown in grid.rows:
        verdicts = [reasons.cell_verdict(cell) if cell else "" for cell in cells[across]]
        marks = [_text(wording.HELD.get(verdict, ""), _colour(verdict)) for verdict in verdicts]
        table.add_row(_text(wording.name(candidate, result)), *marks, str(len(unknown) or ""))
    return table


def _why(candidate: Candidate, result: Result) -> list[RenderableType]:
    if result.form != "situation":
        return [line for premise in candidate.premises for line in _premise(premise, result)]
    return [
        Padding(_judged(line.verdict, line.lead, line.text), (0, 0, 0, 2 * line.depth))
        for line in wording.conditions(candidate, result)
    ]


def _premise(premise: Premise, result: Result) -> list[Text]:
    link = lanes.link_of(premise, result)
    statement = wording.statement(premise) + (f" ({link.fault})" if link and link.fault else "")
    lines = [_judged(premise.verdict, wording.verdict(premise, result), statement)]
    for asked in premise.sub_questions:
        lines.append(_text(f"{asked.question} {asked.answer} (answered by the {asked.answered_by})"))
        lines += [_text(wording.cited(evidence), "italic") for evidence in asked.evidence]
    # Sentences that were read and settled nothing would look like reasons.
    if premise.verdict != "unknown" and premise.evidence:
        lines.append(_text(wording.cited(premise.evidence[0]), "italic"))
        if more := len(premise.evidence) - 1:
            lines.append(_text(f"and {more} more in --json or --html", "dim"))
    return lines


def _judged(verdict: str | None, lead: str, text: str) -> Text:
    return Text.assemble((f"{lead}: ", _colour(verdict) if verdict else "dim"), _text(text))


def _colour(state: str) -> str:
    return _COLOURS.get(state, "yellow")


def _text(text: str, style: str = "") -> Text:
    """Users' text stays text: no markup, and no escape codes."""
    return Text(showable(one_line(text)), style)
