"""Wrote the files in stored/, with the code of the release 0.2.1 (commit fe55f53). Today's code must never redo them.

With that commit checked out in OLD:  PYTHONPATH=OLD:OLD/tests python tests/released/make.py
"""

import asyncio
import gzip
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver
from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf

from ruleout import calibrate, create_eliminator, evaluate
from ruleout.cli.main import main

DEPOT = {"question": "Where is the depot?", "options": ["Lima", "Oslo", "Cairo"]}
STEPS = ["Open the crate.", "Count the parts.", "Sign the note."]
REVIEWS = {
    "choice": DEPOT,
    "open": {"question": "Where is the depot?"},
    "not": {"question": "Which of these is NOT a site of the depot?", "options": ["Oslo", "Lima", "Bergen"]},
    "yes-or-no": {"question": "Is the depot in Oslo?"},
    "order": {"question": "Put these in order.", "options": [STEPS[1], STEPS[2], STEPS[0]], "kind": "order"},
}
CITIES = ["Lima", "Bern", "Riga", "Baku", "Rome", "Doha", "Kyiv", "Suva"]


def model(kind=Scripted):
    def verdict(premise, _):
        if premise in ("Lima", "No"):
            return CONTRADICTED
        return ENTAILED if "Oslo" in premise or premise == "Yes" else (0.1, 0.1)

    return kind({"Oslo": 99, "Yes": 99}, verdict, proposals=[["Oslo", "Lima"]], order=STEPS)


def thread(name):
    return {"configurable": {"thread_id": name}}


def write_lines(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def batch(*arguments):
    from ruleout.cli import batch as command

    real = command.make_tools
    command.make_tools = lambda **keywords: real(**{**keywords, "model": model(), "retriever": Shelf()})
    main(["batch", *arguments])
    command.make_tools = real


def results():
    rows = [
        {"id": "one", **DEPOT, "answer": "B", "topic": {"unit": 3}},
        {"id": "all", **DEPOT, "kind": "all", "answer": ["B"]},
        {"id": "order", **REVIEWS["order"], "answer": ["C", "A", "B"]},
        {"id": "open", **REVIEWS["open"], "answer": "Oslo"},
        {"id": "set aside", "question": "Which depot is shown in the picture?", "options": ["Oslo", "Lima"]},
        {"id": "error", "question": "Where is the depot?", "options": ["Oslo"]},
    ]
    write_lines("questions.jsonl", rows)
    batch("questions.jsonl", "--out", "results.jsonl")
    Path("quiz.csv").write_text("question,A,B,answer\nWhere is the depot?,Lima,Oslo,B\nWhere is it now?,Lima,Oslo,A\n")
    batch("quiz.csv", "--out", "audit.csv")


def fitted():
    rows = [
        {"question": f"Where is {thing}?", "options": [city, "Oslo"], "answer": "B"}
        for thing in ("the depot", "the crane")
        for city in CITIES
    ]
    write_lines("labelled.jsonl", rows)
    calibrate("labelled.jsonl", out="calibration.json", survival=0.9, model=model(), retriever=Shelf())
    evaluate("labelled.jsonl", out="eval", strategy=["rag", "ruleout"], limit=3, model=model(), retriever=Shelf())
    for picture in Path("eval").glob("*.png"):
        picture.unlink()


class Doomed(Scripted):
    """Is killed once every branch but Cairo's has been saved."""

    async def judge(self, claim, passages):
        while claim.premise == "Cairo":
            tasks = (await asyncio.to_thread(self.graph.get_state, thread("stopped"), subgraphs=True)).tasks
            if len(tasks) == 3 and [t.state.next for t in tasks if t.state and not t.result] == [("entail",)]:
                os.kill(os.getpid(), signal.SIGKILL)
            await asyncio.sleep(0.05)
        return await super().judge(claim, passages)


def stopped():
    with SqliteSaver.from_conn_string("runs.sqlite") as saver:
        doomed = model(Doomed)
        doomed.graph = create_eliminator(doomed, Shelf(), checkpointer=saver)
        doomed.graph.invoke(DEPOT, thread("stopped"))


def checkpoints(script):
    with SqliteSaver.from_conn_string("runs.sqlite") as saver:
        drafts = {}
        for name, asked in REVIEWS.items():
            graph = create_eliminator(model(), Shelf(), checkpointer=saver, review=True)
            drafts[name] = graph.invoke(asked, thread(name))["__interrupt__"][0].value
        write_lines("drafts.jsonl", [drafts])
        graph = create_eliminator(model(), Shelf(), checkpointer=saver)
        for message in ("I work at the mill. Where is the depot? A) Lima B) Oslo", "And the crane? A) Oslo B) Lima"):
            graph.invoke({"messages": [("user", message)]}, thread("conversation"))
    subprocess.run([sys.executable, script, "stopped"], check=False)
    with closing(sqlite3.connect("runs.sqlite")) as database:
        database.execute("PRAGMA journal_mode = DELETE")
        database.execute("VACUUM")
    Path("runs.sqlite.gz").write_bytes(gzip.compress(Path("runs.sqlite").read_bytes(), mtime=0))
    Path("runs.sqlite").unlink()


if __name__ == "__main__":
    if sys.argv[1:] == ["stopped"]:
        stopped()
    script = Path(__file__).resolve()
    shutil.rmtree(folder := script.with_name("stored"), ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    results()
    fitted()
    checkpoints(script)
