"""`ruleout index`."""

import sys
from pathlib import Path

from ruleout.cli.main import complain
from ruleout.language.wording import counted
from ruleout.retrieval.retriever import DocumentRetriever


def run(paths: list[Path]) -> int:
    collection = DocumentRetriever.from_paths(paths).collection
    entries = collection.refresh().entries
    for message in collection.skipped:
        complain(message)
    passages = sum(entry.size for entry in entries)
    sys.stdout.write(f"The index holds {counted(passages, 'passage')} from {counted(len(entries), 'file')}.\n")
    return 0
