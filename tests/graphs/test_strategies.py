"""The paper's strategies and the baselines."""

import json
from itertools import cycle

import pytest
from scripted import Scripted, Shelf

from ruleout import InputError, solve
from ruleout.errors import CallError
from ruleout.language import replies
from ruleout.models.prompts import Prompts

QUESTION = "Where is the depot?"
CITIES = ["Oslo", "Lima", "Kyiv"]
PLAN = "Understand the problem and propose 3 possible answers."
INFER = "What is the premise if it is true?"
CHECK = "Think the option as hypothesis. Whether it entails with those premises?"
ANSWER = "So the final answer is:"


def paper_model(verdicts, final="(B)"):
    def reply(prompt):
        if PLAN in prompt:
            return "Here are some:\n1. Oslo\n2. Lima\n3. Kyiv"
        if INFER in prompt:
            city = next(city for city in CITIES if f"Option: {city}" in prompt)
            return f"{city} has a port. {city} has a railway."
        if CHECK in prompt:
            return next((verdict for premise, verdict in verdicts.items() if premise in prompt), "entailment")
        return final

    return Scripted(replies=reply)


def prompts(model):
    return [prompt for prompt, _ in model.called("write")]


def test_iep_follows_algorithm_1_step_by_step():
    model = paper_model({"Oslo has a railway": "contradiction", "Kyiv has a port": "neutral"})
    result = solve(QUESTION, model=model, strategy="iep", candidates=3)

    asked = [next(step for step in (PLAN, INFER, CHECK, ANSWER) if step in prompt) for prompt in prompts(model)]
    assert (asked[0], asked[-1], asked.count(INFER), asked.count(CHECK), len(asked)) == (PLAN, ANSWER, 3, 6, 11)
    assert [[premise.verdict for premise in candidate.premises] for candidate in result.candidates] == [
        ["entailed", "contradicted"],
        ["entailed", "entailed"],
        ["unknown", "entailed"],
    ]
    assert [candidate.probability for candidate in result.candidates] == [0, 0.5, 0.5]
    assert "Oslo" not in prompts(model)[-1]
    assert (result.status, result.answer_text) == ("answered", "Kyiv")


def test_iep_cot_reasons_in_the_check_and_takes_its_last_word():
    verdicts = {"Oslo": "It looks like entailment, but it is a contradiction.", "Lima": "It does not contradict it."}
    model = paper_model(verdicts)
    result = solve(QUESTION, CITIES[:2], model=model, strategy="iep-cot")

    assert result.answer == ["B"]
    assert all(("step by step" in prompt) == (CHECK in prompt) for prompt in prompts(model))


def test_iep_cot_asks_for_the_verdict_that_its_reasoning_left_out():
    chain = "Oslo lies inland. So the answer is Oslo."
    model = paper_model({f"Reasoning: {chain}": "contradiction", "Option: Oslo": chain})
    result = solve(QUESTION, CITIES[:2], model=model, strategy="iep-cot")

    assert [candidate.outcome for candidate in result.candidates] == ["ruled_out", "chosen"]
    assert sum("Reasoning:" in prompt for prompt in prompts(model)) == 2  # Oslo's premises, and not Lima's.


@pytest.mark.parametrize("strategy", ["direct", "cot"])
@pytest.mark.parametrize(("reply", "guess"), [("C, C, A", ["C", "A", "B"]), ("Hard to say.", ["A", "B", "C"])])
def test_an_unfinished_order_is_completed_as_a_guess(strategy, reply, guess):
    model = Scripted(replies=lambda prompt: reply)
    result = solve("Put the stops in order.", CITIES, kind="order", model=model, strategy=strategy)

    assert (result.status, result.fallback, result.answer) == ("unsure", True, guess)


def test_iep_guesses_when_all_fall():
    result = solve(QUESTION, CITIES, model=paper_model({"has a port": "contradiction"}), strategy="iep")

    assert (result.status, result.answer) == ("none_survives", ["B"])


def test_iep_keeps_all_survivors_when_all_may_apply():
    result = solve(QUESTION, CITIES, kind="all", model=paper_model({"Lima": "contradiction"}), strategy="iep")

    assert result.answer == ["A", "C"]


def test_iep_orders_by_contradicted_links():
    model = paper_model({"Premise: Oslo\n": "contradiction", "Option: After that: Lima": "contradiction"})
    result = solve("Put the stops in order.", CITIES, kind="order", model=model, strategy="iep")

    assert (result.status, result.answer) == ("answered", ["B", "C", "A"])


