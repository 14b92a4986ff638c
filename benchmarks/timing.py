"""What the speed benchmarks share."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil

from ruleout.models.embedded import reasoner, t5
from ruleout.retrieval import guides, reranking
from ruleout.retrieval.embedding import embed

EXAMPLES = Path(__file__).parents[1] / "examples"
HANDBOOK = EXAMPLES / "handbook"


def engine_of(model):
    return t5.load(model.partition(":")[2] or reasoner.DEFAULT_MODEL)[0]


@contextmanager
def timed(model, afresh=True):
    """Wall seconds, and how many of them the embedded model was at work. Earlier runs' results are forgotten."""
    engine, spent = engine_of(model), SimpleNamespace()
    if afresh:
        engine.scores.clear()
        embed.cache_clear()
        for cached in (reranking._logit, guides._tagged, guides._subjects_in):
            cached.cache_clear()
    started, busy = time.perf_counter(), engine.busy_seconds
    yield spent
    spent.wall, spent.model = time.perf_counter() - started, engine.busy_seconds - busy
    spent.outside = 1 - spent.model / spent.wall


def command(*arguments):
    """Wall seconds and peak megabytes of a whole `ruleout` process."""
    started, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "ruleout", *map(str, arguments)]
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode not in (0, 3):  # 3 says that a text is not grounded.
        raise SystemExit(f"ruleout {' '.join(line[3:])[:200]} ended with status {process.returncode}.")
    return time.perf_counter() - started, peak / 1e6


def table(*header):
    print()
    row(*header)
    row(*["---"] * len(header))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
