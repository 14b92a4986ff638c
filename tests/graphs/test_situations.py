"""Conditions are tested against a person's facts, and code does the logic."""

import pytest
from literal import FAULTS, literal_model, standing
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import solve
from ruleout.errors import CallError

ALL = "You can apply if you own a boat and you live in Kent."
ANY = "You can apply if you own a boat or you live in Kent."
UNLESS = "You can apply if you live in Kent, unless you own a boat."
CANNOT = "You cannot apply if you own a boat."
BOAT, NO_BOAT, KENT, NOT_KENT = "I own a boat.", "I do not own a boat.", "I live in Kent.", "I do not live in Kent."


def outcome(rule, facts, question="Can I apply?", model=None):
    """The answer, or else the follow-up."""
    result = solve(question, context=facts, retriever=Shelf(texts=[rule]), model=model or literal_model())
    assert result.form == "situation"
    assert (result.unsure_reason == "needs_info") == (result.follow_up is not None)
    return result.answer_text if result.status == "answered" else result.follow_up


@pytest.mark.parametrize(
    ("rule", "facts", "expected"),
    [
        (ALL, f"{BOAT} {KENT}", "Yes"),
        (ALL, NOT_KENT, "No"),
        (ALL, BOAT, "Do you live in Kent?"),
        (ANY, KENT, "Yes"),
        (ANY, f"{NO_BOAT} {NOT_KENT}", "No"),
        (ANY, NO_BOAT, "Do you live in Kent?"),
        (UNLESS, f"{KENT} {NO_BOAT}", "Yes"),
        (UNLESS, f"{KENT} {BOAT}", "No"),
        (UNLESS, KENT, "Do you own a boat?"),
        (CANNOT, BOAT, "No"),
        (CANNOT, NO_BOAT, "Yes"),
        (ALL, "Do you own a boat? Yes\nDo you live in Kent? No", "No"),
    ],
)
def test_the_logic(rule, facts, expected):
    assert outcome(rule, facts) == expected


@pytest.mark.parametrize("rule", [ALL, ANY, CANNOT])
def test_silence_is_unknown(rule):
    assert outcome(rule, "I like tea.") == "Do you own a boat?"


@pytest.mark.parametrize(("facts", "expected"), [(BOAT, "Yes"), (NO_BOAT, "No")])
def test_a_question_in_the_negative(facts, expected):
    assert outcome(CANNOT, facts, "Am I barred from applying?") == expected


@pytest.mark.parametrize(
    ("condition", "facts", "expected"),
    [
        ("you are 18 or over", "I am 18 years old.", "Yes"),
        ("you are 18 or over", "I am 17 years old.", "No"),
        ("you have 5 years of service", "I have 8 years of service.", "Yes"),
        ("you have 5 years of service", "I have 3 years of service.", "No"),
        ("you earn less than £20,000 a year", "I earn £25,000 a year.", "No"),
        ("you bought the boat within the last 90 days", "I bought the boat 4 months ago.", "No"),
        ("you bought the boat within the last 90 days", "I bought the boat 6 weeks ago.", "Yes"),
    ],
)
def test_code_compares_quantities(condition, facts, expected):
    assert outcome(f"You can apply if {condition}.", facts, model=Scripted()) == expected


def test_what_the_person_does_not_know_is_not_asked_again():
    assert outcome(ALL, "Do you own a boat? I don't know") == "Do you live in Kent?"


@pytest.fixture(params=["documents", "options in documents", "described options"])
def diagnose(request, examples):
    given = {} if request.param == "described options" else {"docs": examples / "faults"}
    options = {"documents": None, "options in documents": list(FAULTS), "described options": FAULTS}[request.param]
    return lambda facts, model=None: solve(
        f"{facts} What is the fault?", options, model=model or literal_model(), **given
    )


def test_a_fault_is_found_and_each_rival_falls_with_both_quotes(diagnose):
    result = diagnose("No coffee comes out. The display is blue.")

    assert (result.status, result.answer_text, standing(result)) == ("answered", "Empty tank", ["Empty tank"])
    (failed,) = [premise for premise in result.candidates[0].premises if premise.verdict == "contradicted"]
    assert "the display is red" in failed.origin.quote and failed.evidence[0].quote == "The display is blue."


def test_the_follow_up_separates_the_survivors(diagnose):
    result = diagnose("The display is orange.")

    assert (result.unsure_reason, standing(result)) == ("needs_info", ["Blocked filter", "Broken pump"])
    assert result.follow_up.startswith("Is the pump")


