"""What a run with documents leaves behind, and who can read it."""

import os
import subprocess
import sys

from ruleout.retrieval.embedding import embed
from ruleout.retrieval.reranking import relevance


def test_a_search_writes_nothing_to_an_empty_home(tmp_path, own_cache, handbook):
    (home := tmp_path / "home").mkdir()
    script = (
        "import sys; from ruleout import DocumentRetriever; from ruleout.retrieval.reranking import relevance;"
        "found = DocumentRetriever.from_paths(sys.argv[1:]).invoke('badge');"
        "print(len(relevance('badge', [found[0].page_content])), 'onnxruntime' in sys.modules)"
    )
    # Nothing is inherited: onnxruntime also keeps quiet wherever it finds a variable of a CI service.
    bare = {name: str(home) for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR")}
    bare |= {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    embed("badge"), relevance("badge", ["badge"])  # Any download happens here.

    output = subprocess.check_output(
        [sys.executable, "-c", script, handbook], env={**bare, "RULEOUT_CACHE": str(own_cache)}, text=True
    )

    assert (output, list(home.rglob("*"))) == ("1 True\n", [])
