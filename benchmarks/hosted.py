"""Round trips, tokens and throughput with a hosted model, against a loopback server that takes 1 s a reply.

python benchmarks/hosted.py
"""

import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.pop(0)  # This folder, where "hosted" would be this file.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from hosted.servers import OpenAIServer

from ruleout import create_eliminator
from ruleout.batch.job import run_job
from ruleout.graphs.eliminator import make_tools
from ruleout.question_files import read_questions

REPLY_SECONDS = 1.0
QUESTIONS = 100


def question(options, filler=100):
    context = " ".join(f"Lorry {n} left the yard on time." for n in range(filler)) + " The depot is in Oslo."
    towns = ["Oslo", *(f"Town {n}" for n in range(1, options))]
    return {"question": "Where is the depot?", "options": towns, "context": context}


def timed(server, asked, **settings):
    graph = create_eliminator(**server.keywords, **settings)
    server.delay = 0
    graph.invoke(asked)
    server.delay, server.exchanges = REPLY_SECONDS, []
    started = time.perf_counter()
    graph.invoke(asked)
    return time.perf_counter() - started


def single_questions(server):
    runs = {
        "4 options": (question(4), {}),
        "12 options": (question(12), {}),
        "4 options, fast": (question(4), {"effort": "fast"}),
        "4 options, self-consistency": (question(4), {"strategy": "self-consistency"}),
    }
    seconds = {}
    print(f"{'with 700 words of context':30}{'round trips':>12}{'calls':>7}{'tokens sent':>13}{'seconds':>9}")
    for name, (asked, settings) in runs.items():
        seconds[name] = timed(server, asked, **settings)
        print(f"{name:30}{server.round_trips:12}{len(server.exchanges):7}{server.tokens[0]:13,}{seconds[name]:9.2f}")
    print(f"12 options take {seconds['12 options'] / seconds['4 options']:.2f} times as long as 4.")


def batch(server, folder):
    line = '{"question": "Where is the depot?", "options": ["Lima", "Oslo", "Cairo", "Quito"]}\n'
    (folder / "questions.jsonl").write_text(line * QUESTIONS)
    rows, tools = read_questions(folder / "questions.jsonl"), make_tools(**server.keywords)
    server.exchanges = []
    started = time.perf_counter()
    run_job(rows, tools, folder / "results.jsonl")
    seconds, limit = time.perf_counter() - started, tools.settings.concurrency
    ideal = len(server.exchanges) * REPLY_SECONDS / limit
    print(
        f"{QUESTIONS} questions: {len(server.exchanges)} calls in {seconds:.1f} s, at most {server.most_at_once} at "
        f"once; {ideal / seconds:.0%} of the rate that a limit of {limit} allows."
    )


if __name__ == "__main__":
    os.environ.pop("OPENAI_API_KEY", None)
    with OpenAIServer() as loopback, tempfile.TemporaryDirectory() as scratch:
        single_questions(loopback)
        batch(loopback, Path(scratch))
