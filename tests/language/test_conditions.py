"""All, any and negation keep their meaning in three values: false is 0, unknown 1 and true 2."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ruleout.language.blocks import whole
from ruleout.language.cases import said
from ruleout.language.conditions import Condition, all_of, any_of, cut_clause, negation

ORIGIN = whole(said("rules.md", "A rule."))
NAMES = "abcd"

formulas = st.recursive(
    st.sampled_from(NAMES),
    lambda inner: st.tuples(st.just("not"), inner) | st.tuples(st.sampled_from(["all", "any"]), inner, inner),
    max_leaves=5,
)


def built(formula):
    if isinstance(formula, str):
        return [[Condition(formula, ORIGIN)]]
    joint, *parts = formula
    return negation(built(parts[0])) if joint == "not" else {"all": all_of, "any": any_of}[joint](map(built, parts))


def meaning(formula, values):
    if isinstance(formula, str):
        return values[formula]
    joint, *parts = formula
    found = [meaning(part, values) for part in parts]
    return 2 - found[0] if joint == "not" else {"all": min, "any": max}[joint](found)


@settings(max_examples=300)
@given(formulas, st.fixed_dictionaries(dict.fromkeys(NAMES, st.integers(0, 2))))
def test_requirements_mean_what_their_formula_does(formula, values):
    requirements = built(formula)
    assume(all(c.text in values for one in requirements for c in one))  # Past a size, a part is kept as one condition.

    found = min(max(2 - values[c.text] if c.denied else values[c.text] for c in one) for one in requirements)
    assert found == meaning(formula, values)


def test_many_alternatives_do_not_multiply_and_none_is_lost():
    requirements = any_of([[Condition(f"{side}{number}", ORIGIN)] for side in "lr"] for number in range(10))

    assert len(requirements) <= 6
    assert all(f"{side}{number}" in str(requirements) for side in "lr" for number in range(10))


def test_a_comma_marks_the_outer_joint():
    requirements = cut_clause("you own a boat or you own a van, and you live in Kent", ORIGIN)

    assert [[c.text for c in one] for one in requirements] == [
        ["you own a boat", "you own a van"],
        ["you live in Kent"],
    ]