def test_in_iep_a_failed_call_is_an_error_and_not_a_zero():
    result = solve(QUESTION, CITIES, model=paper_model({"Lima has a port": CallError("timed out")}), strategy="iep")

    assert (result.status, result.answer) == ("error", [])
    assert result.candidates[1].outcome == "open"


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("My answer is F, though I first leaned to B", "F"),
        ("A depot needs a port. So the answer is (c).", "C"),
        ("The answer is B. No, wait. The final answer: **D**", "D"),
        ("The answer is A because B is inland.", "A"),
        ("The answer is not A. I choose E.", "E"),
        ("So the answer is Kyiv.", "C"),
        ("The answer is a city called Lima.", "B"),
        ("(B) Lima", "B"),
        ("The answer is (B). Another choice is (A), but no.", "B"),
        ("The answer is B. The other answers are wrong.", "B"),
        ("The answer is B. A is inland.", "B"),
        ("b", None),
        ("A depot is a building.", None),
        ("I cannot tell.", None),
        ("The answer is A or B.", None),
        ("", None),
    ],
)
def test_reading_a_choice(reply, choice):
    assert replies.read_choice(reply, [*CITIES, "Rome", "Bern", "Doha"]) == choice


@pytest.mark.parametrize(
    ("reply", "order"),
    [
        ("So the order is B, A, C.", "BAC"),
        ("BAC", "BAC"),
        ("The order is:\n1. B\n2. A\n3. C", "BAC"),
        ("(C) -> (A) -> (B)", "CAB"),
        ("(A), (B)", None),
    ],
)
def test_reading_an_order(reply, order):
    assert replies.read_order(reply, 3) == (order and list(order))


def test_lists_abbreviations_and_letters_inside_an_option():
    assert replies.read_choices("The answers are:\nA. Oslo\nC. Kyiv", CITIES) == ["A", "C"]
    assert replies.read_choice("The answer is vitamin D for this.", ["Zinc", "Vitamin D", "Salt", "Iron"]) == "B"
    assert replies.read_text_answer("The answer is St. Louis. It is on a river.") == "St. Louis"


def test_cot_asks_for_the_answer_that_its_reasoning_left_out():
    model = Scripted(replies=lambda prompt: "(C)" if ANSWER in prompt else "It is on a river.")
    result = solve(QUESTION, CITIES, model=model, strategy="cot")

    assert (result.status, result.answer, result.fallback) == ("answered", ["C"], False)


def test_a_reply_with_no_choice_is_a_marked_guess_and_not_a():
    result = solve(QUESTION, CITIES, model=Scripted({"Lima": 5}, replies=lambda _: "Who knows?"), strategy="cot")

    assert (result.status, result.answer, result.fallback) == ("unsure", ["B"], True)


@pytest.mark.parametrize(
    ("question", "said", "answer_text"),
    [
        ({"options": CITIES}, ["A", "C", "C", "B", "C"], "Kyiv"),
        ({}, ["Oslo", "lima", "Kyiv", "Lima", "Lima"], "lima"),
        ({"options": CITIES, "kind": "all"}, ["A and C", "A", "A, B, C", "none", "C"], "Oslo; Kyiv"),
        ({"options": CITIES, "kind": "order"}, ["ABC", "CAB", "CAB", "BAC", "CAB"], "Kyiv Oslo Lima"),
    ],
)
def test_self_consistency_takes_the_majority_of_five_samples(question, said, answer_text):
    answers = cycle(said)
    model = Scripted(replies=lambda _: f"So the answer is {next(answers)}.")
    result = solve(QUESTION, model=model, strategy="self-consistency", **question)

    assert result.answer_text == answer_text
    assert [sample for _, sample in model.called("write")] == [True] * 5


@pytest.mark.parametrize("strategy", ["direct", "rag", "cot", "self-consistency"])
def test_every_baseline_reads_the_context_and_all_but_direct_the_documents(strategy):
    model = Scripted(replies=lambda _: "So the answer is (A).")
    solve(QUESTION, CITIES, context="It snows there.", model=model, retriever=Shelf(), strategy=strategy)

    assert "It snows there." in repr(model.calls)
    assert ("The depot is in Oslo." in repr(model.calls)) == (strategy != "direct")


def test_examples_never_include_the_question_being_asked(tmp_path):
    rows = [
        {"question": "where is the DEPOT", "options": CITIES[::-1], "answer": "Oslo", "rationale": "Leaked."},
        {"question": "Where is the mint?", "options": CITIES, "answer": "B", "rationale": "Silver is mined nearby."},
        {"question": "Where is the mill?", "answer": "Bern", "rationale": "One too many."},
    ]
    (tmp_path / "examples.jsonl").write_text("\n".join(map(json.dumps, rows)))
    model = Scripted(replies=lambda _: "So the answer is (A).")
    solve(QUESTION, CITIES, model=model, strategy="cot", examples=tmp_path / "examples.jsonl", shots=1)

    (prompt,) = prompts(model)
    assert "Silver is mined nearby. So the answer is (B)." in prompt
    assert "Leaked" not in prompt
    assert "One too many" not in prompt


@pytest.mark.parametrize(
    ("replacement", "cause"),
    [({"cto": "x"}, "no prompt named cto"), ({"cot": "{question.x}"}, "no field"), ({"cot": "{"}, "stray brace")],
)
def test_a_faulty_prompt_is_refused_before_any_call(replacement, cause):
    with pytest.raises(InputError, match=cause):
        Prompts({}, replacement)
