"""Open questions and claims over documents, on excerpts. The search and the reranker are real."""

import pytest
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted

from ruleout import solve
from ruleout.errors import CallError
from ruleout.scoring.calibration import Calibration, Excerpting

GUIDE = """# Club rules

## Boats

Members may keep a dinghy on the slipway for up to 6 weeks.

Engines of more than 40 kg must not be stored in the shed.

The mooring fee is £120 a season, and is inclusive of insurance.

## After a capsize

If your boat capsizes, follow these steps.

1. Count the crew.
2. Stay with the hull.
3. Signal the safety boat.

## Guests

Guests who cannot sail here are those:

- who are banned by another club
- who have no lifejacket

## Lockers

| Member's age | Locker |
| --- | --- |
| 8 to 12 years old | Green locker |
| 13 to 17 years old | Blue locker |
"""


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    path = tmp_path_factory.mktemp("club") / "rules.md"
    path.write_text(GUIDE, encoding="utf-8")
    return path


def reader(answer=None, answers=0.9, verdict=UNKNOWN):
    model = Scripted(lambda texts, _: dict.fromkeys(texts, answers), lambda *_: verdict, [[answer] if answer else []])
    excerpting = Excerpting(
        claim_words=70, answer_words=130, least_relevance=-8, surely_relevant=20, settled_above=0.7, answers_above=0.5
    )
    model.calibration = Calibration(excerpting=excerpting)
    return model


def test_an_answer_comes_with_the_sentence_that_states_it(docs):
    result = solve("how much is the moring fee", docs=docs, model=reader("£120"), answer="£120 a season")

    assert (result.status, result.answer_text, result.form, result.audit) == ("answered", "£120", "open", "agrees")
    assert result.evidence[0].quote.startswith("The mooring fee is £120")
    assert result.evidence[0].heading == "Club rules > Boats"


@pytest.mark.parametrize(
    "model",
    [reader(), reader("£999"), reader("inclusive of insurance"), reader("£120", answers=0.1)],
    ids=["declines", "not in the text", "no amount", "answers something else"],
)
def test_what_the_documents_do_not_state_gets_no_guess(docs, model):
    result = solve("How much is the mooring fee for a yacht?", docs=docs, model=model)

    assert (result.status, result.unsure_reason) == ("unsure", "no_evidence")
    assert (result.answer, result.answer_text, result.confidence) == ([], "", None)
    assert "mooring fee" in result.evidence[0].quote


@pytest.mark.parametrize(
    ("question", "proposed", "items"),
    [
        ("what do i do if my boat capsizes", "Count the crew", ["Count the crew", "hull", "safety boat"]),
        ("Which guests cannot sail?", "who have no lifejacket", ["banned", "lifejacket"]),
    ],
)
def test_a_list_comes_whole(docs, question, proposed, items):
    result = solve(question, docs=docs, model=reader(proposed))

    assert result.status == "answered"
    assert all(item in result.answer_text for item in items)


def test_a_number_is_looked_up_in_its_range(docs):
    model = reader("Blue locker")
    result = solve("Which locker is for a member who is 15 years old?", docs=docs, model=model)
    wrong = solve("Which locker is for a member who is 9 years old?", docs=docs, model=reader("Blue locker"))

    assert (result.status, wrong.status) == ("answered", "unsure")
    assert "13 to 17" in result.evidence[0].quote


@pytest.mark.parametrize(
    ("question", "answer", "quoted"),
    [
        ("could my dinghy stay on the slipway for 3 months", "No", "6 weeks"),
        ("Could my dinghy stay on the slipway for 10 days?", "Yes", "6 weeks"),
        ("Is it ok to store a 55 kg engine in the shed?", "No", "40 kg"),
    ],
)
def test_code_settles_a_number_against_a_limit(docs, question, answer, quoted):
    model = reader(verdict=ENTAILED if answer == "No" else CONTRADICTED)
    result = solve(question, docs=docs, model=model)

    assert (result.status, result.answer_text) == ("answered", answer)
    assert quoted in result.evidence[0].quote


@pytest.mark.parametrize(
    ("verdict", "status", "answer", "audit"),
    [(ENTAILED, "answered", "True", "disagrees"), (CONTRADICTED, "answered", "False", "agrees")],
)
def test_a_true_or_false_item_is_one_claim(docs, verdict, status, answer, audit):
    model = reader(verdict=verdict)
    result = solve("The mooring fee is paid weekly:", ["True", "False"], docs=docs, model=model, answer="False")

    assert (result.status, result.answer_text, result.audit, result.form) == (status, answer, audit, "statement")
    assert [claim.premise for claim, _ in model.called("judge")] == ["The mooring fee is paid weekly"]


@pytest.mark.parametrize(("verdict", "reason"), [(UNKNOWN, "no_evidence"), (CallError("down"), "check_failed")])
def test_neither_silence_nor_a_failed_call_is_a_no(docs, verdict, reason):
    result = solve("Is the mooring fee refunded?", docs=docs, model=reader(verdict=verdict))

    assert (result.status, result.unsure_reason) == ("unsure", reason)
    assert [candidate.outcome for candidate in result.candidates] == ["open", "open"]


def test_the_opposite_in_nearly_the_same_words_is_a_no(docs):
    result = solve("is insurance in addition to the mooring fee", docs=docs, model=reader(verdict=ENTAILED))

    assert (result.status, result.answer_text) == ("answered", "No")


@pytest.mark.parametrize(("when", "status"), [("2 hours", "unsure"), ("3 days", "answered")])
def test_a_yes_must_agree_with_a_bare_amount(tmp_path, when, status):
    (rule := tmp_path / "classes.md").write_text("Cancel 24 hours before the class for a refund.")
    question = f"I cancelled {when} before the class. Can I get a refund?"

    assert solve(question, docs=rule, model=reader(verdict=ENTAILED)).status == status
