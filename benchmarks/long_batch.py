"""Peak memory and time of `ruleout batch` with a model that costs nothing, at full size and at a tenth of it.

python benchmarks/long_batch.py [QUESTIONS]
"""

import json
import multiprocessing
import sys
import tempfile
import threading
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from scripted import CONTRADICTED, ENTAILED, Scripted

from ruleout.batch.job import run_job
from ruleout.batch.output.results_file import read_results
from ruleout.batch.questions import read_questions
from ruleout.graphs.eliminator import make_dependencies

QUESTIONS = 20_000


def scripted_model():
    model = Scripted(weights={"Oslo": 9}, verdicts={"Oslo": ENTAILED, "Lima": CONTRADICTED})
    model.calls, model.spans = deque(maxlen=0), deque(maxlen=0)  # Its log for tests would grow with the run.
    return model


def write_questions(path, count):
    with path.open("w") as file:
        for number in range(count):
            asked = {"question": f"Where is depot {number}?", "options": ["Lima", "Oslo"], "answer": "B"}
            file.write(json.dumps(asked) + "\n")


def resident():
    return psutil.Process().memory_info().rss / 1e6


def keep_sampling(samples):
    while True:
        samples.append(resident())
        time.sleep(0.1)


def measure(count):
    with tempfile.TemporaryDirectory() as scratch:
        questions, out = Path(scratch, "questions.jsonl"), Path(scratch, "results.jsonl")
        write_questions(questions, count)
        deps, samples = make_dependencies(scripted_model()), [resident()]
        threading.Thread(target=keep_sampling, args=[samples], daemon=True).start()
        cpu, wall = time.process_time(), time.perf_counter()
        rows = read_questions(questions)
        with_rows = resident()
        run_job(rows, deps, out)
        cpu, wall, peak = time.process_time() - cpu, time.perf_counter() - wall, max(samples)
        right = sum(result.status == "answered" and bool(result.correct) for result in read_results(out))
    if right != count:
        raise SystemExit(f"Only {right} of {count} questions were answered rightly.")
    return samples[0], with_rows, peak, cpu, wall


def main(full):
    print("| Questions | MB at the start | With the questions read | Peak | CPU s | Wall s | CPU ms a question |")
    print("| --- " * 7 + "|")
    peaks, costs = [], []
    for count in (full // 10, full):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            start, with_rows, peak, cpu, wall = fresh.submit(measure, count).result()
        each = 1000 * cpu / count
        print(f"| {count:,} | {start:.0f} | {with_rows:.0f} | {peak:.0f} | {cpu:.1f} | {wall:.1f} | {each:.1f} |")
        peaks.append(peak)
        costs.append(cpu)
    print(f"Ten times the questions: {peaks[1] / peaks[0]:.2f} times the memory, {costs[1] / costs[0]:.1f} the CPU.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else QUESTIONS)
