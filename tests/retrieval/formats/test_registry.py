"""Files that are refused, and why."""

import zipfile

import pytest
from scripted import Scripted

from ruleout import DocumentRetriever, solve
from ruleout.errors import InputError
from ruleout.files import archives
from ruleout.files import text as files
from ruleout.retrieval.formats import registry as reading
from ruleout.retrieval.formats.registry import read_document
from ruleout.views.page import result_page


def test_what_ruleout_wrote_earlier_is_not_evidence(tmp_path):
    result = solve("Where is the depot?", options=["Oslo", "Lima"], model=Scripted())
    (tmp_path / "page.html").write_text(result_page(result), encoding="utf-8")
    (tmp_path / "results.csv").write_text("question,ruleout_answer\nWhere is the depot?,Lima\n")
    (tmp_path / "sites.txt").write_text("The depot is in Oslo.")
    retriever = DocumentRetriever.from_paths([tmp_path])

    assert [found.metadata["source"] for found in retriever.invoke("depot")] == ["sites.txt"]
    assert retriever.collection.skipped == [
        "Skipped page.html: it is a page of results that ruleout wrote.",
        "Skipped results.csv: it holds results that ruleout wrote.",
    ]


@pytest.mark.parametrize("suffix", [".docx", ".pptx", ".xlsx"])
def test_an_office_file_that_cannot_be_read_says_why(read, tmp_path, monkeypatch, suffix):
    with zipfile.ZipFile(tmp_path / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("other.xml", " " * 5000)
    other = (tmp_path / "zip").read_bytes()

    for content, cause in [(b"\xd0\xcf\x11\xe0 locked", "encrypted"), (other[:40], "damaged"), (other, "damaged")]:
        with pytest.raises(InputError, match=cause):
            read(f"a{suffix}", content)
    monkeypatch.setattr(archives, "LARGEST_UNPACKED", 4000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(f"a{suffix}", other)


def test_a_file_beyond_a_limit_is_refused(read, tmp_path, monkeypatch):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(files.LARGEST_FILE + 1)
    monkeypatch.setattr(reading, "MOST_PASSAGES", 2)

    with pytest.raises(InputError, match="limit of 200 MB"):
        read_document(tmp_path / "a.pdf")
    with pytest.raises(InputError, match="limit of 2 passages"):
        read("a.txt", "One.\n\nTwo.\n\nThree.")


def test_an_old_office_file_is_refused_with_advice(read):
    with pytest.raises(InputError, match=r"save it as \.docx"):
        read("a.doc", b"\xd0\xcf\x11\xe0")
