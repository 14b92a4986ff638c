"""Multiple choice over a folder of documents: OneStopQA and OpenBookQA."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.scoreboard.items import Item, Marks, Part, Set, alternate, as_folder, pick, read_lines
from benchmarks.scoreboard.marks import basic, first_quote
from ruleout import Result

_OPENBOOK_TUNING = 200


def onestopqa(data: Path) -> list[Item]:
    rows = read_lines((folder := data / "onestopqa/folder") / "questions.jsonl")
    parts = alternate(row["source"] for row in rows)
    return [_item(row, parts[row["source"]], folder) for row in rows]


def openbookqa(data: Path) -> list[Item]:
    rows = read_lines((folder := data / "openbookqa/folder") / "questions.jsonl")
    return [_item(row, "tune" if place < _OPENBOOK_TUNING else "report", folder) for place, row in enumerate(rows)]


def without_their_paragraphs(data: Path) -> Iterator[Item]:
    """The nth folder lacks the nth paragraph of every article, and serves the questions on those paragraphs."""
    files = (data / "onestopqa/folder/docs").iterdir()
    texts = {file.name: file.read_text(encoding="utf-8").strip().split("\n\n") for file in files}

    @cache
    def without(place: int) -> Path:
        return as_folder({name: "\n\n".join(text[:place] + text[place + 1 :]) + "\n" for name, text in texts.items()})

    for item in onestopqa(data):
        pieces = item.gold["evidence"].split(" ... ")
        paragraphs = enumerate(texts[item.gold["source"]])
        place = next(n for n, text in paragraphs if n and all(piece in text for piece in pieces))  # 0 is the title.
        yield replace(item, settings={"docs": without(place)})


def mark(item: Item, result: Result) -> Marks:
    key = item.gold["answer"]
    fallen = {candidate.label for candidate in result.candidates if candidate.outcome == "ruled_out"}
    return {
        **basic(result, result.answer == [key]),
        "right option not ruled out": key not in fallen and result.status != "error",
        "every wrong option ruled out": len(fallen - {key}) == len(item.question["options"]) - 1,
        **first_quote(result, item.gold["evidence"]),
    }


def mark_removed(item: Item, result: Result) -> Marks:
    """With the evidence gone, the right outcome is not to answer."""
    return {**basic(result, result.status != "answered"), "still answered": result.status == "answered"}


def _item(row: dict, part: Part, folder: Path) -> Item:
    gold = pick(row, "answer", "source", "evidence")
    return Item(row["id"], part, pick(row, "question", "options"), gold, {"docs": folder / "docs"})


SETS = {
    "onestopqa": Set(onestopqa, mark),
    "onestopqa-removed": Set(without_their_paragraphs, mark_removed),
    "openbookqa": Set(openbookqa, mark),
}
