"""Prints the figures of a set's runs side by side, and single items for error analysis."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import Any

from benchmarks.scoreboard.items import Set
from ruleout.evals.statistics import paired

Record = dict[str, Any]


def figures(chosen: Set, records: Sequence[Record]) -> dict[str, str]:
    marks = [record["marks"] for record in records]
    usages = [record["result"].get("usage") or {} for record in records]
    own = dict.fromkeys(name for mark in marks for name in mark if name not in ("right", "answered"))
    return {
        "right": _figure([mark["right"] for mark in marks]),
        "answered and right": _figure([mark["answered"] and mark["right"] for mark in marks]),
        "answered and wrong": _figure([mark["answered"] and not mark["right"] for mark in marks]),
        "right among answered": _figure([mark["right"] for mark in marks if mark["answered"]]),
        **{name: _figure([mark[name] for mark in marks if mark.get(name) is not None]) for name in own},
        **(chosen.summarise(records) if chosen.summarise else {}),
        "refused or failed": str(sum(record["result"].get("status") == "error" for record in records)),
        "tokens an item": f"{fmean(u.get('input_tokens', 0) + u.get('output_tokens', 0) for u in usages):.0f}",
        "calls an item": f"{fmean(usage.get('calls', 0) for usage in usages):.1f}",
    }


def table(title: str, chosen: Set, runs: Mapping[str, Sequence[Record]]) -> str:
    """A Markdown table with a column for each run. Each later run is compared with the first, item by item."""
    columns = {name: figures(chosen, records) for name, records in runs.items()}
    first, *others = runs
    for name in others:
        change = paired(*([record["marks"]["right"] for record in runs[run]] for run in (name, first)))
        columns[name][f"{first} gains, loses, p"] = f"{change.gained}, {change.lost}, {change.p_value:.2g}"
    measures = dict.fromkeys(measure for column in columns.values() for measure in column)
    rows = [[title, *columns], *([name, *(column.get(name, "") for column in columns.values())] for name in measures)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def is_wrong(record: Record) -> bool:
    """Anything short of the ideal: wrong, or right only as a best guess."""
    marks = record["marks"]
    return not marks["right"] or any(value is False for name, value in marks.items() if "answered rightly" in name)


def describe(record: Record) -> str:
    marks, result = record["marks"], record["result"]
    status = " ".join(str(result[name]) for name in ("status", "unsure_reason", "form", "audit") if result.get(name))
    lines = [f"{record['id']}: {'right' if marks['right'] else 'WRONG'}, {status}"]
    lines += [f"  {name}: {_short(value, 600)}" for name, value in record["question"].items() if value]
    lines.append(f"  gold: {_short(record['gold'], 500)}")
    lines += [
        f"  {name}: {_short(result[name])}"
        for name in ("answer_text", "follow_up", "verdict", "error")
        if result.get(name)
    ]
    lines += [f"  first quote: {first['source']}: {_short(first['quote'])}" for first in result.get("evidence", [])[:1]]
    return "\n".join([*lines, *_candidates(result.get("candidates", []))])


def _candidates(candidates: Sequence[Record]) -> Iterator[str]:
    for candidate in sorted(candidates, key=lambda candidate: -candidate["probability"])[:6]:
        yield f"  {candidate['probability']:.2f} {candidate['outcome']}: {_short(candidate['text'], 120)}"
        for premise in candidate["premises"]:
            quote = "".join(f" <- {_short(first['quote'], 120)}" for first in premise["evidence"][:1])
            yield f"      {premise['verdict']} {premise['probability'] or 0:.2f}: {_short(premise['text'], 160)}{quote}"


def _figure(values: Sequence[bool | int]) -> str:
    if not values:
        return "-"
    if isinstance(values[0], bool):
        return f"{100 * fmean(values):.1f}% ({sum(values)}/{len(values)})"
    return f"{median(values):g}"


def _short(value: object, length: int = 240) -> str:
    text = str(value).replace("\n", " / ")
    return text if len(text) <= length else f"{text[: length - 1]}…"
