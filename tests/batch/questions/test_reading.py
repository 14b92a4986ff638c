"""Question files as people keep them."""

import json
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.drawing.image import Image
from quizzes import keys, read

from ruleout.batch.questions import Layout, UnjudgeableError, read_bank, read_questions, reading
from ruleout.errors import InputError
from ruleout.question import Question

CLEAN = "question,A,B,C,answer\nWhich café?,None,NA,007,C\nHow much?,1/2,2,,A\n"
READ = [("Which café?", ["None", "NA", "007"], ["007"]), ("How much?", ["1/2", "2"], ["1/2"])]
OBJECTS = [{"question": question, "options": options, "answer": key[0]} for question, options, key in READ]
PUBLISHED = Path(__file__).parents[4] / "shared" / "data" / "quiz-files"


def table(*rows):
    return "question,option a,option b,option c,answer\n" + "".join(f"Which?,{row}\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252")),
        ("a.txt", CLEAN.replace(",", "\t").encode("utf-16")),
        ("a.csv", ("sep=|\n" + CLEAN.replace(",", "|")).encode("utf-8-sig")),
        ("a.csv", "Questions\nWeek 3, spring\n,,,,\n" + CLEAN.replace("\n", "\n\n")),
        (
            "a.csv",
            " QUESTION , Option A , Option B , Option C , Corect Answer \n"
            "Which café?, None, NA, 007, c\nHow much?,1/2,2,,a)",
        ),
        (
            "a.csv",
            "Key,choice_3,choice_2,choice_1,Question Text\nchoice_3,007,NA,None,Which café?\nchoice_1,,2,1/2,How much?",
        ),
        ("a.csv", "question,1,2,3,correct\nWhich café?,None,NA,007,3\nHow much?,1/2,,2,1\n"),
        ("a.csv", "question,options,answer\nWhich café?,None|NA|007,007\nHow much?,1/2|2,1/2\n"),
        ("a.csv", 'question,choices,answer\nWhich café?,"A) None\nB) NA\nC) 007",C) 007\nHow much?,A) 1/2 B) 2,A\n'),
        ("a.csv", """question,choices,answer\nWhich café?,"['None', 'NA', '007']",C\nHow much?,"1/2, 2",A\n"""),
        (
            "a.xlsx",
            {
                "One": [
                    ["Quiz"],
                    ["Question", "A", "B", "C", "Answer"],
                    ["Which café?", "None", "NA", (7, "000"), "C"],
                ],
                "Empty": [],
                "Two": [["Question", "Option 1", "Option 2", "Answer"], ["How much?", (0.5, "# ?/?"), 2, "A"]],
            },
        ),
        ("a.csv", "question,options,,,answer,\nWhich café?,None,NA,007,C,a remark\nHow much?,1/2,2,,A,\n"),
        ("a.csv", "question,A,B,C,A (why),B (why),key\nWhich café?,None,NA,007,no,no,C\nHow much?,1/2,2,,yes,no,A"),
        ("a.csv", "Question #,Prompt,A,B,C,Key,% Correct\n1,Which café?,None,NA,007,C,85%\n2,How much?,1/2,2,,A,40%"),
        ("a.csv", "question,options,,,answer\n,A,B,C,\nWhich café?,None,NA,007,C\nHow much?,1/2,2,,A\n"),
        (
            "a.txt",
            "Which café?\nA) None\nB) NA\nC) 007\nANSWER: C\nIt is on page 7.\n\n"
            "How much?\nA) 1/2\nB) 2\nExplanation: a half\nis right.\nANSWER: A\nFeedback: Good.",
        ),
        ("a.jsonl", "\n".join(map(json.dumps, OBJECTS))),
        ("a.json", json.dumps(OBJECTS, indent=2)),
        ("a.json", json.dumps({"title": "Quiz", "questions": OBJECTS}).replace('"options"', '"choices"')),
        (
            "a.json",
            json.dumps([{"question": q, "answers": [{"text": o, "correct": o in k} for o in os]} for q, os, k in READ]),
        ),
        (
            "a.json",
            json.dumps(
                [{"Question": q, "options": dict(zip("abc", os, strict=False)), "correct": k} for q, os, k in READ]
            ),
        ),
        ("a.txt", "Week 3\n\nWhich café?\nA. None\nB. NA\n\nC. 007\nANSWER: C\nHow much?\na) 1/2\nb) 2\nAnswer:a"),
        (
            "a.txt",
            "// Week 3\n$CATEGORY: top\n\n::One::Which café? {~None#No ~NA\n\n=007}\n\n"
            "[html]<p>How much?</p>{=1/2 ~%50%2}",
        ),
    ],
)
def test_every_form_reads_like_the_clean_file(write, name, content):
    assert read(write(name, content)) == READ


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["x,y,z,1", "x,y,z,3"], ["x", "z"]),
        (["x,y,z,1", "x,y,z,0"], ["y", "x"]),
        (["3,1,2,1", "10,20,30,20"], ["1", "20"]),
        (["3,1,2,1", "x,y,z,y"], ["1", "y"]),
        (["3,1,2,1", "x,y,z,3.0"], ["3", "z"]),
        (["B,A,O,A", "x,y,z,y"], ["A", "y"]),
        (["B,A,O,A", "x,y,z,B"], ["B", "y"]),
        (['x,y,z,"1, 3, 1"', "x,y,z,2"], ["x+z", "y"]),
        (["x,y,z,A;C", "x,y,z,BC", "x,y,z,a and b", "x,y,z,Option C"], ["x+z", "y+z", "x+y", "z"]),
        (["x,y,z,B - y", "x,y,z,A (x)", "x,y,z,Option C: z", "x,y,z,B. See page 2"], ["y", "x", "z", "y"]),
        (["x,y,z,B y", "x,y,z,C" + " " * 19_000 + "z"], ["y", "z"]),
        (["cat,dog,eel,Dog.", "cat,dog,eel,Eel."], ["dog", "eel"]),
        (["cat,dog,eel,cat; eel", "True,False,,F"], ["cat+eel", "False"]),
    ],
)
def test_the_other_keys_settle_what_a_key_means(write, rows, expected):
    assert keys(write("a.csv", table(*rows))) == expected


