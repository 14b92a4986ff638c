"""Quizzes as teachers type them in text and Markdown."""

import pytest
from quizzes import keys, read

from ruleout.batch.questions import UnjudgeableError, read_bank, read_questions
from ruleout.errors import InputError

# In the forms below, "/" with a space on each side is a line's end, and Q1 and Q2 stand for the questions.
Q1, Q2 = "Where is the depot?", "When does it open?"
READ = [(Q1, ["Lima", "Oslo", "Rome"], ["Oslo"]), (Q2, ["At six", "At noon", "Never"], ["Never"])]
FIRST, SECOND = "A) Lima / B) Oslo / C) Rome", "A) At six / B) At noon / C) Never"
KEYLESS = f"1. $1 / {FIRST} /  / 2. $2 / {SECOND}"


def typed(form):
    return form.replace("$1", Q1).replace("$2", Q2).replace(" /  / ", "\n\n").replace(" / ", "\n")


@pytest.fixture
def quiz(write):
    """Saves a form as plain text, having checked that it means the same as Markdown."""

    def save(form):
        text, markdown = write("quiz.txt", typed(form)), write("quiz.md", typed(form))
        assert repr(read(markdown)) == repr(read(text))
        return text

    return save


@pytest.mark.parametrize(
    "number",
    [
        *("{}. ", "{}) ", "({}) ", "{}.", "{}: ", "{} - ", "{}.\t", "{}\t", "{} ", "0{}. ", "{}.) ", "3.{} ", "1. "),
        *("Q{}. ", "Q{}: ", "Q.{} ", "Q {}) ", "Question {}: ", "Question {} / ", "QUESTION #{} (2 points) /  / "),
        *("Q: ", "Question: ", "#{} ", "### {}. ", "## Question {} /  / ", "**{}.** ", "**Q{}:** ", "____ {}. "),
        *("", "### ", "Pregunta {}: ", "Question {}: / Question: ", "### Question {} / #### ", "  {}.  "),
    ],
)
def test_any_numbering(quiz, number):
    first, second = (number.format(n) for n in (1, 2))

    assert read(quiz(f"{first}$1 / {FIRST} / Answer: B /  / {second}$2 / {SECOND} / Answer: C")) == READ


@pytest.mark.parametrize(
    "label",
    [
        *(
            "{A}) ",
            "{A}. ",
            "({a}) ",
            "[{A}] ",
            "{a}.",
            "{a})",
            "{A}: ",
            "{A} - ",
            "{A}\t",
            "{A} ",
            "\t{a}.\t",
            "{a} ) ",
        ),
        *(
            "- {A}) ",
            "* {A}. ",
            "   - {a}. ",
            "**{A}.** ",
            "Option {A}: ",
            "{A}.) ",
            "○ {A}. ",
            "- [ ] {A}. ",
            " / {A}) ",
        ),
        *("{n}) ", "({n}) ", "{n}. ", "    {n}. ", "{i}. ", "({i}) ", "- ", "• ", "* ", "o\t", "☐ ", "( ) ", "-", ""),
    ],
)
@pytest.mark.parametrize("number", ["{}. ", ""])
def test_any_labels(write, label, number):
    def options(texts):
        return " / ".join(label.format(A="ABC"[n], a="abc"[n], n=n + 1, i="i" * (n + 1)) + texts[n] for n in range(3))

    form = " /  / ".join(
        f"{number.format(n)}{asked} / {options(texts)} / Answer: {key[0]}"
        for n, (asked, texts, key) in enumerate(READ, 1)
    )
    assert read(write("quiz.txt", typed(form))) == READ


