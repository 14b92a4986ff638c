"""`ruleout ask` and `ruleout batch`."""

import json
from typing import get_args

import pytest

from ruleout import Result
from ruleout.cli.parser import STRATEGIES
from ruleout.question import Question
from ruleout.settings import Strategy

OPTIONS = ["-o", "Oslo", "-o", "Lima"]
GOOD = {"question": "Where is the depot?", "options": ["Lima", "Oslo"], "context": "The depot is in Oslo."}


@pytest.fixture
def batch(cli, small_model, tmp_path):
    def run(rows, *flags):
        lines = [row if isinstance(row, str) else json.dumps(row) for row in rows]
        (tmp_path / "in.jsonl").write_text("\n".join(lines))
        files = [tmp_path / "in.jsonl", "--out", tmp_path / "out.jsonl"]
        return cli("batch", *files, "--model", small_model, "--strategy", "rag", *flags)

    return run


def saved(tmp_path):
    return [Result.model_validate_json(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" ", *OPTIONS], "question is empty"),
        (["Where?", "-o", "Oslo"], "only one option"),
        (["Where?", *OPTIONS, "-o", " oslo"], "A and C are duplicates"),
        (["Where?", *OPTIONS, "-o", ""], "Option C is empty"),
        (["Where?", *OPTIONS, "--docs", "no/such/folder"], "no/such/folder does not exist"),
        (["Where?", *OPTIONS, "--docs", ""], "path is empty"),
        (["Where?", "--kind", "order"], "needs options"),
        (["Where?", *OPTIONS, "--max-calls", "0"], "max_calls"),
        (["Where?", *OPTIONS, "--strategy", "guess"], "invalid choice"),
        (["Where?", *OPTIONS, "--model", "flan"], "flan"),
        (["Where?", *OPTIONS, "--shots", "2"], "--examples"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, arguments, cause):
    status, output, errors = cli("ask", *arguments)

    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert cause in errors


def test_a_textless_folder_is_refused(cli, tmp_path):
    (tmp_path / "blank.txt").write_text(" \n")
    status, _, errors = cli("ask", "Where?", *OPTIONS, "--docs", tmp_path)

    assert (status, len(errors.splitlines())) == (2, 1)
    assert "no text" in errors


def test_json_output_has_the_contracts_fields(cli, small_model):
    status, output, _ = cli(
        "ask", GOOD["question"], *OPTIONS, "--context", GOOD["context"], "--json", "--model", small_model
    )
    result = json.loads(output)

    assert (status, result["version"], result["status"], result["answer"]) == (0, 1, "answered", ["A"])
    contract = (
        "id question kind strategy model unsure_reason warnings answer_text confidence calibrated key audit steps"
    )
    assert set(contract.split()) <= set(result)
    assert set(result["usage"]) == {"calls", "input_tokens", "output_tokens", "seconds", "by_model"}
    evidence = result["candidates"][0]["premises"][0]["evidence"][0]
    assert (evidence["source"], evidence["page"], evidence["quote"]) == ("context", None, "The depot is in Oslo.")


def test_bad_rows_become_errors_and_the_others_go_on(batch, tmp_path):
    rows = [
        {**GOOD, "id": 7, "answer": "oslo", "team": "red"},
        "",
        "{not json",
        {"id": "lonely", "question": "Where?", "options": ["Oslo"]},
        {"question": "倉庫はどこですか"},
        {**GOOD, "answer": "Z"},
        {**GOOD, "answer": "A"},
    ]
    status, output, errors = batch(rows)
    results = saved(tmp_path)

    assert status == 1
    assert [(r.line, r.status) for r in results] == [
        (1, "answered"),
        *[(n, "error") for n in (3, 4, 5, 6)],
        (7, "answered"),
    ]
    assert all(result.error.startswith(f"Line {result.line}: ") for result in results[1:5])
    assert (results[0].id, results[0].key, results[0].extra, results[2].id) == ("7", ["B"], {"team": "red"}, "lonely")
    assert [results[0].audit, results[-1].audit] == ["agrees", "disagrees"]
    assert "1 key to change, 4 rows to check, 0 topics not taught, 1 key confirmed." in output
    assert "Line 4: There is only one option" in errors


def test_a_killed_batch_resumes_without_losing_or_doubling_rows(batch, tmp_path):
    rows = [{**GOOD, "id": str(n)} for n in range(3)]
    batch(rows)
    first, second, _ = (tmp_path / "out.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "out.jsonl").write_text(first + second[:50])

    assert batch(rows)[0] == 0
    assert [result.id for result in saved(tmp_path)] == ["0", "1", "2"]
    assert (tmp_path / "out.jsonl").read_text().startswith(first)


def test_out_never_overwrites_what_is_not_this_runs(batch, tmp_path):
    batch([GOOD])
    earlier = (tmp_path / "out.jsonl").read_text()

    assert batch([GOOD], "--strategy", "direct")[0] == 2
    assert batch([GOOD, GOOD])[0] == 2
    assert batch([GOOD], "--out", tmp_path / "in.jsonl")[0] == 2
    assert (tmp_path / "out.jsonl").read_text() == earlier
    assert json.loads((tmp_path / "in.jsonl").read_text()) == GOOD


def test_the_parser_offers_every_strategy():
    assert sorted(STRATEGIES) == sorted(get_args(Strategy))


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"answer": "b"}, ["B"]),
        ({"Answer": " LIMA "}, ["B"]),
        ({"answer": 1990, "options": [1989, 1990]}, ["B"]),
        ({"answer": "b, a", "kind": "ALL"}, ["A", "B"]),
        ({"answer": "B-A", "kind": "order"}, ["B", "A"]),
        ({"answer": "Co", "options": ["CO", "Co"]}, ["B"]),
        ({"answer": False, "options": ["Yes", "No"]}, ["B"]),
        ({"answer": False, "options": ["True", "False"]}, ["B"]),
        ({"answer": ""}, None),
    ],
)
def test_keys_as_people_write_them(fields, key):
    assert Question.parse({"question": "Where?", "options": ["Oslo", "Lima"], **fields}).answer == key
