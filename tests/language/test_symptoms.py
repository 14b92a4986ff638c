import pytest

from ruleout.language.blocks import blocks_in, whole
from ruleout.language.grammar import as_question
from ruleout.language.symptoms import symptoms_in
from ruleout.retrieval.passages import cut_passages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("With a flat battery the horn is weak and the lamps are dim.", [["the horn is weak"], ["the lamps are dim"]]),
        ("The horn is weak. Replace the battery.", [["the horn is weak"]]),
        ("The horn is weak. This is common in winter.", [["the horn is weak"]]),
        ("Symptoms: the horn is weak.\n\nFix: a new battery is needed.", [["the horn is weak"]]),
        ("Front and rear lamps are dim.", [["front and rear lamps are dim"]]),
        ("The engine turns, but it is slow.", [["the engine turns"], ["the engine is slow"]]),
        ("The horn is weak. Polish with emery cloth. A new one lasts years.", [["the horn is weak"]]),
        ("Acid drains away, so the horn is weak.", [["the acid drains away"], ["the horn is weak"]]),
        ("Charge it overnight if the horn is weak.", [["the horn is weak"]]),
        (
            "When the horn is weak and the lamps flicker, you have a flat battery.",
            [["the horn is weak"], ["the lamps flicker"]],
        ),
        ("You can feel play in the lever.", [["there is play in the lever"]]),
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
        "Frost drains old cells. The horn is weak and the lamps are dim.",
    ],
)
def test_a_hedged_symptom_or_an_opening_cause_is_optional(text):
    symptoms = [condition for (condition,) in symptoms_of(text)]

    assert [condition.text for condition in symptoms if not condition.optional] == [
        "the horn is weak",
        "the lamps are dim",
    ]
    assert len(symptoms) == 3


def symptoms_of(text):
    passages = cut_passages(text, "guide.md", markdown=True)
    blocks = blocks_in(list(map(whole, passages)))
    return symptoms_in("Flat battery", [block for block in blocks if not block.cells or "Flat battery" in block.text])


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
