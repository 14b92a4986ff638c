import pytest

from ruleout.language.cases import said
from ruleout.language.facts import does_not_know, read_facts


def facts_in(text):
    return read_facts([said("context", text)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I own a boat. I live in Kent. Can I apply?", ["I own a boat.", "I live in Kent."]),
        ("im 19, can i apply", ["im 19"]),
        ("Hello there. I own a boat. Thanks!", ["I own a boat."]),
        ("Can I apply? Thanks!", []),
        ("According to the author, when did it sink?", []),
        ("Is the lamp red? No, it is green.", ["Is the lamp red? No,", "it is green."]),
    ],
)
def test_only_what_is_stated_is_a_fact(text, expected):
    assert [fact.text for fact in facts_in(text)] == expected


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Is the lamp red? Yes", True),
        ("Is the lamp red? nope", False),
        ("Is the lamp red? It isn't.", False),
        ("Q: Is the lamp red?\nA: No", False),
        ("is the lamp red - yes", True),
        ("Is the lamp red? red", True),
        ("Does the lamp work? doesnt work", False),
        ("Is the lamp red? green", None),
        ("Is the lamp green or red? red", None),
        ("Is the lamp red? No idea", None),
    ],
)
def test_a_reply_is_read_with_its_question(text, reply):
    (fact,) = facts_in(text)

    assert "the lamp" in fact.asked
    assert (fact.reply, does_not_know(fact)) == (reply, "idea" in text)


@pytest.mark.parametrize("reply", ["green", "It's green.", "No, it is green"])
def test_a_word_in_reply_is_said_of_the_thing_asked_about(reply):
    assert facts_in(f"Is the front lamp red? {reply}")[-1].statement == "the front lamp is green"


def test_a_hedge_is_no_state():
    assert facts_in("Is the lamp red? maybe")[-1].statement == "Is the lamp red? maybe"


def test_each_turn_and_each_correction_starts_a_revision():
    stated = [
        said("context", "It is red."),
        said("question", "It hums. Sorry, it is blue."),
        said("conversation", "It is hot."),
    ]

    assert [fact.revision for fact in read_facts(stated)] == [0, 0, 1, 2]