@pytest.mark.parametrize(
    "answer",
    [
        *(
            "ANSWER:{A}",
            "answer : {a}",
            "Ans. {A}",
            "Ans- ({a})",
            "Ans {A}",
            "Answer = {A}",
            "Answer – {A}.",
            "Key: {A}",
        ),
        *("Correct: {A}", "Correct Option: {A}", "Right answer: {text}", "The answer is {A}.", "Solution: {A}"),
        *("The correct answer is: {text}", "The correct answer is option {A}", "Answer(s): [{A}]", "Ans:- {a}"),
        *("Answer: {A}) {text}", "Answer: {A} {text}", "Answer: {A} ({text})", "Answer: {text} ({A})", "A: {text}"),
        *("Answer: {A}. The guide says so.", "Answer: {A}, a fact from page 2", "Answer: {A} because it is"),
        *("Answer: {a}) {text} - see page 2", "Answer: {text}. See page 2.", 'Answer: "{text}"', "(Answer: {A})"),
        *(
            "Answer: {A} Explanation: it is.",
            "ANS: {A}\tPTS: 1\tDIF: Easy",
            "Answer: / {A}",
            "Answer: /  / {A}) {text}",
        ),
        *(
            "**Answer:** {A}",
            "**Answer**: **{A}) {text}**",
            "> Answer: {A}",
            "✅ Correct Answer: {A}",
            "#### Answer: {A}",
        ),
        *("Answer & Explanation: {A}. It is.", "Answer to question 9: {A}", "View Answer / Answer: {A}"),
        *("- Answer: {A}", "Respuesta correcta: {a}", " / --- /  / Answer: {A}", "Answer: {A} ✓", "*Answer: {A}*"),
        "<details><summary>Show answer</summary>{A}</details>",
        "<details> / <summary><b>Answer</b></summary> / <p> /  / #### Answer: {A} /  / It is. /  / </p> / </details>",
    ],
)
def test_any_answer_line(quiz, answer):
    first, second = answer.format(A="B", a="b", text="Oslo"), answer.format(A="C", a="c", text="Never")

    assert read(quiz(f"1. $1 / {FIRST} / {first} /  / 2. $2 / {SECOND} / {second}")) == READ


@pytest.mark.parametrize(
    "marked",
    [
        *(
            "*{A}) {text}",
            "* {A}) {text}",
            "{A}) *{text}",
            "{A}) {text}*",
            "{A}) {text} *",
            "{A}) {text} **",
            "+{A}) {text}",
        ),
        *("{A}) {text} (correct)", "{A}) {text} [Correct Answer]", "{A}) {text} - CORRECT", "{A}) {text} <-- correct"),
        *("{A}) {text} ✓", "✔️ {A}) {text}", "{A}) ✅ {text}", "{A}) {text} (✓)", "[x] {A}) {text}", "→ {A}) {text}"),
        *(
            "**{A}) {text}**",
            "{A}) **{text}**",
            "**{A})** {text}",
            "{A}) **{text}** ✅",
            "{A}) {text} ←",
            "{A}*) {text}",
        ),
        *("{A}) {text} (correct: see page 2)", "{A}) {text} ✓ The guide says so.", "{A}) **{text}** – see page 2"),
        *("{A}) {text} / Correct! See page 2.", "{A}) {text} (*)", "{A}) {text} **(correct)**", "{A}) [x] {text}"),
    ],
)
@pytest.mark.parametrize("number", ["{}. ", ""])
def test_any_mark(write, marked, number):
    first, second = marked.format(A="B", text="Oslo"), marked.format(A="C", text="Never")
    form = f"{number.format(1)}$1 / A) Lima / {first} / C) Rome /  / "
    form += f"{number.format(2)}$2 / A) At six / B) At noon / {second}"

    assert read(write("quiz.txt", typed(form))) == READ


@pytest.mark.parametrize(
    "listed",
    [
        "Answers: / 1. B / 2. C",
        "ANSWER KEY /  / 1) b /  / 2) c",
        "## Quiz 3: Answer Key / Q1: B / Q2: C",
        "Key: 1-B, 2-C",
        "Answers / 1B 2C",
        "Answers: B, C",
        "Answer key / B / C",
        "1. B / 2. C",
        "----- / 1.B   2.C",
        "**Answers** / 1. **B** – It moved in May. / 2. **C** – It is shut.",
        "Solutions / 1. B) Oslo / It moved in May. /  / 2. C) Never / Explanation: It is shut.",
        "Answers and explanations / 1. Oslo / 2. Never",
        "Answers / 1. $1 / Answer: B / 2. $2 / Answer: C",
        "Answers / 1. $1 Oslo / 2. $2 Never",
        "Answers / Question 1: Correct answer: B / Question 2: Correct answer: C",
        "Answer key / | Question | Answer | Why | / |---|---|---| / | 1 | B | It moved. | / | 2 | C | It is shut. |",
        "Answer key / | Question | 1 | 2 | / |---|---|---| / | Answer | B | C |",
        "Answers / - 1: B / - 2: C",
        "Answer key / 2. C / 1. B",
        "Answer key / 1. $1 / A) Lima / *B) Oslo / C) Rome / 2. $2 / A) At six / B) At noon / *C) Never",
    ],
)
def test_any_list_of_keys(quiz, listed):
    assert read(quiz(f"{KEYLESS} /  / {listed}")) == READ


