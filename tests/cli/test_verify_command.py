"""`ruleout verify`. Code settles these claims, so no test hinges on the model's odds."""

import io
import json

import docx
import pytest

SOURCE = "The café opens at 9 am. Staff get 25 days of leave."
DRAFT = "Hi!\n\nThe café opens at 9 am. Staff get 52 days of leave.\n"


@pytest.fixture
def check(cli, small_model):
    return lambda *arguments: cli("verify", *arguments, "--model", small_model)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_verdicts_of_a_file_or_standard_input(check, write, monkeypatch, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(DRAFT.encode(encoding))))

    for file in (write("draft.txt", DRAFT.encode(encoding)), "-"):
        status, output, _ = check(file, "--context", SOURCE)

        assert status == 3
        assert output.splitlines()[3:] == [
            "contradicted: Staff get 52 days of leave.",
            "    It says “52 days” where the source says “25 days”.",
            "    “Staff get 25 days of leave.” (context)",
            "Not grounded. Of 2 claims: 1 contradicted, 1 entailed.",
        ]


def test_a_word_document_as_json(check, tmp_path):
    draft = docx.Document()
    draft.add_paragraph("Staff get 25 days of leave.")
    draft.save(tmp_path / "draft.docx")

    status, output, _ = check(tmp_path / "draft.docx", "--context", SOURCE, "--json")

    assert (status, json.loads(output)["grounded"], len(json.loads(output)["claims"])) == (0, True, 1)


def test_a_draft_among_the_documents_is_not_its_own_evidence(check, write, tmp_path):
    write("rules.txt", SOURCE)

    assert check(write("draft.txt", DRAFT), "--docs", tmp_path)[0] == 3


def test_faults_are_named(check, write, tmp_path):
    draft = write("draft.txt", DRAFT)

    for arguments, message in [
        ([draft], "give --docs"),
        ([tmp_path / "none.txt", "--context", SOURCE], "Cannot read"),
        ([write("broken.pdf", "?"), "--context", SOURCE], "broken.pdf"),
        ([draft, "--context", SOURCE, "--html", draft], "would overwrite"),
    ]:
        status, _, errors = check(*arguments)
        assert status == 2 and message in errors


def test_its_graph_can_be_drawn(cli):
    status, output, _ = cli("graph", "--strategy", "verify")

    assert status == 0 and all(name in output for name in ("each claim, in parallel", "gather", "select", "entail"))
