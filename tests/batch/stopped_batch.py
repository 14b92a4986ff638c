"""`ruleout batch` on a scripted model, stopped midway: stopped_batch.py kill|interrupt|full ARGUMENT..."""

import os
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from scripted import CONTRADICTED, ENTAILED, Scripted, Shelf

from ruleout.cli import batch
from ruleout.cli.main import main
from ruleout.graphs.eliminator import make_dependencies

how, *arguments = sys.argv[1:]


def verdict(premise, passages):
    if premise == "Rome" and how != "full":
        os.kill(os.getpid(), signal.SIGKILL if how == "kill" else signal.SIGINT)
    return ENTAILED if premise == "Oslo" else CONTRADICTED


if how == "full":
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
model = Scripted({"Oslo": 50}, verdict)
batch.make_dependencies = lambda **keywords: make_dependencies(**{**keywords, "model": model, "retriever": Shelf()})
sys.exit(main(arguments))
