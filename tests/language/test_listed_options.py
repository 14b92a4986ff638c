import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.language.labels import label_of
from ruleout.language.listed_options import kind_asked_for, split_options

QUESTION = "Where is the depot?"


@pytest.mark.parametrize(
    "options",
    [
        " A) Oslo B) Lima C) Cairo",
        " (A) Oslo, (B) Lima, or (C) Cairo.",
        " a) Oslo; b) Lima; c) Cairo",
        " (a) Oslo (b) Lima (c) Cairo",
        " A. Oslo B. Lima C. Cairo",
        " 1) Oslo 2) Lima 3) Cairo",
        " 1. Oslo 2. Lima 3. Cairo",
        "\nA: Oslo\nB: Lima\nC: Cairo",
        "\r\n\r\nA. Oslo\r\n\r\nB. Lima\r\n\r\nC. Cairo\r\n",
        "\nA) Oslo  B) Lima\nC) Cairo",
        "\n- **A)** Oslo\n- **B)** Lima\n- **C)** Cairo",
        "\n1. Oslo\n2. Lima\n3. Cairo",
        "\n- Oslo\n- Lima\n- Cairo",
        " A)Oslo B)Lima C)Cairo",
        "\nA - Oslo\nB - Lima\nC - Cairo",
        "\n  • Oslo\n  • Lima\n  • Cairo",
    ],
)
def test_options_are_read_in_the_usual_layouts(options):
    assert split_options(QUESTION + options) == (QUESTION, ["Oslo", "Lima", "Cairo"])


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("Plants need A) light B) noise", ["light", "noise"]),
        ("What is 1 + 1?\n1. 2\n2. 3.5", ["2", "3.5"]),
        ("Which is in carrots?\nA. Vitamin B. It is rare.\nB. Vitamin A.", ["Vitamin B. It is rare.", "Vitamin A."]),
        ("Which plan? A) Basic (plan B) B) Gold", ["Basic (plan B)", "Gold"]),
        ("Which are right? A) Oslo B) Lima C) Both A and B", ["Oslo", "Lima", "Both A and B"]),
        ("Where? A) Oslo B) Lima. Answer with a letter.", ["Oslo", "Lima"]),
        ("Which city, A) Oslo or B) Lima, has the depot?", ["Oslo", "Lima"]),
        ("Who wrote it?\nA. A. A. Milne\nB. C. S. Lewis", ["A. A. Milne", "C. S. Lewis"]),
        ("Where?\nA) Oslo in\n   Norway\nB) Lima in\n   Peru", ["Oslo in Norway", "Lima in Peru"]),
        ("Where?\n- Oslo in\n  Norway\n- Lima in\n  Peru", ["Oslo in Norway", "Lima in Peru"]),
        ("What is the status of my order?\n1. Shipped\n2. Delivered", ["Shipped", "Delivered"]),
        ("Is it A) Oslo or B) Lima?", ["Oslo", "Lima"]),
        ("A) Oslo B) Lima. Which has the depot?", ["Oslo", "Lima"]),
        ("- Oslo\n- Lima\nWhich of these has the depot?", ["Oslo", "Lima"]),
        ("Where is it?\n- Oslo\n- Lima\nThanks!", ["Oslo", "Lima"]),
        ("Where is it? Options:\n- Oslo\n- Lima", ["Oslo", "Lima"]),
        ("Pick the capital of Peru:\n1. Oslo\n2. Lima", ["Oslo", "Lima"]),
        ("The capital of Peru is:\n1. Oslo\n2. Lima", ["Oslo", "Lima"]),
        ("What did she do?\n- Called us\n- Locked the door", ["Called us", "Locked the door"]),
        ("I tried restarting. What next?\n1. Reinstall\n2. Call us", ["Reinstall", "Call us"]),
        ("I tried:\n1. Restarting\n2. Waiting\nWhat is the cause?\n1. Ink\n2. Paper", ["Ink", "Paper"]),
        ("Which hold?\n1. Ice floats\n2. Iron floats\nA) 1 only\nB) 2 only", ["1 only", "2 only"]),
        ("I tried:\n- Restarting\n- Waiting\nWhich of these fixed it?", ["Restarting", "Waiting"]),
    ],
)
def test_options_are_told_from_what_surrounds_them(message, options):
    assert split_options(message)[1] == options


def test_the_text_around_the_options_stays_in_the_question():
    message = "I tried:\n1. Restarting\n2. Waiting\nWhat is the cause?\nA) Ink\nB) Paper\nIt is a laser printer."

    assert split_options(message)[0] == message.replace("A) Ink\nB) Paper\n", "")


@pytest.mark.parametrize(
    "message",
    [
        "My printer is dead. I tried:\n1. Restarting it\n2. Another cable\nWhat should I do next?",
        "Why won't it print? I've already tried the following:\n- restarting\n- a new cable",
        "Why is it still dead after I tried all this?\n1. Restart\n2. New cable",
        "My printer is dead. What now?\n- Restarted it\n- Replaced the cable\n- Ran the wizard",
        "What is wrong with my printer?\n1. I restarted it\n2. I replaced the cable",
        "Steps taken so far:\n1) Restart\n2) New cable\nWhich setting should I change?",
        "I tried a) restarting and b) a new cable. What now?",
        "VPN broken, what next?\n- Rebooted\n- Cleared the cache",
        "I tried:\n1. Reboot\n2. New cable\nNeither worked. Which one of your teams can help?",
        "I have tried these steps:\n1. Reboot\n2. New cable\nWhich of the following teams handles this?",
        "Where is the depot?\n1) Oslo\n2) Lima\n4) Rome",
        "Things I have done:\nA) Restart\nB) New cable\nWhy is it dead?",
        "Troubleshooting steps:\na) Restart\nb) New cable\nWhy is it dead?",
        "My order had:\n- a lamp\n- a desk\nWhen will it come?",
        "When will my order come? It had:\n- a lamp\n- a desk",
        "The problem is:\n- it is slow\n- it is loud\nWhat can I do?",
        "Can you help?\n1. Where is the depot?\n2. When does it open?",
        "Is (plan A) cheaper than (plan B) for me?",
        "Under clause (a) of the lease and clause (b) of the annex, who pays?",
        "I take vitamin A. Should I take vitamin B. as well?",
        "Where is the depot?\n- Oslo",
    ],
)
def test_other_lists_are_not_options(message):
    assert split_options(message) == (message, [])


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("What do we sell? Select all that apply.", "all"),
        ("Put these in the right order:", "order"),
        ("Which is a rule of order?", "one"),
        ("Put what in the tank in order to start it?", "one"),
    ],
)
def test_a_message_can_name_the_kind(question, kind):
    assert kind_asked_for(question) == kind


@given(st.lists(st.from_regex(r"[a-z]{4,8}( [a-z]{4,8})?", fullmatch=True), min_size=2, max_size=30), st.booleans())
def test_lettered_options_come_back_as_written(options, inline):
    listed = "".join(f"{' ' if inline else chr(10)}{label_of(place)}) {text}" for place, text in enumerate(options))

    assert split_options(QUESTION + listed) == (QUESTION, options)


@given(st.lists(st.sampled_from(["A)", "B)", "1.", "2.", "(a)", "-", "\n", "x", "?", "or", "("]), max_size=14))
def test_any_text_gives_no_options_or_several_of_its_own(words):
    message = " ".join(words)
    question, options = split_options(message)

    assert (question, options) == (message, []) or len(options) > 1
    assert all(option and option in " ".join(message.split()) for option in options)
