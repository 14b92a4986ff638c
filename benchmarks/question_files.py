"""How the time and memory to read a file grow at ten times its size. No model is loaded.

    python benchmarks/question_files.py

Each file is read in a process of its own, which may not grow by more than 500 MB. Linux only.
"""

import json
import os
import resource
import tempfile
import time
from importlib import import_module
from pathlib import Path

import psutil
import xlsxwriter

from ruleout.batch.questions import read_questions
from ruleout.errors import InputError
from ruleout.retrieval.formats.registry import read_document

CAP = 500_000_000


def sparse_workbook(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["question", "a", "b", "answer"])
        sheet.write("XFD1", "stray")
        for row in range(1, rows + 1):
            sheet.write_row(row, 0, [f"Where is depot {row}?", "Oslo", "Lima", "A"])


def spaced_keys(path, spaces):
    path.write_text("question,a,b,answer\n" + f"Where is it?,Oslo,Lima,A{' ' * spaces}Oslo\n" * 200)


def spaced_typed_keys(path, spaces):
    path.write_text(f"Where is it?\nA) Oslo\nB) Lima\nANSWER: A{' ' * spaces}Oslo\n" * 200)


def typed_quiz(path, count):
    question = "{0}. Where is depot {0}?\nA) Oslo\nB) Lima\nC) Rome\nAnswer: B\nExplanation: It moved.\n\n"
    path.write_text("".join(map(question.format, range(1, count + 1))))


CASES = [
    ("Workbook with a cell at XFD1, as questions", "rows", 3_000, sparse_workbook, ".xlsx", read_questions),
    ("The same, as a document", "rows", 3_000, sparse_workbook, ".xlsx", read_document),
    ("CSV with spaces in each of 200 keys", "spaces", 1_900, spaced_keys, ".csv", read_questions),
    ("Aiken with spaces in each of 200 keys", "spaces", 1_900, spaced_typed_keys, ".txt", read_questions),
    ("Typed quiz", "questions", 2_000, typed_quiz, ".txt", read_questions),
]


def measured(read, path):
    """CPU seconds, and the megabytes by which the process grew."""
    receive, send = os.pipe()
    if not (child := os.fork()):
        memory = psutil.Process().memory_info()
        resource.setrlimit(resource.RLIMIT_AS, (memory.vms + CAP, memory.vms + CAP))
        started = time.process_time()
        try:
            read(path)
            grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - memory.rss
            os.write(send, json.dumps([time.process_time() - started, grown / 1e6]).encode())
        except (MemoryError, InputError) as error:
            print(f"{path.name}: {error!r}", flush=True)
        os._exit(0)
    os.close(send)
    os.waitpid(child, 0)
    with os.fdopen(receive) as reply:
        return json.loads(reply.read() or "[NaN, NaN]")


def main():
    for module in ("ruleout.files.xlsx", "ruleout.retrieval.formats.sheets"):  # Imports are not measured.
        import_module(module)
    print(
        "| File | Size | Seconds | At ten times | MB | At ten times |\n| --- | --- | --- | --- | --- | --- |",
        flush=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, unit, size, make, suffix, read in CASES:
            figures = []
            for times in (1, 10):
                make(path := Path(folder, f"{times}{suffix}"), size * times)
                figures.append(measured(read, path))
            (seconds, megabytes), (more_seconds, more_megabytes) = figures
            cells = f"{seconds:.2f} | {more_seconds:.2f} | {megabytes:.0f} | {more_megabytes:.0f}"
            print(f"| {name} | {size:,} {unit} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
