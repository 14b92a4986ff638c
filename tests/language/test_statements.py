import pytest

from ruleout.language.blocks import whole
from ruleout.language.cases import said
from ruleout.language.opposites import shows_another_colour
from ruleout.language.statements import Mark, can_open, in_column, requirements_from, statement_of


@pytest.mark.parametrize(
    ("opening", "words", "expected"),
    [
        ("", "Horn is weak", "the horn is weak"),
        ("", "the boat must be insured", "the boat is insured"),
        ("you", "owns their boat", "you own your boat"),
        ("you are", "tenants", "you are a tenant"),
        ("there is", "white flecks on the posts", "there are white flecks on the posts"),
        ("it is", "Sundays", "it is on sundays"),
        ("^", "does not turn", "the motor does not turn"),
        ("~", "be in Year 6", "your child is in Year 6"),
        ("~", "unwell", "your child is unwell"),
    ],
)
def test_marked_words_become_a_statement(opening, words, expected):
    assert statement_of(opening, words, "the motor hums", "your child").lower() == expected.lower()


@pytest.mark.parametrize(
    ("header", "cell", "is_a_fault", "expected"),
    [
        ("Lamp", "Red", True, ("the lamp is red", False)),
        ("Minimum income", "£9,000", False, ("your income is at least £9,000", False)),
        ("Age", "18 to 25", False, ("you are aged 18 to 25", False)),
        ("Pets allowed", "No", False, ("you have pets", True)),
        ("Pets allowed", "Yes", False, None),
        ("Receipt required", "No", False, None),
        ("Income limit", "None", False, None),
    ],
)
def test_a_cell_is_read_under_its_header(header, cell, is_a_fault, expected):
    assert in_column(header, cell, is_a_fault) == expected


def test_a_header_that_asks_something_is_no_subject():
    assert can_open("#", "fencing", False, "Purpose") and not can_open("#", "fencing", False, "What it pays for")


def required(*marks, are_symptoms=False):
    origin = whole(said("rules.md", "A rule."))
    marked = [Mark(statement=text, role=role, is_alternative=bool(rest), origin=origin) for role, text, *rest in marks]
    return [[f"{'not: ' * c.denied}{c.text}" for c in one] for one in requirements_from(marked, are_symptoms)]


def test_marks_are_joined_by_all_any_and_not():
    marks = ("need", "you own a boat"), ("bar", "you are under 18"), ("need", "you live in Kent", "or")

    assert required(*marks) == [["you own a boat"], ["not: you are under 18", "you live in Kent"]]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("you are a resident aged 63 or over", [["you are a resident"], ["you are aged 63 or over"]]),
        ("you are a person aged 63 or over", [["you are a person aged 63 or over"]]),
        ("it is a second or holiday home", [["it is a second home", "it is a holiday home"]]),
    ],
)
def test_one_mark_may_hold_several_conditions(statement, expected):
    assert required(("need", statement)) == expected


def test_two_states_are_two_symptoms():
    symptoms = required(("need", "the washing is damp and cold"), are_symptoms=True)

    assert symptoms == [["the washing is damp"], ["the washing is cold"]]


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        ("No internet and the LED is red.", True),
        ("The LED is off.", False),
        ("The LED is red and then goes off.", False),
        ("The power LED is red.", False),
        ("The LED is not red.", False),
    ],
)
def test_a_lamp_shows_one_colour_at_a_time(fact, expected):
    assert shows_another_colour("the LED is off", fact) is expected
