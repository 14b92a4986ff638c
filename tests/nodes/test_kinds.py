"""Kinds and forms of question, whose logic is in code."""

import math
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf

from ruleout import solve
from ruleout.errors import CallError
from ruleout.language import combinations as forms
from ruleout.language.asking import asks_yes_or_no
from ruleout.language.labels import labels_for
from ruleout.language.negation import made_positive
from ruleout.models.reasoner import Proposal
from ruleout.scoring.calibration import Calibration, Weights
from ruleout.scoring.orderings import Orderings
from ruleout.scoring.proposals import distinct

FRUIT = ["apples", "pears", "plums"]


def believing(*true):
    return Scripted(
        {text: 0.95 if text in true else 0.05 for text in FRUIT},
        lambda premise, _: ENTAILED if premise in true else CONTRADICTED,
    )


@pytest.mark.parametrize(
    ("true", "status", "answer"),
    [(["apples", "plums"], "answered", ["A", "C"]), (FRUIT, "answered", ["A", "B", "C"]), ([], "none_survives", [])],
)
def test_all_that_apply(true, status, answer):
    result = solve("What is sold?", FRUIT, kind="all", model=believing(*true), retriever=Shelf(), answer=answer)

    assert (result.status, result.answer, result.audit) == (status, answer, "agrees")


@pytest.mark.parametrize(
    ("true", "answer"), [(FRUIT, "E"), (["apples", "pears"], "D"), (["pears"], "B"), ([], "F")], ids=str
)
def test_options_that_speak_of_the_others(true, answer):
    options = [*FRUIT, "Both A and B", "All of the above", "None of these"]
    result = solve("What is sold?", options, model=believing(*true), retriever=Shelf())

    assert (result.status, result.answer) == ("answered", [answer])


def test_the_odd_one_out_is_found_by_asking_the_positive_question():
    model = believing("apples", "plums")
    result = solve("Which of these is NOT sold?", FRUIT, model=model, retriever=Shelf())

    assert (result.status, result.answer, result.question) == ("answered", ["B"], "Which of these is NOT sold?")
    assert {problem["question"] for problem, _ in model.called("affirm")} == {"Which of these is sold?"}
    assert result.candidates[0].reason == "contradicted"


@pytest.mark.parametrize(
    ("question", "positive"),
    [
        ("Which of these is NOT a mammal?", "Which of these is a mammal?"),
        ("Which animal does not lay eggs?", "Which animal does lay eggs?"),
        ("Which one isn’t covered?", "Which one is covered?"),
        ("Which item cannot be claimed?", "Which item can be claimed?"),
        ("All of the following are metals EXCEPT:", "Which of the following are metals?"),
        ("Plants need light. They also need all of these except", "Plants need light. They also need which of these?"),
        ("Which statement is false?", "Which statement is true?"),
        ("Which rule applies if you do not pay?", None),
        ("What happens if you do NOT pay?", None),
        ("Why did Tom NOT come?", None),
        ("Tom did not come. Which excuse did he give?", None),
        ("Which cup won't break?", "Which cup will break?"),
        ("What does the NOT gate do?", None),
        ("What does NOT NULL mean?", None),
        ("What happens to leave NOT taken by March?", None),
        ("Which team should handle this? My parcel has NOT arrived.", None),
        ("Which planet is not only large but hot?", None),
        ("Which keyword is paired with except?", None),
        ("Which of these does the company NOT pay? Choose one.", "Which of these does the company pay?"),
        ("By the handbook, which is not paid? (Select all that apply.)", "By the handbook, which is paid?"),
        ("Which is NOT a reason why ice melts?", "Which is a reason why ice melts?"),
        ("A whale is NOT a", "A whale is a"),
    ],
)
def test_negation_is_recognised_only_where_it_turns_the_question(question, positive):
    assert made_positive(question) == positive


def test_letters_that_are_answers_do_not_make_combinations():
    assert forms.combinations(["A", "B", "A and B", "O"]) == {}
    assert forms.combinations(["Vitamin C", "Zinc", "A and D", "Iron"]) == {}


@pytest.mark.parametrize(
    ("question", "closed"),
    [
        ("Can staff who work part time claim leave?", True),
        ("Do I need approval for 5 or more days? Thanks.", True),
        ("If I am ill, must I phone?", True),
        ("Can you tell me the notice period?", False),
        ("Do you know the mileage rate?", False),
        ("Is it red or blue?", False),
        ("Which city, if any, has a depot?", False),
    ],
)
def test_yes_or_no_questions_are_told_from_open_ones(question, closed):
    assert asks_yes_or_no(question) == closed


@pytest.mark.parametrize(
    "pair",
    [("1.5", "15"), ("-5", "5"), ("C", "C#"), ("1-2 days", "12 days"), ("vitamin A", "vitamin C"), ("5", "5 million")],
)
def test_different_answers_stay_different(pair):
    assert len(distinct([Proposal(text, 0.5) for text in pair])) == 2


def test_an_empty_search_is_no_ground_for_saying_that_none_applies():
    result = solve("What is sold?", FRUIT, kind="all", model=believing(), retriever=Shelf(texts=[]))

    assert (result.status, result.unsure_reason) == ("unsure", "no_evidence")