@pytest.mark.parametrize(
    ("rows", "readings"),
    [
        (["x,y,z,1", "x,y,z,2"], {"from-1": ["x", "y"], "from-0": ["y", "z"]}),
        (["3,1,2,1", "2,3,1,3"], {"from-1": ["3", "1"], "text": ["1", "3"]}),
    ],
)
def test_an_ambiguous_key_names_the_flags_that_settle_it(write, rows, readings):
    path = write("a.csv", table(*rows))
    with pytest.raises(InputError, match="Line 2") as refusal:
        read(path)

    for reading_named, expected in readings.items():
        assert f"--keys {reading_named}" in str(refusal.value)
        assert keys(path, keys=reading_named) == expected


def test_one_mistyped_key_is_an_error_and_does_not_shift_the_others(write):
    *sound, mistyped = keys(write("a.csv", table(*["x,y,z,3"] * 5, "x,y,z,1", "x,y,z,0")))

    assert sound == [*"zzzzzx"]
    assert "'0' names none of the options" in str(mistyped)


def test_in_our_own_json_a_key_is_still_a_label_or_an_options_text(write):
    rows = [{"question": "Which?", "options": [3, 1, 2], "answer": 1, "passage": "Secret", "type": "essay"}]
    rows += [{"question": "Which?", "options": ["B", "A"], "answer": "A", "key": "PROJ-1"}]
    path = write("a.jsonl", "\n".join(map(json.dumps, rows)))

    assert keys(path) == ["1", "B"]
    assert [row.fields for row in read_questions(path)] == rows
    assert read_questions(path)[0].question.extra == {"passage": "Secret", "type": "essay"}


@pytest.mark.parametrize("wrong", ["wrong 1,wrong 2,wrong 3", "choice_1,choice_2,choice_3"])
def test_a_right_answer_kept_apart_is_shuffled_in_by_its_question(write, wrong):
    rows = [f"Number {n}?,{n},a,b,None of the above\n" for n in range(3, 23)]
    found = read(write("a.csv", "".join([f"question,correct_answer,{wrong}\n", *rows])))

    assert [key for *_, key in found] == [[str(n)] for n in range(3, 23)]
    assert {options.index(key[0]) for _, options, key in found} == {0, 1, 2}
    assert read(write("b.csv", "".join([f"question,correct_answer,{wrong}\n", *rows[::-1]]))) == found[::-1]