def test_a_failed_call_counts_against_nobody(diagnose):
    result = diagnose("The display has gone blue.", Scripted(verdicts=lambda *_: CallError("it timed out")))

    assert (result.status, result.unsure_reason, standing(result)) == ("unsure", "check_failed", list(FAULTS))


@pytest.mark.parametrize("options", [None, ["Scale", "Airlock"]])
def test_a_fault_that_is_only_mentioned_is_not_answered(options):
    sure = Scripted({"Scale": 99}, lambda *_: (0.99, 0.0), proposals=["Scale"])
    shelf = Shelf(texts=["We see a lot of scale, and the odd airlock."])

    assert solve("My tub is cold. What is the fault?", options, retriever=shelf, model=sure).status == "unsure"


@pytest.mark.parametrize(
    ("facts", "expected"), [(f"{BOAT} {KENT}", "Both A and B"), (f"{BOAT} {NOT_KENT}", "Boat Grant"), (BOAT, None)]
)
def test_an_option_that_joins_two_schemes(facts, expected):
    schemes = {"Boat Grant": "You can apply if you own a boat.", "Kent Grant": "You can apply if you live in Kent."}
    options = [*({"text": name, "description": rule} for name, rule in schemes.items()), "Both A and B"]
    result = solve("Which can I get?", options, context=facts, model=literal_model())

    assert (result.answer_text if result.status == "answered" else None) == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ("Do you own a second boat? no", "Do you own a boat?"),
        ("Do you own a boat? no I don't know", "Do you own a second boat?"),
    ],
)
def test_a_reply_settles_only_what_it_says(facts, expected):
    rule = "You can apply if you own a boat. You cannot apply if you own a second boat."

    assert outcome(rule, facts, model=Scripted()) == expected


def test_facts_that_fit_nothing():
    faults = {name: FAULTS[name] for name in ["Blocked filter", "Broken pump"]}

    assert solve("The display is blue. What is the fault?", faults, model=literal_model()).status == "none_survives"


def test_a_yes_to_one_symptom_does_not_confirm_its_opposite():
    faults = {
        "Bad aerial": "A radio plugged in by cable works.",
        "Bad tuner": "A radio plugged in by cable fails, but the clock works.",
    }
    facts = "Does a radio plugged in by cable work? Yes"
    aerial, tuner = solve("What is the fault?", faults, context=facts, model=Scripted()).candidates

    assert (aerial.premises[0].verdict, tuner.premises[0].verdict) == ("entailed", "unknown")


def test_one_of_a_faults_symptoms_cannot_rule_it_out():
    doubting = Scripted(verdicts=lambda condition, _: (0.95, 0.01) if "coffee" in condition else (0.01, 0.95))

    assert standing(solve("No coffee comes out. What is the fault?", FAULTS, model=doubting)) == list(FAULTS)


def test_an_error_code_settles_the_fault():
    faults = {"Airlock": "The display shows E1. The pump hums.", "Leak": "The display shows E2. The floor is wet."}
    model = Scripted(verdicts=lambda text, _: ENTAILED if "E2" in text else CONTRADICTED if "E1" in text else UNKNOWN)
    result = solve("The display shows E2. What is the fault?", faults, model=model)

    assert (result.status, result.answer_text) == ("answered", "Leak")


def test_half_of_a_faults_symptoms_do_not_settle_it_while_a_rival_stands():
    faults = {"Fuse": "The kettle is cold. The lamp is off.", "Element": "The lamp is on. The base smells."}
    odds = {"cold": (1.0, 0.0), "off": (0.1, 0.0)}
    model = Scripted(verdicts=lambda text, _: odds.get(text.rstrip(".").split()[-1], (0.0, 0.0)))

    assert solve("The kettle is cold. What is the fault?", faults, model=model).unsure_reason == "needs_info"


def test_a_number_that_may_be_a_floor_or_exact_rules_nobody_out():
    denying = Scripted(verdicts=lambda *_: CONTRADICTED)

    assert outcome("You can apply if you have one child.", "I have 3 children.", model=denying) not in ("Yes", "No")


def test_a_scheme_without_conditions_is_not_taken_for_its_neighbour(tmp_path):
    (book := tmp_path / "passes.md").write_text(
        "# Passes\n## Senior Pass\nYou must be over 66.\n## Student Card\nYou must be a student.\n"
        "## Ride Pass\nAsk at the desk.\n"
    )

    assert solve("I am 72. Can I get the Ride Pass?", docs=book, model=Scripted()).status != "answered"
    assert solve("I am 72. Can I get the Senior Pass?", docs=book, model=Scripted()).answer_text == "Yes"
