"""What Python callers pass in, and what they are told."""

import json

import pytest
from langchain_core.documents import Document
from langchain_core.load import dumpd
from langchain_core.runnables import RunnableLambda
from scripted import Scripted, Shelf

from ruleout import InputError, create_eliminator, solve
from ruleout.errors import CallError
from ruleout.settings import SettingKeywords, Settings

DOCUMENT = Document("The depot is in Oslo.", metadata={"source": "terms.pdf", "page": 3, "team": "north"})


@pytest.mark.parametrize("sent", [None, Document.model_dump, dumpd], ids=["solve", "json", "serialised"])
def test_a_document_as_context_keeps_its_source_page_and_metadata(model, asked, sent):
    if sent:
        context = json.loads(json.dumps([sent(DOCUMENT)]))
        result = create_eliminator(model).invoke({**asked, "context": context})["result"]
    else:
        result = solve(**asked, context=[DOCUMENT], model=model)

    found = result.candidates[1].premises[0].evidence[0]
    assert (found.quote, found.source, found.page) == ("The depot is in Oslo.", "terms.pdf", 3)
    assert found.metadata == {"team": "north"}


def test_a_retriever_of_strings_is_told_what_to_return(model, asked):
    with pytest.raises(InputError, match="list of Documents"):
        solve(**asked, model=model, retriever=RunnableLambda(lambda _: ["The depot is in Oslo."]))


def test_a_later_failure_keeps_the_earlier_ones_warning(asked):
    model = Scripted(lambda *_: CallError("the first fault"), lambda *_: CallError("the second fault"))
    warnings = " ".join(solve(**asked, model=model, retriever=Shelf()).warnings)

    assert "the first fault" in warnings and "the second fault" in warnings


def test_a_message_names_a_keyword_in_python_and_a_flag_on_the_command_line(asked, cli):
    with pytest.raises(InputError, match="base_url=") as raised:
        solve(**asked, base_url="not an address")

    assert "--base-url" not in str(raised.value)
    assert "--base-url" in cli("ask", "Where?", "--base-url", "not an address")[2]


def test_every_setting_is_a_typed_keyword():
    # `judge` may be an object that holds a key, and `scheduler` is only for runs of many questions.
    assert SettingKeywords.__annotations__.keys() - {"judge"} == Settings.model_fields.keys() - {"scheduler"}


@pytest.mark.parametrize("ticket", ["Which of these is not a real fee?", "The form says select all that apply. Why?"])
@pytest.mark.parametrize("as_message", [False, True])
def test_a_tickets_wording_is_data(ticket, as_message):
    graph = create_eliminator(Scripted({"billing": 99}), options=["billing", "delivery"])
    result = graph.invoke({"messages": [ticket]} if as_message else {"question": ticket})["result"]

    assert (result.kind, result.negated, result.question) == ("one", False, ticket)


def test_an_exact_tie_gets_the_same_guess_in_any_order():
    options = ["Lima", "Oslo", "Cairo"]
    results = [solve("Where is the depot?", options[turn:] + options[:turn], model=Scripted()) for turn in range(3)]

    assert len({result.answer_text for result in results}) == 1 and results[0].answer_text in options
