import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.batch.questions import Row
from ruleout.errors import InputError
from ruleout.evals.datasets import format_of, load, sample


@pytest.fixture
def read(tmp_path):
    """Loads text or JSON objects from a file whose name gives no hint, checking the format that is recognised."""

    def read(expected, *content, named=None, seed=0, name="data"):
        path = tmp_path / name
        path.write_bytes("\n".join(p if isinstance(p, str) else json.dumps(p) for p in content).encode())
        assert format_of(path, named) == expected
        return load(path, expected, seed)

    return read


def questions(data):
    return [row.question for row in data.rows]


def key_texts(question):
    return [question.options[ord(label) - ord("A")] for label in question.answer]


def stem(texts, key, **more):
    choices = [{"label": label, "text": text} for label, text in zip("ABCDE", texts, strict=False)]
    return {"id": "q", "question": {"stem": "Kettles are used to", "choices": choices, **more}, "answerKey": key}


def test_openbookqa_keeps_its_fact_from_the_model(read):
    (asked,) = questions(read("openbookqa", stem(["freeze", "boil"], "B") | {"fact1": "kettles boil water"}))

    assert (asked.question, key_texts(asked), asked.context) == ("Kettles are used to", ["boil"], "")
    assert asked.extra == {"evidence": "kettles boil water"}


@pytest.mark.parametrize(("key", "right"), [("A", "pour"), ("C", "pour"), ("D", "boil")])
def test_a_repeated_option_is_asked_once_and_the_key_follows(read, key, right):
    (asked,) = questions(read("commonsenseqa", stem(["pour", "sing", "Pour", "boil"], key, question_concept="kettle")))

    assert asked.options == ["pour", "sing", "boil"]
    assert key_texts(asked) == [right]
    assert asked.extra["merged_options"] == ["Pour"]


def test_options_that_differ_only_in_case_may_be_different(read):
    (asked,) = questions(read("openbookqa", stem(["CO", "Co"], "B")))

    assert (asked.options, asked.answer) == (["CO", "Co"], ["B"])


def test_items_that_cannot_be_asked_stay_as_errors(read):
    found = questions(read("openbookqa", stem(["", "boil"], "B"), stem(["a", "b"], "E"), stem(["a", "b"], "A")))

    assert [str(error) for error in found[:2]] == ["Option A is empty.", "The key is none of the options."]
    assert found[2].answer == ["A"]


def test_strategyqa_is_yes_or_no_without_its_facts(read):
    items = [{"qid": str(truth), "question": "Can ice melt?", "answer": truth, "facts": ["Secret"]} for truth in (1, 0)]
    found = questions(read("strategyqa", json.dumps([i | {"answer": bool(i["answer"])} for i in items], indent=2)))

    assert [(asked.options, asked.answer) for asked in found] == [(["Yes", "No"], ["A"]), (["Yes", "No"], ["B"])]
    assert "Secret" not in found[0].model_dump_json()


@pytest.mark.parametrize(
    ("printed", "options"),
    [
        ("A.One|B.Two|C.Three|D.Four", "One|Two|Three|Four"),
        ("A.One|C.Three|B.Two|D.Four", "One|Two|Three|Four"),
        ("A?One|C Three|B.Two|d.Four", "One|Two|Three|Four"),
        ("A.One|Two|Doctor C.Wu swims|D.Four", "One|Two|Doctor Wu swims|Four"),
        ("A.One|A little of B.East|A.M. is early|D.Four", "One|A little of East|A.M. is early|Four"),
    ],
)
def test_logiqa_key_means_the_label_or_else_the_position(read, printed, options):
    (asked,) = questions(read("logiqa", "", "b", "Ann rows.Bo sails.", "Who rows?", *printed.split("|")))

    assert (asked.options, asked.answer) == (options.split("|"), ["B"])
    assert (asked.context, asked.question) == ("Ann rows. Bo sails.", "Who rows?")


