"""What a message does to a case whose follow-up is waiting."""

import pytest

from ruleout.language.cases import follow
from ruleout.language.conversation import Turn, new_case, only_acknowledges

QUESTION = "The van will not start. What is the fault?"
ASKING = Turn(False, "Is the horn weak?", True, {**new_case(QUESTION), "follow_up": "Is the horn weak?"})


def after(message):
    return follow([Turn(True, QUESTION), ASKING, Turn(True, message)], has_options=False).case


@pytest.mark.parametrize(
    ("message", "fact"),
    [
        ("yes", "Is the horn weak? yes"),
        ("hmm, no", "Is the horn weak? no"),
        ("Sorry, no", "Is the horn weak? no"),
        ("isnt weak", "Is the horn weak? isnt weak"),
        ("very loud", "Is the horn weak? very loud"),
        ("I don't know, I am not near the van now", "Is the horn weak? I don't know, I am not near the van now"),
        ("No. So what is the fault?", "Is the horn weak? No."),
        ("The lamps are dim", "The lamps are dim"),
        ("Actually it does start", "Actually it does start"),
    ],
)
def test_it_continues(message, fact):
    assert (after(message)["question"], after(message)["later"]) == (QUESTION, [fact])


@pytest.mark.parametrize("message", ["Is it the battery?", "is it the battery", "Tell me the price of a battery."])
def test_a_question_without_facts_keeps_them(message):
    assert after(message) == {**new_case(message), "earlier": ["The van will not start."]}


def test_a_reply_may_come_with_a_new_question():
    case = after("Yes. Is it the battery?")

    assert (case["question"], case["earlier"][-1]) == ("Is it the battery?", "Is the horn weak? Yes.")


def test_a_question_with_facts_drops_the_earlier_ones():
    assert after("My bike squeaks. What is the cause?") == new_case("My bike squeaks. What is the cause?")


@pytest.mark.parametrize(
    ("reply", "message", "expected"),
    [
        ("Answer: Fuse", "ok thanks", True),
        ("Answer: Fuse", "That worked, thanks!", True),
        ("Does a new fuse work?", "That worked, thanks!", False),
        ("Answer: Fuse", "Thanks, but the lamp is red", False),
    ],
)
def test_only_a_pleasantry_acknowledges(reply, message, expected):
    assert only_acknowledges([Turn(False, reply), Turn(True, message)]) is expected
