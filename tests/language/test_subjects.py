import pytest

from ruleout.language.quotes import quoted
from ruleout.language.subjects import named_by, subjects_in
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
    battery, tank = (subject for subject in subjects_of(guide) if subject.name != "Van")
    text = " ".join(map(quoted, battery.quotes))

    assert (battery.name.lower(), tank.name.lower(), battery.family) == ("flat battery", "empty tank", tank.family)
    assert "horn is weak" in text and "gauge" not in text and "charger" not in text


@pytest.mark.parametrize(
    ("asked", "name"),
    [("Can I get the travel grant?", "Travel Grant"), ("what about books", "Book Grant"), ("Can I get a grant?", None)],
)
def test_a_subject_is_named_by_words_that_only_it_has(asked, name):
    named = named_by(asked, subjects_of("# Help\n## Travel Grant\nFor fares.\n## Book Grant\nFor reading."), 0.5)

    assert (named and named.name) == name
