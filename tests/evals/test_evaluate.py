import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest
from langchain_core.language_models import FakeListChatModel
from scripted import Scripted

from ruleout.errors import CallError, InputError, ServiceError
from ruleout.evals import plots
from ruleout.evals.evaluate import evaluate
from ruleout.evals.folder import Folder
from ruleout.files.locks import locked

CITIES = ["Oslo", "Lima", "Rome"]
KEYS = ["Oslo", "Oslo", "Oslo", "Lima", "Lima", "Rome"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def quiz(tmp_path):
    asked = [{"question": f"Where is depot {n}?", "options": CITIES, "answer": key} for n, key in enumerate(KEYS)]
    return write_lines(tmp_path / "quiz.jsonl", asked)


@pytest.fixture(autouse=True)
def plots_only_with_the_real_model(request, monkeypatch):
    """Drawing takes longer than all the rest of a scripted run."""
    if "small_model" not in request.fixturenames:
        monkeypatch.setattr(plots.Figure, "savefig", lambda *_: None)


def write_lines(path, objects):
    path.write_text("".join(json.dumps(fields) + "\n" for fields in objects))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def model(**script):
    """Prefers Oslo side by side, and says Lima when it reasons."""
    return Scripted(**{"weights": {"Oslo": 99}, "replies": lambda prompt: "So the answer is (B)."} | script)


def test_strategies_are_tested_against_the_first(quiz, out):
    report = evaluate(quiz, out=out, strategy=["direct", "cot", "ruleout"], model=model())

    direct, cot, ruleout = report.strategies.values()
    assert (direct.accuracy.count, cot.accuracy.count, direct.against_first) == (3, 2, None)
    assert (cot.against_first.gained, cot.against_first.lost) == (2, 3)
    assert (direct.cost.calls, direct.cost.input_tokens, direct.survived) == (1, 10, None)
    assert (ruleout.survived.share, ruleout.wrong_ruled_out.share) == (0.5, 0.75)
    assert "Always answering A would score 50.0%." in report.notes
    assert (out / "report.md").read_text().startswith(str(report))
    scored = [item["correct"] for item in read_lines(out / "items.jsonl") if item["strategy"] == "cot"]
    assert scored == [key == "Lima" for key in KEYS]


async def test_evaluate_works_inside_a_running_loop(quiz, out):
    assert evaluate(quiz, out=out, model=model()).strategies["ruleout"].accuracy.total == 6


def test_an_added_strategy_reuses_the_finished_ones_and_their_time(quiz, out):
    before = evaluate(quiz, out=out, strategy="direct", model=model())
    later = model()

    added = evaluate(quiz, out=out, strategy="cot", model=later)
    reordered = evaluate(quiz, out=out, strategy=["cot", "direct"], model=later, concurrency=2)

    assert [method for method, _ in later.calls] == ["write"] * 6
    assert (list(added.strategies), list(reordered.strategies)) == (["direct", "cot"], ["cot", "direct"])
    assert reordered.strategies["direct"].cost == before.strategies["direct"].cost


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"limit": 3}, "questions"),
        ({"seed": 1}, "seed"),
        ({"effort": "fast"}, "effort"),
        ({"model": model(prompts={"cot": "{question}"})}, "prompts"),
    ],
)
def test_results_made_under_other_conditions_are_neither_reused_nor_touched(quiz, out, change, named):
    evaluate(quiz, out=out, strategy="direct", model=model())
    before = {file: file.read_bytes() for file in out.iterdir()}

    with pytest.raises(InputError, match=rf"other conditions \({named}\)"):
        evaluate(quiz, out=out, strategy="cot", **{"model": model()} | change)

    assert {file: file.read_bytes() for file in out.iterdir()} == before


def test_changed_data_is_refused(quiz, out):
    evaluate(quiz, out=out, strategy="direct", model=model())
    quiz.write_text(quiz.read_text().replace("depot", "port"))

    with pytest.raises(InputError, match="data_sha256"):
        evaluate(quiz, out=out, strategy="direct", model=model())