def test_bbh_puzzle_is_the_context_and_the_canary_stays(read):
    example = {"input": "Jo is older than Al.\nOptions:\n(A) Al is oldest\n(B) Jo is oldest", "target": "(B)"}
    (asked,) = questions(read("bbh", {"canary": "bird", "examples": [example]}))

    assert (asked.context, asked.question) == ("Jo is older than Al.", "Which of the following is true?")
    assert (key_texts(asked), asked.extra) == (["Jo is oldest"], {"canary": "bird"})


def test_agieval_key_is_in_label(read):
    item = {"passage": "Bo sails.", "question": "Who?", "options": ["(A)Ann", "(B)Bo"], "label": "B", "answer": None}
    (asked,) = questions(read("agieval", item))

    assert (asked.context, asked.options, asked.answer) == ("Bo sails.", ["Ann", "Bo"], ["B"])


def test_our_own_file_may_have_the_same_extra_fields_as_agieval(read):
    item = {"passage": "p. 4", "label": "easy", "question": "Who?", "options": ["Ann", "Bo"], "answer": "Bo"}

    assert questions(read("questions", item))[0].answer == ["B"]


def test_multirc_takes_none_or_all_and_refuses_contradictory_twins(read):
    labelled = [[("red", 0), ("blue", 0)], [("red", 1), ("blue", 1), ("red", 1)], [("blue", 1), ("blue", 0)]]
    asked = [
        {"idx": number, "question": "Colour?", "answers": [{"text": text, "label": label} for text, label in answers]}
        for number, answers in enumerate(labelled)
    ]
    none, both, twins = questions(read("multirc", {"idx": 3, "passage": {"text": "A flag.", "questions": asked}}))

    assert (none.kind, none.answer, none.context, none.id) == ("all", [], "A flag.", "3-0")
    assert both.answer == ["A", "B"]
    assert "duplicates" in str(twins)


def test_opentriviaqa_questions_may_span_lines_and_keys_are_texts(read):
    text = "\r\n#Q A hen lays.\r\n\r\nA fox waits.\nWhich letter is next?\n^ A\nA B\nB A\n\n#Q Up?\n^ No\nA Yes\nB No\n"
    first, second = questions(read("opentriviaqa", text))

    assert first.question == "A hen lays.\n\nA fox waits.\nWhich letter is next?"
    assert (first.options, first.answer) == (["B", "A"], ["B"])
    assert key_texts(second) == ["No"]


def test_ecqa_carries_its_rationale(read):
    header = ",q_no,q_concept,q_text,q_op1,q_op2,q_op3,q_op4,q_op5,q_ans,taskA_pos,taskA_neg,taskB"
    row = '0,x1,tea,"Tea, where?",cup,hat,hat,pot,sock,pot,"Pots\nbrew.",No.,"Tea brews\nin a pot."'
    (asked,) = questions(read("ecqa", header, row))

    assert (asked.options, asked.answer) == (["cup", "hat", "pot", "sock"], ["C"])
    assert asked.extra["rationale"] == "Tea brews\nin a pot."


def test_xquad_with_its_paragraph_or_as_a_folder(read):
    asked = {"id": "1", "question": "Where?", "answers": [{"text": "Oslo"}, {"text": "in Oslo"}]}
    paragraphs = [{"context": "It is in Oslo.", "qas": [asked]}, {"context": "Lima is far.", "qas": []}]
    squad = {"data": [{"title": "../Depot", "paragraphs": paragraphs}]}

    (given,) = questions(read("xquad", squad))
    folder = read("xquad-folder", squad, named="xquad-folder")

    assert (given.context, given.options, given.answer) == ("It is in Oslo.", [], ["Oslo", "in Oslo"])
    assert folder.documents == {"001-_Depot-1.txt": "It is in Oslo.\n", "001-_Depot-2.txt": "Lima is far.\n"}
    assert (folder.rows[0].question.context, folder.rows[0].question.extra) == ("", {"source": "001-_Depot-1.txt"})