@pytest.mark.parametrize(
    ("content", "flag", "flags"),
    [
        (
            "Where?|1|Lima|Oslo\n",
            "wrong-count=B",
            {"header": 0, "column": ["question=A", "wrong-count=2", "option=C:"]},
        ),
        ("Where?,Lima,Oslo,B\n", "--header 0", {"header": 0, "column": ["question=A", "option=B:", "answer=D"]}),
        (
            "Quiz\nVraag,Goed,Fout\nWhere?,Oslo,Lima\n",
            "--column",
            {"column": ["question=vraag", "right=Goed", "wrong=Fout"]},
        ),
        ("question,Val1,Val2,answer\nWhere?,Lima,Oslo,B\n", "--column option=", {"column": ["option=Val1:Val2"]}),
        ("question,a,b,answer,correct\nWhere?,Lima,Oslo,A,B\n", "--column answer=", {"column": ["answer=correct"]}),
        ("question,options,answer\nWhere?,Lima / Oslo,B\n", "--option-separator", {"option_separator": "/"}),
        ("question,Option A,Option B,Option B,key\nWhere?,Lima,Oslo,,B", "option=", {"column": ["option=B:D"]}),
        ("question,Option A,Option B,Option D,key\nWhere?,Lima,Oslo,,B", "option=", {"column": ["option=B:D"]}),
        ("question,text,A,B,key\n1,Where?,Lima,Oslo,B", "--column question=", {"column": ["question=text"]}),
        ("question~A~B~answer\nWhere?~Lima~Oslo~B\n", "--separator", {"separator": "~"}),
        (
            '[{"vraag": "Where?", "options": ["Lima", "Oslo"], "answer": "B"}]',
            "--column question=",
            {"column": ["question=vraag"]},
        ),
    ],
)
def test_a_layout_that_cannot_be_known_names_the_flag_that_reads_it(write, content, flag, flags):
    path = write("a.txt", content)
    with pytest.raises(InputError, match=flag):
        read(path)

    ((question, options, key),) = read(path, **flags)
    assert (question, sorted(options), key) == ("Where?", ["Lima", "Oslo"], ["Oslo"])


@pytest.mark.parametrize("key", ["B - x", "A - x; C - z"])
def test_a_letter_is_not_trusted_over_the_text_beside_it(write, key):
    assert "names none of the options" in str(keys(write("a.csv", table(f"x,y,z,{key}")))[0])


def test_several_right_answers_may_share_a_cell_like_the_wrong_ones(write):
    ((_, options, key),) = read(write("a.csv", "question,correct answers,incorrect answers\nWhich?,w|x,y|z"))

    assert (sorted(options), sorted(key)) == ([*"wxyz"], ["w", "x"])


def test_a_merged_passage_is_the_context_of_all_its_questions(write):
    path = write("a.xlsx", {"One": [["passage", "question"], ["Ann is in Oslo.", "Who?"], [None, "Where?"]]})
    book = load_workbook(path)
    book["One"].merge_cells("A2:A3")
    book.save(path)

    assert [row.question.context for row in read_questions(path)] == ["Ann is in Oslo."] * 2


@pytest.mark.parametrize(
    "fields",
    [
        {"options": ["c", "a", "t"], "answer": "a"},
        {"options": ["A. Lincoln", "B. Franklin"], "answer": "B"},
        {"_id": "row 7", "id": "q1"},
        {"options": ["x", "y"], "correct": True},
        {"answer": "Oslo", "wrong": False},
        {"answers": {"text": ["Oslo"]}},
        {"answers": [{"text": "Oslo", "start": 3}]},
    ],
)
def test_our_own_json_means_in_a_file_what_it_means_to_the_graph(write, fields):
    fields = {"question": "Which?", **fields}

    assert read_questions(write("a.jsonl", json.dumps(fields)))[0].question == Question.parse(fields)


def test_a_field_with_a_usual_name_can_be_kept_out(write):
    fields = {"question": "Where?", "answer": "Oslo", "alternatives": ["Christiania"]}
    (row,) = read_questions(write("a.jsonl", json.dumps(fields)), Layout(column=["extra=alternatives"]))

    assert row.question == Question.parse(fields)


def test_a_question_is_not_taken_for_the_header(write):
    with pytest.raises(InputError, match="--header 0"):
        read(write("a.csv", "Which part is green?,leaf,root,A\nWhich part holds it up?,stem,petal,A\n"))


def test_keys_that_only_sometimes_fit_are_not_guessed_at(write):
    path = write("a.csv", table("5,6,7,2", "4,5,6,3", "4,5,6,12", "4,5,6,9"))
    with pytest.raises(InputError, match="right=answer"):
        read(path)

    assert keys(path, column=["right=answer"]) == ["2", "3", "12", "9"]


def test_an_unquoted_separator_is_an_error_not_a_shift(write):
    sound, shifted = read(write("a.csv", table("x,y,z,A", "1,000,B,C,A")))

    assert sound[2] == ["x"]
    assert "more cells than the header" in str(shifted)


