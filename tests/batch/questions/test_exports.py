"""Question files that programs write: Moodle XML, Blackboard, nested JSON, and tables in their many shapes."""

import itertools
import json

import pytest
from openpyxl import load_workbook
from openpyxl.styles import Font, PatternFill
from quizzes import keys, read

from ruleout.batch.questions import UnjudgeableError, read_bank, read_questions
from ruleout.errors import InputError

READ = [("Where?", ["Lima", "Oslo", "Rome"], ["Oslo"]), ("When?", ["Six", "Never"], ["Six"])]
OBJECTS = [{"question": question, "options": options, "answer": key[0]} for question, options, key in READ]


def moodle(kind, text, *answers, more=""):
    listed = "".join(
        f'<answer fraction="{credit}"><text><![CDATA[{answer}]]></text><feedback><text>Yes!</text></feedback></answer>'
        for credit, answer in answers
    )
    asked = f'<questiontext format="html"><text><![CDATA[{text}]]></text></questiontext>'
    return f'<question type="{kind}">{asked}{more}{listed}</question>'


def quiz(*questions):
    category = '<question type="category"><category><text>top</text></category></question>'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{category}{"".join(questions)}</quiz>'


def flagged(text, flag, yes=True, no=False):
    return [
        {"text": question, "answers": [{text: option, flag: yes if option in key else no} for option in options]}
        for question, options, key in READ
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.xml",
            quiz(
                moodle("multichoice", "<p>Where?<br></p>", (0, "<p>Lima</p>"), (100, "<b>Oslo</b>"), (50, "Rome")),
                moodle("multichoice", "When?", (100, "Six&nbsp;"), (-25, "Never")),
            ),
        ),
        (
            "a.txt",
            "MC\tWhere?\tLima\tincorrect\tOslo\tCorrect\tRome\tincorrect\nmc\tWhen?\tSix\tcorrect\tNever\tincorrect\t\t",
        ),
        ("a.csv", "MC,Where?,Lima,incorrect,Oslo,correct,Rome,incorrect\nMC,When?,Six,correct,Never,incorrect,,"),
        ("a.json", json.dumps({"course": {"units": [{"title": "One", "questions": [one]} for one in OBJECTS]}})),
        ("a.json", json.dumps({"quiz": {"places": {"q1": OBJECTS[0]}, "times": {"q1": OBJECTS[1]}}}, indent=1)),
        ("a.json", json.dumps([[OBJECTS[0]], [OBJECTS[1]]])),
        ("a.jsonl", "\n".join(json.dumps({"text": "A quiz", "items": [one]}) for one in OBJECTS)),
        (
            "a.json",
            json.dumps(
                {"tags": [{"name": "x"}], "data": {"items": flagged("answerText", "isCorrect", "True", "False")}}
            ),
        ),
        ("a.json", json.dumps(flagged("text", "weight", 100, 0))),
        ("a.json", json.dumps([{"question": q, "choices": {o: o in k for o in os}} for q, os, k in READ])),
        ("a.json", json.dumps([{"question": {"text": q}, "choices": os, "correct": k[0]} for q, os, k in READ])),
        ("a.json", json.dumps([{"question": q, "options": [o + "*" * (o in k) for o in os]} for q, os, k in READ])),
        (
            "a.json",
            json.dumps(
                [
                    {"title": q, "options": [{"id": o[1:], "text": o} for o in os], "correctOptionId": k[0][1:]}
                    for q, os, k in READ
                ]
            ),
        ),
        (
            "a.csv",
            "question,option,correct\nWhere?,Lima,FALSE\nWhere?,Oslo,TRUE\nWhere?,Rome,FALSE\nWhen?,Six,TRUE\nWhen?,Never,FALSE",
        ),
        ("a.csv", "Question,Answer,Correct?\nWhere?,Lima,\n,Oslo,x\n,Rome,\n\nWhen?,Six,x\n,Never,"),
        ("a.csv", "Question,Answers\nWhere?,\n,Lima\n,*Oslo\n,Rome\nWhen?,\n,*Six\n,Never"),
        (
            "a.csv",
            "id,question,option,option text,key\n1,Where?,A,Lima,B\n,,B,Oslo,\n,,C,Rome,\n2,When?,A,Six,A\n,,B,Never,",
        ),
        (
            "a.csv",
            "qid,question,choice,is_correct\n1,Where?,Lima,0\n2,When?,Six,1\n1,Where?,Oslo,1\n2,When?,Never,0\n1,Where?,Rome,0",
        ),
        ("a.csv", "```csv\nquestion,a,b,c,key\nWhere?,Lima,Oslo,Rome,B\nWhen?,Six,Never,,A\nTotal,,,,\n```\n"),
        ("a.md", "Here it is:\n```\nWhere?\nA. Lima\n*B. Oslo\nC. Rome\n\nWhen?\n*A. Six\nB. Never\n```\nMore?"),
        ("a.csv", "question,A,A correct,B,B correct,C,C correct\nWhere?,Lima,0,Oslo,1,Rome,0\nWhen?,Six,1,Never,0"),
        ("a.csv", "question,a,b,c\nWhere?,Lima,Oslo*,Rome\nWhen?,Six*,Never,"),
        ("a.csv", "question,options\nWhere?,Lima|Oslo (correct)|Rome\nWhen?,✓ Six|Never"),
        ("a.csv", "question,options\nWhere?,A) Lima *B) Oslo C) Rome\nWhen?,*A) Six B) Never"),
        ("a.csv", "question,a,b,c,answer\nWhere?,Lima,*Oslo,Rome,B\nWhen?,Six,Never,,A"),
        ("a.csv", 'question,answer,topic\n"Where?\nA) Lima\nB) Oslo\nC) Rome",B,x\nWhen? a) Six b) Never,A,y'),
        ("a.csv", "question,a,b,c,answer\n<p>Where?</p>,<p>Lima</p>,Oslo,Rome,B\nWhen&#63;,Six,Never,,A"),
        (
            "a.xlsx",
            {"One": [["1. Where?"], ["a) Lima"], ["*b) Oslo"], ["c) Rome"], ["2. When? *a) Six b) Never"]]},
        ),
    ],
    ids=itertools.count(),
)
def test_every_export_reads_like_the_clean_file(write, name, content):
    assert read(write(name, content)) == READ


