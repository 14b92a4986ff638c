"""--html on `ask` and `batch`, and `show`."""

import json

import pytest
from scripted import Scripted
from views import runs

from ruleout.views.outline import strategy_outline
from ruleout.views.page import result_page

ASK = ["ask", runs.QUESTION, "-o", "Oslo", "-o", "Lima"]


@pytest.fixture
def model(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "questions.jsonl").write_text(json.dumps({"question": runs.QUESTION, "options": runs.CITIES}) + "\n{")
    scripted = Scripted({"Oslo": 20})
    monkeypatch.setattr("ruleout.graphs.eliminator.reasoner_for", lambda *_: scripted)
    return scripted


def saved(path, *results):
    path.write_text("".join(result.model_dump_json() + "\n" for result in results), encoding="utf-8")
    return path


def test_a_real_answer_is_drawn_the_same_again_from_its_json(cli, small_model, tmp_path):
    context = ["--context", "The depot is in Oslo."]
    status, printed, _ = cli(*ASK, *context, "--model", small_model, "--json", "--html", tmp_path / "new/asked.html")
    (tmp_path / "result.json").write_text(printed)

    again = cli("show", tmp_path / "result.json", "--html", tmp_path / "shown.html")

    assert (status, again[0]) == (0, 0)
    assert "A. Oslo" in again[1]
    assert ">The depot is in Oslo.</mark>" in (tmp_path / "shown.html").read_text()
    assert (tmp_path / "shown.html").read_bytes() == (tmp_path / "new/asked.html").read_bytes()


def test_batch_writes_a_page_with_its_error_rows_and_may_write_it_again(cli, model, tmp_path):
    for _ in range(2):
        status, _, _ = cli("batch", "questions.jsonl", "--out", "results.jsonl", "--html", "page.html")

        assert status == 1
        assert (tmp_path / "page.html").read_text().count("<tr data-task") == 2
        assert "Line 2: Not valid JSON" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    "target", ["questions.jsonl", "results.jsonl", "alias.html", "mine.html", ".", "mine.html/page.html", "x" * 300]
)
def test_a_page_overwrites_nothing_and_is_refused_before_any_work(cli, model, tmp_path, target):
    (tmp_path / "mine.html").write_text("<!doctype html>\n<p>Mine</p>")
    (tmp_path / "alias.html").symlink_to("results.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()}

    status, _, errors = cli("batch", "questions.jsonl", "--out", "results.jsonl", "--html", target)

    assert (status, len(errors.splitlines()), model.calls) == (2, 1, [])
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()} == before


def test_even_an_earlier_page_is_kept_if_it_is_an_input(cli, model, tmp_path):
    (tmp_path / "page.html").write_text(result_page(runs.plain()))

    status, _, errors = cli(*ASK, "--docs", tmp_path / "page.html", "--html", "page.html")

    assert status == 2
    assert "would overwrite page.html" in errors


def test_a_page_that_cannot_be_written_does_not_lose_the_result(cli, model, tmp_path):
    def take_the_name(*_):
        (tmp_path / "page.html").mkdir(exist_ok=True)
        return {"Oslo": 20}

    model.weights = take_the_name

    status, printed, errors = cli(*ASK, "--json", "--html", "page.html")

    assert (status, json.loads(printed)["answer"]) == (1, ["A"])
    assert errors.startswith("ruleout: Cannot write page.html")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page.html", "questions.jsonl"]


def test_show_prints_each_result_and_the_summary(cli, tmp_path):
    status, printed, _ = cli("show", saved(tmp_path / "results.jsonl", runs.plain(), runs.failed()))

    assert status == 0
    assert printed.index("Answer: A. Oslo") < printed.index("Error: ") < printed.index("2 questions")


def test_show_draws_a_page_without_a_model(cli, tmp_path, monkeypatch):
    file = saved(tmp_path / "results.jsonl", runs.plain(), runs.order())
    monkeypatch.setattr("ruleout.nodes.dependencies.Dependencies.prepare", lambda _: pytest.fail("a model was loaded"))
    strategy_outline.cache_clear()

    status, printed, _ = cli("show", file, "--html", tmp_path / "page.html")

    assert (status, printed) == (
        0,
        "2 questions: 0 keys to change, 0 rows to check, 0 topics not taught, 1 answered, 1 key confirmed.\n",
    )
    assert (tmp_path / "page.html").read_text().count("<svg") == 2


def test_show_opens_a_stopped_run(cli, tmp_path):
    rows = [(runs.failed(), 1), (runs.close_call(), 2), (runs.plain(), 1), (runs.plain(), 3)]
    file = saved(tmp_path / "results.jsonl", *(r.model_copy(update={"line": n, "run": "x"}) for r, n in rows))
    file.write_bytes(file.read_bytes()[:-40])

    status, printed, errors = cli("show", file)

    assert status == 0
    assert "2 questions: 0 keys to change, 1 row to check, 0 topics not taught, 1 key confirmed." in printed
    assert "unfinished" in errors


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_show_opens_what_ask_printed_however_the_shell_saved_it(cli, model, tmp_path, encoding):
    printed = cli(*ASK, "--json")[1]
    (tmp_path / "two.json").write_text(printed * 2, encoding=encoding, newline="\r\n")

    assert "2 questions: 2 answered." in cli("show", "two.json")[1]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "Cannot read"),
        (b"", "has no results"),
        (b"\x89PNG\x00\x00\xff", "is not text"),
        (b"id,question\n1,Why?\n", "Line 1 of results.jsonl is not a result. Not valid JSON."),
        (b'{"question": "Why?"}\n', "Line 1 of results.jsonl is not a result. strategy: Field required."),
        (b'{"version": 2}\n', "version: Input should be 1."),
        (b"\n[1]\n", "Line 2 of results.jsonl is not a result. Input should be an object."),
        (b'{\n  "version": 1,', "Not valid JSON."),
    ],
)
def test_show_names_what_is_wrong_with_a_file(cli, tmp_path, monkeypatch, content, complaint):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "results.jsonl").write_bytes(content)

    status, printed, errors = cli("show", "results.jsonl", "--html", "page.html")

    assert (status, printed, len(errors.splitlines())) == (2, "", 1)
    assert complaint in errors
    assert not (tmp_path / "page.html").exists()
