"""Indexing, reopening and searching a large folder, and a first answer from a long PDF; each at a tenth too.

python benchmarks/documents.py [folder] [pdf] [shapes] [--passages 100000] [--words 100] [--pages 500] [--model local]

`shapes` reads files that are shaped to be slow, such as text with no blank line, under a cap on memory (--cap MB).
The text is generated and the embedder is real, so the full size takes half an hour; --words 9 shortens that.
Every measurement has a process of its own and starts from an empty index.
"""

import argparse
import json
import os
import random
import resource
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from itertools import accumulate, product
from multiprocessing import get_context
from pathlib import Path

import psutil

sys.path.pop(0)  # This folder, where "documents" would be this file.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from retrieval.formats.pdfs import Text, column, pdf, wrapped

from ruleout.files.cache import cache_folder

PASSAGES_A_FILE = 20
COMMON = """the of and to a in is for that with on by be are must may from at each all or staff manager days leave
    contract office report training safety travel claim approval request policy visitor building equipment record
    month week year notice payment customer supplier meeting review team site emergency door vehicle permit form"""
RARE = ["".join(parts) for parts in product(["ka", "mo", "ri", "ten", "sul", "va", "dor", "pi", "lan", "es"], repeat=4)]
WORDS = COMMON.split() + RARE
# As in English, a few words are everywhere and most are rare. Rare ones take several tokens, so text has 1.3 a word.
WEIGHTS = list(accumulate(rank**-1.4 for rank in range(1, len(WORDS) + 1)))
FACT = "The spare key to the archive is kept in the gatehouse."
LINES = "The depot opens at nine on each working day, and the last van must be back\nbefore six, when it closes. "
# Each file's suffix, what it repeats, and its full size in bytes.
SHAPES = {
    "Text with blank lines": (".txt", f"{LINES * 4}\n\n", 10_000_000),
    "Text with no blank line": (".txt", LINES, 10_000_000),
    "Text on one line": (".txt", f"{FACT} ", 10_000_000),
    "Markdown with no blank line": (".md", LINES, 10_000_000),
    "Markdown, unclosed tags": (".md", 'It is <b>so <a href=" <!-- ', 1_000_000),
    "Markdown, empty headings": (".md", "## The next section\n", 1_000_000),
    "HTML, unclosed tags": (".html", "<div><ul><li><b>It is so.", 1_000_000),
    "HTML, empty headings": (".html", "<h2>The next section</h2>", 1_000_000),
}


def prose(chance, words):
    chosen = chance.choices(WORDS, cum_weights=WEIGHTS, k=words - 1)
    chosen.append(chance.choice(RARE))  # So that no two passages are the same and share one vector.
    return " ".join(" ".join(chosen[at : at + 16]).capitalize() + "." for at in range(0, words, 16))


@contextmanager
def timed(figures, name):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    figures[f"{name}, wall s"], figures[f"{name}, CPU s"] = time.perf_counter() - wall, time.process_time() - cpu


@contextmanager
def peak_memory(figures, name):
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch():
        while not done.wait(0.02):
            samples.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    figures[f"{name}, peak MB beyond the model"] = (max(samples) - samples[0]) / 1e6


def with_model(folder):
    from ruleout import DocumentRetriever
    from ruleout.retrieval.embedding import embed

    embed("Loads the model.")
    return DocumentRetriever.from_paths([folder])


def build(folder):
    figures, retriever = {}, with_model(folder)
    with peak_memory(figures, "Indexing"), timed(figures, "Indexing"):
        entries = retriever.collection.refresh().entries
    return {"Files": len(entries), "Passages": sum(entry.size for entry in entries), **figures}


def reopen(folder):
    figures, retriever, chance = {}, with_model(folder), random.Random(1)
    walls, cpus = [], []
    with peak_memory(figures, "In use"):
        with timed(figures, "Reopening"):
            retriever.collection.refresh()
        for query in [prose(chance, 40) for _ in range(200)]:
            with timed(once := {}, "Search"):
                retriever.collection.refresh()  # As every question does.
                retriever.invoke(query)
            walls.append(1000 * once["Search, wall s"])
            cpus.append(1000 * once["Search, CPU s"])
        figures["Search, median wall ms"], figures["Search, median CPU ms"] = map(statistics.median, (walls, cpus))
        figures["Search, 95th percentile wall ms"] = statistics.quantiles(walls, n=20)[-1]
        edited = Path(retriever.invoke(FACT)[0].metadata["path"])
        edited.write_text(f"{edited.read_text()}\n\n{FACT}")
        with timed(figures, "Search after an edit"):
            assert retriever.invoke(FACT)[0].page_content == FACT
    return figures


