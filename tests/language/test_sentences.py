"""Sentences, list items and table rows as spans of their text."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.language.sentences import sentences

PROSE = "Dr. Lee signs for parcels at 9 a.m. each day. The café costs €3.50 for staff. Visitors pay “full price”."
fragments = st.sampled_from(
    ["word ", "End. ", "é😀 ", "\n", "\n\n", "- item\n", "1. ", "x" * 200, "long " * 90, "|a|\n"]
)


@given(st.lists(fragments | st.text(max_size=2), max_size=30).map("".join))
def test_sentences_lose_nothing_but_white_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_each_sentence_of_an_item_and_each_row_is_one_span():
    text = "Do this.\n1. Stop. Then look.\n2. Go\n   - left\n| Sign | Means |\n| --- | :-: |\n| Red | Stop. Wait. |"

    assert sentences(text) == [
        *("Do this.", "1. Stop.", "Then look.", "2. Go", "- left"),
        *("| Sign | Means |", "| Red | Stop. Wait. |"),
    ]


@pytest.mark.parametrize("width", [45, 72, 500])
def test_wrapped_lines_do_not_end_a_sentence(width):
    found = sentences(textwrap.fill(PROSE, width))

    assert [sentence.split()[-1] for sentence in found] == ["day.", "staff.", "price”."]


def test_a_long_link_or_a_hanging_indent_does_not_break_a_sentence():
    link = "https://example.org/" + "policy/" * 20
    wrapped = f"Staff who joined the company after the first of June last year are not\neligible, as\n{link}\nexplains."

    assert len(sentences(wrapped)) == 1
    assert (
        sentences("- Interns are never\n  paid overtime.\n- Staff are.")[0] == "- Interns are never\n  paid overtime."
    )
