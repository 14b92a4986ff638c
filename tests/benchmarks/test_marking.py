import json

import pytest
from scripted import ENTAILED, Scripted

from benchmarks.scoreboard import runs, tables
from benchmarks.scoreboard.items import Item, Set
from benchmarks.scoreboard.sets import handbook, quiz, reading, situations
from ruleout import Result


def result(text="", status="answered", strategy="ruleout", **fields):
    return Result(question="?", strategy=strategy, model="m", status=status, answer=["A"], answer_text=text, **fields)


def item(**gold):
    return Item("1", "tune", {}, gold)


@pytest.mark.parametrize(
    ("gold", "reply", "right"),
    [
        ({"answer": ["2,000"]}, "It is **$2000**.", True),
        ({"answer": ["2,000"]}, "12,000", False),
        ({"answer": ["25"]}, "0.25", False),
        ({"answer": ["No"]}, "no.", True),
        ({"answer": ["No"]}, "No one may refuse, so yes", False),
        ({"answer": [], "all_of": ["police", "service desk"]}, "Tell the service desk and the police", True),
        ({"answer": [], "all_of": ["police", "service desk"]}, "Tell the police", False),
    ],
)
def test_a_reply_must_hold_whole_words_and_whole_lists(gold, reply, right):
    assert handbook.mark(item(**gold), result(reply))["right"] is right


def test_an_unanswerable_question_is_right_only_when_declined():
    absent = item(answer=[], unanswerable=True)

    marks = [handbook.mark(absent, result("30", status))["right"] for status in ("unsure", "answered", "error")]

    assert marks == [True, False, False]


def test_only_the_first_quote_counts():
    asked = item(answer=["four"], evidence="lasts four months")
    quotes = [{"source": "a", "quote": "Probation lasts four months."}, {"source": "a", "quote": "Contents"}]

    marks = [handbook.mark(asked, result(evidence=each)) for each in (quotes, quotes[::-1], [])]

    assert [mark["first quote holds the deciding text"] for mark in marks] == [True, False, False]


@pytest.mark.parametrize(
    ("gold", "got", "right", "answered"),
    [
        ({"outcome": "answer", "answer": "No"}, result("No"), True, True),
        ({"outcome": "answer", "answer": "No"}, result("No", "unsure", unsure_reason="close_call"), False, False),
        ({"outcome": "ask"}, result("No", "unsure", unsure_reason="needs_info"), True, False),
        ({"outcome": "ask"}, result("No", "unsure", unsure_reason="no_evidence"), False, False),
        ({"outcome": "ask"}, result("Yes"), False, True),
        ({"outcome": "ask"}, result(situations.ASK, strategy="rag"), True, False),
        ({"outcome": "answer", "answer": "Yes"}, result(situations.ASK, strategy="rag"), False, False),
        ({"outcome": "none"}, result("", "none_survives"), True, False),
    ],
)
def test_a_situation_is_answered_asked_about_or_fits_nothing(gold, got, right, answered):
    marks = situations.mark(item(**gold), got)

    assert (marks["right"], marks["answered"]) == (right, answered)


def test_naming_two_faults_names_neither():
    asked = item(outcome="answer", answer="Worn belt", names={"Worn belt": ["belt"], "Blocked pump": ["pump"]})

    marks = [situations.mark(asked, result(text))["right"] for text in ("the belt", "belt or pump", "pump")]

    assert marks == [True, False, False]


def test_a_quarter_of_each_parts_keys_is_wrong_and_limits_are_prefixes(tmp_path):
    options = [{"answerText": text, "isCorrect": str(text == "b").lower()} for text in "abc"]
    questions = [{"questionText": "Which?", "answerOptions": options}] * 4
    quizzes = [{"id": n, "title": f"Lesson {n // 2} - Quiz", "quiz": questions} for n in range(8)]
    (tmp_path / "iot-course").mkdir()
    (tmp_path / "iot-course/en.json").write_text(json.dumps([{"quizzes": quizzes}]))
    chosen = quiz.SETS["iot-course"]

    items = chosen.items(tmp_path, "report")

    assert {each.gold["lesson"] for each in items} == {1, 3}
    assert sum(each.question["answer"] != "B" for each in items) == 4
    assert all((each.question["answer"] == "B") == each.gold["sound"] for each in items)
    assert chosen.items(tmp_path, "report", 5) == items[:5]


async def test_a_refused_question_is_not_right_and_the_others_go_on():
    gold = {"answer": "A", "evidence": "Oslo"}
    items = [
        Item("refused", "tune", {"question": "Where?", "options": ["Oslo", "Oslo"]}, gold),
        Item("sound", "tune", {"question": "Where?", "options": ["Oslo", "Lima"]}, gold),
    ]
    chosen, model = Set(list, reading.mark), Scripted({"Oslo": 99}, {"Oslo": ENTAILED})

    records = await runs.run_set(chosen, items, runs.RUNS["ruleout"], {"model": model}, 8)

    figures = tables.figures(chosen, records)
    assert (figures["right"], figures["refused or failed"]) == ("50.0% (1/2)", "1")
    assert records[1]["result"]["key"] is None
    assert "duplicates" in tables.describe(records[0])


@pytest.mark.parametrize("run", [name for name, run in runs.RUNS.items() if run.patches])
async def test_a_run_without_a_step_still_fits_the_graph(run):
    asked = {"question": "Where?", "options": ["Oslo", "Lima"], "context": "The depot is in Oslo."}
    items = [Item("1", "tune", asked, {"answer": "A", "evidence": "Oslo"})]

    (record,) = await runs.run_set(Set(list, reading.mark), items, runs.RUNS[run], {"model": Scripted()}, 1)

    assert record["result"]["error"] is None
