"""Threads that the release 0.2.1 checkpointed go on with today's graph."""

import json

import pytest
from langgraph.types import Command
from scripted import Shelf

from ruleout import Result, create_eliminator

REVIEWS = ["choice", "open", "not", "yes-or-no", "order"]


def thread(name):
    return {"configurable": {"thread_id": name}}


def decision(result):
    return result.status, result.answer, [(c.label, c.text, c.outcome) for c in result.candidates]


@pytest.fixture
def drafts(stored):
    """What each reviewer was shown."""
    return {name: Result(**draft) for name, draft in json.loads((stored / "drafts.jsonl").read_bytes()).items()}


@pytest.fixture
def reviewed(model, saver):
    return create_eliminator(model, Shelf(), checkpointer=saver, review=True)


@pytest.mark.parametrize("name", REVIEWS)
def test_approving_a_waiting_review_gives_what_the_reviewer_saw(reviewed, model, drafts, name):
    (waiting,) = reviewed.get_state(thread(name)).interrupts

    result = reviewed.invoke(Command(resume=True), thread(name))["result"]

    assert decision(result) == decision(Result(**waiting.value)) == decision(drafts[name])
    assert model.calls == []


@pytest.mark.parametrize("name", REVIEWS)
def test_a_waiting_review_takes_a_veto(reviewed, drafts, name):
    favourite = max(drafts[name].candidates, key=lambda candidate: candidate.probability).label

    result = reviewed.invoke(Command(resume={"veto": [favourite]}), thread(name))["result"]

    assert {candidate.label: candidate.outcome for candidate in result.candidates}[favourite] == "ruled_out"
    assert result.status != "error" and result.answer != drafts[name].answer


def test_a_conversation_is_read_and_goes_on(model, saver):
    graph = create_eliminator(model, Shelf(), checkpointer=saver)
    stored = graph.invoke(None, thread("conversation"))

    output = graph.invoke({"messages": [("user", "Where is the depot? A) Rome B) Oslo")]}, thread("conversation"))

    assert (stored["result"].question, stored["result"].answer_text) == ("And the crane?", "Oslo")
    assert (output["result"].status, output["result"].answer) == ("answered", ["B"])
    assert output["messages"][:4] == stored["messages"] and len(output["messages"]) == 6


def test_a_run_stopped_amid_its_branches_repeats_no_finished_one(model, saver):
    result = create_eliminator(model, Shelf(), checkpointer=saver).invoke(None, thread("stopped"))["result"]

    assert (result.status, result.answer_text) == ("answered", "Oslo")
    assert [claim.premise for claim, _ in model.called("judge")] == ["Cairo"]