@pytest.mark.parametrize(("verdict", "text"), [(ENTAILED, "Yes"), (CONTRADICTED, "No")])
def test_yes_and_no_share_one_positive_premise(verdict, text):
    result = solve("Is the depot in Oslo?", model=Scripted(verdicts={"Yes": verdict}), retriever=Shelf())

    assert (result.status, result.answer_text) == ("answered", text)


def test_rewordings_merge_but_denials_and_other_numbers_do_not():
    texts = ["25 days", "25", "2.5 days", "not 25 days", "The 25 Days."]

    merged = distinct([Proposal(text, 0.2) for text in texts])
    assert merged == [("25 days", pytest.approx(0.6)), ("2.5 days", 0.2), ("not 25 days", 0.2)]


def test_many_options_are_narrowed_at_linear_cost():
    def compared(count):
        model = Scripted({"topic 17": 9999})
        result = solve("Which of these is it?", [f"topic {n}" for n in range(count)], model=model)
        assert (result.status, result.answer_text) == ("answered", "topic 17")
        assert max(len(texts) for _, texts, _ in model.called("compare")) <= model.most_compared
        return sum(len(texts) for _, texts, _ in model.called("compare"))

    assert compared(20) < 1.5 * 20
    assert compared(200) < 1.5 * 200


@pytest.mark.parametrize(("verdicts", "chosen"), [({"Tea": ENTAILED}, ["A"]), ({}, ["A", "B"])])
def test_a_leaning_to_yes_is_corrected_only_where_a_quote_backs_an_option(verdicts, chosen):
    model = Scripted(weights={"Tea": 0.9, "Soup": 0.6}, verdicts=verdicts)
    model.calibration = Calibration(alone_if_backed=Weights(bias=-1))

    assert solve("Which are drinks?", ["Tea", "Soup"], kind="all", context="We pour tea.", model=model).answer == chosen


def test_an_order_shows_its_rivals_and_the_link_that_broke_each():
    sentences = ["He went out.", "He woke up.", "He met a friend."]
    model = Scripted(order=[sentences[1], sentences[0], sentences[2]])
    result = solve("Put these in order.", sentences, kind="order", model=model, answer="B-A-C")

    assert (result.status, result.answer, result.audit) == ("answered", ["B", "A", "C"], "agrees")
    rival = next(candidate for candidate in result.candidates if candidate.label == "A-B-C")
    assert rival.outcome == "ruled_out"
    assert [(p.text, p.verdict) for p in rival.premises] == [
        ('A "He went out." comes before B "He woke up."', "contradicted")
    ]


class ReadsWhole(Scripted):
    """Its links lean slightly to the sentences as given, and only the other order reads well."""

    def __init__(self, fault=None):
        super().__init__()
        self.calibration, self.fault = Calibration(whole_text=1), fault

    async def precedes(self, problem, first, second, passages):
        return 0.6 if first == "She sat." else 0.4

    async def continuity(self, first, second):
        if self.fault and second.count(".") == 2:
            raise self.fault
        return 0.0 if second == "Ann came. She sat." else -9.0


def test_reading_an_order_whole_overturns_weak_links():
    result = solve("Put these in order.", ["She sat.", "Ann came."], kind="order", model=ReadsWhole())

    assert (result.status, result.answer) == ("answered", ["B", "A"])
    verdicts = {candidate.label: candidate.premises[0].verdict for candidate in result.candidates}
    assert verdicts == {"B-A": "entailed", "A-B": "contradicted"}


def test_the_links_still_give_a_guess_when_that_reading_fails():
    result = solve("Put these in order.", ["She sat.", "Ann came."], kind="order", model=ReadsWhole(CallError("down")))

    assert (result.status, result.unsure_reason, result.answer) == ("unsure", "check_failed", ["A", "B"])


def test_twelve_sentences_cost_one_call_a_link():
    sentences = [f"Step {n}." for n in range(12)]
    result = solve("Put these in order.", sentences[::-1], kind="order", model=Scripted(order=sentences))

    assert result.answer == labels_for(12)[::-1]
    assert result.usage.calls == 12 * 11


@given(st.lists(st.floats(-3, 3), min_size=36, max_size=36))
def test_orderings_agree_with_listing_them_all(values):
    before, next_to = np.reshape(values[:16], (4, 4)), np.reshape(values[16:], (5, 4))
    weights = {
        order: math.exp(sum(before[p] for p in combinations(order, 2)) + sum(next_to[p] for p in pairwise((4, *order))))
        for order in permutations(range(4))
    }
    chances = {order: weight / sum(weights.values()) for order, weight in weights.items()}
    orderings = Orderings(before, next_to)

    found = dict(orderings.likeliest())
    assert found == pytest.approx(chances)
    assert list(found.values()) == pytest.approx(sorted(chances.values(), reverse=True), rel=1e-4)
    assert orderings.precedence()[2, 1] == pytest.approx(sum(p for o, p in chances.items() if o.index(2) < o.index(1)))


def test_twelve_sentences_that_all_tie_are_not_listed():
    assert next(Orderings(np.zeros((12, 12))).likeliest()) == (tuple(range(12)), pytest.approx(1 / math.factorial(12)))
