"""Prints the tables of docs/accuracy.md from the results of `ruleout batch` over a folder of documents.

python benchmarks/folder_results.py DOCS RESULTS.jsonl... [--fitted-first N | --fitted-alternate FIELD]
"""

import argparse
from pathlib import Path

from scipy.stats import binomtest

from ruleout import Result
from ruleout.batch.results_file import read_results


def rate(outcomes: list[bool]) -> str:
    if not outcomes:
        return "none"
    low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return f"{100 * sum(outcomes) / len(outcomes):.1f} ({100 * low:.0f}–{100 * high:.0f})"


def row(results: list[Result], docs: Path) -> list[str]:
    fell = [(c.label in (r.key or []), c.outcome == "ruled_out") for r in results for c in r.candidates]
    quotes = [e for r in results for c in r.candidates for premise in c.premises for e in premise.evidence]
    texts = {source: (docs / source).read_text(encoding="utf-8") for source in {quote.source for quote in quotes}}
    return [
        results[0].strategy,
        str(len(results)),
        rate([bool(result.correct) for result in results]),
        rate([not out for right, out in fell if right]),
        rate([out for right, out in fell if not right]),
        rate([result.status == "answered" for result in results]),
        rate([bool(result.correct) for result in results if result.status == "answered"]),
        f"{sum(quote.quote in texts[quote.source] for quote in quotes)} of {len(quotes)}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--fitted-first", type=int, default=0, help="the first N questions were used for fitting")
    parser.add_argument("--fitted-alternate", help="so were those with every other value of this field, sorted")
    given = parser.parse_args()

    print("| Part | Strategy | n | Accuracy | Right stands | Wrong out | Answered | Right among those | Verbatim |")
    print("| --- " * 9 + "|")
    for path in given.results:
        results = list(read_results(path))
        held_out = results[given.fitted_first :]
        if field := given.fitted_alternate:
            fitted = sorted({str(result.extra[field]) for result in results})[::2]
            held_out = [result for result in held_out if str(result.extra[field]) not in fitted]
        for part, chosen in (("all", results), ("held out", held_out)):
            print("| " + " | ".join([part, *row(chosen, given.docs)]) + " |")


if __name__ == "__main__":
    main()
