"""A stopped run loses nothing, and --out replaces only its own results."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ruleout.batch.output.results_file import open_results, read_results
from ruleout.batch.output.spreadsheet import Spreadsheet
from ruleout.batch.questions import read_bank
from ruleout.errors import CallError, RuleoutError
from ruleout.files.sheets import read_sheets
from ruleout.result import Result

CITIES = ["Lima", "Bern", "Riga", "Baku", "Rome", "Doha"]
BANK = "question,A,B,answer\n" + "".join(f"Where?,{city},Oslo,B\n" for city in CITIES)


@pytest.fixture
def bank(write):
    return write("bank.csv", BANK)


def audits(out):
    if out.suffix == ".jsonl":
        return [(result.options[0], result.audit) for result in read_results(out)]
    header, *rows = read_sheets(out)[0].rows
    return [(row[1], row[header.index("ruleout_audit")]) for row in rows]


@pytest.mark.skipif(os.name != "posix", reason="stops the run with POSIX signals and limits")
@pytest.mark.parametrize(
    ("how", "name", "code"), [("kill", "out.xlsx", -9), ("interrupt", "out.csv", 130), ("full", "out.jsonl", 1)]
)
def test_the_same_command_resumes(cli, model, bank, tmp_path, how, name, code):
    command = ["batch", bank, "--out", tmp_path / name, "--concurrency", "1"]
    script = Path(__file__).with_name("stopped_batch.py")
    stopped = subprocess.run([sys.executable, "-B", script, how, *command], capture_output=True, text=True, timeout=120)
    kept = next(tmp_path.glob("*.jsonl")).read_bytes().count(b"\n")

    assert (stopped.returncode, "Traceback" in stopped.stderr) == (code, False)
    assert how == "kill" or "same command resumes" in stopped.stderr
    assert cli(*command)[0] == 0
    assert audits(tmp_path / name) == [(city, "agrees") for city in CITIES]
    assert 0 < kept == len(CITIES) - len(model.called("compare"))


def test_a_disk_that_fills_while_the_workbook_is_written_costs_no_result(cli, model, bank, tmp_path):
    resource = pytest.importorskip("resource")
    out, limits = tmp_path / "out.xlsx", resource.getrlimit(resource.RLIMIT_FSIZE)
    cli("batch", bank, "--out", out)
    before, sheet = out.read_bytes(), Spreadsheet(out)
    run = next(read_results(sheet.journal)).run
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(RuleoutError, match="results are safe"):
            sheet.write(read_bank(bank), bank, run)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert (out.read_bytes(), list(tmp_path.glob("*.draft"))) == (before, [])


def test_a_row_may_be_cut_at_any_byte(tmp_path):
    path = tmp_path / "out.jsonl"
    row = Result(question="Où?", strategy="s", model="m", status="answered", line=1, run="run").model_dump_json()
    whole = f"{row}\n".encode()
    for end in [*range(30), whole.index(b"}") + 1, whole.index("ù".encode()) + 1, len(whole) - 1]:
        for before in (b"", whole):
            path.write_bytes(before + whole[:end])
            with open_results(path, "run") as results:
                assert len(results.done) == bool(before)
            assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_only_failed_rows_are_tried_again(cli, model, bank, tmp_path, name):
    sound = model.verdicts
    model.weights = lambda candidates, _: CallError("down") if "Riga" in candidates else {"Oslo": 50}
    model.verdicts = lambda premise, passages: CallError("down") if premise == "Riga" else sound(premise, passages)
    assert cli("batch", bank, "--out", tmp_path / name)[0] == 1

    model.weights, model.verdicts, model.calls = {"Oslo": 50}, sound, []
    assert cli("batch", bank, "--out", tmp_path / name)[0] == 0
    assert [sorted(candidates) for _, candidates, _ in model.called("compare")] == [["Oslo", "Riga"]]
    assert audits(tmp_path / name) == [(city, "agrees") for city in CITIES]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_out_replaces_nothing_but_this_runs_own_unedited_file(cli, model, bank, write, tmp_path, name):
    out = write(name, b"the user's own")

    def refused(cause, *arguments):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        status, _, errors = cli("batch", *arguments)
        return status == 2 and cause in errors and before == {path: path.read_bytes() for path in tmp_path.iterdir()}

    assert refused("not a file of this run", bank, "--out", out)
    assert refused("which this command reads", bank, "--out", bank)
    out.unlink()
    cli("batch", bank, "--out", out)
    assert refused("other questions", bank, "--out", out, "--effort", "fast")
    assert refused("other questions", write("other.csv", BANK.replace(",B\n", ",A\n")), "--out", out)
    out.write_bytes(out.read_bytes() + b"a remark")
    assert refused("has been edited", bank, "--out", out)


def test_results_survive_a_spreadsheet_that_is_open_in_excel(cli, model, bank, tmp_path, monkeypatch):
    out, replace = tmp_path / "out.xlsx", os.replace

    def as_on_windows(draft, target):
        if Path(target).name == out.name:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        status, _, errors = cli("batch", bank, "--out", out, "--html", tmp_path / "out.html")
    assert (status, (tmp_path / "out.html").exists(), list(tmp_path.glob("*.draft"))) == (1, True, [])
    assert "results are safe in" in errors

    model.calls.clear()
    assert (cli("batch", bank, "--out", out)[0], model.calls) == (0, [])
    assert len(audits(out)) == len(CITIES)


def test_a_file_saved_during_the_run_is_not_overwritten(cli, model, bank, write, tmp_path):
    model.weights = lambda *_: write("out.csv", "saved meanwhile") and {"Oslo": 50}

    assert cli("batch", bank, "--out", tmp_path / "out.csv")[0] == 1
    assert (tmp_path / "out.csv").read_text() == "saved meanwhile"


def test_a_run_stops_when_its_documents_change_and_resumes_once_they_are_restored(cli, model, bank, write, tmp_path):
    policy, out = write("policy.txt", "The depot is in Oslo."), tmp_path / "out.jsonl"
    command = ["batch", bank, "--docs", policy, "--out", out, "--concurrency", "1"]

    def edit_midway(candidates, _):
        if "Riga" in candidates:
            policy.write_text("The depot has moved to Lima.")
        return {"Oslo": 50}

    model.weights = edit_midway
    status, _, errors = cli(*command)
    assert (status, "documents changed during the run" in errors) == (1, True)
    assert audits(out) == [("Lima", "agrees"), ("Bern", "agrees")]
    assert "has moved" not in out.read_text()
    assert cli(*command)[0] == 2

    model.weights = {"Oslo": 50}
    policy.write_text("The depot is in Oslo.")
    assert cli(*command)[0] == 0
    assert audits(out) == [(city, "agrees") for city in CITIES]


def test_the_runs_own_files_are_withheld(cli, model, bank, tmp_path):
    cli("batch", bank, "--out", tmp_path / "out.csv", "--html", tmp_path / "out.html")

    assert {path.name for path in model.deps.settings.withheld} == {"bank.csv", "out.csv", "out.csv.jsonl", "out.html"}


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_deeply_nested_field_costs_only_its_own_row(cli, model, write, tmp_path, name):
    row = '{"question": "Where?", "options": ["Lima", "Oslo"], "note": %s}\n'
    bank = write("bank.jsonl", "".join(row % ("[" * depth + "1" + "]" * depth) for depth in (50, 210)))

    statuses = [cli("batch", bank, "--out", tmp_path / name)[0] for _ in range(2)]

    kept, refused = read_results(next(tmp_path.glob("out*.jsonl")))
    assert (statuses, kept.status, "note" in kept.extra) == ([1, 1], "answered", True)
    assert "note is nested deeper than the limit of 50" in refused.error


def test_a_second_run_is_refused_whatever_its_cache_and_its_name_for_the_file(cli, model, bank, tmp_path, monkeypatch):
    (tmp_path / "link.jsonl").symlink_to(tmp_path / "out.jsonl")
    with open_results(tmp_path / "out.jsonl", "first"):
        monkeypatch.setenv("RULEOUT_CACHE", str(tmp_path / "another"))
        status, _, errors = cli("batch", bank, "--out", tmp_path / "link.jsonl")

    assert (status, "Another run is writing" in errors, model.calls) == (2, True, [])
    assert {path.name for path in tmp_path.iterdir()} == {"bank.csv", "link.jsonl", "out.jsonl"}


def test_a_spreadsheets_rows_get_their_own_results_or_none_is_written(cli, model, write, tmp_path):
    bank, sheet = write("bank.csv", BANK.replace("Lima,Oslo,B", "Lima,Oslo,A")), Spreadsheet(tmp_path / "out.csv")
    cli("batch", bank, "--out", sheet.path)
    before, rows = sheet.path.read_bytes(), sheet.journal.read_bytes().splitlines(keepends=True)
    run = next(read_results(sheet.journal)).run

    sheet.journal.write_bytes(b"".join([*reversed(rows), rows[1]]))
    sheet.write(read_bank(bank), bank, run)
    for journal, cause in [(rows[1:], "no result for"), ([*rows, rows[0].replace(run.encode(), b"x")], "another run")]:
        sheet.journal.write_bytes(b"".join(journal))
        with pytest.raises(RuleoutError, match=cause):
            sheet.write(read_bank(bank), bank, run)

    assert sheet.path.read_bytes() == before


def test_what_a_kill_leaves_during_the_last_write_is_cleared_by_the_next_run(cli, model, bank, tmp_path):
    dying = (
        "import os, sys; from pathlib import Path; from ruleout.files.atomic import save;"
        "os.fsync = lambda _: os._exit(9); save(Path(sys.argv[1]), b'half')"
    )
    subprocess.run([sys.executable, "-c", dying, tmp_path / "out.jsonl"], check=False)
    assert list(tmp_path.glob("*.draft"))

    cli("batch", bank, "--out", tmp_path / "out.jsonl")

    assert {path.name for path in tmp_path.iterdir()} == {"bank.csv", "out.jsonl"}
