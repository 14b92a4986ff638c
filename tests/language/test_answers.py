import pytest

from ruleout.language.answers import agrees_with


@pytest.mark.parametrize(
    ("answer", "key", "agrees"),
    [
        ("90 days", "within 90 days", True),
        ("four months", "4 months", True),
        ("your line manager", "line manager", True),
        ("25", "25 days", True),
        ("60 days", "within 90 days", False),
        ("more than 10 days", "less than 10 days", False),
        ("not allowed", "allowed", False),
        ("90 minutes", "90 days", False),
        ("the finance team", "the security team", False),
    ],
)
def test_a_free_text_key_agrees_with_an_answer_that_means_the_same(answer, key, agrees):
    assert agrees_with(answer, key) is agrees