@pytest.mark.parametrize(
    "remark",
    [
        "Explanation: It is so.",
        "Explanation: / It is so. /  / And so is this. Why would it not be?",
        "**Rationale** / It is so.",
        "Justification - it is so",
        "Teacher's note: it is so",
        "Because the guide says so",
        "The guide says that it is so.",
        "> It is so",
        "(see page 2)",
        "Rome is wrong",
        "Why the others are wrong: / A) It moved. / B) See above. / C) Not yet.",
        "Explanation: / A) Incorrect. It moved. / B) Correct. See above.",
        "Explanation: / 1. Open the guide. / 2. Turn to page 2. / 3. Read it.",
        "Feedback: / - It moved. / - See above.",
        "Points: 2 / Difficulty: easy / Reference: page 2",
        "Explanation: see /  / ```py / 1. x = 2 / A) y / B) z / ```",
    ],
)
@pytest.mark.parametrize(
    "form", ["{n}. {q} / {key} / {remark}", "{n}. {q} / {remark} / {key}", "{q} / {key} / {remark}"]
)
def test_an_explanation_stays_out_of_the_question(write, remark, form):
    parts = [(f"$1 / {FIRST}", "Answer: B"), (f"$2 / {SECOND}", "Answer: C")]
    text = " /  / ".join(form.format(n=n, q=q, key=key, remark=remark) for n, (q, key) in enumerate(parts, 1))

    assert read(write("quiz.txt", typed(text))) == READ


@pytest.mark.parametrize(
    "form",
    [
        "1. $1 a) Lima b) Oslo c) Rome Answer: b / 2. $2 a) At six b) At noon c) Never Answer: c",
        "1. $1 / A. Lima   *B. Oslo   C. Rome / 2. $2 / A. At six\tB. At noon\t*C. Never",
        "1. $1 (a) Lima, (b) Oslo, (c) Rome (Ans: b) / 2. $2 / (1) At six (2) At noon (3) Never / Ans. (3)",
        "1. $1 / a. Lima\tc. Rome / b. Oslo / ANS: B / 2. $2 a) At six / b) At noon / c) Never / ANS: C",
        f"1. $1 (B) / {FIRST} / __C__ 2. $2 / {SECOND}",
        f"1. $1 / Answer: B / {FIRST} / 2. $2 [2 marks] / Options: / {SECOND} / Answer: C",
        f"1. $1 / Answers: / {FIRST} / Correct: B / 2. $2 / Hint: not soon / {SECOND} / Correct: C",
        "$1 / - [ ] Lima / - [x] Oslo / - [ ] Rome /  / $2 / - [ ] At six / - [ ] At noon / - [X] Never",
        "- $1 /   - Lima /   - **Oslo** /   - Rome / - $2 /   - At six /   - At noon /   - **Never**",
        "1. $1 /    1. Lima /    1. **Oslo** /    1. Rome / 1. $2 /    1. At six /    1. At noon /    1. **Never**",
        "1 / $1 / A / Lima / B / Oslo / C / Rome / Ans-B / 2 / $2 / A / At six / B / At noon / C / Never / Ans-C",
        f"1. $1 / {FIRST} / (B) / Page 1 of 2 / 2. $2 / {SECOND} / C is correct.",
        f"Answer key / 1. B / 2. C /  / {KEYLESS}",
        "1. $1 / - Lima / * Oslo / - Rome / 2. $2 / ( ) At six / ( ) At noon / (x) Never",
        "1. $1 / ☐ Lima / ☒ Oslo / ☐ Rome / 2. $2 / ❌ At six / ❌ At noon / ✅ Never",
        "$1 / Lima / *Oslo / Rome /  / $2 / At six / At noon / Never (correct)",
        "1. $1 / 1. Lima / 2. Oslo / 3. Rome / Answer: 2 / 2. $2 / 1. At six / 2. At noon / 3. Never / Answer: 3",
        "1. $1 / a. Lima / @ No, it moved. / *b. Oslo / Feedback: Yes. / c. Rome / 2. $2 / "
        "a. At six / b. At noon / *c. Never",
        "1. $1 / A) Lima /    It moved from there in May. / B) Oslo / C) Rome / Ans: B / 2. $2 / "
        "A) At / six / B) At noon / C) Never / Ans: C",
        "Depot quiz / Name: ______ Date: ______ /  / Instructions: / 1. Answer all questions. / "
        f"2. No talking. /  / {KEYLESS} / Answers / 1 B / 2 C",
        f"--- / title: Depots / --- / # Quiz with answer key / ## 1. Places / 1. $1 / {FIRST} / "
        f"Ans: B / ## 2. Times / 1. $2 / {SECOND} / Ans: C",
        f"Part A / 1. $1 / {FIRST} / Part B / 1. $2 / {SECOND} /  / Answer key / Part A / 1. B / Part B / 1. C",
        f"Round 1 / 1. $1 / {FIRST} / Answers / 1. B /  / Round 2 / 1. $2 / {SECOND} / Answers / 1. C",
        f"$1 / {FIRST} /  / $2 / {SECOND} /  / Answers / 1. B / 2. C",
        "1. $1 / A. Lima / B. Oslo / C. Rome / Answer: B / 2. $2 / F. At six / G. At noon / H. Never / Answer: H",
        "1.\u00a0$1 / a)\u00a0Lima / b) Oslo\u200b / C. Rome / Answer: B / \f2. $2 / A) At six / "
        "B) At noon / C) Never / Answer: C / Good luck!",
        "| No | Question | A | B | C | Answer | / |-|-|-|-|-|-| / "
        "| 1 | $1 | Lima | Oslo | Rome | B | / | 2 | $2 | At six | At noon | Never | C |",
        "Question | A | B | C / --- | --- | --- | --- / $1 | Lima | **Oslo** | Rome / "
        "$2 | At six | At noon | **Never**",
    ],
)
def test_other_layouts(quiz, form):
    assert read(quiz(form)) == READ


