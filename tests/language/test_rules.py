"""Sentences that set conditions. A requirement is shown as its alternatives, with "not" before a denied one."""

import pytest

from ruleout.language.cases import said
from ruleout.language.quotes import quoted
from ruleout.language.rules import requirements_of, rules_in
from ruleout.language.situations import asks_for_the_excluded, asks_in_the_negative


def required(text):
    requirements = requirements_of(rules_in([said("rules.md", text)]))
    return [[f"{'not: ' * c.denied}{c.text}" for c in alternatives] for alternatives in requirements]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You can apply if you own a boat and you live in Kent.", [["you own a boat"], ["you live in Kent"]]),
        ("You can apply if you own a boat or you live in Kent.", [["you own a boat", "you live in Kent"]]),
        ("If you own a boat, you can apply.", [["you own a boat"]]),
        ("You can apply if you own a boat and live in Kent.", [["you own a boat"], ["you live in Kent"]]),
        ("You can apply unless you own a boat.", [["not: you own a boat"]]),
        ("You can apply if you live in Kent, unless you own a boat.", [["you live in Kent"], ["not: you own a boat"]]),
        (
            "You can't apply if you own a boat or you live in Kent.",
            [["not: you own a boat"], ["not: you live in Kent"]],
        ),
        (
            "You cannot apply if you own a boat and you live in Kent.",
            [["not: you own a boat", "not: you live in Kent"]],
        ),
        ("You can apply if you do not own a boat.", [["not: you own a boat"]]),
        ("You cannot apply if you do not own a boat.", [["you own a boat"]]),
        ("To qualify, you must be a student.", [["you are a student"]]),
        ("You can apply if you are 18 or over.", [["you are 18 or over"]]),
        ("You can apply if you get a pension or an allowance.", [["you get a pension", "you get an allowance"]]),
        (
            "You can apply if you own a boat. You can also apply if you live in Kent.",
            [["you own a boat", "you live in Kent"]],
        ),
        (
            "You can apply if you own a boat. You cannot apply if you live in Kent.",
            [["you own a boat"], ["not: you live in Kent"]],
        ),
        ("You must not own a boat or live in Kent.", [["not: you own a boat"], ["not: you live in Kent"]]),
        ("You can apply if you are not a cook or a nurse.", [["not: you are a cook"], ["not: you are a nurse"]]),
        ("You can apply if you are neither a cook nor a nurse.", [["not: you are a cook"], ["not: you are a nurse"]]),
        ("You can apply if you are not a cook or are over 60.", [["not: you are a cook", "you are over 60"]]),
        ("You are not eligible if you do not live or work in Kent.", [["you live or work in Kent"]]),
        (
            "You can apply if you are over 18 and you live in Kent or work in Kent.",
            [["you are over 18"], ["you live in Kent", "you work in Kent"]],
        ),
        (
            "You can apply only if you own a boat. You can apply only if you live in Kent.",
            [["you own a boat"], ["you live in Kent"]],
        ),
        ("Nobody who owns a boat can apply.", [["not: you own a boat"]]),
        ("No one under 18 can apply.", [["not: you are under 18"]]),
        ("Students are not eligible.", [["not: you are a student"]]),
        ("It is open to all residents other than students.", [["not: you are a student"]]),
        ("It is open to tenants, not homeowners.", [["you are a tenant"], ["not: you are a homeowner"]]),
        ("You cannot apply without a receipt.", [["you have a receipt"]]),
        ("You cannot apply until you own a boat.", [["you own a boat"]]),
        ("The warranty is invalid if the seal is broken.", [["not: the seal is broken"]]),
        ("You will lose the grant if you own a boat.", [["not: you own a boat"]]),
        ("You can claim for a declined card if you own a boat.", [["you own a boat"]]),
        ("You can get the no-claims discount if you own a boat.", [["you own a boat"]]),
        ("The office opens at nine.", []),
    ],
)
def test_a_sentence(text, expected):
    assert required(text) == expected


@pytest.mark.parametrize(
    ("lead", "joint", "expected"),
    [
        ("You can apply if all of these apply:", "", [["you own a boat"], ["you live in Kent"]]),
        ("You can apply if any of these apply:", "", [["you own a boat", "you live in Kent"]]),
        ("You can apply if:", ", or", [["you own a boat", "you live in Kent"]]),
        ("You can apply if:", "", [["you own a boat"], ["you live in Kent"]]),
        ("You can apply if none of these apply:", "", [["not: you own a boat"], ["not: you live in Kent"]]),
        ("Unless you are 16, you can apply if:", "", [["you own a boat"], ["you live in Kent"], ["not: you are 16"]]),
        ("You cannot apply if:", "", [["not: you own a boat"], ["not: you live in Kent"]]),
    ],
)
def test_a_list(lead, joint, expected):
    assert required(f"{lead}\n- you own a boat{joint}\n- you live in Kent") == expected


@pytest.mark.parametrize("lead", ["You can apply if you are not:", "You must not be any of the following:"])
def test_a_not_before_a_list_denies_each_item(lead):
    assert required(f"{lead}\n- a cook, or\n- a nurse") == [["not: you are a cook"], ["not: you are a nurse"]]


def test_two_of_three_hold_if_one_of_any_two_does():
    found = required("You can apply if at least two of these apply:\n- you row\n- you sail\n- you swim")

    assert found == [["you row", "you sail"], ["you row", "you swim"], ["you sail", "you swim"]]


@pytest.mark.parametrize(
    ("question", "negative"),
    [
        ("Am I barred?", True),
        ("Is it true that I can't apply?", True),
        ("Can't I apply?", False),
        ("Can I get the no-claims discount?", False),
        ("Can I get a refund for an item I have not opened?", False),
        ("Can I return a jacket that does not fit?", False),
        ("Can I claim for a declined card?", False),
    ],
)
def test_only_the_main_verb_puts_a_question_in_the_negative(question, negative):
    assert asks_in_the_negative(question) == negative


@pytest.mark.parametrize(
    ("question", "excluded"),
    [
        ("Which grant can I not get?", True),
        ("Which of these is it definitely not?", True),
        ("What is wrong if the pump is not humming?", False),
        ("Why does it not start?", False),
        ("Which grant can I get if I am not working?", False),
    ],
)
def test_a_not_among_the_facts_does_not_ask_for_the_excluded(question, excluded):
    assert asks_for_the_excluded(question) == excluded


def test_a_rule_keeps_the_sentence_that_it_came_from():
    (rule,) = rules_in([said("rules.md", "The office opens at nine. You can't apply if you own a boat.")])

    assert (rule.role, quoted(rule.origin)) == ("denies", "You can't apply if you own a boat.")
