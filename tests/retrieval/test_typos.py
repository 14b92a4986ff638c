import pytest

from ruleout.retrieval.collection import Collection
from ruleout.retrieval.index import Index
from ruleout.retrieval.passages import cut_passages

POLICY = """Probation lasts six months. The pension plan is run by Mariana from the office in Leeds.

Expenses are reimbursed monthly, and the reimbursement is payable in euros. We organize training on kubernetes.

A deputy will relieve you. Bereavement leave is paid. The trail is closed. Each shelf and shell is numbered."""


@pytest.fixture(scope="module")
def index():
    return Index(cut_passages(POLICY, "context"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("how long is probaton", "how long is probation"),
        ("Who runs the penison plan?", "Who runs the pension plan?"),
        ("Probaton: how long?", "Probation: how long?"),
        ("is berevment (or rpobation) paid?", "is bereavement (or probation) paid?"),
        ("when is  the reimbursment's date, for expneses", "when is  the reimbursement's date, for expenses"),
        ("any traning on kubernets?", "any training on kubernetes?"),
    ],
)
def test_a_typo_becomes_the_documents_word(index, typed, meant):
    assert index.corrected(typed) == meant


@pytest.mark.parametrize(
    "query",
    [
        "Is venison or a trial payable, or unpayable, or reimbursable?",
        "Does Marianna run it? Leedz does.",
        "Marianna runs it?",
        "is PROBATON, probaton2, probaton_id, probaton.md, hr@probaton.org or /probaton a code",
        "do we organise kubernetes training",
        "when do I recieve it",
        "which shelm is numbered",
        "qzxvbnmt 6 ½ пенсия",
        "",
    ],
)
def test_real_words_names_codes_and_doubtful_cases_are_left_alone(index, query):
    assert index.corrected(query) == query


def test_a_collection_corrects_only_to_words_of_documents_that_it_still_has(tmp_path):
    (tmp_path / "a.txt").write_text("Probation lasts six months.")
    (tmp_path / "b.txt").write_text("The pension is paid monthly.")
    documents = Collection((tmp_path,))
    assert documents.corrected("probaton or penison") == "probation or pension"

    (tmp_path / "b.txt").unlink()
    documents.refresh()

    assert documents.corrected("probaton or penison") == "probation or penison"
