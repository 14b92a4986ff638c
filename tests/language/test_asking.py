"""How a question's wording is read."""

import pytest

from ruleout.language.asking import split_asked, split_message
from ruleout.language.forms import asks_for_a_statement, read_form
from ruleout.language.listed_options import split_options
from ruleout.language.negation import made_positive
from ruleout.language.premises import completed
from ruleout.scoring.proposals import Proposal, distinct


@pytest.mark.parametrize(
    ("message", "stated", "asked"),
    [
        ("I own a boat. Can I apply?", ["I own a boat."], "Can I apply?"),
        ("im 19, can i apply", ["im 19"], "can i apply"),
        ("the lamp is red whats wrong", ["the lamp is red"], "whats wrong"),
        ("my fern is wilting is it underwatered", ["my fern is wilting"], "is it underwatered"),
        ("the floor bounces does that mean rot", ["the floor bounces"], "does that mean rot"),
        ("the winder slips is the gear worn", ["the winder slips"], "is the gear worn"),
        ("my son is 3 can he get a place", ["my son is 3"], "can he get a place"),
        ("the real trouble is it leaks", ["the real trouble is it leaks"], ""),
        ("what i noticed is that the pump is loud", [], "what i noticed is that the pump is loud"),
        ("all i know is that the pump is loud", ["all i know is that the pump is loud"], ""),
        ("When I press it, nothing happens.", ["When I press it, nothing happens."], ""),
        ("So, is it the fuse? It smells.", ["It smells."], "is it the fuse?"),
    ],
)
def test_what_is_stated_is_parted_from_what_is_asked(message, stated, asked):
    assert split_message(message) == (stated, asked)


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("Can you work out how much rent I owe?", "open"),
        ("Could you tell me the address?", "open"),
        ("May 5 is which festival?", "open"),
        ("Is the badge red or blue?", "open"),
        ("can i order a second screen", "yes_no"),
        ("May I park here?", "yes_no"),
        ("I am 17. Am I allowed in?", "yes_no"),
        ("True or false: the depot is in Oslo.", "statement"),
    ],
)
def test_the_form(question, form):
    assert read_form(question, []) == form


@pytest.mark.parametrize(
    ("question", "positive"),
    [
        ("Which light means pilots must not land?", None),
        ("Which rule applies if you do not pay?", None),
        ("Which of these is not a metal?", "Which of these is a metal?"),
        ("Which statement is false?", "Which statement is true?"),
    ],
)
def test_only_the_main_verbs_not_turns_a_question(question, positive):
    assert made_positive(question) == positive


@pytest.mark.parametrize("word", ["true", "right", "correct"])
def test_asking_which_is_true_has_many_wordings(word):
    assert asks_for_a_statement(f"Which of the following is {word}?")


def test_an_instruction_and_its_answer_make_a_statement():
    assert completed("Select the reptile:", "Gecko") == "Gecko is the reptile."


def test_a_quoted_rules_clauses_are_no_options():
    message = "The lease says: (a) tenants pay 50 (b) guests pay 5. How much do guests pay?"

    assert split_options(message) == (message, [])


@pytest.mark.parametrize("texts", [("3 weeks", "more than 3 weeks"), ("editor", "senior editor"), ("2 to 8", "8 to 2")])
def test_proposals_that_differ_stay_apart(texts):
    assert [proposal.text for proposal in distinct([Proposal(text, 0.5) for text in texts])] == list(texts)


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("can i get the loan, retired and living alone", "retired and living alone"),
        ("which grants can i get, student, 19", "student, 19"),
        ("can we book the hall - no alcohol, 40 people", "no alcohol, 40 people"),
        ("whats wrong, red light", "red light"),
        ("Can I claim for meals, taxis and hotels?", ""),
        ("Can I wear red, white and blue?", ""),
        ("which can i get, loan or grant", ""),
        ("can i apply, please", ""),
    ],
)
def test_clipped_facts_may_follow_the_question(asked, given):
    assert split_asked(asked)[1] == given
