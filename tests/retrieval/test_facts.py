import pytest

from ruleout.language.facts import read_facts
from ruleout.language.quantities import find_quantities, within
from ruleout.retrieval.facts import values_for


def outcomes(condition, stated, others=()):
    (limit,) = find_quantities(condition)
    facts = read_facts([{"text": stated, "source": "context", "heading": ""}])
    return [within(value.quantity, limit) for value in values_for(limit, condition, [condition, *others], facts)]


@pytest.mark.parametrize(
    ("stated", "expected"),
    [("I am 70. My wife is 68. My dog is a puppy.", []), ("My wife is 68 and my dog is 3.", [False])],
)
def test_an_age_counts_only_for_the_one_whose_it_is(stated, expected):
    assert outcomes("your dog is over 8 years old", stated) == expected


def test_a_total_takes_in_every_sentence_but_not_another_conditions_amount():
    total, rent = "your combined income is under £20,000", "your rent is over £5,000"

    assert set(outcomes(total, "I earn £15,000. My wife earns £12,000.")) == {None}
    pension = "My income is £15,000 and my wife's pension is £9,000."
    assert set(outcomes(total, pension, ["your savings are under £6,000"])) == {None}
    assert outcomes(total, "I earn £15,000 a year. Our rent is £800 a month.")[0] is True
    assert outcomes(total, "I earn £15,000. Our rent is £9,000.", [rent])[0] is True
    savings, income = "your total savings are under £6,000", "your income is under £20,000"
    assert outcomes(savings, "I have £4,000 in savings. My income is £15,000.", [income])[0] is True
