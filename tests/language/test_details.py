import pytest

from ruleout.language.details import missing_details, wrong_quantity

SOURCE = [
    "Employees get 25 days of leave.",
    "Contractors get 10 days of leave each year.",
    "Send your claim within 30 days.",
    "The office opened on 3 May 2019.",
    "The annual fee is $1,200.50.",
    "Laptops are replaced every four years.",
    "The course lasts two weeks.",
]


@pytest.mark.parametrize(
    ("claim", "found"),
    [
        ("Employees get 10 days of leave.", (0, "10 days", "25 days")),
        ("Contractors get 25 days of leave.", (1, "25 days", "10 days")),
        ("Send your claim within 60 days.", (2, "within 60 days", "within 30 days")),
        ("The office opened on 4 May 2019.", (3, "4 May 2019", "3 May 2019")),
        ("The office opened in 2018.", (3, "2018", "3 May 2019")),
        ("The annual fee is $120.", (4, "$120", "$1,200.50")),
        ("Laptops are replaced every two years.", (5, "two years", "four years")),
    ],
)
def test_a_wrong_figure_is_found_with_its_sentence(claim, found):
    assert wrong_quantity(claim, SOURCE) == found


@pytest.mark.parametrize(
    "claim",
    [
        "Employees get twenty-five days of leave.",
        "Employees get more than 20 days of leave.",
        "Employees do not get 10 days of leave.",
        "Interns get 5 days of leave.",
        "The annual fee is about $1,200.",
        "The course lasts 14 days.",
        "The office opened in May 2019.",
        "Employees get 25 days of leave and contractors get 10 days.",
    ],
)
def test_a_figure_that_may_be_right_is_left_to_the_judge(claim):
    assert wrong_quantity(claim, SOURCE) is None


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("Call Anna Berg at the office on 555 0100.", ["555", "0100", "Anna", "Berg"]),
        ("Interns get seven days off.", ["seven days"]),
        ("The fee is $1200.5, and laptops last 4 years.", []),
        ("Repeat step 7 for the Contractors.", []),
    ],
)
def test_missing_details(claim, missing):
    assert missing_details(claim, SOURCE) == missing
