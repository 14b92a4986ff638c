"""Measures the embedded model on questions over a folder. Results are kept in OUT, and a stopped run resumes.

python benchmarks/accuracy DOCS QUESTIONS OUT [RUN...] [--fitted-first N | --fitted-alternate FIELD] [--held-out]

Each question needs options, a key, its `source` file and its `evidence`.
"""

import argparse
from pathlib import Path

from measures import against, audits, measures, rate
from runs import RUNS, reordered, run, without_their_paragraphs

from ruleout.batch.questions import read_questions

ALTERED = ["removed", "reordered", "keys"]


def held_out(rows, given):
    field = given.fitted_alternate
    fitted = sorted({row.fields[field] for row in rows})[::2] if field else []
    return [row for row in rows[given.fitted_first :] if not field or row.fields[field] not in fitted]


def figures(name, rows, given, done):
    """For each of the rows that `chosen` picks: the figures of one run."""
    out = given.out / f"{name}.jsonl"
    if name == "removed":
        results = without_their_paragraphs(rows, given.docs, given.out)
        return lambda chosen: {"Still `answered`": rate([r.status == "answered" for r in chosen(results)])}
    if "ruleout" not in done and name not in ("rag", "cot", "direct"):
        done["ruleout"] = run(rows, given.docs, given.out / "ruleout.jsonl")
    if name == "keys":
        return lambda chosen: audits(chosen(done["ruleout"]))
    if name == "reordered":
        again = {result.line: result.answer_text for result in reordered(rows, given.docs, out)}
        return lambda chosen: {
            "Answer changed": rate([r.answer_text != again[r.line] for r in chosen(done["ruleout"])])
        }
    results = done.get(name) or run(rows, given.docs, out, name)
    if name == "ruleout" or "ruleout" not in done:
        return lambda chosen: measures(chosen(results))
    return lambda chosen: {**measures(chosen(results)), "ruleout": against(chosen(done["ruleout"]), chosen(results))}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("docs", "questions", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("runs", nargs="*", default=list(RUNS), help=", ".join([*RUNS, *ALTERED]))
    parser.add_argument("--fitted-first", type=int, default=0, help="the first N questions were used for fitting")
    parser.add_argument("--fitted-alternate", help="so were those with every other value of this field, sorted")
    parser.add_argument("--held-out", action="store_true", help="run only the others")
    given = parser.parse_args()
    rows = read_questions(given.questions)
    parts = {"held out": held_out(rows, given)} | ({} if given.held_out else {"all": rows})
    done = {}
    for name in given.runs:
        report = figures(name, max(parts.values(), key=len), given, done)
        for part, its_rows in parts.items():
            lines = {row.line for row in its_rows}
            print(f"\n{name}, {part} ({len(lines)})")
            for measure, figure in report(lambda results, lines=lines: [r for r in results if r.line in lines]).items():
                print(f"  {measure:46}{figure}", flush=True)


main()
