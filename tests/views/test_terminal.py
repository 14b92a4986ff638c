import io
import re

import pytest
from rich.cells import cell_len
from rich.console import Console
from views import runs, situations

from ruleout.views.terminal import print_result

ESCAPE = re.compile(r"\x1b\[([\d;]*)m")


def printed(result, width=80, **settings):
    console = Console(file=io.StringIO(), width=width, **settings)
    print_result(result, console)
    return console.file.getvalue()


@pytest.fixture(autouse=True)
def usual_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "run",
    [
        runs.revived,
        runs.order,
        runs.baseline,
        runs.failed,
        situations.fault_guide,
        lambda: runs.from_source("倉庫" * 90),
    ],
)
def test_it_fits_80_columns_and_cuts_nothing_off(run):
    text = ESCAPE.sub("", printed(run(), force_terminal=True))

    assert max(map(cell_len, text.splitlines())) <= 80
    assert "…" not in text


def test_a_pipe_gets_everything_in_words():
    text = printed(runs.plain(answer="B"))

    assert "\x1b" not in text
    for words in ("chosen", "ruled out:", "contradicted: Lima", "“The depot is in Oslo.” (shelf.md)", "unknown: Pune"):
        assert words in text
    assert text.splitlines()[-3:-1] == ["Answer: A. Oslo", "Key: B. Lima. Change this key."]


def test_a_long_headline_stays_one_line_in_a_pipe():
    assert "Best guess: A. Oslo" in printed(runs.not_covered(), width=40).splitlines()[-2]


def test_no_color_takes_the_colour_and_nothing_else(monkeypatch):
    result = runs.plain()
    coloured = printed(result, force_terminal=True)
    monkeypatch.setenv("NO_COLOR", "1")
    colourless = printed(result, force_terminal=True)

    assert {"31", "32"} <= set(ESCAPE.findall(coloured))
    assert set(ESCAPE.findall(colourless)) <= {"0", "1", "2", "3"}
    assert ESCAPE.sub("", coloured) == ESCAPE.sub("", colourless)


def test_markup_and_control_codes_stay_text():
    result = runs.awkward_everywhere(runs.plain())
    result.question = "[bold]Why[/bold] :smile: \x1b[2J\x9b\u202e?"

    text = printed(result, width=400)

    assert text.splitlines()[0] == "[bold]Why[/bold] :smile: \ufffd[2J\ufffd\ufffd?"
    assert f"entailed: Oslo {runs.AWKWARD}" in text


def test_an_order_lists_its_sentences_once_and_names_the_broken_link():
    text = printed(runs.order())

    assert text.splitlines()[2:4] == ["A. She made tea.", "B. She woke up."]
    assert "contradicted: C comes before A (broken link)" in text


def test_two_hundred_options_do_not_flood_the_screen():
    text = printed(runs.many_options())

    assert len(text.splitlines()) < 60
    assert re.search(r"And 1\d\d more, not checked", text)


def test_a_situation_shows_its_conditions_a_grid_and_the_question_to_ask():
    text = printed(situations.fault_guide(), width=160)

    assert text.splitlines()[1] == "Read as a situation, whose facts are tested against conditions."
    assert "failed: The fan is silent — fact: “The fan hums.” (question)" in text
    assert re.search(r"Blown fuse +│ held +│ failed +│", text)
    assert text.splitlines()[-2] == "Unsure: a fact is missing. Does the grill work?"


def test_an_open_answer_comes_in_its_lines_or_not_at_all():
    assert "Answer: Bring these:\n  - a passport\n  - a bank card\n" in printed(situations.listed())
    assert printed(situations.not_stated()).splitlines()[2:4] == [
        "Nearest passage, not an answer: “You get 30 days off a year.” (leave.md > Leave)",
        "Unsure: not stated in the documents.",
    ]
