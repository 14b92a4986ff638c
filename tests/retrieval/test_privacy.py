"""What a run with documents leaves behind, and who can read it."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
import tantivy

from ruleout import DocumentRetriever, InputError
from ruleout.files.cache import cache_folder
from ruleout.retrieval.collection import Collection
from ruleout.retrieval.embedding import embed
from ruleout.retrieval.reranking import relevance

SECRET = "Xylophonqz earns a fortune."


@pytest.fixture
def docs(tmp_path):
    """One confidential passage among others."""
    (folder := tmp_path / "docs" / "private").mkdir(parents=True)
    (folder / "pay.txt").write_text(SECRET)
    (folder.parent / "crates.txt").write_text("\n\n".join(f"Crate {number} is here." for number in range(30)))
    return folder.parent


def indexed(*paths):
    with suppress(InputError):
        Collection(paths).refresh()


def traces(cache):
    """What the cache holds of the secret."""
    stored = b"".join(path.read_bytes() for path in cache.rglob("*") if path.is_file())
    searchers = [tantivy.Index.open(str(folder)).searcher() for folder in cache.glob("indexes/*/keywords")]
    found = {
        "text": SECRET.encode() in stored,
        "word": any(searcher.terms_with_prefix("text", "xylophon") for searcher in searchers),
        "vector": embed(SECRET).tobytes()[:64] in stored,
    }
    return {name for name in found if found[name]}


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


@pytest.mark.parametrize(
    "remove",
    [
        lambda docs: (docs / "private/pay.txt").unlink(),
        lambda docs: (docs / "private/pay.txt").write_text("Pay is confidential."),
        lambda docs: (docs / "private/pay.txt").write_text(""),
        lambda docs: [path.unlink() for path in docs.rglob("*.txt")],
        lambda docs: shutil.rmtree(docs / "private"),
        shutil.rmtree,
    ],
    ids=["file", "sentence", "emptied", "every file", "subfolder", "folder"],
)
def test_deleted_text_leaves_every_index_at_the_next_use(docs, own_cache, remove):
    indexed(docs / "private")
    indexed(docs)
    assert traces(own_cache) == {"text", "word", "vector"}

    remove(docs)
    indexed(docs)

    assert traces(own_cache) == set()


def test_a_deleted_folder_leaves_the_cache_when_other_documents_are_used(docs, own_cache):
    indexed(docs / "private")
    shutil.rmtree(docs / "private")
    DocumentRetriever.from_paths([docs / "crates.txt"]).invoke("crate")

    assert traces(own_cache) == set()


def test_forgetting_a_folder_removes_its_text_from_the_whole_cache_and_nothing_else(cli, docs, own_cache, monkeypatch):
    indexed(docs / "private")
    indexed(docs)
    quoted = {"quote": SECRET, "metadata": {"path": (docs / "private/pay.txt").as_posix()}}
    (cache_folder("calibrations") / "unfinished.jsonl").write_text(json.dumps(quoted))
    monkeypatch.chdir(docs)

    assert cli("index", "--forget", "private") == (0, "Removed the text of 1 file from the cache.\n", "")
    assert (traces(own_cache), (docs / "private/pay.txt").read_text()) == (set(), SECRET)
    assert cli("index", "--forget", "private", "never-there")[1] == "The cache holds no text from there.\n"
    assert cli("index", "--forget", docs)[1] == "Removed the text of 1 file from the cache.\n"
    assert list(own_cache.glob("indexes/*/")) == []


def test_the_indexes_of_the_last_release_are_removed_and_other_files_are_not(docs, own_cache):
    (old := own_cache / "index" / ("0a" * 12)).mkdir(parents=True)
    (old / "documents.sqlite").write_text(SECRET)
    (old.parent / "notes.txt").write_text("Somebody else's.")

    indexed(docs / "crates.txt")

    assert list(old.parent.iterdir()) == [old.parent / "notes.txt"]


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_only_the_owner_can_read_the_cache(docs, own_cache, monkeypatch):
    own_cache.chmod(0o755)
    (own_cache / "indexes").mkdir(0o755)
    indexed(docs)
    monkeypatch.setenv("RULEOUT_CACHE", str(own_cache / "new"))
    private = [own_cache / "indexes", *own_cache.rglob("*.sqlite"), cache_folder("calibrations"), own_cache / "new"]

    assert [path.stat().st_mode & 0o077 for path in private] == [0] * 5
