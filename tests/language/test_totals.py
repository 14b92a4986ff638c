import pytest

from ruleout.language.quantities import comparable, find_quantities, within
from ruleout.language.totals import amounts_in, as_part_of_a_total

IN_ALL, PLAIN = "your tanks hold at least 400 litres in all", "your tank holds at least 400 litres"


@pytest.mark.parametrize(
    ("condition", "fact", "holds"),
    [
        (IN_ALL, "I have two 250 litre butts", True),
        (IN_ALL, "I have a 300 litre tank and a 150 litre butt", None),
        (IN_ALL, "I have a 200 litre tank and a 150 litre butt", False),
        (IN_ALL, "3 butts, 100 litres each", False),
        (IN_ALL, "350 litres in total, of which 200 litres are in one butt", False),
        ("your combined income is under £20,000", "I earn £15,000. My wife earns £12,000", None),
        ("your household income is under £20,000", "I earn £9,000. My wife earns £9,000", True),
        ("your household income is under £20,000", "I earn £15,000 a year. My wife earns £200 a week", None),
        ("your income is under £20,000", "I earn £15,000. My wife earns £12,000", True),
        (PLAIN, "I have two 250 litre butts", None),
        (PLAIN, "I have two 150 litre butts", False),
    ],
)
def test_amounts_are_totalled_only_where_the_condition_says_so(condition, fact, holds):
    (limit,) = find_quantities(condition)

    parts = [
        (amount, sentence)
        for sentence in fact.split(". ")
        for amount in amounts_in(sentence, condition, limit)
        if comparable(amount, limit)
    ]

    assert within(as_part_of_a_total(parts[0][0], parts, condition), limit) is holds