def test_moodle_xml_in_all_its_forms(write):
    text = quiz(
        moodle("truefalse", "10<sup>3</sup> &lt; 5", (0, "true"), (100, "false")),
        moodle("multichoice", "Which?", (50, "a"), (50, "b"), (-100, "c"), more="<single>false</single>"),
        moodle("multichoice", "Either?", (100, "a"), (100, "b"), (0, "c"), more="<single>true</single>"),
        moodle("shortanswer", "<p>Run:</p><pre>if x:\n    y()</pre>", (100, "<b>"), (50, "b")),
        moodle("multichoice", 'What? <img src="@@PLUGINFILE@@/a.png">', (100, "a"), (0, "b")),
        *(moodle(kind, "Do it.") for kind in ("essay", "matching", "numerical", "ddmarker")),
    )
    path = write("a.txt", text)

    assert read(path)[:4] == [
        ("10^3 < 5", ["True", "False"], ["False"]),
        ("Which?", ["a", "b", "c"], ["a", "b"]),
        ("Either?", ["a", "b", "c"], ["a", "b"]),
        ("Run:\nif x:\n    y()", [], ["<b>"]),
    ]
    assert [row.question.kind for row in read_questions(path)[1:3]] == ["all", "one"]
    assert [type(found) for found in read(path)[4:]] == [UnjudgeableError] * 5


def test_blackboard_in_all_its_forms(write):
    rows = ["MA|Which?|a|correct|b|incorrect", "TF|It is.|FALSE", "FIB|Who?|Ann|Annie", "ORD|Sort.|one|two|three|four"]
    path = write("a.txt", "\n".join([*rows, "ESS|Discuss.", "MC|Which?|a|b"]).replace("|", "\t"))
    *sound, essay, broken = keys(path)

    assert sound == ["a", "False", "Ann+Annie", "one+two+three+four"]
    assert [row.question.kind for row in read_questions(path)[:4]] == ["all", "one", "one", "order"]
    assert read(path)[3][1] != ["one", "two", "three", "four"]
    assert isinstance(essay, UnjudgeableError)
    assert "correct or incorrect" in str(broken)


def test_gift_with_two_right_answers_is_one_choice_unless_they_share_the_credit(write):
    either, both = read_questions(write("a.gift", "A prime? {=2 =3 ~4}\n\nThe primes? {~%50%2 ~%50%3 ~4}"))

    assert (either.question.kind, either.question.answer) == ("one", ["A", "B"])
    assert (both.question.kind, both.question.answer) == ("all", ["A", "B"])


def test_the_description_of_an_option_that_is_marked_stays_out(write):
    options = [{"text": "Lima", "correct": False, "description": "It moved."}, {"text": "Oslo", "correct": True}]
    (row,) = read_questions(write("a.json", json.dumps([{"question": "Where?", "options": options}])))

    assert "moved" not in str(row.question.model_dump())


