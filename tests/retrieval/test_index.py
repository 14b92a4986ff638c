"""The index in the cache: what it redoes, what it survives and what it never shows."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from retrieval.formats.pdfs import column, pdf

from ruleout import DocumentRetriever
from ruleout.errors import InputError
from ruleout.retrieval import collection, index, store, vectors
from ruleout.retrieval.collection import Collection
from ruleout.retrieval.embedding import EMBEDDER, embed
from ruleout.retrieval.passages import cut_passages


@pytest.fixture
def docs(tmp_path):
    for number in range(5):
        crates = [f"Crate {number}{n:02} is on shelf {n}." for n in range(20)]
        (tmp_path / f"{number}.txt").write_text("\n\n".join(crates))
    return tmp_path


@pytest.fixture
def spy(monkeypatch):
    """Records the first argument of each call to a function, which still does its work."""

    def watch(owner, name):
        calls, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda first, *rest: calls.append(first) or real(first, *rest))
        return calls

    return watch


def opened(folder, *withheld):
    """As a new process would find it."""
    fresh = Collection((folder,), withheld)
    fresh.refresh()
    return fresh


def found(documents, query="Where is crate 307?"):
    return [(passage["source"], passage["text"], score) for passage, score in documents.search(query, 200)]


def built_afresh(folder, cache):
    for path in (cache / "indexes").iterdir():
        if path.is_dir():
            shutil.rmtree(path)
    return found(opened(folder))


def test_reopening_touching_or_moving_a_file_redoes_nothing(docs, spy):
    opened(docs)
    read, indexed = spy(store, "read_document"), spy(store, "searched_text")
    os.utime(docs / "1.txt")
    (docs / "old").mkdir()
    (docs / "3.txt").rename(docs / "old" / "three.txt")

    assert found(opened(docs))[0][:2] == ("old/three.txt", "Crate 307 is on shelf 7.")
    assert (read, indexed) == ([], [])


def test_an_edit_costs_one_file_and_embeds_one_passage(docs, spy):
    (docs / "depot.txt").write_text("The depot is in Oslo.\n\nThe mill is in Bern.")
    opened(docs)
    read, embedded = spy(store, "read_document"), spy(vectors, "embed")
    (docs / "depot.txt").write_text("The depot is in Lima.\n\nThe mill is in Bern.")
    texts = [text for _, text, _ in found(opened(docs), "Is the depot in Oslo?")]

    assert (read, embedded) == ([docs / "depot.txt"], ["The depot is in Lima."])
    assert (texts[0], len(texts)) == ("The depot is in Lima.", 102)


def test_a_deleted_file_leaves_no_trace_in_results(docs, own_cache):
    documents = opened(docs)
    (docs / "3.txt").unlink()
    after = found(documents)

    assert "3.txt" not in {source for source, _, _ in after}
    assert after == built_afresh(docs, own_cache)


def test_the_digest_follows_what_can_be_cited_and_nothing_else(docs, tmp_path_factory):
    first = opened(docs).digest
    (docs / "1.txt").write_text((docs / "1.txt").read_text() + "\n\n")
    (docs / "logo.png").write_bytes(b"picture")
    assert opened(docs).digest == first
    assert opened(shutil.copytree(docs, tmp_path_factory.mktemp("moved") / "docs")).digest == first

    (docs / "1.txt").write_text("The depot is in Oslo.")
    edited = opened(docs).digest
    (docs / "1.txt").rename(docs / "10.txt")
    assert len({first, edited, opened(docs).digest}) == 3


def test_a_file_that_changes_while_it_is_read_is_not_remembered_wrongly(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("The depot is in Oslo.")
    (tmp_path / "b.txt").write_text("The mill is in Bern.")
    real = store.read_document
    with monkeypatch.context() as patch:
        patch.setattr(store, "read_document", lambda file: path.write_text("The depot is in Lima.") and real(file))
        assert opened(tmp_path).skipped == ["Skipped a.txt: it changed while it was being read."]
    path.write_text("The depot is in Oslo.")

    assert found(opened(tmp_path), "depot")[0][1] == "The depot is in Oslo."


@pytest.mark.parametrize("opening", ["open", "read_bytes"])
def test_a_locked_file_is_tried_again_and_a_damaged_one_is_not(docs, monkeypatch, spy, opening):
    (docs / "broken.pdf").write_bytes(b"%PDF-")
    real = getattr(Path, opening)

    def locked(path, *arguments, **keywords):
        if path.name == "3.txt":
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(Path, opening, locked)
        documents = opened(docs)
    assert "Permission denied" in documents.skipped[0]
    read = spy(store, "read_document")
    documents.refresh()

    assert (found(documents)[0][0], read) == ("3.txt", [docs / "3.txt"])
    assert documents.skipped == ["Skipped broken.pdf: it is damaged, or is not a PDF file."]


def test_a_folder_that_cannot_be_opened_and_bad_links_are_named(docs, monkeypatch):
    (docs / "private").mkdir()
    (docs / ".secret.txt").write_text("The code is 1234.")
    (docs / "~$draft.docx").write_text("Ann")
    (docs / "code.txt").symlink_to(docs / ".secret.txt")
    (docs / "gone.txt").symlink_to(docs / "nothing.txt")
    (docs / "up").symlink_to(docs.parent, target_is_directory=True)
    real = os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: real(docs / "0.txt" if path == docs / "private" else path))

    assert [line.split()[1] for line in opened(docs).skipped] == ["code.txt:", "gone.txt:", "up:", "private:"]


def test_withheld_files_are_no_evidence_and_do_not_disturb_other_runs(docs, spy):
    alone = opened(docs)
    before = found(alone), alone.digest
    (docs / "quiz.csv").write_text("question,answer\n" + "Where is crate 307?,shelf 7\n" * 9)
    (docs / "out").mkdir()
    (docs / "out" / "report.md").write_text("Crate 307 was found.")
    other = opened(docs)
    everything = found(other)
    shutil.copy(docs / "quiz.csv", docs / "quiz (copy).csv")
    (docs / "link.csv").symlink_to(docs / "quiz.csv")
    run = DocumentRetriever.from_paths([docs], without=[docs / "quiz.csv", docs / "out", docs / "later.csv"]).collection
    run.refresh()

    assert (found(run), run.digest, run.skipped) == (*before, [])
    (docs / "quiz (copy).csv").unlink()
    (docs / "link.csv").unlink()
    read = spy(store, "read_document")
    assert found(other) == found(opened(docs)) == everything
    assert read == []


def test_the_question_file_alone_is_no_evidence(docs):
    with pytest.raises(InputError, match="own question and result files"):
        opened(docs / "1.txt", docs / "1.txt")


def test_a_large_folder_is_not_listed_for_each_question_and_is_still_never_stale(docs, monkeypatch, spy):
    clock = SimpleNamespace(now=0.0)
    real = collection.list_files

    def slow_listing(*arguments):
        clock.now += 0.5
        return real(*arguments)

    monkeypatch.setattr(collection, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(collection, "list_files", slow_listing)
    monkeypatch.setattr(collection, "_SMALL_FOLDER", 0)
    documents, listings = opened(docs), spy(collection, "list_files")
    for _ in range(10):
        clock.now += 3
        documents.refresh()
        found(documents)
    assert listings == []

    (docs / "3.txt").write_text("Crate 307 is lost.")
    assert found(documents)[0][1] == "Crate 307 is lost."
    (docs / "new.txt").write_text("The depot is in Oslo.")
    clock.now += 2
    assert found(documents, "depot")[0][0] == "new.txt"


@pytest.mark.parametrize(("moment", "left"), [("reading", 100), ("embedding", 36), ("keywords", 0)])
def test_a_killed_build_resumes(docs, own_cache, spy, moment, left):
    killed = subprocess.run([sys.executable, Path(__file__).with_name("killed_index.py"), docs, moment])
    embedded = spy(vectors, "embed")
    resumed = found(opened(docs))

    assert (killed.returncode, len(embedded)) == (9, left)
    assert resumed == built_afresh(docs, own_cache)


def test_two_processes_share_one_index(docs, spy):
    command = [sys.executable, "-m", "ruleout", "index", docs]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]

    assert [process.communicate()[0] for process in both] == ["The index holds 100 passages from 5 files.\n"] * 2
    indexed = spy(store, "searched_text")
    assert (len(found(opened(docs))), indexed) == (100, [])


@pytest.mark.parametrize("pattern", ["indexes/*/keywords/*.idx", "indexes/*/keywords/meta.json", "indexes/*/*.sqlite"])
def test_any_part_of_the_cache_is_safe_to_delete(docs, own_cache, pattern):
    before = found(opened(docs))
    (path,) = own_cache.glob(pattern)
    path.unlink()

    assert found(opened(docs)) == before


@pytest.mark.parametrize("part", [slice(None), slice(-6000, -3000), slice(20, 60)])
def test_any_damaged_file_of_the_index_is_made_again(docs, own_cache, part):
    (docs / "0.txt").write_text("The depot is in Oslo.")
    before = found(opened(docs / "3.txt"))
    for pattern in ("*.sqlite", "*/*.sqlite", "*/paths.json", "*/keywords/*.term", "*/keywords/meta.json"):
        (path,) = own_cache.glob(f"indexes/{pattern}")
        content = bytearray(path.read_bytes())
        content[part] = bytes(len(content[part]))
        path.write_bytes(content)

        assert found(opened(docs / "3.txt")) == before


def test_a_damaged_model_is_named_with_the_remedy(docs, own_cache):
    embed("depot")
    name = EMBEDDER.replace("/", "--")
    source = (own_cache / "models").resolve() / name
    (own_cache / "models").unlink()
    folder = shutil.copytree(source, own_cache / "models" / name)
    os.truncate(folder / "model_quantized.onnx", 1000)

    done = subprocess.run([sys.executable, "-m", "ruleout", "index", docs], capture_output=True, text=True)

    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"Cannot load the model in {folder}" in done.stderr and "delete that folder" in done.stderr


@pytest.mark.parametrize("refusing", ["the system", "SQLite"])
def test_a_read_only_cache_is_blamed_and_no_document_is(cli, docs, own_cache, monkeypatch, refusing):
    opened(docs)
    (docs / "0.txt").write_text("The depot is in Oslo.")
    connect = sqlite3.connect

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    if refusing == "SQLite":
        monkeypatch.setattr(sqlite3, "connect", lambda path, **_: connect(f"{path.as_uri()}?mode=ro", uri=True))
    else:
        monkeypatch.setattr(Path, "touch", refuse)
    status, _, errors = cli("index", docs)

    assert (status, "Skipped" in errors) == (2, False)
    assert f"Cannot write to the cache {own_cache}" in errors


def test_a_link_that_is_pointed_elsewhere_is_followed_at_once(tmp_path):
    for release, city in [("v1", "Oslo"), ("v2", "Lima")]:
        (tmp_path / release).mkdir()
        (tmp_path / release / "depot.txt").write_text(f"The depot is in {city}.")
    (link := tmp_path / "docs").symlink_to(tmp_path / "v1", target_is_directory=True)
    retriever = DocumentRetriever.from_paths([link])
    retriever.invoke("depot")
    link.unlink()
    link.symlink_to(tmp_path / "v2", target_is_directory=True)

    assert [document.page_content for document in retriever.invoke("depot")] == ["The depot is in Lima."]


def test_a_moved_folder_keeps_its_vectors_and_loses_its_old_index(docs, own_cache, tmp_path_factory, spy):
    opened(docs)
    embedded = spy(vectors, "embed")
    opened(docs.rename(tmp_path_factory.mktemp("moved") / "docs"))

    assert (embedded, len(list(own_cache.glob("indexes/*/")))) == ([], 1)


def test_contexts_in_flight_are_each_indexed_once(spy):
    contexts = [cut_passages(f"Crate {number} is lost.", "context") for number in range(40)]
    made = spy(index, "Index")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(index.index_of, [context for _ in range(2) for context in contexts for _ in range(4)]))

    assert sorted(made, key=str) == sorted(contexts, key=str)


def test_an_index_that_is_long_unused_is_removed(docs, own_cache):
    opened(docs / "0.txt")
    (old,) = own_cache.glob("indexes/*/")
    opened(docs / "1.txt")
    os.utime(old / "paths.json", (time.time() - 31 * 86400,) * 2)
    opened(docs / "2.txt")

    assert (old.exists(), len(list(own_cache.glob("indexes/*/")))) == (False, 2)


def test_a_warm_start_loads_no_format_library(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(column(["The depot is in Oslo."])))
    opened(tmp_path)
    script = (
        "import sys, ruleout; found = ruleout.DocumentRetriever.from_paths(sys.argv[1:]).invoke('depot');"
        "print(found[0].page_content, {'pypdfium2', 'docx', 'pptx', 'selectolax', 'openpyxl'} & set(sys.modules))"
    )

    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "The depot is in Oslo. set()\n"
    )


def test_the_index_command_names_what_it_skipped(cli, docs):
    (docs / "old.doc").write_text("The depot is in Oslo.")
    status, output, errors = cli("index", docs)

    assert (status, output) == (0, "The index holds 100 passages from 5 files.\n")
    assert "ruleout: Skipped old.doc: it is in an old Office format" in errors
    assert cli("index", docs / "missing")[0] == cli("index", docs / "old.doc")[0] == 2
