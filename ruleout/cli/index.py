"""`ruleout index`."""

import sys
from pathlib import Path

from ruleout.cli.main import complain
from ruleout.language.wording import counted
from ruleout.retrieval import indexes
from ruleout.retrieval.collection import resolved
from ruleout.retrieval.retriever import DocumentRetriever

_NOTHING = "The cache holds no text from there."


def run(paths: list[Path], forget: bool) -> int:
    if forget:
        count = indexes.forget(resolved([path.expanduser() for path in paths]))
        said = f"Removed the text of {counted(count, 'file')} from the cache." if count else _NOTHING
        sys.stdout.write(f"{said}\n")
        return 0
    collection = DocumentRetriever.from_paths(paths).collection
    entries = collection.refresh().entries
    for message in collection.skipped:
        complain(message)
    passages = sum(entry.size for entry in entries)
    sys.stdout.write(f"The index holds {counted(passages, 'passage')} from {counted(len(entries), 'file')}.\n")
    return 0
