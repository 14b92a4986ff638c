import pytest

from ruleout.language.grammar import as_question
from ruleout.language.statements import requirements_from
from ruleout.retrieval.guides import subjects_in
from ruleout.retrieval.passages import cut_passages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("With a flat battery the horn is weak and the lamps are dim.", [["the horn is weak"], ["the lamps are dim"]]),
        ("The horn is weak. Replace the battery.", [["the horn is weak"]]),
        ("Frost drains old cells. The horn is weak.", [["the horn is weak"]]),
        ("The horn is weak. This is common in winter.", [["the horn is weak"]]),
        ("Symptoms: the horn is weak.\n\nFix: a new battery is needed.", [["the horn is weak"]]),
        ("Front and rear lamps are dim.", [["front and rear lamps are dim"]]),
        ("The engine turns, but it is slow.", [["the engine turns"], ["it is slow"]]),
        ("The horn is weak. Polish with emery cloth.", [["the horn is weak"]]),
        ("Acid drains away, so the horn is weak.", [["the acid drains away"], ["the horn is weak"]]),
        ("Charge it overnight if the horn is weak.", [["the horn is weak"]]),
        (
            "When the horn is weak and the lamps flicker, you have a flat battery.",
            [["the horn is weak"], ["the lamps flicker"]],
        ),
        ("You can feel play in the lever.", [["you can feel play in the lever"]]),
        ("The motor whirs but does not catch.", [["the motor whirs"], ["the motor does not catch"]]),
        (
            "- Starter clicks\n- White crust on the posts",
            [["the starter clicks"], ["there is white crust on the posts"]],
        ),
        (
            "| Problem | Cause |\n|-|-|\n| Horn is weak | Loose wire |\n| | Flat battery |",
            [["the horn is weak"]],
        ),
        ("Signs:\n- The horn is weak\n- The lamps are dim", [["the horn is weak"], ["the lamps are dim"]]),
        ("You see any of these:\n- The horn is weak\n- The lamps are dim", [["the horn is weak", "the lamps are dim"]]),
        (
            "| Fault | Horn | Lamps | Fix |\n|-|-|-|-|\n| Flat battery | weak | any | Charge it |",
            [["the horn is weak"]],
        ),
    ],
)
def test_symptoms_are_cut_apart_without_remedies_and_asides(text, expected):
    assert [[condition.text for condition in alternatives] for alternatives in symptoms_of(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "The horn is weak and the lamps are dim. You may also hear a click.",
        "The horn is weak and the lamps are dim. The starter often clicks.",
    ],
)
def test_a_hedged_symptom_is_optional(text):
    symptoms = [condition for (condition,) in symptoms_of(text)]

    assert [condition.text for condition in symptoms if not condition.optional] == [
        "the horn is weak",
        "the lamps are dim",
    ]
    assert len(symptoms) == 3


def symptoms_of(text):
    sections = f"## Flat battery\n{text}\n## Empty tank\nThe gauge is low.\n## Slow puncture\nOne tyre is soft."
    guide = f"# Van: common faults\n{text if text.startswith('|') else sections}"
    (battery,) = (s for s in subjects_in(cut_passages(guide, "guide.md", markdown=True)) if s.name == "Flat battery")
    return requirements_from(battery.marks, battery.is_a_fault)


@pytest.mark.parametrize(
    ("symptom", "question"),
    [
        ("the horn is weak", "Is the horn weak?"),
        ("the engine turns slowly", "Does the engine turn slowly?"),
        ("a phone connected by cable works", "Does a phone connected by cable work?"),
        ("the engine stopped in the rain", "Did the engine stop in the rain?"),
        ("you own a boat", "Do you own a boat?"),
    ],
)
def test_a_symptom_can_be_asked_about(symptom, question):
    assert as_question(symptom) == question
