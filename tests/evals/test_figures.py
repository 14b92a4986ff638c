import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.evals.figures import figures_of
from ruleout.evals.marking import score
from ruleout.evals.statistics import Rate, accuracy_by_share, paired
from ruleout.evals.tables import markdown
from ruleout.result import Candidate, Result, Step

BACK = Step(node="backtrack", round=2, summary="")


def result(answer="", key="", texts="wxyz", **fields):
    candidates = [
        Candidate(label=label, text=text, outcome="open", probability=0)
        for label, text in zip("ABCD", texts, strict=False)
    ]
    usual = {"question": "?", "strategy": "ruleout", "model": "m", "status": "answered", "options": list(texts)}
    return Result(**usual | fields, answer=list(answer), key=list(key), candidates=candidates)


def pruned(standing, **probabilities):
    return Step(node="prune", round=1, summary="", standing=list(standing), probabilities=probabilities)


def figures(*results):
    return figures_of("run", results, [score(result) for result in results])


def test_wilson_interval_matches_a_published_example():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    assert Rate.of(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_paired_test_counts_only_the_questions_that_differ():
    first = [False] * 9 + [True] + [True, False] * 45
    second = [True] * 9 + [False] + [True, False] * 45

    change = paired(first, second)

    assert (change.gained, change.lost, change.difference) == (9, 1, pytest.approx(0.08))
    assert change.p_value == pytest.approx(2 * 11 / 1024)
    # Unpaired, the interval would be more than twice as wide, and hold zero.
    assert change.interval == pytest.approx((0.02, 0.14), abs=0.011)
    assert paired(first, second) == change


def test_identical_runs_claim_no_interval():
    change = paired([True, False], [True, False])

    assert (change.difference, change.interval, change.p_value) == (0, None, 1)


def test_accuracy_by_share_takes_the_surest_first_and_shares_ties():
    assert accuracy_by_share([0.1, 0.5, 0.9, 0.5], [False, True, True, False]) == pytest.approx([1, 0.75, 2 / 3, 0.5])


@given(st.lists(st.tuples(st.sampled_from([0.2, 0.6, 1.0]), st.booleans()), min_size=1))
def test_accuracy_by_share_ends_at_accuracy_whatever_the_order(answers):
    curve = accuracy_by_share(*zip(*answers, strict=True))

    assert curve[-1] == pytest.approx(sum(right for _, right in answers) / len(answers))
    assert curve == pytest.approx(accuracy_by_share(*zip(*reversed(answers), strict=True)))


def test_open_answers_get_the_best_f1_among_the_accepted_texts():
    close = score(result(key=["Lima", "the old harbour"], texts="", answer_text="Old Oslo harbour."))
    exact = score(result(key=["the old harbour"], texts="", answer_text="Old harbour!"))

    assert (close.form, close.correct, close.f1) == ("open", False, pytest.approx(0.8))
    assert (exact.correct, exact.f1) == (True, 1)


def test_f1_over_options_is_pooled_and_averaged():
    answers = [("ABC", "AB"), ("", "D"), ("", "")]

    found = figures(*(result(answer, key, kind="all") for answer, key in answers)).forms["all"]

    assert (found.exact.count, found.pooled_f1, found.f1) == (1, pytest.approx(2 / 3), pytest.approx(1.8 / 3))


@pytest.mark.parametrize(("answer", "tau"), [("CADB", 1), ("BDAC", -1), ("ACDB", 2 / 3)])
def test_kendalls_tau_is_against_the_key_not_the_alphabet(answer, tau):
    assert score(result(answer, "CADB", kind="order")).tau == pytest.approx(tau)


def test_an_error_is_wrong_even_where_no_option_applies():
    found = figures(result(kind="all", status="error", error="Down.", line=4, id="q"), result("A", "A", confidence=0.1))

    assert (found.accuracy.count, found.forms["all"].f1, found.errors) == (1, 0, ["Line 4: Down. (id q)"])
    assert found.accuracy_by_share == [1, 0.5]


def test_guesses_count_towards_accuracy_but_not_as_answered():
    found = figures(
        result("A", "B"),
        result("A", "A", status="unsure", unsure_reason="check_failed", fallback=True),
        result("A", "A", status="unsure", unsure_reason="budget_spent"),
        result("A", "A", status="none_survives"),
    )

    assert (found.accuracy.share, found.fallbacks, found.failed_checks) == (0.75, 1, 1)
    assert (found.accuracy_when_answered.count, found.accuracy_when_answered.total) == (0, 1)


def test_pruning_and_backtracking_are_read_from_the_trace():
    found = figures(
        result("B", "B", steps=[pruned("A", A=0.9, B=0.04), BACK, pruned("B", B=0.9)]),
        result("A", "B", steps=[pruned("AB", A=0.4, B=0.5), BACK, pruned("AB", A=0.6)]),
        result("B", "B", steps=[pruned("AB", A=0.4, B=0.5), BACK, pruned("AB", B=0.6)]),
        result("B", "B", steps=[pruned("B", B=1)]),
    )

    assert (found.survived_first_pruning.count, found.survived.count, found.survived.total) == (3, 4, 4)
    assert (found.wrong_ruled_out.count, found.wrong_ruled_out.total) == (10, 12)
    assert found.backtracking.model_dump() == {"went_back": 3, "recovered": 1, "broke": 1}


def test_an_answer_proposed_in_a_later_round_did_not_fall_in_the_first():
    steps = [pruned("", A=0.2), BACK, pruned("B", A=0.1, B=0.9)]

    found = figures(result("B", ["Oslo"], ["Lima", "Oslo"], options=[], answer_text="Oslo", steps=steps))

    assert (found.survived_first_pruning.share, found.backtracking.recovered) == (1, 1)


def test_a_right_order_that_is_not_among_the_best_has_fallen():
    found = figures(result("ABCD", "DCBA", kind="order", steps=[pruned(["A-B-C-D"])]))

    assert (found.survived.share, found.wrong_ruled_out) == (0, None)


def test_an_error_message_stays_text_in_the_report():
    report = markdown([figures(result(status="error", error="`\x1b[2J\n# <img src=x> ![](y)"))])

    assert report.splitlines()[-1] == "- `run`: `[2J # <img src=x> ![](y)`"