STORY = ["Mia woke.", "She dressed.", 'She said "bye".', "She left.", "She arrived."]
STORY_LINE = 'Mia woke.\tShe dressed.\t"She said ""bye""."\tShe left.\tShe arrived.\r'


def test_stories_are_shuffled_by_seed_and_the_key_restores_them(read):
    shuffles = [questions(read("rocstories", STORY_LINE, seed=seed))[0] for seed in (0, 0, 1, 2, 3)]

    assert all(asked.kind == "order" and key_texts(asked) == STORY for asked in shuffles)
    assert shuffles[0] == shuffles[1]
    assert len({tuple(asked.options) for asked in shuffles}) > 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("wrapped.txt", "A title\n\nMia woke. She\ndressed. She left.\n\nToo short. Far too short."),
        ("lines.txt", "A title\nMia woke. She dressed. She left.\nToo short. Far too short."),
        ("page.md", "# Up. Down. Out.\nMia woke. She dressed. She left.\n\n```\nA. B. C.\n```\nShort.\n\nAgain."),
    ],
)
def test_paragraphs_become_parajumbles_and_those_left_out_are_counted(read, name, text):
    data = read("paragraphs", text, named="paragraphs", name=name)

    assert [key_texts(asked) for asked in questions(data)] == [["Mia woke.", "She dressed.", "She left."]]
    assert data.notes == ["Paragraphs left out for not having 3 to 12 sentences: 2 of 3."]


def test_a_folder_of_texts_is_shuffled_too(handbook):
    sources = {row.question.id.split(":")[0] for row in load(handbook, "paragraphs").rows}

    assert sources and sources <= {file.name for file in handbook.iterdir()}


def test_our_own_file_keeps_broken_lines_and_counts_those_without_an_answer(read):
    data = read("questions", "{broken", {"question": "Up?"}, {"question": "Down?", "answer": "yes"})

    assert [(row.line, isinstance(row.question, InputError)) for row in data.rows] == [(1, True), (3, False)]
    assert data.notes == ["Questions left out for having no answer: 1, at `Line 2`."]


@pytest.mark.parametrize(
    ("text", "named", "message"),
    [
        ("Some prose. More of it. And more.", None, "name it with format="),
        ("Capital?\tOslo\tLima\tRome\tA", None, "name it with format="),
        (" \n", None, "is empty"),
        ("x", "mmlu", "no format 'mmlu'"),
        ('{"question": "Up?"}', None, "has an answer"),
        (json.dumps(stem("ab", "A")) + '\n{"id": "q"}', None, "as openbookqa: line 2: question: Field required"),
        ('{"examples": [{"input": "2 + 2", "target": "4"}]}', None, "example 1 has no lettered options"),
        ("\na\nPassage\nQuestion\nA.One\nB.Two\n", None, "line 2: expected a key"),
        ("#Q Up?\nA Yes\nB No", None, "question 1 has no line"),
        (f"{STORY_LINE}\nOne.\tTwo.", "rocstories", "line 2: expected 5 sentences"),
        ('"Open quote.\tTwo.', "rocstories", "line 1: unexpected end"),
        ("q_no,q_text,q_op1\n1,Up?,yes", None, "no column q_op2"),
        ("One sentence.", "paragraphs", "no paragraph has 3 to 12"),
        ("[]", "strategyqa", "has no questions"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, text, named, message):
    path = tmp_path / "data"
    path.write_text(text)

    with pytest.raises(InputError, match=message):
        load(path, format_of(path, named))


ROWS = [Row(line, InputError(), {}) for line in range(1, 41)]


@given(st.integers(1, 50), st.integers(0, 50), st.integers())
def test_a_smaller_sample_is_part_of_a_larger(limit, more, seed):
    small, large = ({row.line for row in sample(ROWS, size, seed)} for size in (limit, limit + more))

    assert len(small) == min(limit, len(ROWS))
    assert small <= large


def test_samples_differ_by_seed_and_are_not_the_first_rows():
    assert ROWS[:10] != sample(ROWS, 10, 0) != sample(ROWS, 10, 1)
