"""Sentences that set conditions. A requirement is shown as its alternatives, with "not" before a denied one."""

import pytest

from ruleout.language.cases import said
from ruleout.language.quotes import quoted
from ruleout.language.rules import requirements_of, rules_in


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
        ("You cannot apply if:", "", [["not: you own a boat"], ["not: you live in Kent"]]),
    ],
)
def test_a_list(lead, joint, expected):
    assert required(f"{lead}\n- you own a boat{joint}\n- you live in Kent") == expected


def test_a_rule_keeps_the_sentence_that_it_came_from():
    (rule,) = rules_in([said("rules.md", "The office opens at nine. You can't apply if you own a boat.")])

    assert (rule.role, quoted(rule.origin)) == ("denies", "You can't apply if you own a boat.")
