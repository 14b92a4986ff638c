import pytest

from ruleout.retrieval.tagging.intent import asks_which_fits


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("mower wont start and smells of petrol. whats broke", True),
        ("I'm 70 and live alone. Is there any help for me?", True),
        ("The leaves are curling. What has it got?", True),
        ("I start on Monday. Which form do I sign?", False),
        ("I am in Oslo. How much can I spend on a hotel?", False),
    ],
)
def test_a_question_that_asks_what_fits_is_told_from_one_that_looks_something_up(message, expected):
    assert asks_which_fits(message) is expected
