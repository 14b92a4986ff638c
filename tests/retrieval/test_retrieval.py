"""Reading, cutting and searching documents, with the real embedder."""

import os
import sys

import pytest
from scripted import Shelf

from ruleout import DocumentRetriever
from ruleout.files.text import read_text
from ruleout.language.sentences import count_words
from ruleout.question import plain_problem
from ruleout.retrieval import vectors
from ruleout.retrieval.passages import cut_passages
from ruleout.retrieval.sources import Sources

PROSE = "Dr. Lee signs for parcels at 9 a.m. each day. The café costs €3.50 for staff. Visitors pay “full price”."


def best(folder, query):
    return DocumentRetriever.from_paths([folder]).invoke(query)[0]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf_8_can_be_cited(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.md")).write_text("The depot is in Oslo.")

    assert best(tmp_path, "depot").metadata["source"] == "caf\\xe9.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", [f"{PROSE}\nMore.\n", "Café\n", "It’s £55\n"])
def test_files_read_the_same_however_they_were_saved(tmp_path, encoding, line_end, text):
    (tmp_path / "a.txt").write_bytes(text.replace("\n", line_end).encode(encoding))

    assert read_text(tmp_path / "a.txt") == text


def test_search_goes_by_meaning_and_by_exact_words(handbook, tmp_path):
    (tmp_path / "parts.txt").write_text("\n\n".join(f"Part QX{n}7 is on shelf {n}." for n in range(30)))

    assert best(handbook, "maternity time off").metadata["heading"] == "Leave > New parents"
    assert best(tmp_path, 'where: "QX217" AND (NOT').page_content == "Part QX217 is on shelf 21."


def test_an_edit_is_seen_at_once_and_only_new_text_is_embedded(tmp_path, monkeypatch):
    kept = f"The mill is in Bern, says {tmp_path}."
    (tmp_path / "a.txt").write_text(f"The depot is in Oslo.\n\n{kept}")
    assert best(tmp_path, "depot").page_content == "The depot is in Oslo."
    embedded, embed = [], vectors.embed
    monkeypatch.setattr(vectors, "embed", lambda text: embedded.append(text) or embed(text))

    (tmp_path / "a.txt").write_text(f"The depot has moved to Lima.\n\n{kept}")
    assert best(tmp_path, "depot").page_content == "The depot has moved to Lima."
    (tmp_path / "a.txt").rename(tmp_path / "b.txt")
    assert best(tmp_path, "depot").metadata["source"] == "b.txt"
    assert kept not in embedded


def test_unreadable_files_are_named_and_hidden_ones_left_alone(tmp_path):
    docs = tmp_path / "docs"
    (docs / ".git").mkdir(parents=True)
    for name in ("docs/.git/a.txt", "docs/.secret.md", "outside.txt", "docs/Notes.TXT", "docs/scan.xyz"):
        (tmp_path / name).write_text("The depot is in Oslo.")
    (docs / "link.txt").symlink_to(tmp_path / "outside.txt")
    (docs / "empty.md").write_text("\n")
    (docs / "binary.txt").write_bytes(bytes(range(256)))
    retriever = DocumentRetriever.from_paths([docs])

    assert [document.metadata["source"] for document in retriever.invoke("depot")] == ["Notes.TXT"]
    assert [line.split()[1] for line in retriever.collection.skipped] == [
        "binary.txt:",
        "empty.md:",
        "link.txt:",
        "scan.xyz:",
    ]


def test_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "rules.md").write_text(f"The {folder} rule.")
    found = DocumentRetriever.from_paths([tmp_path / "old", tmp_path / "new"]).invoke("rule")

    assert {document.metadata["source"] for document in found} == {"old/rules.md", "new/rules.md"}


async def test_the_part_of_a_long_document_that_fits_is_the_relevant_one():
    chapter = "The crate holds nails and bolts. " * 400 + "The depot is in Oslo."
    passages = await Sources([Shelf(texts=[chapter])], 300).search("Where is the depot?", plain_problem("Where?"))

    assert passages[0]["text"].endswith("The depot is in Oslo.")


async def test_a_long_context_is_searched_like_a_document():
    filler = "\n\n".join(f"Crate {n} holds {'nails and bolts, ' * 20}nothing else." for n in range(30))
    passages = await Sources([], 300).search(
        "Where is the depot?", plain_problem("Where?", context=f"{filler}\n\nThe depot is in Oslo.")
    )

    assert (passages[0]["source"], passages[0]["text"]) == ("context", "The depot is in Oslo.")
    assert sum(count_words(passage["text"]) for passage in passages) <= 300


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("# Leave\n\n**Employees**\n\nThey get 25 days.\n\n**Contractors:**\n\nThey get 10 days.", True),
        ("Leave\n\nSection 1: Employees\n\nThey get 25 days.\n\nSection 2: Contractors\n\nThey get 10 days.", False),
    ],
)
def test_an_informal_heading_says_whom_a_rule_is_for(text, markdown):
    *_, last = cut_passages(text, "leave", markdown=markdown)

    assert last["text"] == "They get 10 days."
    assert last["heading"].startswith("Leave > ")
    assert last["heading"].endswith("Contractors")
    assert "Employees" not in last["heading"]


def test_a_fact_in_bold_can_still_be_quoted():
    passages = cut_passages("**Contractors: 10 days**\n\nAsk your manager.", "leave", markdown=True)

    assert passages[0]["text"] == "Contractors: 10 days"
