import pytest

from ruleout.language.quotes import quoted
from ruleout.language.subjects import could_be_named, named_by
from ruleout.retrieval.guides import subjects_in
from ruleout.retrieval.passages import cut_passages


def subjects_of(text):
    return subjects_in(cut_passages(text, "guide.md", markdown=True))


@pytest.mark.parametrize(
    "guide",
    [
        "# Van\n## Flat battery\nThe horn is weak.\n## Empty tank\nThe gauge is low.\n## How to reach us\nBy phone.",
        "# Van\n## 1. Flat battery\nThe horn is weak.\n## 2. Empty tank\nThe gauge is low.",
        "# Van\n## Flat battery\n### Symptoms\nThe horn is weak.\n### Fix\nA charger helps.\n"
        "## Empty tank\nThe gauge is low.",
        "| Sign | Fault |\n| --- | --- |\n| The horn is weak | Flat battery |\n| The gauge is low | Empty tank |",
        "- Flat battery: the horn is weak.\n- Empty tank: the gauge is low.",
        "If the horn is weak, it is a flat battery. If the gauge is low, suspect an empty tank.",
        "# Van\n## The horn is weak\nThis is usually a flat battery.\n## Why is the gauge low?\nYou have an empty "
        "tank.",
        "# Van\n## Issue 1\nSymptoms: The horn is weak.\nCause: Flat battery.\n"
        "## Issue 2\nSymptoms: The gauge is low.\nCause: Empty tank.",
        "| Warning | Problem |\n| --- | --- |\n| The horn is weak | Flat battery |\n| The gauge is low | Empty tank |",
    ],
    ids=["sections", "numbered", "parts", "table", "list", "prose", "symptom headings", "labels", "problem column"],
)
def test_each_fault_is_found_with_its_own_text(guide):
    battery, tank = subjects_of(guide)

    assert (battery.name.lower(), tank.name.lower()) == ("flat battery", "empty tank")
    assert battery.is_a_fault and tank.is_a_fault
    assert [mark["statement"] for mark in battery.marks] == ["the horn is weak"]
    assert "horn is weak" in quoted(battery.marks[0]["origin"])


@pytest.mark.parametrize(
    ("asked", "name"),
    [("Can I get the travel grant?", "Travel Grant"), ("what about books", "Book Grant"), ("Can I get a grant?", None)],
)
def test_a_subject_is_named_by_words_that_only_it_has(asked, name):
    names = ["Travel Grant", "Book Grant"]

    assert named_by(asked, names) == (name and names.index(name))


def test_an_option_could_be_a_name_only_if_its_words_stand_together():
    text = "## Flat battery\nThe horn is weak.\n\nWorn cars start badly in cold wet winter weather, whatever the belt."
    options = ["The battery is flat", "A worn drive belt", "Empty tank"]

    assert could_be_named(options, cut_passages(text, "guide.md", markdown=True)) == {"The battery is flat"}