def first_answer(file, model):
    figures = {}
    with timed(figures, "First answer"), redirect_stdout(StringIO()) as output:
        from ruleout.cli.main import main

        options = ["-o", "In the canteen", "-o", "In the gatehouse", "-o", "At reception", "-o", "In the safe"]
        main(
            ["ask", "Where is the spare key to the archive?", *options, "--docs", str(file), "--model", model, "--json"]
        )
    result = json.loads(output.getvalue())
    premises = [premise for candidate in result["candidates"] for premise in candidate["premises"]]
    pages = [quote["page"] for premise in premises for quote in premise["evidence"] if quote["quote"] == FACT]
    return {**figures, "Answer is right": result["answer"] == ["B"], "Page quoted": pages[0] if pages else 0}


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def folder_figures(scratch, share, given):
    chance, folder = random.Random(share), scratch / f"folder-{share}"
    for number in range(given.passages // share // PASSAGES_A_FILE):
        (path := folder / str(number // 100) / f"{number}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(prose(chance, given.words) for _ in range(PASSAGES_A_FILE)))
    return apart(build, folder) | apart(reopen, folder)


def pdf_figures(scratch, share, given):
    chance, pages = random.Random(-share - 100), []
    for number in range(1, given.pages // share + 1):
        paragraphs = [prose(chance, 80) for _ in range(5)]
        paragraphs[2] += f" {FACT}" if number == given.pages // share * 4 // 5 else ""
        body = column(wrapped(*paragraphs), 140)
        pages.append([Text("Site manual", 40), Text(f"Section {number}", 115, size=14), *body, Text(str(number), 760)])
    (file := scratch / f"manual-{share}.pdf").write_bytes(pdf(*pages))
    return {"Pages of 400 words": len(pages), **apart(first_answer, file, given.model)}


def read_capped(file, cap):
    from ruleout.retrieval.formats.registry import read_document

    (small := file.with_stem("small")).write_text("<b>Loads the reader.</b>")
    read_document(small)
    size, before = psutil.Process().memory_info().vms, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    resource.setrlimit(resource.RLIMIT_AS, (size + cap * 10**6,) * 2)
    with timed(figures := {}, "Reading"):
        read_document(file)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return figures["Reading, CPU s"], grown / (1e6 if sys.platform == "darwin" else 1e3)


def shape_figures(scratch, share, given):
    figures = {}
    for name, (suffix, unit, size) in SHAPES.items():
        (file := scratch / f"shape{suffix}").write_text(f"{FACT}\n\n" + unit * (size // share // len(unit)))
        seconds, megabytes = apart(read_capped, file, given.cap)
        figures |= {f"{name}, CPU s": seconds, f"{name}, MB": megabytes}
    return figures


def main():
    parts = {"folder": folder_figures, "pdf": pdf_figures, "shapes": shape_figures}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="folder|pdf|shapes")
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--words", type=int, default=100, help="in each of the folder's passages")
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--cap", type=int, default=500, help="MB of memory that reading a file may take")
    parser.add_argument("--model", default="local")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        (cache := Path(name, "cache")).mkdir()
        (cache / "models").symlink_to(cache_folder("models", private=False), target_is_directory=True)
        os.environ["RULEOUT_CACHE"] = str(cache)
        for part in given.parts:
            tenth, full = (parts[part](Path(name), share, given) for share in (10, 1))
            print(f"{part:44}{'a tenth':>10}{'full':>12}{'ratio':>8}")
            for figure, small in tenth.items():
                print(f"{figure:44}{small:10,.2f}{full[figure]:12,.2f}{full[figure] / (small or 1):8.1f}", flush=True)


if __name__ == "__main__":
    main()
