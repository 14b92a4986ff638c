"""Any quiz, written out in any way that the readers know, is read back as it was."""

import csv
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quizzes import read

from ruleout.batch.questions import read_questions
from ruleout.errors import InputError

WORDS = [
    "van",
    "Depot",
    "café",
    "a",
    "I",
    "not",
    "of",
    "key",
    "answer",
    "3.5",
    "1999",
    "10%",
    "R&D",
    "x<y",
    "(old)",
    "it's",
]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
REMARK = "The SECRET is on page 2."


@st.composite
def questions(draw):
    options = [f"{first} {draw(phrases)}" for first in draw(st.permutations(["Red", "blue", "12 kg", "No", "The"]))]
    options = options[: draw(st.integers(2, 5))]
    asked = draw(st.sampled_from(["Which {}?", "The {} is:", "Vans need ____ {}.", "what is {}"])).format(draw(phrases))
    return asked, options, [draw(st.sampled_from(options))]


quizzes = st.lists(questions(), min_size=2, max_size=4)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(suffix, text):
        path = tmp_path_factory.getbasetemp() / f"any{suffix}"
        path.write_bytes(text.encode())
        return path

    return save


@given(
    quiz=quizzes,
    number=st.sampled_from(["{}. ", "{}) ", "Q{}: ", "Question {}\n", "### {}. ", "**{}.** "]),
    label=st.sampled_from(["{A}) ", "{A}. ", "({a}) ", "\t{a}.\t", "- {A}: ", "\n{A}) "]),
    key=st.sampled_from(
        ["*{line}", "{line} ✓", "{line} (correct)", "Answer: {A}", "Ans. ({a}) {text}", "ANS: {text}", "list"]
    ),
    remark=st.sampled_from(["", f"Explanation: {REMARK}", f"\nFeedback:\n{REMARK}\n\n{REMARK}", f"Tip: {REMARK}"]),
    gap=st.sampled_from(["\n", "\n\n", "\n\n---\n\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "  \n"]),
    suffix=st.sampled_from([".txt", ".md"]),
)
def test_a_typed_quiz_is_read_back(saved, quiz, number, label, key, remark, gap, line_end, suffix):
    blocks, listed = [], []
    for n, (asked, options, (right,)) in enumerate(quiz, 1):
        place = options.index(right)
        lines = [label.format(A="ABCDE"[p], a="abcde"[p]) + option for p, option in enumerate(options)]
        shown = key.format(line=lines[place].lstrip(), A="ABCDE"[place], a="abcde"[place], text=right)
        if "{line}" in key:
            lines[place] = shown
        elif key == "list":
            listed.append(f"{n}. {'ABCDE'[place]}")
        else:
            lines.append(shown)
        blocks.append("\n".join(filter(None, [number.format(n) + asked, *lines, remark])))
    text = gap.join(blocks + ["\n".join(["Answer key", *listed])] * bool(listed))

    assert read(saved(suffix, text.replace("\n", line_end))) == quiz


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def as_gift(quiz):
    return "\n\n".join(f"{q} {{{' '.join('~='[o in k] + o + '#' + REMARK for o in os)}}}" for q, os, k in quiz)


def as_moodle_xml(quiz):
    def question(asked, options, key):
        answers = (f'<answer fraction="{100 * (o in key)}"><text>{escape(escape(o))}</text></answer>' for o in options)
        text = f"<questiontext><text>{escape(escape(asked))}</text></questiontext>"
        return f'<question type="multichoice">{text}{"".join(answers)}</question>'

    return f"<quiz>{''.join(question(*one) for one in quiz)}</quiz>"


def as_blackboard(quiz):
    return "\n".join("\t".join(["MC", q, *(f"{o}\t{'in' * (o not in k)}correct" for o in os)]) for q, os, k in quiz)


def as_nested_json(quiz):
    listed = [
        {"stem": q, "choices": [{"text": o, "isCorrect": o in k, "why": REMARK} for o in os]} for q, os, k in quiz
    ]
    return json.dumps({"parts": [{"name": "One", "items": listed[:1]}, {"name": "Two", "items": listed[1:]}]})


def as_option_rows(quiz):
    rows = [[n, q, o, int(o in k)] for n, (q, os, k) in enumerate(quiz) for o in os]
    return as_csv([["id", "question", "option", "correct"], *rows])


def as_starred_table(quiz):
    return as_csv([["question", *"ABCDE"], *([q, *("*" * (o in k) + o for o in os)] for q, os, k in quiz)])


WRITERS = {
    as_gift: ".gift",
    as_moodle_xml: ".xml",
    as_blackboard: ".txt",
    as_nested_json: ".json",
    as_option_rows: ".csv",
    as_starred_table: ".csv",
}


@given(quizzes, st.sampled_from(list(WRITERS)))
def test_an_exported_quiz_is_read_back(saved, quiz, writer):
    assert read(saved(WRITERS[writer], writer(quiz))) == quiz


PIECES = [
    *(
        "\n",
        "\n\n",
        "1. ",
        "2) ",
        "Q: ",
        "A) ",
        "B) ",
        "(c) ",
        "- ",
        "- [x] ",
        "*",
        "**",
        "### ",
        "```\n",
        "---",
        "\t",
        "|",
    ),
    *(
        "Answer: ",
        "Answers\n",
        "Explanation: ",
        "Which?",
        "B",
        "True",
        "van",
        "{=a ~b}",
        "{",
        "MC\t",
        ",",
        '"',
        "question",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from([".txt", ".md", ".gift", ".csv"]))
def test_any_text_gives_rows_on_lines_of_their_own_or_a_clear_error(saved, text, suffix):
    try:
        lines = [row.line for row in read_questions(saved(suffix, text))]
    except InputError as error:
        assert f"any{suffix}" in str(error)
    else:
        assert lines == sorted(set(lines))
