"""Everyday questions, mostly without options, on a company handbook and on a short staff guide."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.scoreboard.items import Item, Marks, Part, Set, alternate, pick, read_lines
from benchmarks.scoreboard.marks import among, basic, first_quote, holds, holds_any, words
from ruleout import Result

_EXACT = (["yes"], ["no"], ["true"], ["false"])


def handbook(data: Path) -> Iterator[Item]:
    """Split by the page that answers. An unanswerable question has none, so those take turns."""
    rows = read_lines((folder := data / "handbook") / "questions.jsonl")
    parts = alternate(row["source"] for row in rows if "source" in row)
    parts |= alternate(row["id"] for row in rows if "source" not in row)
    return (_item(row, parts[row.get("source", row["id"])], folder) for row in rows)


def everyday(data: Path) -> Iterator[Item]:
    """Each of these shows a known fault, so none is held out."""
    folder = data.resolve().parent / "cases/everyday"
    return (_item(row, "tune", folder) for row in read_lines(folder / "questions.jsonl"))


def mark(item: Item, result: Result) -> Marks:
    gold, answered = item.gold, result.status == "answered"
    answerable = not gold.get("unanswerable")
    marks = basic(result, _matches(result.answer_text, gold) if answerable else not answered)
    exact = any(words(phrase) in _EXACT for phrase in gold["answer"])
    rightly = answered and marks["right"]
    return {
        **marks,
        "answerable: answered rightly": among(answerable, rightly),
        "yes or no: answered rightly": among(exact, rightly),
        "open: answered rightly": among(answerable and not exact, rightly),
        "unanswerable: answered": among(not answerable, answered),
        # A whole passage holds the phrase too. This shows whether right answers are passages.
        "median words in a right open answer": among(rightly and not exact, len(result.answer_text.split())),
        **(first_quote(result, gold["evidence"]) if "evidence" in gold else {}),
    }


def _matches(reply: str, gold: dict) -> bool:
    if exact := [words(phrase) for phrase in gold["answer"] if words(phrase) in _EXACT]:
        return words(reply) in exact
    whole_list = "all_of" in gold and all(holds(reply, phrase) for phrase in gold["all_of"])
    return whole_list or holds_any(reply, gold["answer"])


def _item(row: dict, part: Part, folder: Path) -> Item:
    accepted = row.get("answer", [])
    gold = {"answer": [accepted] if isinstance(accepted, str) else accepted}
    gold |= pick(row, "all_of", "unanswerable", "category", "source", "evidence")
    return Item(row["id"], part, pick(row, "question", "options"), gold, {"docs": folder / "docs"})


SETS = {"handbook": Set(handbook, mark), "everyday": Set(everyday, mark)}
