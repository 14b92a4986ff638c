import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.language.quantities import find_quantities, within


@pytest.mark.parametrize(
    ("fact", "limit", "holds"),
    [
        ("4 months ago", "within 90 days", False),
        ("two months ago", "within 90 days", True),
        ("3 months ago", "within 90 days", None),
        ("18 months", "at least one year", True),
        ("12 months", "at least a year", True),
        ("a year and a half", "more than 2 years", False),
        ("I'm 19", "aged 18 to 25", True),
        ("im 17", "you must be 18 or over", False),
        ("I am 25", "under 25", False),
        ("a twenty-one year old", "Twenty-one years of age or older", True),
        ("I'm 70", "over the age of 65", True),
        ("an £80 gift", "more than £50", True),
        ("I earn 31k pounds", "no more than £30,000", False),
        ("£2,000 a month", "below £25,000 a year", True),
        ("$80", "more than £50", None),
        ("five thousand dollars", "between $1,000 and $5,000", True),
        ("25 hours a week", "at least 30 hours per week", False),
        ("three kids", "two or more children", True),
        ("grade 14", "grades 12 to 15", True),
        ("a 12 character password", "16 characters or longer", False),
        ("born on 3 March 1950", "before 6 April 1951", True),
        ("in 2016", "on or after 5 April 2015", True),
        ("in 2015", "on or after 5 April 2015", None),
        ("September 19, 2017", "between 18 and 24 September 2017", True),
        ("2024-07-01", "by 30 June", False),
        ("25/03/2024", "before 1 April 2024", True),
        ("800 g", "up to 1 kg", True),
        ("-5 °C", "above 0°C", False),
        ("6pm", "no later than 5:00 PM", False),
        ("3 weeks", "within five (5) business days", False),
        ("6 days", "within five business days", None),
        ("over 60", "over 50", True),
        ("150 cm", "no taller than 120 cm", False),
        ("1 mile", "no further than 3 miles", True),
        ("2 metres", "no closer than 5 metres", False),
        ("£50,000", "it falls short of £20,000", False),
        ("2 days a week", "at least 16 hours a week", None),
        ("20 hours a week", "at least 3 days a week", None),
        ("half an hour", "a maximum of 40 minutes", True),
    ],
)
def test_a_fact_is_compared_with_a_limit_whatever_their_units(fact, limit, holds):
    (value,), (bound,) = find_quantities(fact), find_quantities(limit)

    assert within(value, bound) is holds


@pytest.mark.parametrize("text", ["ping 8.8.8.8", "on 01/02/2024", "form P45", "one of these", "you may apply", "24x7"])
def test_what_is_no_quantity_or_is_ambiguous_is_left_alone(text):
    assert find_quantities(text) == []


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_money_compares_as_numbers_do(paid, most):
    (value,), (limit,) = find_quantities(f"I paid £{paid:,}."), find_quantities(f"It is under £{most}.")

    assert within(value, limit) is (paid < most)
    assert within(value, limit.complement()) is (paid >= most)


@given(st.lists(st.sampled_from([*"£$-–/:,.%", "1", "31", "2024", "May", "to", "and", "a", "half", "days", " ", "k"])))
def test_any_text_gives_spans_within_it(parts):
    for text in ("".join(parts), " ".join(parts)):
        assert all(0 <= q.start < q.end <= len(text) and q.low <= q.high for q in find_quantities(text))


@pytest.mark.parametrize(
    ("fact", "is_old_enough"),
    [
        ("my daughter is 14 months and walks", False),
        ("my son is 30 months", True),
        ("she is 30 months behind", None),
        ("we have 12k a year", None),
    ],
)
def test_only_what_can_be_an_age_is_set_against_one(fact, is_old_enough):
    (value,), (limit,) = find_quantities(fact), find_quantities("at least two years old")

    assert within(value, limit) is is_old_enough
