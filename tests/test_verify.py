"""`verify`, with a scripted judge for paths and faults, and the real small model for verdicts."""

import pytest
from langchain_core.documents import Document
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted, Shelf

from ruleout import InputError, Verification, averify, verify
from ruleout.errors import CallError

SOURCE = "The depot is in Oslo. Staff get 25 days of leave."


@pytest.fixture
def trusting():
    return Scripted(verdicts=lambda premise, passages: ENTAILED)


def verdicts(checked):
    return [claim.verdict for claim in checked.claims]


def test_the_real_model_on_the_handbook(small_model, handbook):
    text = (
        "Hello!\r\n\r\nEvery employee is given a laptop. It is replaced every two years.\r\n"
        "The company reimburses:\r\n- parking fees\r\n- speeding fines\r\n\r\nThe canteen is run by Sodexo."
    )

    checked = verify(text, docs=handbook, model=small_model)

    assert [(text[claim.start : claim.end], claim.verdict == "entailed") for claim in checked.claims] == [
        ("Every employee is given a laptop.", True),
        ("It is replaced every two years.", False),
        ("parking fees", True),
        ("speeding fines", False),
        ("The canteen is run by Sodexo.", False),
    ]
    assert checked.claims[1].note == "It says “two years” where the source says “four years”."
    assert checked.claims[2].evidence[0].heading.endswith("Making a claim")
    assert Verification.model_validate_json(checked.model_dump_json()) == checked


@pytest.mark.parametrize(
    ("judged", "verdict"),
    [([ENTAILED, ENTAILED], "entailed"), ([UNKNOWN, ENTAILED], "unknown"), ([UNKNOWN, CONTRADICTED], "contradicted")],
)
async def test_the_worst_claim_decides(judged, verdict):
    model = Scripted(verdicts=dict(zip(["Oslo has a depot.", "Staff get leave."], judged, strict=True)))

    checked = await averify("Oslo has a depot. Staff get leave.", context=SOURCE, model=model)

    assert (checked.verdict, checked.grounded) == (verdict, verdict == "entailed")


def test_a_text_that_claims_nothing_is_grounded(trusting):
    for text in ("", "Hi! I don't know."):
        checked = verify(text, context=SOURCE, model=trusting)
        assert (checked.grounded, checked.claims, trusting.calls) == (True, [], [])


def test_a_repeated_sentence_is_judged_once_and_keeps_each_place(trusting):
    checked = verify("Oslo has a depot. Oslo has a depot.", context=SOURCE, model=trusting)

    assert [(claim.start, claim.verdict) for claim in checked.claims] == [(0, "entailed"), (18, "entailed")]
    assert checked.usage.calls == 1


def test_code_settles_a_copy_and_a_wrong_number_without_the_judge(trusting):
    checked = verify("The depot is in Oslo. Staff get 52 days of leave.", context=SOURCE, model=trusting)

    assert (verdicts(checked), trusting.calls) == (["entailed", "contradicted"], [])
    assert checked.claims[1].evidence[0].quote == "Staff get 25 days of leave."


def test_a_copy_of_a_list_item_is_no_proof():
    checked = verify("Dogs are allowed.", context="These are myths:\n- Dogs are allowed.", model=Scripted())

    assert not checked.grounded


def test_the_judge_cannot_pass_a_name_that_the_source_lacks(trusting):
    (claim,) = verify("The depot is in Bergen.", context=SOURCE, model=trusting).claims

    assert (claim.verdict, claim.note) == ("unknown", "The passages found do not mention “Bergen”.")


def test_a_bare_reply_is_read_with_its_question(trusting):
    asked = {"context": SOURCE, "model": trusting}

    assert verify("Yes.", question="Is there a depot?", **asked).verdict == "entailed"
    assert verify("No.", question="Is there a depot?", **asked).verdict == "contradicted"
    assert verify("Yes.", **asked).failed


@pytest.mark.parametrize(
    "faulty",
    [
        {"context": SOURCE, "model": Scripted(verdicts=lambda *_: CallError("the server is down"))},
        {"retriever": Shelf(fails=True)},
        {"context": SOURCE, "max_calls": 1},
    ],
)
def test_a_failed_check_is_never_grounded(faulty, trusting):
    checked = verify("Oslo has a depot. Staff get leave.", **{"model": trusting, **faulty})

    assert (checked.grounded, checked.failed) == (False, True)
    assert (checked.claims[-1].verdict, checked.claims[-1].probability) == ("unknown", None)


@pytest.mark.parametrize("empty", [{"context": " "}, {"context": []}, {"retriever": Shelf(texts=[])}])
def test_without_evidence_the_judge_is_not_asked(empty, trusting):
    checked = verify("Water is wet.", model=trusting, **empty)

    assert (verdicts(checked), trusting.calls) == (["unknown"], [])


def test_a_language_that_the_embedded_model_cannot_read_is_not_grounded(small_model):
    checked = verify("仓库在奥斯陆。", context=SOURCE, model=small_model)

    assert not checked.grounded and "cannot read" in checked.claims[0].error


def test_sources_keep_their_names_and_pages(small_model):
    pages = [
        Document(text, metadata={"source": "terms.pdf", "page": n}) for n, text in enumerate(SOURCE.split(". "), 7)
    ]

    (evidence, *_) = verify("Staff have 25 days of leave.", context=pages, model=small_model).claims[0].evidence

    assert (evidence.source, evidence.page) == ("terms.pdf", 8)


def test_claims_are_checked_side_by_side():
    model = Scripted(verdicts=lambda *_: ENTAILED, delay=0.5)

    verify("Oslo has a depot. Staff get leave. Leave is given.", context=SOURCE, model=model)

    assert max(start for _, start, _ in model.spans) < min(end for _, _, end in model.spans)


def test_a_long_draft_is_checked_to_its_end(trusting):
    text = " ".join(f"Staff get leave for {'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]} trips." for n in range(100))

    checked = verify(
        f"{text} Staff get 3 days of leave.", context=SOURCE, model=trusting, config={"recursion_limit": 6}
    )

    assert verdicts(checked) == ["entailed"] * 100 + ["contradicted"]


def test_the_web_is_asked_each_claim_and_never_the_context(tavily, trusting):
    verify("Oslo has a depot. Staff get leave.", context="A secret.", web=True, model=trusting)

    assert sorted(request.body["query"] for request in tavily.exchanges) == ["Oslo has a depot.", "Staff get leave."]


def test_a_chat_model_cites_its_own_sentences(openai):
    (claim,) = verify("Oslo is where the depot is.", context=SOURCE, model="openai:gpt-5.5").claims

    assert (claim.verdict, claim.evidence[0].quote) == ("entailed", "The depot is in Oslo.")


@pytest.mark.parametrize(
    ("text", "keywords", "message"),
    [
        ("Hi.", {}, "nothing to check the text against"),
        (None, {"context": SOURCE}, "text must be a string"),
        ("Hi \ud83d", {"context": SOURCE}, "half of a Unicode character"),
        ("a" * 500_001, {"context": SOURCE}, "limit is 500,000"),
        ("Hi.", {"context": SOURCE, "strategy": "cot"}, "no setting named strategy"),
    ],
    ids=["no source", "no text", "a cut emoji", "too long", "a question's setting"],
)
def test_bad_input(text, keywords, message, trusting):
    with pytest.raises(InputError, match=message):
        verify(text, model=trusting, **keywords)