def test_a_folder_without_results_takes_new_conditions(quiz, out):
    with pytest.raises(InputError, match="Unknown model"):
        evaluate(quiz, out=out, model="misspelt")

    assert evaluate(quiz, out=out, limit=2, model=model()).strategies["ruleout"].accuracy.total == 2


def test_failed_calls_are_shown_as_errors_and_tried_again(quiz, out):
    broken = evaluate(quiz, out=out, strategy="cot", model=model(replies=lambda prompt: CallError("it is down")))
    mended = evaluate(quiz, out=out, strategy="cot", model=model())

    assert (broken.strategies["cot"].accuracy.count, len(broken.strategies["cot"].errors)) == (0, 6)
    assert "it is down" in str(broken)
    assert (mended.strategies["cot"].accuracy.count, mended.strategies["cot"].errors) == (2, [])


def test_an_invalid_item_counts_as_wrong_among_its_own_kind(tmp_path, out):
    asked = [{"question": "Where?", "options": options, "answer": "A"} for options in (CITIES, ["Oslo", "Oslo"])]

    report = evaluate(write_lines(tmp_path / "quiz.jsonl", asked), out=out, strategy="direct", model=model())

    assert {form: found.exact.share for form, found in report.strategies["direct"].forms.items()} == {"one": 0.5}
    assert "Line 2: Options A and B are duplicates" in str(report)


def as_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


TABLE = [["Question", "A", "B", "Answer"], ["Where is it?", "Oslo", "Lima", "A"], ["And now?", "Oslo", "Lima", "B"]]
BANKS = {
    "quiz.csv": lambda path: path.write_text("".join(";".join(row) + "\n" for row in TABLE)),
    "quiz.xlsx": lambda path: as_workbook(path, TABLE),
    "quiz.json": lambda path: path.write_text(json.dumps([dict(zip(TABLE[0], r, strict=True)) for r in TABLE[1:]])),
    "aiken.txt": lambda path: path.write_text(
        "".join(f"{asked}\nA. {a}\nB. {b}\nANSWER: {key}\n\n" for asked, a, b, key in TABLE[1:])
    ),
    "gift.txt": lambda path: path.write_text("Where is it? {=Oslo ~Lima}\n\nAnd now? {~Oslo =Lima}\n"),
}


@pytest.mark.parametrize("name", BANKS)
def test_any_question_file_is_read(tmp_path, out, name):
    BANKS[name](tmp_path / name)

    accuracy = evaluate(tmp_path / name, out=out, strategy="direct", model=model()).strategies["direct"].accuracy

    assert (accuracy.count, accuracy.total) == (1, 2)


def test_a_layout_can_be_named_and_is_one_of_the_conditions(tmp_path, out):
    (file := tmp_path / "quiz.csv").write_text("Question,A,B,Answer\nWhere is it?,Oslo,Lima,1\n")
    settings = {"out": out, "strategy": "direct", "model": model()}

    assert evaluate(file, keys="from-1", **settings).strategies["direct"].accuracy.count == 1
    with pytest.raises(InputError, match=r"other conditions \(keys\)"):
        evaluate(file, keys="from-0", **settings)


def test_a_question_that_cannot_be_judged_is_named_and_not_scored(tmp_path, out):
    (file := tmp_path / "quiz.gift").write_text("Where? {=Oslo ~Lima}\n\nPair them. {=a -> 1 =b -> 2 =c -> 3}\n")

    report = evaluate(file, out=out, strategy="direct", model=model())

    assert (report.strategies["direct"].accuracy.total, report.strategies["direct"].errors) == (1, [])
    assert "left out as not checkable (`It is a matching question.`): 1, at `Line 3`" in str(report)


