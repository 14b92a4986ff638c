import asyncio
import json
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import dask.config
import psutil
import pytest
from distributed import LocalCluster
from langchain_core.language_models import FakeListChatModel
from scripted import Scripted, Shelf
from services.servers import KEY

from ruleout.batch.cluster import client as dispatch
from ruleout.batch.cluster.recipe import Recipe
from ruleout.batch.questions import read_questions
from ruleout.batch.runner import run_rows
from ruleout.errors import InputError, ServiceError
from ruleout.evals import plots
from ruleout.evals.evaluate import evaluate
from ruleout.graphs.eliminator import make_dependencies
from ruleout.models.embedded.t5 import load


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cluster):
    """The workers were started in another one, so that every relative path here is put to the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plots.Figure, "savefig", lambda *_: None)
    return tmp_path


def quiz(count, *others):
    asked = [{"question": f"Where is depot {n}?", "options": ["Lima", "Oslo"], "answer": "B"} for n in range(count)]
    Path("quiz.jsonl").write_text("".join(json.dumps(fields) + "\n" for fields in [*asked, *others]))
    return Path("quiz.jsonl")


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def untimed(path):
    return [result | {"usage": result["usage"] | {"seconds": 0}} for result in read_lines(path)]


def flags(server, **settings):
    named = server.keywords | {"strategy": "direct", "out": "results.jsonl"} | settings
    return [part for name, value in named.items() if value for part in (f"--{name.replace('_', '-')}", str(value))]


def delivered(rows, deliver=None, **keywords):
    """Straight from the runner, since a results file would hide a row that came twice."""
    results, deps = [], make_dependencies(**keywords)
    deps.sources.prepare()
    asyncio.run(run_rows(rows, deps, deliver or results.append))
    return results


def wait_until(holds):
    for _ in range(1200):
        if holds():
            return
        time.sleep(0.05)
    raise TimeoutError


def kill(pid):
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).kill()


def test_results_are_those_of_a_local_run(cli, server, scheduler, handbook):
    shutil.copytree(handbook, "handbook")
    Path("prompts.toml").write_text('system = "Be brief."')
    Path("worked.jsonl").write_text('{"question": "Where is the port?", "answer": "Bergen"}')
    file = quiz(3, {"question": "Which?", "options": ["Oslo", "Oslo"]}, {"question": "Where is it?", "shelf": 7})
    files = {"strategy": "ruleout", "docs": "handbook", "prompts": "prompts.toml", "examples": "worked.jsonl"}

    far = cli("batch", file, *flags(server, **files, out="far.jsonl", scheduler=scheduler))
    keys = {exchange.headers["authorization"] for exchange in server.exchanges}
    near = cli("batch", file, *flags(server, **files, out="near.jsonl"))

    assert keys == {f"Bearer {KEY}"}  # Which only the workers have.
    assert far[0] == near[0] == 1
    assert untimed("far.jsonl") == untimed("near.jsonl")
    assert [result["status"] == "error" for result in read_lines("far.jsonl")] == [False, False, False, True, False]


def test_shared_options_reach_the_workers_with_their_descriptions(cli, server, scheduler):
    Path("queues.json").write_text('{"Lima": "The southern site.", "Oslo": "The northern site."}')
    Path("tickets.csv").write_text("message\nIt is snowing here.")

    status, _, _ = cli("batch", "tickets.csv", *flags(server, options="queues.json", scheduler=scheduler))

    (prompt,) = server.prompts
    assert "Oslo: The northern site." in prompt
    assert (status, read_lines("results.jsonl")[0]["answer_text"]) == (0, "Oslo")


def test_each_worker_has_its_share_in_flight_and_no_more(server, scheduler):
    rows, taken, ahead = read_questions(quiz(20)), [], []
    six_at_once = threading.Barrier(6)

    def hold_the_first_six(exchange):
        if exchange in server.exchanges[:6]:
            six_at_once.wait(60)

    def deliver(result):
        ahead.append(len(taken) - len(ahead))

    server.faults = hold_the_first_six
    one_by_one = (taken.append(row) or row for row in rows)
    delivered(one_by_one, deliver, **server.keywords, strategy="direct", concurrency=3, scheduler=scheduler)

    assert (server.most_at_once, six_at_once.broken, len(ahead)) == (6, False, 20)
    assert max(ahead) == 7


def test_the_clients_key_goes_nowhere(server, scheduler, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-client")
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-of-the-client")

    delivered(read_questions(quiz(2)), **server.keywords, strategy="direct", scheduler=scheduler)

    assert [exchange.headers["authorization"] for exchange in server.exchanges] == [f"Bearer {KEY}"] * 2
    assert b"of-the-client" not in pickle.dumps(
        Recipe.of(make_dependencies(**server.keywords, web=True, scheduler=scheduler))
    )


def test_a_run_stopped_on_the_cluster_resumes_without_it(cli, server, scheduler):
    server.faults = [None, None, "quota"]

    status, _, errors = cli("batch", quiz(8), *flags(server, concurrency=1, scheduler=scheduler))
    kept, server.faults = read_lines("results.jsonl"), []

    assert (status, "On worker tcp://127.0.0.1" in errors, "quota" in errors) == (1, True, True)
    assert cli("batch", "quiz.jsonl", *flags(server))[0] == 0
    assert 0 < len(kept) < 8
    assert all(result in read_lines("results.jsonl") for result in kept)
    assert [result["line"] for result in read_lines("results.jsonl")] == list(range(1, 9))


def test_eval_keeps_the_workers_prompts_and_resumes_without_them(server, scheduler):
    settings = {"out": "out", "strategy": ["direct", "cot"], **server.keywords}

    report = evaluate(quiz(3), keep_raw=True, scheduler=scheduler, **settings)
    again = evaluate("quiz.jsonl", **settings)

    raw = read_lines("out/direct.raw.jsonl") + read_lines("out/cot.raw.jsonl")
    assert sorted(exchange["prompt"] for exchange in raw) == sorted(server.prompts)
    assert [run.accuracy.count for run in report.strategies.values()] == [3, 3]
    assert again.strategies == report.strategies


def test_the_real_model_loads_once_on_each_worker_and_shares_batches(small_model, scheduler, admin, handbook):
    def engine_of_worker():
        engines = [thread for thread in threading.enumerate() if thread.name == "ruleout-engine"]
        return len(engines), load(small_model.partition(":")[2])[0].batches

    towns = ["Oslo", "Lima", "Rome", "Bern"]
    asked = [{"question": "Where is the depot?", "options": towns, "context": f"It is in {town}."} for town in towns]
    rows = read_questions(quiz(0, *asked * 3))
    settings = {"model": small_model, "strategy": "rag", "scheduler": scheduler}

    results = delivered(rows, **settings) + delivered(rows, **settings)

    loads, batches = zip(*admin.run(engine_of_worker).values(), strict=True)
    assert all(result.answer_text == towns[(result.line - 1) % 4] for result in results)
    assert (len(results), max(loads)) == (24, 1)
    assert 0 < sum(batches) < sum(result.usage.calls for result in results)


def test_a_worker_killed_midway_loses_and_doubles_no_row(server, scheduler, admin, capsys):
    victim, once = next(iter(admin.run(os.getpid).values())), threading.Lock()
    both_busy = threading.Barrier(4)

    def kill_in_the_second_wave(exchange):
        if exchange in server.exchanges[4:8]:
            both_busy.wait(60)
            if once.acquire(blocking=False):
                kill(victim)
            wait_until(lambda: not psutil.pid_exists(victim))

    server.faults = kill_in_the_second_wave
    settings = {"strategy": "direct", "concurrency": 2, "scheduler": scheduler}

    results = delivered(read_questions(quiz(12)), **server.keywords, **settings)

    assert sorted((result.line, result.correct) for result in results) == [(line, True) for line in range(1, 13)]
    assert max(Counter(server.prompts).values()) == 2
    assert "Lost worker" in capsys.readouterr().err


def killer_of_callers(server, cluster, deadly):
    """Kills the worker that sent a deadly prompt, which it knows by the port that it called from."""
    handler = server._http.RequestHandlerClass
    caller = threading.local()

    class Noting(handler):
        def do_POST(self):
            caller.port = self.client_address[1]
            super().do_POST()

    def fault(exchange):
        if not deadly(exchange.prompt):
            return None
        for nanny in cluster.workers.values():
            with suppress(psutil.Error):
                if nanny.pid and caller.port in (c.laddr.port for c in psutil.Process(nanny.pid).net_connections()):
                    kill(nanny.pid)
        return "dropped"

    server._http.RequestHandlerClass, server.faults = Noting, fault


def test_a_question_that_kills_its_workers_is_the_only_error(cli, server, cluster, scheduler):
    killer_of_callers(server, cluster, lambda prompt: "depot 2?" in prompt)
    server.delay = 0.2

    status, _, errors = cli("batch", quiz(8), *flags(server, concurrency=3, scheduler=scheduler))

    assert [result["status"] == "error" for result in read_lines("results.jsonl")] == [n == 2 for n in range(8)]
    assert (status, "Line 3: Two workers died" in errors, "Traceback" in errors) == (1, True, False)


def test_workers_that_keep_dying_stop_the_run(server, cluster, scheduler, monkeypatch):
    killer_of_callers(server, cluster, lambda prompt: True)
    monkeypatch.setattr(dispatch, "_LOSSES_EACH", 0.5)

    with pytest.raises(ServiceError, match="keep dying"):
        delivered(read_questions(quiz(50)), **server.keywords, strategy="direct", concurrency=1, scheduler=scheduler)


def test_a_worker_with_other_prompts_is_refused_and_the_rest_go_on(server, scheduler, admin, monkeypatch):
    def reword(ending):
        from ruleout.models.prompts import FREE_TEXT

        FREE_TEXT["iep_plan"] = FREE_TEXT["iep_plan"].removesuffix("Odd.") + ending

    odd_one, rows = next(iter(admin.nthreads())), read_questions(quiz(0, *[{"question": "Where is it?"}] * 4))
    admin.run(reword, "Odd.", workers=[odd_one])
    notices = []
    monkeypatch.setattr(dispatch, "notify", notices.append)
    server.faults = lambda _: wait_until(lambda: notices)
    try:
        results = delivered(rows, **server.keywords, strategy="iep", scheduler=scheduler)
    finally:
        admin.run(reword, "", workers=[odd_one])

    assert (len(results), any("Odd." in prompt for prompt in server.prompts)) == (4, False)
    assert notices == [f"Worker {odd_one} is refused. It differs from this machine in its prompts."]


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda file: file.write_text("The depot is in Lima."), "in its documents"), (Path.unlink, "does not exist")],
)
def test_workers_with_other_documents_answer_nothing(server, scheduler, folder, change, message):
    (folder / "depot.md").write_text("The depot is in Oslo.")
    deps = make_dependencies(**server.keywords, docs="depot.md", scheduler=scheduler)
    deps.sources.prepare()
    recipe = Recipe.of(deps)
    change(folder / "depot.md")

    with pytest.raises(ServiceError, match=f"No worker can take the run.*{message}"):
        asyncio.run(ask_one(scheduler, recipe))

    assert not server.exchanges


async def ask_one(scheduler, recipe):
    async with dispatch.open_cluster(scheduler, recipe, 1) as workers:
        return await workers.answer(read_questions(quiz(1))[0].question)


def test_workers_of_another_version_answer_nothing(server, scheduler):
    recipe = Recipe.of(make_dependencies(**server.keywords, scheduler=scheduler))
    recipe.conditions["version"] = "0.0.1"

    with pytest.raises(ServiceError, match=r"It has ruleout \S+, and this machine has 0\.0\.1"):
        asyncio.run(ask_one(scheduler, recipe))


def test_documents_edited_midway_are_not_mixed_in(server, scheduler, folder):
    (folder / "depot.md").write_text("The depot is in Oslo.")
    results = []

    def deliver(result):
        results.append(result)
        if len(results) == 1:
            (folder / "depot.md").write_text("The depot has moved from Oslo.")

    settings = {"docs": "depot.md", "concurrency": 1, "scheduler": scheduler}
    with pytest.raises(ServiceError, match="documents"):
        delivered(read_questions(quiz(9)), deliver, **server.keywords, **settings)

    assert results
    assert not any("moved" in result.model_dump_json() for result in results)


def test_workers_paused_for_want_of_memory_do_not_hang_the_run(server, scheduler, admin, monkeypatch):
    def pause_above(fraction, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = fraction

    def all_are(status):
        return {facts["status"] for facts in admin.scheduler_info()["workers"].values()} == {status}

    def fill_memory(_):
        admin.run(pause_above, 1e-9)
        wait_until(lambda: all_are("paused"))

    monkeypatch.setattr(dispatch, "_WAIT_FOR_A_WORKER", 0.3)
    try:
        with pytest.raises(ServiceError, match="paused for want of memory"):
            delivered(read_questions(quiz(40)), fill_memory, **server.keywords, concurrency=1, scheduler=scheduler)
    finally:
        admin.run(pause_above, 0.8)
        wait_until(lambda: all_are("running"))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process.")
def test_ctrl_c_keeps_the_results_and_stops_the_workers_calls(server, scheduler, admin):
    def runs_on_worker():
        from ruleout.batch.cluster import worker

        return set(worker._runs)

    before = admin.run(runs_on_worker)
    server.faults = lambda exchange: None if "depot 0?" in exchange.prompt else "timeout"
    command = [sys.executable, "-m", "ruleout", "batch", quiz(9), *flags(server, concurrency=1, scheduler=scheduler)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: process.poll() is not None or len(server.exchanges) >= 3)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]

    assert (process.returncode, errors.endswith("ruleout: Stopped.\n"), "Traceback" in errors) == (130, True, False)
    assert [result["line"] for result in read_lines("results.jsonl")] == [1]
    assert admin.run(runs_on_worker) == before
    wait_until(lambda: not any(admin.run(lambda dask_worker: len(dask_worker.active_keys)).values()))
    assert len(server.exchanges) == 3


def without_workers():
    return LocalCluster(host="127.0.0.1", processes=True, dashboard_address="127.0.0.1:0", n_workers=0)


def test_a_scheduler_without_workers_is_given_up_on(cli, server, monkeypatch):
    monkeypatch.setattr(dispatch, "_WAIT_FOR_A_WORKER", 0.3)
    with without_workers() as empty:
        status, _, errors = cli("batch", quiz(2), *flags(server, scheduler=empty.scheduler_address))

    assert (status, "Waiting up to" in errors, "has had no workers" in errors) == (1, True, True)


def test_a_scheduler_that_goes_away_stops_the_run(cli, server, monkeypatch):
    with without_workers() as empty, dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        monkeypatch.setattr(dispatch, "notify", lambda _: empty.close())
        status, _, errors = cli("batch", quiz(2), *flags(server, scheduler=empty.scheduler_address))

    assert (status, "Lost the connection to the scheduler" in errors, "Traceback" in errors) == (1, True, False)


@pytest.mark.parametrize("listening", [False, True])
def test_an_address_with_no_scheduler_is_a_service_failure(cli, server, listening):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        closed.bind(("127.0.0.1", 0))
        address = server.url.removeprefix("http://") if listening else f"127.0.0.1:{closed.getsockname()[1]}"
        status, _, errors = cli("batch", quiz(1), *flags(server, scheduler=address))

    assert (status, f"Cannot reach a Dask scheduler at {address}" in errors, "Traceback" in errors) == (1, True, False)


@pytest.mark.parametrize("command", ["batch", "eval"])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_total_tokens": 1000}, "--max-total-tokens cannot be kept"),
        ({"base_url": "http://ann:secret@127.0.0.1:{port}/v1"}, "cannot have a user name"),
        ({"base_url": "http://127.0.0.1:{port}/v1?key=secret"}, "cannot have a user name"),
        ({"scheduler": "127.0.0.1"}, "tcp or tls address with a port"),
        ({"scheduler": "http://127.0.0.1:{port}"}, "tcp or tls address with a port"),
        ({"scheduler": "127.0.0.1:{port}/status"}, "tcp or tls address with a port"),
        ({"scheduler": "127.0.0.1:eighty"}, "tcp or tls address with a port"),
    ],
)
def test_what_a_cluster_cannot_do_is_bad_input(cli, server, scheduler, command, settings, message):
    given = {name: str(value).format(port=server.url.rpartition(":")[2]) for name, value in settings.items()}

    status, _, errors = cli(command, quiz(1), *flags(server, **{"scheduler": scheduler} | given))

    assert (status, message in errors, "secret" in errors, server.exchanges) == (2, True, False, [])


def test_the_missing_extra_is_named(cli, server, scheduler, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)

    status, _, errors = cli("batch", quiz(1), *flags(server, scheduler=scheduler))

    assert (status, 'pip install ".[dask]"' in errors) == (2, True)


@pytest.mark.parametrize(
    "given", [{"model": Scripted()}, {"model": FakeListChatModel(responses=["B"])}, {"retriever": Shelf()}]
)
def test_objects_are_never_sent(scheduler, given):
    with pytest.raises(InputError, match="name the model"):
        evaluate(quiz(1), out="out", scheduler=scheduler, **given)
    with pytest.raises(InputError, match="name the model"):
        delivered([], scheduler=scheduler, **given)


def test_a_judge_given_as_an_object_is_refused_rather_than_made_again_from_its_name(scheduler):
    with pytest.raises(InputError, match="not sent to the workers"):
        evaluate(quiz(1), out="out", judge=Scripted(), scheduler=scheduler)
