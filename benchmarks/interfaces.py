"""Each kind of question through each interface, small and large; then batch, eval, the pages and the start.

python benchmarks/interfaces.py [questions] [jobs] [start] [--model local]
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

from timing import EXAMPLES, HANDBOOK, command, engine_of, row, table, timed

from ruleout import create_elimination_tool, create_eliminator, evaluate, solve

TOWNS = ["".join(p) for p in product(["Ash", "Elm", "Oak", "Mill", "Stone"], ["by", "ford", "ton", "wick"])]
TOWNS += [f"Upper {town}" for town in TOWNS]
DAY = ["woke up", "had breakfast", "walked to work", "ate lunch", "left the office", "cooked dinner", "read", "slept"]
README_QUESTION = "How much leave do contractors get each year?", ["25 paid days", "10 unpaid days", "16 weeks"]


def depots(folder, count):
    """A folder of `count` paragraphs, and questions on it."""
    chance = random.Random(count)
    facts = [
        f"Depot {n} is in {chance.choice(TOWNS[1:])}. It has {chance.randint(2, 90)} lorries and opens at "
        f"{chance.randint(5, 9)} in the morning. Its manager reports to the regional office every month."
        for n in range(count)
    ]
    facts[count // 2] = f"The spare keys are kept in {TOWNS[0]}. Drivers must collect them in person."
    folder.mkdir()
    for start in range(0, count, 20):
        (folder / f"{start}.txt").write_text("\n\n".join(facts[start : start + 20]))
    return folder


def cases(scratch):
    asked = "Where are the spare keys kept?"
    for size, paragraphs, options, sentences in (("small", 100, 4, 3), ("large", 1000, 40, 8)):
        docs = depots(scratch / size, paragraphs)
        command("index", docs)
        yield f"one of {options}, {paragraphs:,} passages", docs, {"question": asked, "options": TOWNS[:options]}
        yield f"open, {paragraphs:,} passages", docs, {"question": asked}
        several = TOWNS[: max(4, options // 4)]
        yield f"all of {len(several)}", docs, {"question": asked, "options": several, "kind": "all"}
        day = random.Random(0).sample([f"Ann {did}." for did in DAY[:sentences]], sentences)
        yield f"order of {sentences}", None, {"question": "Put these in order.", "options": day, "kind": "order"}


def as_flags(fields, docs, model):
    options = [part for option in fields.get("options", []) for part in ("-o", option)]
    return [fields["question"], *options, "--kind", fields.get("kind", "one"), *["--docs", docs] * bool(docs), *model]


def questions(scratch, model):
    table("Seconds", "solve", "graph", "tool", "Outside the model", "Command", "Its peak MB")
    for name, docs, fields in cases(scratch):
        solve("Is this warm?", docs=docs, model=model, strategy="rag")
        graph, tool = (make(model, docs=docs) for make in (create_eliminator, create_elimination_tool))
        spent = []
        for ask in (lambda given, docs=docs: solve(**given, docs=docs, model=model), graph.invoke, tool.invoke):
            with timed(model) as once:
                ask(fields)
            spent.append(once)
        seconds, peak = command("ask", *as_flags(fields, docs, ["--model", model]))
        outside = max(once.outside for once in spent)
        row(name, *(f"{once.wall:.2f}" for once in spent), f"{outside:.0%}", f"{seconds:.1f}", f"{peak:,.0f}")


def jobs(scratch, model):
    table("Whole process", "Seconds", "Peak MB")
    flags, lines = ["--docs", HANDBOOK, "--model", model], (EXAMPLES / "questions.jsonl").read_text().splitlines()

    def show(name, *arguments):
        seconds, peak = command(*arguments)
        row(name, f"{seconds:.1f}", f"{peak:,.0f}")

    for count in (3, 30):
        (file := scratch / f"{count}.jsonl").write_text("\n".join((lines[:3] * 10)[:count]))
        show(f"batch to XLSX, {count} questions", "batch", file, "--out", scratch / f"{count}.xlsx", *flags)
        show(f"eval, {count} questions", "eval", file, "--out", scratch / f"eval-{count}", *flags)
    with timed(model) as spent:
        evaluate(file, out=scratch / "evaluate", docs=HANDBOOK, model=model)
    row(f"`evaluate()` with the model loaded, {count} questions", f"{spent.wall:.1f}", "")
    results = [json.loads(line) for line in (scratch / "3.xlsx.jsonl").read_text().splitlines()]
    for count in (1, 500, 5000):
        rows = (json.dumps({**results[line % 3], "line": line + 1}) for line in range(count))
        (file := scratch / f"results-{count}.jsonl").write_text("\n".join(rows) + "\n")
        show(f"page of {count:,} results", "show", file, "--html", scratch / f"{count}.html")
    show("graph as SVG", "graph", "--out", scratch / "graph.svg")


def start(_, model):
    """Must come first, while the model is still to load."""
    fields = dict(zip(("question", "options"), README_QUESTION, strict=True))
    arguments = ["ask", *as_flags(fields, HANDBOOK, ["--model", model])]
    command(*arguments)
    started = time.perf_counter()
    engine_of(model)
    loading = time.perf_counter() - started
    with timed(model) as spent:
        solve(**fields, docs=HANDBOOK, model=model)
    whole = statistics.median(command(*arguments)[0] for _ in range(3))
    print(f"\nask takes {whole:.2f} s, {whole / (loading + spent.model):.2f} times loading ({loading:.2f} s) ", end="")
    print(f"plus the model's passes ({spent.model:.2f} s).")
    print(f"--help takes {statistics.median(command('--help')[0] for _ in range(5)):.2f} s.")


def main():
    parts = {"start": start, "questions": questions, "jobs": jobs}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="|".join(parts))
    parser.add_argument("--model", default="local")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in parts if name in given.parts):
            parts[name](Path(scratch), given.model)


if __name__ == "__main__":
    main()
