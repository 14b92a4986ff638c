import pytest

from ruleout.language.bounds import has_an_unclear_amount, sets_a_limit, with_bounds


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
        ("you have a credit score of 700", "you have a credit score of at least 700"),
        ("your train is delayed by 30 minutes", "your train is delayed by at least 30 minutes"),
        ("you can work 16 hours a week", "you can work at least 16 hours a week"),
        ("your family has 2 children", "your family has at least 2 children"),
        ("you have turned 65", "you are at least 65"),
        ("you made 500 deliveries in the last year", "you made at least 500 deliveries in the last year"),
    ],
)
def test_what_one_must_have_is_a_minimum(condition, expected):
    assert with_bounds(condition, "") == expected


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
        "you meet the age limit of 18",
        "your car has 2 seats",
        "you are allowed 2 bags",
        "you can park for 2 hours",
        "you report it 48 hours after the theft",
        "minimum of 3 years' service",
    ],
)
def test_other_amounts_stay_as_they_are(condition):
    assert with_bounds(condition, "") == condition


def test_an_age_is_a_minimum_only_where_one_must_be_it():
    assert with_bounds("you are 21", "Drivers must be 21.") == "you are at least 21"
    assert with_bounds("you are 16", "You get a card if you are 16.") == "you are 16"
    assert with_bounds("you are 16 on 1 May", "You must be 16 on 1 May.") == "you are 16 on 1 May"
    assert with_bounds("the child is 2 years old", "The child must be 2 years old.") == "the child is 2 years old"


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("the income limit is £18,000 a year", "the income is at most £18,000 a year"),
        ("the upper age limit is 25", "you are at most 25"),
        ("the maximum qualifying income is £20,000", "the income is at most £20,000"),
        ("maximum age 25", "you are at most 25"),
        ("your turnover can not top £200,000", "your turnover is at most £200,000"),
        ("it is returned in 30 days", "it is returned within 30 days"),
        ("you have 60 days", "you submit a claim within 60 days"),
        ("the warranty lasts 2 years from purchase", "you bought it within 2 years"),
    ],
)
def test_a_limit_or_a_deadline_is_a_ceiling(condition, expected):
    assert with_bounds(condition, "You have 60 days to submit a claim.") == expected


@pytest.mark.parametrize("limit", ["age limit", "height limit", "income threshold", "qualifying income"])
def test_a_limit_that_may_lie_on_either_side_is_put_to_the_person(limit):
    condition = with_bounds(f"the {limit} is 120", "")

    assert condition == f"you meet the {limit} of 120"
    assert has_an_unclear_amount(condition, "It is 100.")


def test_a_limit_on_what_is_paid_is_no_condition():
    assert sets_a_limit("The weight limit is 8 kg.")
    assert not sets_a_limit("The maximum grant is £5,000.")
    assert not sets_a_limit("The income limit is £18,000, or £25,000 for a couple.")


@pytest.mark.parametrize(
    ("condition", "fact", "is_unclear"),
    [
        ("you have one child", "I have three children.", True),
        ("you have one child", "I have one child.", False),
        ("you have one child", "I earn £300.", False),
        ("the age limit is 18", "I am 30.", True),
        ("you are in Year 6", "I am in Year 8.", False),
    ],
)
def test_another_number_settles_nothing_about_a_bare_one(condition, fact, is_unclear):
    assert has_an_unclear_amount(condition, fact) == is_unclear
