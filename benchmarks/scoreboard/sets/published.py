"""The published sets that `ruleout eval` reads, through its loaders."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.scoreboard.items import Item, Marks, Set, alternate, as_folder, digest, pick
from benchmarks.scoreboard.marks import basic
from ruleout import Result
from ruleout.evals import datasets

_FILES = {
    "commonsenseqa": ("commonsenseqa", "commonsenseqa/dev_rand_split.jsonl"),
    "strategyqa": ("strategyqa", "strategyqa/dev.json"),
    "logiqa": ("logiqa", "logiqa/Eval.txt"),
    "bbh": ("bbh", *(f"bbh/logical_deduction_{count}_objects.json" for count in ("three", "five", "seven"))),
    "lsat-lr": ("agieval", "agieval/lsat-lr.jsonl"),
    "lsat-ar": ("agieval", "agieval/lsat-ar.jsonl"),
    "rocstories": ("rocstories", "rocstories/valid.tsv"),
    "xquad": ("xquad", "xquad/xquad.en.json"),
    "xquad-folder": ("xquad-folder", "xquad/xquad.en.json"),
    "multirc": ("multirc", "multirc/val.jsonl"),
    "ecqa": ("ecqa", "ecqa/cqa_data_val.csv"),
    "brain-teasers": ("opentriviaqa", "opentriviaqa/brain-teasers"),
}


def published(format: str, files: list[str], data: Path) -> Iterator[Item]:
    """Questions on one passage or puzzle fall in the same part, and so do XQuAD's on one article."""
    for file in files:
        loaded = datasets.load(data / file, format)
        settings = {"docs": as_folder(loaded.documents)} if loaded.documents else {}
        if format.startswith("xquad"):
            by_source = datasets.load(data / file, "xquad-folder").rows
            groups = {row.line: row.fields["source"].partition("-")[0] for row in by_source}
        else:
            groups = {row.line: digest(row.fields.get("context") or str(row.line)) for row in loaded.rows}
        parts = alternate(groups.values())
        for row in loaded.rows:
            question = pick(row.fields, "question", "options", "context", "kind")
            gold = pick(row.fields, "answer", "canary")
            yield Item(f"{Path(file).stem}-{row.line}", parts[groups[row.line]], question, gold, settings)


def mark(item: Item, result: Result) -> Marks:
    return basic(result, bool(result.model_copy(update={"key": item.gold["answer"]}).correct))


SETS = {name: Set(partial(published, format, files), mark) for name, (format, *files) in _FILES.items()}
