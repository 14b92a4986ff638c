import pytest

from ruleout.language.minimums import with_minimums


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("you have 3 years of experience", "you have at least 3 years of experience"),
        ("you have held a licence for a year", "you have held a licence for at least a year"),
        ("you have been here a year", "you have been here at least a year"),
        ("you give 14 days' notice", "you give at least 14 days' notice"),
        ("eight weeks' notice has been given", "at least eight weeks' notice has been given"),
        ("you work 16 hours a week", "you work at least 16 hours a week"),
        ("you are proposed by two members", "you are proposed by at least two members"),
        ("you are three months behind", "you are at least three months behind"),
        ("you have a 10% deposit", "you have a deposit of at least 10%"),
        ("you have turned 65", "you are at least 65"),
        ("you made 500 deliveries in the last year", "you made at least 500 deliveries in the last year"),
    ],
)
def test_what_one_must_have_is_a_minimum(condition, expected):
    assert with_minimums(condition, "") == expected


@pytest.mark.parametrize(
    "condition",
    [
        "the light flashes three times",
        "you can borrow 3 books",
        "the ticket is valid for 12 months",
        "the fee is £10",
        "you have 30 days to claim",
        "you have one child",
        "you stay only two nights",
        "your child is 4 years old",
        "you are in Year 6",
        "you are repeating a year",
        "you work a regular two-week rotation",
        "you have 2 or 3 rooms",
        "you have not claimed for two years",
        "you have lived here for under 3 years",
        "you are at least 5 feet 3 inches tall",
        "2 bedroom flats",
        "16 year olds",
    ],
)
def test_other_amounts_stay_as_they_are(condition):
    assert with_minimums(condition, "") == condition


def test_an_age_is_a_minimum_only_where_one_must_be_it():
    assert with_minimums("you are 21", "Drivers must be 21.") == "you are at least 21"
    assert with_minimums("you are 16", "You get a card if you are 16.") == "you are 16"
    assert with_minimums("the child is 4 on 1 May", "The child must be 4 on 1 May.") == "the child is 4 on 1 May"
