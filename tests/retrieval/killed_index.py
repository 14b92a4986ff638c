"""Indexes a folder, and dies without any tidying up at a given call: killed_index.py FOLDER MOMENT."""

import itertools
import os
import sys
from pathlib import Path

from ruleout.retrieval import store, vectors
from ruleout.retrieval.collection import Collection

MOMENTS = {
    "reading": (store, "read_document", 3),
    "embedding": (vectors, "embed", 70),
    "keywords": (store, "searched_text", 120),
}

owner, name, last = MOMENTS[sys.argv[2]]
real, calls = getattr(owner, name), itertools.count(1)
setattr(owner, name, lambda given: os._exit(9) if next(calls) == last else real(given))
Collection((Path(sys.argv[1]),)).refresh()
