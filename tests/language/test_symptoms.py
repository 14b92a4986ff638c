import pytest

from ruleout.language.blocks import blocks_of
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
        ("Signs:\n- The horn is weak\n- The lamps are dim", [["the horn is weak"], ["the lamps are dim"]]),
        ("You see any of these:\n- The horn is weak\n- The lamps are dim", [["the horn is weak", "the lamps are dim"]]),
        (
            "| Fault | Horn | Lamps | Fix |\n|-|-|-|-|\n| Flat battery | weak | any | Charge it |",
            [["the horn is weak"]],
        ),
    ],
)
def test_symptoms_are_cut_apart_without_remedies_and_asides(text, expected):
    blocks = [block for passage in cut_passages(text, "guide.md", markdown=True) for block in blocks_of(passage)]
    symptoms = symptoms_in("Flat battery", blocks)

    assert [[condition.text for condition in alternatives] for alternatives in symptoms] == expected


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