def test_gift_in_all_its_forms(write):
    text = r"""
        Is 1 \= 1\: yes? {T#Look again#Good}

        The depot is {~near =far####General feedback} from here.

        Pick two. {~%50%a\~b ~%50%c ~%-100%d}

        Who runs it? {=Ann =%100%Annie =%50%An}

        [html]What is x<sup>2</sup> &amp; more? {=a ~b}
    """
    assert read(write("a.gift", text)) == [
        ("Is 1 = 1: yes?", ["True", "False"], ["True"]),
        ("The depot is _____ from here.", ["near", "far"], ["far"]),
        ("Pick two.", ["a~b", "c", "d"], ["a~b", "c"]),
        ("Who runs it?", [], ["Ann", "Annie"]),
        ("What is x^2 & more?", ["a", "b"], ["a"]),
    ]


def test_a_broken_moodle_question_does_not_swallow_the_next(write):
    unclosed, after = read(write("a.gift", "One? {=a ~b\n\nTwo? {~a =b}"))
    keyless, following = read(write("a.txt", "One?\nA) a\nB) b\nTwo?\nA) a\nB) b\nANSWER: B"))

    assert "braces" in str(unclosed)
    assert keyless == ("One?", ["a", "b"], None)
    assert after == following == ("Two?", ["a", "b"], ["b"])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.gift", "Pair them. {=a -> b =c -> d}", "matching"),
        ("a.gift", "How far? {#12:1}", "number"),
        ("a.gift", "Discuss. {}", "essay"),
        ("a.gift", r'[html]Which? {=<img src\="a.png"> ~<img src\="b.png">}', "picture"),
        ("a.txt", "Which bird is in the photo below?\nA) Tit\nB) Jay\nANSWER: A", "picture"),
        ("a.csv", "question,type,answer\nHow far?,Numerical,12", "number"),
        ("a.csv", "question,image,a,b,answer\nWhich bird?,bird.png,Tit,Jay,A", "picture"),
        ("a.csv", table("x,x,y,A"), "duplicates"),
    ],
)
def test_a_question_that_cannot_be_judged_says_why(write, name, content, reason):
    (found,) = read(write(name, content))

    assert isinstance(found, UnjudgeableError)
    assert reason in str(found)


@pytest.mark.parametrize("question", ["Who made this image format?", "Which of the following figures led the revolt?"])
def test_a_mention_of_pictures_is_not_a_need_for_one(write, question):
    assert keys(write("a.csv", f"question,a,b,answer\n{question},x,y,B")) == ["y"]


def test_a_picture_in_a_workbook_sets_its_row_aside(write, examples):
    path = write("a.xlsx", {"One": [["question", "a", "b"], ["Which?", "x", "y"], ["Which?", "x", "y"]]})
    book = load_workbook(path)
    book["One"].add_image(Image(examples.parent / "docs" / "images" / "graph.png"), "D3")
    book.save(path)

    assert [isinstance(found, UnjudgeableError) for found in read(path)] == [False, True]


def test_what_is_passed_over_is_named(write):
    sheets = {
        "Notes": [["Read me"]],
        "Quiz": [["question", "a", "b", "points"], ["Which?", "x", "y"], [None, None, None, 9]],
    }
    notes = " ".join(read_bank(write("a.xlsx", sheets)).notes)

    assert all(
        named in notes for named in ("Sheet 'Notes' is passed over", "row 3 is passed over", "No column has keys")
    )


def test_too_many_questions_are_refused(write, monkeypatch):
    monkeypatch.setattr(reading, "MOST_QUESTIONS", 1)
    with pytest.raises(InputError, match="limit of 1 questions"):
        read(write("a.gift", "One? {T}\n\nTwo? {F}"))


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the published quiz files are not beside the repository")
@pytest.mark.parametrize(
    ("name", "flags", "keyed", "unjudgeable"),
    [
        ("Refined_Astronomy_Questions.csv", {}, 16, 0),
        ("quiz.csv", {}, 30, 0),
        ("sample.csv", {"header": 0, "column": ["question=A", "wrong-count=B", "option=C:"]}, 6, 0),
        ("data.xlsx", {}, 50, 2),
        ("aiken_1.txt", {}, 3, 2),
        ("giftFormatPhpExamples.gift", {}, 7, 3),
        ("ejemplo-basico.gift", {}, 8, 0),
    ],
)
def test_published_quiz_files(name, flags, keyed, unjudgeable):
    found = keys(PUBLISHED / name, **flags)

    assert [sum(isinstance(key, kind) for key in found) for kind in (str, UnjudgeableError)] == [keyed, unjudgeable]
    assert len(found) == keyed + unjudgeable
