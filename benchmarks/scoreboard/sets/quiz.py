"""The audit of a course's quiz against its lessons, with some of the keys made wrong."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.scoreboard.items import Item, Marks, Set, alternate, digest
from benchmarks.scoreboard.marks import among, basic
from ruleout import Result
from ruleout.language.labels import label_of, labels_for


def iot_course(data: Path, share_wrong: float) -> Iterator[Item]:
    """An audit takes the teacher's key as input. Whether that key is sound stays among the labels."""
    items = list(_questions(data / "iot-course"))
    for part in ("tune", "report"):
        drawn = sorted((item for item in items if item.part == part), key=lambda item: digest(f"spoil {item.id}"))
        for place, item in enumerate(drawn):
            sound, right = place >= round(share_wrong * len(drawn)), item.gold["answer"]
            others = [label for label in labels_for(len(item.question["options"])) if label != right]
            key = right if sound else others[int(digest(f"key {item.id}"), 16) % len(others)]
            yield replace(item, question={**item.question, "answer": key}, gold={**item.gold, "sound": sound})


def mark(item: Item, result: Result) -> Marks:
    sound = item.gold["sound"]
    return {
        **basic(result, result.answer == [item.gold["answer"]]),
        "wrong keys: disagrees": among(not sound, result.audit == "disagrees"),
        "wrong keys: agrees": among(not sound, result.audit == "agrees"),
        "sound keys: agrees": among(sound, result.audit == "agrees"),
        "sound keys: disputed": among(sound, result.audit in ("disagrees", "none_holds")),
    }


def _questions(folder: Path) -> Iterator[Item]:
    (course,) = json.loads((folder / "en.json").read_text(encoding="utf-8"))
    lessons = {quiz["id"]: int(quiz["title"].split()[1]) for quiz in course["quizzes"]}  # "Lesson 3 - ..."
    parts = alternate(lessons.values())
    for quiz in course["quizzes"]:
        for number, asked in enumerate(quiz["quiz"], 1):
            options, lesson = asked["answerOptions"], lessons[quiz["id"]]
            question = {"question": asked["questionText"], "options": [option["answerText"] for option in options]}
            gold = {"answer": label_of([option["isCorrect"] for option in options].index("true")), "lesson": lesson}
            yield Item(f"{quiz['id']}-{number}", parts[lesson], question, gold, {"docs": folder / "docs"})


SETS = {
    "iot-course": Set(partial(iot_course, share_wrong=0.25), mark),
    "iot-course-all-wrong": Set(partial(iot_course, share_wrong=1), mark),
}
