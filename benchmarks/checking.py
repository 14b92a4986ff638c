"""Times `verify` on RAGTruth answers of about 100 words, beside `cot` answering their questions.

python -m benchmarks.checking DATA [N]
"""

import sys
import time
from pathlib import Path

from benchmarks.scoreboard.sets.grounding import SETS
from ruleout import solve, verify


def cpu_seconds(work, *arguments, **keywords):
    started = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - started


def main(data, count=6):
    items = SETS["ragtruth-sample"].items(Path(data), "report")
    of_that_length = {i.gold["group"]: i.question for i in items if 85 <= len(i.question["text"].split()) <= 115}
    verify("The models are ready.", context="Every model has been loaded.")
    checking = answering = 0.0
    for given in list(of_that_length.values())[: int(count)]:
        checking += (checked := cpu_seconds(verify, **given))
        answering += (answered := cpu_seconds(solve, given["question"], context=given["context"], strategy="cot"))
        print(f"{len(given['text'].split())} words: verify {checked:.1f} s, cot {answered:.1f} s", flush=True)
    print(f"verify takes {checking / answering:.2f} of the CPU time of cot")


if __name__ == "__main__":
    main(*sys.argv[1:])
