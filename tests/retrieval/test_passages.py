"""The shape of passages, shown on Markdown and plain text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.language.sentences import count_words
from ruleout.retrieval.passages import LONGEST_PASSAGE, cut_passages

both = pytest.mark.parametrize("markdown", [True, False])
LAYOUT = ["\n", "\n\n", "\n- ", "\n  - ", "\n     ", "\n1. ", ":", ". ", "\n| a | b |\n|---|---|\n| ", " | ", " |\n"]
MARKUP = ["# Head\n", "<!--", "-->", "```\n", "**", "[", "](#a)", "<b>", "> ", "[^1]: ", "\n: ", "x" * 200, "---\n"]


def cut(text, markdown=True):
    return [(passage["heading"], passage["text"]) for passage in cut_passages(text, "a", markdown)]


@given(st.lists(st.sampled_from([*LAYOUT, *MARKUP, "word ", "long " * 90]) | st.text(max_size=4)), st.booleans())
def test_passages_are_short_and_never_empty(parts, markdown):
    assert all(0 < count_words(text) <= LONGEST_PASSAGE for _, text in cut("".join(parts), markdown))


@given(st.lists(st.tuples(st.sampled_from(LAYOUT), st.sampled_from([1, 3, 70, 200])), max_size=12))
def test_no_word_of_plain_text_is_lost(parts):
    text = "".join(gap + " ".join(f"w{at}x{n}" for n in range(size)) for at, (gap, size) in enumerate(parts))
    found = " ".join(f"{heading} {text}" for heading, text in cut(text, markdown=False))

    assert set(re.findall(r"w\d+x\d+", text)) <= set(re.findall(r"w\d+x\d+", found))


@both
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("lead_in", ["To claim, follow these steps.", "To claim, you must:"])
def test_a_list_stays_with_its_lead_in(markdown, gap, lead_in):
    text = gap.join([lead_in, "1) Keep the\n   receipt.", "   * on paper", "2) Send it in."]) + "\n\nThat is all."

    assert cut(text, markdown) == [
        ("", f"{lead_in}\n1. Keep the receipt.\n   - on paper\n2. Send it in."),
        ("", "That is all."),
    ]


@both
def test_a_long_list_is_cut_between_items_and_later_pieces_stand_under_its_lead_in(markdown):
    items = [f"- fines of kind {n}\n  - even small ones" for n in range(50)]
    first, *later = cut("Read this. These are never paid:\n\n" + "\n".join(items), markdown)

    assert "\n".join(text for _, text in [first, *later]) == "\n".join(["Read this. These are never paid:", *items])
    assert first[0] == ""
    assert {(heading, text[:7]) for heading, text in later} == {("These are never paid", "- fines")}


@both
def test_each_piece_of_a_long_table_repeats_its_header(markdown):
    rows = [f"| Town {n} | {n} euros |" for n in range(60)]
    found = [text.split("\n") for _, text in cut("|City|Hotel|\n|:--|----:|\n" + "\n".join(rows), markdown)]

    assert len(found) > 1
    assert {tuple(lines[:2]) for lines in found} == {("| City | Hotel |", "| --- | --- |")}
    assert [row for lines in found for row in lines[2:]] == rows


def test_each_part_of_a_very_long_row_keeps_its_subject_and_column():
    found = cut(f"| Role | Duties | Pay |\n|---|---|---|\n| Cook | {'Stirs the pot. ' * 100} | £9 |")

    assert all(text.startswith("| Role | Duties |") and "\n| Cook | Stirs" in text for _, text in found)
    assert found[-1][1].endswith("| £9 |")
    assert sum(text.count("Stirs") for _, text in found) == 100


def test_a_table_with_an_empty_header_keeps_its_rows_as_they_stand():
    assert cut("| | |\n|---|---|\n| Owner | HR |\n| Notice | 30 days |") == [
        ("", "| Owner | HR |\n| Notice | 30 days |")
    ]


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("You get **25** _days_ of [leave](https://a.example/x).", "You get 25 days of leave."),
        ("![A chart](a.png) See [this][r].\n\n[r]: a.md", "See this."),
        ("It is <!-- not --> <b>free</b> &amp; open.", "It is free & open."),
        ("<!-- Old:\n# Rule\n20 days. -->\n25 days.", "25 days."),
        ("It is ~~20~~25 or <del>8</del>9.", "It is 25 or 9."),
        ("Add 10<sup>3</sup> to 2*3*4 in `a**b**` or List<String>.", "Add 10^3 to 2*3*4 in a**b** or List<String>."),
        ("> [!NOTE]\n> Dogs stay out.", "Dogs stay out."),
        ("!!! warning\n    Dogs **stay** out.", "Dogs stay out."),
        (":::tip\nDogs stay out.\n:::", "Dogs stay out."),
        ("```py\n# a **b** <i>\n:::x\n```", "```py\n# a **b** <i>\n:::x\n```"),
        ("## Contents\n\n- [Pay](#pay)\n  1. [Tax](#tax)\n\n# Pay\n\nMonthly.", "Monthly."),
    ],
)
def test_markdown_is_read_as_it_is_seen(source, seen):
    assert [text for _, text in cut(source)] == [seen]


@pytest.mark.parametrize("top", ["---\ntitle: 'Leave: staff'\ntags: [a\n---", '+++\ntitle = "Leave: staff"\n+++'])
def test_the_front_matter_gives_the_top_heading(top):
    assert cut(f"{top}\n# Days\n25.\n## No dogs\n## Cats\nYes.\n\n**Mice**\n\nNo.") == [
        ("Leave: staff > Days", "25."),
        ("Leave: staff > Days > No dogs", "No dogs"),
        ("Leave: staff > Days > Cats", "Yes."),
        ("Leave: staff > Days > Cats > Mice", "No."),
    ]


def test_a_long_list_of_facts_is_cut_into_its_lines():
    facts = [f"fact {n} is {'very ' * (n % 9)}true" for n in range(100)]

    assert [passage["text"] for passage in cut_passages("\n".join(facts), "a.txt")] == facts


@pytest.mark.parametrize("text", ["The depot is in Oslo", "The depot is in Oslo\n\nIt opens at nine."])
def test_a_short_fact_without_a_full_stop_stays_quotable(text):
    assert "The depot is in Oslo" in [passage["text"] for passage in cut_passages(text, "a.txt")]
