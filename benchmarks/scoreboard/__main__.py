"""Runs data sets through ruleout and its baselines, and prints a table for each. See docs/scoreboard.md."""

import argparse
import asyncio
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.scoreboard.replies import keep_replies
from benchmarks.scoreboard.runs import RUNS, run_set
from benchmarks.scoreboard.sets import all_sets
from benchmarks.scoreboard.tables import describe, is_wrong, table
from ruleout import RuleoutError

_MODEL_FLAGS = ("model", "judge", "base_url", "api_key_env", "timeout", "concurrency", "calibration")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    names = list(all_sets())
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scoreboard", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("sets", nargs="*", metavar="set", help=f"all by default: {', '.join(names)}")
    parser.add_argument("--part", choices=["tune", "report"], default="tune")
    parser.add_argument("--limit", type=int, help="only the first N items of each set")
    parser.add_argument("--run", nargs="+", choices=RUNS, default=["ruleout", "rag"])
    parser.add_argument("--out", type=Path, required=True, help="the folder for each item's record")
    parser.add_argument("--replies", type=Path, help="the reply store; by default replies.sqlite under --out")
    parser.add_argument("--show", choices=["wrong", "all"], help="print the items of the first run")
    parser.add_argument("--in-flight", type=int, default=8, help="questions under way at once")
    for name in _MODEL_FLAGS:
        parser.add_argument(f"--{name.replace('_', '-')}", help="as for ruleout")
    given = parser.parse_intermixed_args(arguments)
    if unknown := [name for name in given.sets if name not in names]:
        parser.error(f"there is no set {unknown[0]}; choose from {', '.join(names)}")
    if given.in_flight < 1 or (given.limit is not None and given.limit < 1):
        parser.error("--limit and --in-flight must be at least 1")
    hosted = any(model and model.partition(":")[0] != "local" for model in (given.model, given.judge))
    if hosted and (unfit := [run for run in given.run if RUNS[run].embedded_only]):
        parser.error(f"--run {unfit[0]} changes the embedded model only")
    if not given.data.is_dir():
        parser.error(f"{given.data} is not a folder")
    given.sets = given.sets or names
    return given


async def score(name: str, given: argparse.Namespace) -> None:
    chosen = all_sets()[name]
    if not (items := chosen.items(given.data, given.part, given.limit)):
        print(f"{name} has no items in the part {given.part}.\n")
        return
    models = {flag: value for flag in _MODEL_FLAGS if (value := getattr(given, flag))}
    runs = {}
    for run in given.run:
        started = time.monotonic()
        with keep_replies(given.replies or given.out / "replies.sqlite") as store:
            runs[run] = await run_set(chosen, items, RUNS[run], models, given.in_flight)
        lines = "".join(json.dumps(record) + "\n" for record in runs[run])
        (given.out / f"{name}.{given.part}.{run}.jsonl").write_text(lines, encoding="utf-8")
        seconds = time.monotonic() - started
        print(f"{name}, {run}: {seconds:.0f} s, {store.hits} replies reused, {store.misses} new", file=sys.stderr)
    for record in runs[given.run[0]]:
        if given.show == "all" or (given.show == "wrong" and is_wrong(record)):
            print(describe(record), end="\n\n")
    print(table(f"{name}, {given.part}, n = {len(items)}", chosen, runs), end="\n\n", flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    """A set that cannot be run is named, and the others go on."""
    given = parse(arguments)
    given.out.mkdir(parents=True, exist_ok=True)
    status = 0
    for name in given.sets:
        try:
            asyncio.run(score(name, given))
        except (FileNotFoundError, RuleoutError) as error:
            print(f"{name} was not run: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
