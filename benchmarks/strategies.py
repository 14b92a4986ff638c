"""The strategies' speeds on the same questions and documents, in one process with the model loaded.

python benchmarks/strategies.py [DOCS QUESTIONS] [--limit 12] [--concurrency 16] [--only fast cot]
"""

import argparse
import tempfile
from pathlib import Path

from timing import EXAMPLES, HANDBOOK, row, table, timed

from ruleout import solve
from ruleout.batch.job import run_job
from ruleout.batch.output.results_file import read_results
from ruleout.batch.questions import read_questions
from ruleout.evals.datasets import sample
from ruleout.graphs.eliminator import make_dependencies

RUNS = {
    "default": {},
    "fast": {"effort": "fast"},
    **{name: {"strategy": name} for name in ("rag", "cot", "self-consistency", "iep")},
}
RATIOS = [("default", "cot"), ("default", "self-consistency"), ("default", "iep"), ("fast", "cot")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", nargs="?", type=Path, default=HANDBOOK)
    parser.add_argument("questions", nargs="?", type=Path, default=EXAMPLES / "questions.jsonl")
    parser.add_argument("--limit", type=int, default=12)
    parser.add_argument("--concurrency", type=int, default=16, help="1 asks one question at a time")
    parser.add_argument("--only", nargs="+", choices=list(RUNS), default=list(RUNS))
    parser.add_argument("--model", default="local")
    given = parser.parse_args()
    rows, seconds = sample(read_questions(given.questions), given.limit, seed=0), {}
    for question in ("Is this warm?", "What is warm?"):
        solve(question, docs=given.docs, model=given.model)

    table(f"{len(rows)} questions", "Seconds each", "Tokens read", "Written", "Outside the model")
    for name in given.only:
        deps = make_dependencies(given.model, docs=given.docs, concurrency=given.concurrency, **RUNS[name])
        with tempfile.TemporaryDirectory() as scratch:
            with timed(given.model) as spent:
                run_job(rows, deps, out := Path(scratch, "results.jsonl"))
            usage = [result.usage for result in read_results(out)]
        read, written = sum(u.input_tokens for u in usage), sum(u.output_tokens for u in usage)
        seconds[name] = spent.wall / len(rows)
        row(name, f"{seconds[name]:.2f}", read // len(rows), written // len(rows), f"{spent.outside:.1%}")
    print()
    for ours, theirs in RATIOS:
        if {ours, theirs} <= seconds.keys():
            print(f"{ours} is {seconds[theirs] / seconds[ours]:.2f} times as fast as {theirs}.")


if __name__ == "__main__":
    main()
