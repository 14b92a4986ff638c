"""CPU seconds for a Banking77 ticket, among the 77 bare names, with the embedded model loaded.

    python benchmarks/routing.py DATA/banking77 TICKETS

It uses only what every release has, so that another checkout can be timed by putting it first on PYTHONPATH.
"""

import csv
import json
import random
import sys
import time
from pathlib import Path

from ruleout import create_eliminator, solve


def main(folder: Path, count: int) -> None:
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        tickets = random.Random(0).sample([row["text"] for row in csv.DictReader(file)], count)
    graph = create_eliminator(options=json.loads((folder / "categories.json").read_bytes()))
    solve("Which is a fruit?", ["apple", "brick"], strategy="rag")  # Loads the model.
    for ticket in tickets:
        started = time.process_time()
        result = graph.invoke({"question": ticket})["result"]
        print(f"{time.process_time() - started:.2f} CPU seconds, {result.usage.calls} calls: {result.status}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