@pytest.mark.parametrize(
    "stem",
    [
        "What does it print? / for n in (1, 2): /     # add /     x = n / print(x)",
        "What does it print? /  / ```js / class Van { /   #seats = 3; / } /  / 1. x / A) y / B) z / ```",
        "Consider these: / 1. Vans are slow. / 2. Vans are red. / Which is true?",
        "Consider these: / I. Vans are slow. / II. Vans are red. / Which is true?",
        "Given that / - vans are slow, and / - vans are red, / which is true?",
        "Which is true? / a. Vans are slow. / b. Vans are red.",
        "Assertion (A): Vans are slow. / Reason (R): Vans are red.",
        "Which depot opened in / 1999. / Note: count only large ones.",
        "The guide says: (a) vans park left (b) cars park right. Where do vans park?",
        "Choose the correct answer: the depot is in",
        "A. Lincoln went where?",
        "A van leaves at 5. /  / Where does it go?",
        "What is 2**3 * 2**4, in __init__?",
    ],
)
@pytest.mark.parametrize("number", ["{}. ", ""])
def test_a_question_keeps_all_its_own_text(quiz, stem, number):
    form = f"{number.format(1)}{stem} / {FIRST} / Answer: B /  / {number.format(2)}{stem} / {FIRST} / Answer: B"

    assert read(quiz(form)) == [(typed(stem), *READ[0][1:])] * 2


@pytest.mark.parametrize(
    "options",
    [
        ["*args", "**kwargs", "args"],
        ["A*", "Dijkstra", "BFS"],
        ["Vitamin B. Also iron", "Vitamin C", "Both (a) and (b)"],
        ["B", "A", "O"],
        ["__init__", "__new__", "init"],
        ["Correct", "Incorrect", "Answer"],
        ["+", "*", "-"],
        ["1 - correct, 2 - incorrect", "1 - incorrect, 2 - correct", "Neither"],
        ["[x]", "[x] * 3", "(x)"],
        ["3.5 m", "2. Chronicles", "1) none"],
        ["Turn (left)", "Turn (right)", "Stop"],
    ],
)
def test_an_option_keeps_signs_of_its_own(quiz, options):
    form = "1. Which? / " + " / ".join(f"{label}) {option}" for label, option in zip("ABC", options, strict=True))

    assert read(quiz(f"{form} / Answer: C")) == [("Which?", options, options[2:])]