def test_the_data_and_the_results_are_never_evidence(quiz, out, tmp_path):
    (tmp_path / "depots.md").write_text("Every depot is in Oslo.")
    (file := tmp_path / "quiz.txt").write_text("Where is the depot?\nA. Oslo\nB. Lima\nANSWER: A\n")
    quiz.unlink()
    reasoner = model()

    evaluate(file, out=out, docs=tmp_path, strategy="rag", model=reasoner)
    report = evaluate(file, out=out, docs=tmp_path, strategy="ruleout", model=reasoner)

    assert {passage["source"] for *_, passages in reasoner.called("compare") for passage in passages} == {"depots.md"}
    assert not any("Skipped" in note for note in report.notes)


def test_a_killed_run_resumes_and_keeps_its_time(quiz, out):
    script = (
        "import sys; from scripted import Scripted; from ruleout.evals.evaluate import evaluate;"
        "evaluate(sys.argv[1], out=sys.argv[2], strategy='direct', concurrency=1, model=Scripted(delay=1.0))"
    )
    with subprocess.Popen([sys.executable, "-c", script, quiz, out], cwd=Path(__file__).parents[1]) as process:
        while process.poll() is None and not ((out / "run.json").exists() and has_begun(Folder(out))):
            time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    done, spent, later = len(read_lines(out / "direct.jsonl")), Folder(out).record.seconds["direct"], model()

    report = evaluate(quiz, out=out, strategy="direct", model=later)

    assert 0 < len(later.calls) == 6 - done < 6
    assert report.strategies["direct"].cost.seconds > spent / 6


def has_begun(folder):
    return folder.has_results("direct") and folder.record.seconds["direct"] > 0


def test_an_unfinished_strategy_is_named_and_not_scored(quiz, out):
    evaluate(quiz, out=out, strategy="direct", model=model())
    write_lines(out / "direct.jsonl", read_lines(out / "direct.jsonl")[:2])

    report = evaluate(quiz, out=out, strategy="cot", model=model())

    assert list(report.strategies) == ["cot"]
    assert "`direct` has not finished, and is not shown." in report.notes


def test_examples_may_be_an_upstream_file(quiz, out, tmp_path):
    ecqa = tmp_path / "ecqa.csv"
    ecqa.write_text(
        "q_no,q_text,q_op1,q_op2,q_op3,q_op4,q_op5,q_ans,taskB\n"
        "1,Broken?,,b,c,d,e,b,Unusable.\n"
        "2,Tea goes where?,hat,pot,c,d,e,pot,Tea brews in pots.\n"
    )
    reasoner = model()

    evaluate(quiz, out=out, strategy="cot", examples=ecqa, shots=1, limit=1, model=reasoner)

    assert "Tea brews in pots. So the answer is (B)." in reasoner.called("write")[0][0]


def test_a_chat_models_prompts_and_replies_can_be_kept(quiz, out):
    evaluate(quiz, out=out, strategy="cot", keep_raw=True, model=FakeListChatModel(responses=["The answer is (B)."]))

    said = read_lines(out / "cot.raw.jsonl")
    assert [exchange["reply"] for exchange in said] == ["The answer is (B)."] * 6
    assert any("Where is depot 5?" in exchange["prompt"] for exchange in said)


def test_a_spent_budget_stops_the_run_rather_than_scoring_what_it_cut_short(quiz, out):
    chat = FakeListChatModel(responses=["The answer is (B)."])
    with pytest.raises(ServiceError, match="budget"):
        evaluate(quiz, out=out, strategy="cot", max_total_tokens=1, model=chat)

    assert not (out / "report.md").exists()
    assert evaluate(quiz, out=out, strategy="cot", model=chat).strategies["cot"].accuracy.count == 2


def test_the_record_holds_no_part_of_an_address_that_could_be_a_key(quiz, out, openai):
    address = openai.url.replace("//", "//ann:secret@") + "/secret/v1?key=secret"

    evaluate(quiz, out=out, model="openai:any", strategy="direct", base_url=address)

    assert Folder(out).record.conditions["base_url"] == openai.url
    assert not any(b"secret" in file.read_bytes() for file in out.iterdir())


