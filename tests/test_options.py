import json
import pickle

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from ruleout import InputError, create_elimination_tool, create_eliminator, solve
from ruleout.batch.questions import read_questions
from ruleout.options import Option
from ruleout.question import Question

OSLO = {"text": "Oslo", "description": "The northern site.", "examples": ["Where the snow is"]}
OPTIONS = ["Lima", OSLO]


def parsed(options, **fields):
    return Question.parse({"question": "Where is the depot?", "options": options, **fields})


@pytest.mark.parametrize(
    "options",
    [
        OPTIONS,
        ({"Text": " Lima ", "description": None}, {**OSLO, "examples": "Where the snow is"}),
        {"Lima": None, "Oslo": {"description": OSLO["description"], "examples": [*OSLO["examples"] * 2, " "]}},
    ],
)
def test_every_spelling_of_the_options_gives_the_same_question(options):
    question = parsed(options, answer="oslo")

    assert (question.options, question.answer) == (["Lima", "Oslo"], ["B"])
    assert question.full_options == [Option(text="Lima"), Option(**OSLO)]
    assert question.model_dump()["options"] == OPTIONS


def test_details_survive_the_way_to_a_graph_or_a_worker():
    question = parsed({"Lima": "The southern site.", "Oslo": ["Where the snow is"]})

    assert Question.parse(question.model_dump()) == pickle.loads(pickle.dumps(question)) == question
    assert question != parsed(["Lima", "Oslo"])


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ({"text": "Oslo", "descripton": "North"}, "Option B has a field 'descripton'"),
        ({"description": "North"}, "Option B: text: Field required"),
        ({"text": "Oslo", "examples": [["nested"]]}, "Option B: examples.0"),
        ({"text": "lima", "description": "Again"}, "duplicates"),
        ({"text": " ", "description": "North"}, "Option B is empty"),
    ],
)
def test_a_faulty_option_is_named(option, complaint):
    with pytest.raises(InputError, match=complaint):
        parsed(["Lima", option])


def test_a_json_file_keeps_details_and_reads_plain_objects_as_texts(write):
    lines = [
        {"question": "Where?", "options": OPTIONS, "answer": "Oslo", "descriptions": "mine"},
        {"question": "Where?", "options": [{"text": "Lima"}, {"text": "Oslo"}]},
    ]
    described, plain = read_questions(write("q.jsonl", "\n".join(map(json.dumps, lines))))

    assert described.question.full_options[1] == Option(**OSLO)
    assert (described.question.answer, described.question.extra) == (["B"], {"descriptions": "mine"})
    assert described.fields["options"] == OPTIONS
    assert plain.fields == {"question": "Where?", "options": ["Lima", "Oslo"]}


def test_the_result_lists_texts(model):
    options = {"Lima": "The southern site.", "Oslo": "The northern site."}
    tool = create_elimination_tool(model, options=options, strategy="rag")

    assert solve("Where is the depot?", options, model=model, strategy="rag").options == ["Lima", "Oslo"]
    assert "Oslo" in tool.invoke({"question": "Where is the depot?"})


@pytest.mark.parametrize("fixed", [True, False])
def test_only_a_question_s_own_examples_are_checkpointed(model, thread, fixed):
    graph = create_eliminator(model, checkpointer=InMemorySaver(), options=OPTIONS if fixed else None, strategy="rag")
    graph.invoke({"question": "Where is the depot?", "options": None if fixed else OPTIONS}, thread)
    problem = graph.get_state(thread).values["problem"]

    assert problem["descriptions"] == {"Oslo": "The northern site."}
    assert problem["option_examples"] == ({} if fixed else {"Oslo": ["Where the snow is"]})


def test_a_question_cannot_redescribe_fixed_options(model):
    graph = create_eliminator(model, options=OPTIONS, strategy="rag")

    assert graph.invoke({"question": "Where is the depot?", "options": ["Lima", "Oslo"]})["result"].answer == ["B"]
    with pytest.raises(InputError, match="fixed"):
        graph.invoke({"question": "Where is the depot?", "options": {"Lima": "", "Oslo": "Elsewhere."}})