@pytest.mark.parametrize(
    "form",
    [
        "1. Vans are red. / Answer: True / 2. Vans fly. / Answer: F",
        "Vans are red. / ANSWER: TRUE /  / Vans fly. / ANSWER: FALSE. They drive.",
        "1. Vans are red. (True/False) / 2. Vans fly. T/F /  / Answers / 1. T / 2. F",
        "1. Vans are red. / True / False / Answer: True / 2. Vans fly. / a) True b) False / Answer: F",
        "1. Vans are red. (T) / 2. Vans fly. - False",
        "1. Vans are red. / TRUE / 2. Vans fly. / False",
        "1. Vans are red. **True**/False / 2. Vans fly. / True or **False**",
        "True or false / 1. Vans are red. / 2. Vans fly. /  / Key / 1. True / 2. False",
        "T 1. Vans are red. / F 2. Vans fly.",
    ],
)
def test_true_or_false(quiz, form):
    both = ["True", "False"]

    assert read(quiz(form)) == [("Vans are red.", both, ["True"]), ("Vans fly.", both, ["False"])]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("$1 / $2", [None, None]),
        ("Staff questions /  / $1 /  / $2", [None, None]),
        ("1. $1 / 2. $2", [None, None]),
        ("- $1 / - $2", [None, None]),
        ("Q: $1 / A: Oslo /  / Q: $2 / A: At six", [["Oslo"], ["At six"]]),
        ("1. $1 / Answer: Oslo / 2. $2 / Answer: ________", [["Oslo"], None]),
        ("$1 / Oslo /  / $2 / At six", [["Oslo"], ["At six"]]),
        ("1. $1 Oslo / 2. $2 - At six", [["Oslo"], ["At six"]]),
        ("1. $1 / 2. $2 /  / Answers / 1. Oslo / 2. At six", [["Oslo"], ["At six"]]),
        ("1. $1 / ______________ / 2. $2 / ..............", [None, None]),
    ],
)
def test_open_questions(quiz, form, expected):
    assert read(quiz(form)) == [(Q1, [], expected[0]), (Q2, [], expected[1])]


@pytest.mark.parametrize(
    "stem", ["Solution: which is one?", "Why?", "The answer is 42 in which book?", "3 vans go where?"]
)
def test_a_question_may_begin_like_a_label(quiz, stem):
    assert read(quiz(" / ".join([f"{stem} / {FIRST} / ANSWER: B"] * 2))) == [(stem, *READ[0][1:])] * 2


@pytest.mark.parametrize("folded", [True, False])
def test_a_long_explanation_in_markdown_adds_no_questions(write, folded):
    why = "Why so? In steps: /  / 1. Look. / 2. Read. / 3. Is it clear? /  / What of the rest? /  / - one / - two"
    form = "###### {}. {} /  / {} /  / " + "<details><summary>Answer</summary> /  / " * folded
    form += "#### Answer: {} /  / " + why + " /  / " + "</details> /  / " * folded + "--- /  / "
    text = form.format(1, "$1", FIRST, "B") + form.format(2, "$2", SECOND, "C")

    assert read(write("a.md", typed(text))) == READ


def test_options_of_several_lines_keep_their_shape(quiz):
    form = "1. Which? / A) if x: /        y() / B) 1 /    2 / C) z / Answer: A"

    assert read(quiz(form))[0][1] == ["if x:\n    y()", "1 2", "z"]


@pytest.mark.parametrize(
    "wrapped",
    [
        "It is shut. / B) It is in the United / States for a year or two.",
        "No / B) It has been moved to a larger site in the United / States",
        "No / B) It is shut for the / Easter week",
    ],
)
def test_a_wrapped_last_option_is_whole(quiz, wrapped):
    whole = wrapped.partition("B) ")[2].replace(" / ", " ")

    assert keys(quiz(f"Which? / A) {wrapped} / ANSWER: B")) == [whole]