def test_the_users_own_files_are_never_overwritten(quiz, out):
    out.mkdir()
    (out / "report.md").write_text("Mine.")

    with pytest.raises(InputError, match=r"report\.md of its own"):
        evaluate(quiz, out=out, model=model())

    assert [file.read_text() for file in out.iterdir()] == ["Mine."]


def test_two_runs_cannot_share_a_folder(quiz, out):
    with locked(out / "run.json"), pytest.raises(InputError, match="Another run"):
        evaluate(quiz, out=out, model=model())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quiz.jsonl", "--out", "out", "--limit", "0"], "--limit must be at least 1"),
        (["quiz.jsonl", "--out", "out", "--examples", "gone.csv"], "Cannot read gone.csv"),
        (["quiz.jsonl", "--out", "quiz.jsonl"], "Cannot write to quiz.jsonl"),
        (["gone.jsonl", "--out", "out"], "Cannot read gone.jsonl"),
        ([".", "--out", "out"], "is a folder"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(cli, quiz, out, monkeypatch, arguments, message):
    monkeypatch.chdir(quiz.parent)

    status, output, errors = cli("eval", *arguments)

    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert not out.exists()


def test_compare_pairs_the_questions_that_two_runs_share(cli, quiz, tmp_path):
    evaluate(quiz, out=tmp_path / "a", strategy="direct", model=model())
    evaluate(quiz, out=tmp_path / "b", strategy="direct", limit=4, model=model(weights={"Lima": 9}))
    second = tmp_path / "b" / "direct.jsonl"
    write_lines(second, [result | {"line": 9 - result["line"]} for result in read_lines(second)])
    keys = [result["key"] for result in read_lines(second)]

    status, output, _ = cli("compare", tmp_path / "a" / "direct.jsonl", second)

    assert status == 0
    assert "lacks them: 2 of its 6" in output
    assert f"| {keys.count(['B'])}, {keys.count(['A'])} " in output


def test_compare_refuses_what_it_cannot_pair(cli, quiz, out, tmp_path):
    evaluate(quiz, out=out, strategy="direct", model=model())
    run = out / "direct.jsonl"
    others = write_lines(tmp_path / "others.jsonl", [result | {"question": "Other?"} for result in read_lines(run)])
    keyless = write_lines(tmp_path / "keyless.jsonl", [result | {"key": None} for result in read_lines(run)])

    for second, message in {others: "no question in common", keyless: "with a key", quiz: "not a result"}.items():
        status, _, errors = cli("compare", run, second)
        assert status == 2
        assert message in errors


def test_the_real_model_answers_squad_as_a_folder(cli, small_model, tmp_path, out):
    facts = {
        "The north depot is in Oslo.": ("Which city is the north depot in?", "Oslo"),
        "Marta Quill founded the bakery.": ("Who founded the bakery?", "Marta Quill"),
    }
    paragraphs = [
        {"context": fact, "qas": [{"id": answer, "question": question, "answers": [{"text": answer}]}]}
        for fact, (question, answer) in facts.items()
    ]
    squad = write_lines(tmp_path / "$squad$.json", [{"data": [{"title": "Town", "paragraphs": paragraphs}]}])
    flags = ["--format", "xquad-folder", "--strategy", "direct", "--strategy", "rag", "--keep-raw"]

    status, output, _ = cli("eval", squad, *flags, "--model", small_model, "--out", out)

    found = json.loads((out / "report.json").read_text())["strategies"]
    assert (status, found["direct"]["accuracy"]["count"], found["rag"]["accuracy"]["count"]) == (0, 0, 2)
    assert "F1 over words" in output
    assert any("is in Oslo" in said["prompt"] and "Oslo" in said["reply"] for said in read_lines(out / "rag.raw.jsonl"))
    assert "is in Oslo" not in (out / "direct.raw.jsonl").read_text()
    assert all((out / plot).read_bytes().startswith(b"\x89PNG") for plot in ("accuracy.png", "share-answered.png"))