def test_a_nested_question_keeps_its_section_and_passage(write):
    text = json.dumps([{"title": "Depots", "passage": "It is in Oslo.", "questions": [OBJECTS[0], {"options": []}]}])
    sound, faulty = (row.question for row in read_questions(write("a.json", text)))

    assert (sound.context, sound.extra) == ("It is in Oslo.", {"section": "Depots"})
    assert isinstance(faulty, InputError)


@pytest.mark.parametrize("style", [{"font": Font(bold=True)}, {"fill": PatternFill("solid", fgColor="FFFF00")}])
def test_a_cell_that_stands_out_is_the_key_where_no_column_has_one(write, style):
    path = write("a.xlsx", {"One": [["question", "a", "b", "c"], *([asked, *options] for asked, options, _ in READ)]})
    book = load_workbook(path)
    for cell in ("A1", "B1", "C2", "B3"):
        for name, value in style.items():
            setattr(book["One"][cell], name, value)
    book.save(path)

    assert read(path) == READ


def test_a_star_that_belongs_to_one_option_is_not_a_mark(write):
    found = read(write("a.csv", "question,a,b\nWhich search?,A*,BFS\nWhich pointer?,&p,q\nWhich?,x,*ptr\nWhere?,y,z\n"))

    assert [(options, key) for _, options, key in found[::2]] == [(["A*", "BFS"], None), (["x", "*ptr"], None)]


@pytest.mark.parametrize(
    ("row", "options", "key"),
    [
        ("x,y,z,Both A and C", ["x", "y", "z", "Both A and C"], "Both A and C"),
        ("x,,z,A & C only", ["x", "z", "A & B only"], "A & B only"),
        ("x,y,Neither A nor B,w", ["x", "y", "w", "Neither A nor B"], "w"),
        ("x,y,None of these,Both (a) and (b)", ["x", "y", "Both (a) and (b)", "None of these"], "Both (a) and (b)"),
        ("None of the above,x,,All of these", ["x", "All of these", "None of the above"], "All of these"),
    ],
)
def test_the_shuffle_keeps_what_an_option_says_of_the_others(write, row, options, key):
    rows = "".join(f"Which {n}?,{row}\n" for n in range(6))
    found = read(write("a.csv", f"question,a,b,c,answer\n{rows}"), column=["right=answer"])

    assert [asked[1:] for asked in found] == [(options, [key])] * 6


def test_entities_are_decoded_unless_they_are_the_subject(write):
    rows = "Who wrote &quot;Emma&quot;?,Bront&euml;,Austen &amp; co,Austen &amp; co\nWhat of R&D?,a&b;,c,c"
    about_html = "What does &amp; show in HTML?,&,amp,A\nWhich is a space?,&nbsp;,&sp;,A"

    assert read(write("a.csv", f"question,a,b,answer\n{rows}")) == [
        ('Who wrote "Emma"?', ["Brontë", "Austen & co"], ["Austen & co"]),
        ("What of R&D?", ["a&b;", "c"], ["c"]),
    ]
    assert read(write("b.csv", f"question,a,b,answer\n{about_html}")) == [
        ("What does &amp; show in HTML?", ["&", "amp"], ["&"]),
        ("Which is a space?", ["&nbsp;", "&sp;"], ["&nbsp;"]),
    ]


def test_a_gap_to_fill_is_open_and_a_poll_is_not_checked(write):
    text = "question,type,option 1,option 2,answer\nIt is in ___.,Fill in the blank,Oslo,Norway,\nHappy?,Poll,Yes,No,"
    gap, poll = read(write("a.csv", text))

    assert gap == ("It is in ___.", [], ["Oslo", "Norway"])
    assert isinstance(poll, UnjudgeableError)


def test_a_code_page_is_read_and_named(write):
    path = write("a.csv", "question;a;b;answer\nKterá řeka teče přes Děčín?;Labe;Ohře;A".encode("cp1250"))

    assert read(path) == [("Která řeka teče přes Děčín?", ["Labe", "Ohře"], ["Labe"])]
    assert "Windows-1250" in read_bank(path).notes[0]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.pdf", "", "Word or text"),
        ("a.odt", "", "DOCX"),
        ("a.ods", "", "XLSX"),
        ("a.mbz", "", "Moodle XML"),
        ("a.xml", "<questestinterop/>", "not Moodle XML"),
        ("a.xml", "<quiz>\n<question></quiz>", "line 2"),
        ("a.xml", '<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "entities"),
    ],
)
def test_a_file_that_cannot_be_read_gets_advice_for_its_kind(write, name, content, advice):
    with pytest.raises(InputError, match=advice):
        read(write(name, content))