@pytest.mark.parametrize("options", [["30", "-1", "1"], ["A. Lincoln", "-1", "J. Smith"], ["12 Apples", "-1", "1 - 2"]])
@pytest.mark.parametrize(("labels", "key"), [(["-"] * 3, "-1"), (["- [ ]"] * 3, "-1"), (["a)", "b)", "c)"], "(b) -1")])
def test_an_option_may_begin_like_a_label(quiz, options, labels, key):
    listed = " / ".join(map(" ".join, zip(labels, options, strict=True)))

    assert read(quiz(f"1. Which? / {listed} / Answer: {key}")) == [("Which?", options, ["-1"])]


def test_a_type_line_tells_accepted_answers_from_options(quiz):
    assert read(quiz("Type: F / 1. $1 / a. Oslo / b. Norway")) == [(Q1, [], ["Oslo", "Norway"])]


def test_statements_may_stand_one_to_a_line(quiz):
    assert read(quiz("Vans are red. / Vans fly.")) == [("Vans are red.", [], None), ("Vans fly.", [], None)]


def test_a_question_a_line_may_have_commas_and_lack_its_mark(write):
    lines = [
        "If I am ill, whom do I tell?",
        "can i work from home",
        "A van is late, red, or both. What then?",
        "Vans fly.",
    ]

    assert read(write("a.txt", "\n".join(lines))) == [(line, [], None) for line in lines]


@pytest.mark.parametrize(
    ("answer", "kind", "key"),
    [
        ("A, C", "all", "AC"),
        ("a and c", "all", "AC"),
        ("AC", "all", "AC"),
        ("A) Lima, C) Rome", "all", "AC"),
        ("Lima; Rome", "all", "AC"),
        ("/ - A / - C", "all", "AC"),
        ("A or C", "one", "AC"),
        ("C, A, B", "order", "CAB"),
    ],
)
def test_a_key_with_several_options(quiz, answer, kind, key):
    (row,) = read_questions(quiz(f"1. Which, in order? / {FIRST} / Answer: {answer}"))

    assert (row.question.kind, row.question.answer) == (kind, list(key))


def test_a_passage_is_the_context_of_its_questions(quiz):
    passage = "The depot is in Oslo. It has been shut since May."
    form = f"Read the passage and answer questions 1-2. /  / {passage} /  / {KEYLESS} /  / 3. $1 / {FIRST}"

    assert [row.question.context for row in read_questions(quiz(form))] == [passage, passage, ""]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("A) Lima / *B) Oslo / C) Rome / Answer: C", "B is marked"),
        (f"{FIRST} / Answer: B) Rome", "text of another"),
        (f"{FIRST} / Answer: B / Answer: C", "keys that differ"),
        (f"{FIRST} / Answer: E", "names none"),
        ("A) Lima / B) Oslo / D) Rome / Answer: B", "D stands where C should"),
        ("A) Lima / B) Oslo / B) Rome / Answer: B", "B stands where C should"),
        ("B) Oslo / C) Rome / Answer: B", "B stands where A should"),
        ("Answer: B", "no options"),
    ],
)
def test_a_faulty_question_says_why_and_spares_the_next(quiz, form, cause):
    faulty, sound = read(quiz(f"1. $1 / {form} /  / 2. $2 / {SECOND} / Answer: C"))

    assert cause in str(faulty)
    assert sound == READ[1]


def test_a_key_that_could_be_either_questions_is_given_to_neither(quiz):
    found = keys(quiz(f"Part A / {KEYLESS} / Part B / 1. $1 / {FIRST} / Answer key / 1. B / 2. C"))

    assert [isinstance(key, InputError) for key in found] == [True, False, True]


def test_a_picture_sets_its_question_aside(write):
    (found,) = read(write("a.md", typed("1. Which is ours? / A) ![](a.png) / B) ![](b.png) / Answer: A")))

    assert isinstance(found, UnjudgeableError)


def test_remarks_are_kept_and_what_is_passed_over_is_named(quiz):
    bank = read_bank(quiz(f"Depot quiz /  / 7. $1 / {FIRST} / Answer: B / Rationale: It moved / in May."))

    assert (bank.rows[0].question.id, bank.rows[0].question.extra) == ("7", {"rationale": "It moved\nin May."})
    assert "Line 1 ('Depot quiz')" in bank.notes[0]


def test_text_without_questions_gets_advice_about_typing_them(quiz):
    with pytest.raises(InputError, match=r"1\. Question"):
        read(quiz("The depot is in Oslo. It is large. /  / It opens at six. It shuts at noon."))
