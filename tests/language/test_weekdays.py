import pytest

from ruleout.language.weekdays import is_on_its_days


@pytest.mark.parametrize(
    ("condition", "facts", "expected"),
    [
        ("Tuesday to Friday", "we go on a thursday", True),
        ("Tuesday to Friday", "We go on Saturday.", False),
        ("it is between Friday and Monday", "It is on Sunday.", True),
        ("it is on a weekday", "It is at the weekend.", False),
        ("Monday evenings", "It is on Monday evening.", True),
        ("Monday evenings", "It is on Monday.", None),
        ("Monday to Wednesday", "It is on a weekday.", None),
        ("Tuesday to Friday", "I booked on Monday for Thursday.", None),
        ("Tuesday to Friday", "It is not on Monday.", None),
        ("you work on Sundays", "I swim on Mondays.", None),
    ],
)
def test_days_are_compared_only_where_nothing_else_is_at_stake(condition, facts, expected):
    assert is_on_its_days(condition, facts) is expected
