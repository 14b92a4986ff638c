import pytest
from views import situations

from ruleout.language import wording
from ruleout.language.quoting import readable
from ruleout.result import Premise


def test_a_missing_fact_is_asked_for_on_the_first_line_above_a_grid():
    lines = wording.reply(situations.fault_guide()).splitlines()

    assert lines[0] == wording.headline(situations.fault_guide()) == "Unsure: a fact is missing. Does the grill work?"
    assert [[cell.strip() for cell in lines[row].split("|")[1:-1]] for row in (2, 4, 5, 6)] == [
        ["Candidate", "“The oven stays cold.”", "“The fan hums.”", "Unknown"],
        ["Blown fuse", "held", "failed", ""],
        ["Broken element", "held", "held", "1"],
        ["Faulty thermostat", "", "held", "1"],
    ]
    assert lines[8:11] == [
        "- Blown fuse (ruled out: contradicted)",
        "  - Rule: “With a blown fuse the oven stays cold and the fan is silent.” (guide.md)",
        "    - failed: The fan is silent — fact: “The fan hums.” (question)",
    ]
    assert "    - unknown: The grill works" in lines


def test_a_rule_shows_its_alternatives_and_its_exception():
    assert wording.reply(situations.rule_book()).splitlines() == [
        "Answer: No",
        "",
        "- Conditions for “Yes”",
        f"  - Rule: “{situations.GRANT}” (guide.md)",
        "    - held: You are 18 or over — fact: “I am 19.” (question)",
        "    - held: one of these",
        "      - failed: You rent your home — fact: “I own my flat.” (question)",
        "      - held: You are a carer — fact: “I care for my aunt.” (question)",
        "  - Rule: “Students cannot apply.” (guide.md)",
        "    - failed (true, but must be false): You are a student — fact: “I study law.” (question)",
        "",
        "Confidence 98% (uncalibrated).",
    ]


def test_a_sentence_that_settles_several_conditions_in_a_row_is_quoted_once():
    result = situations.rule_book()
    first, second, *_ = result.candidates[0].premises
    second.evidence = first.evidence

    assert "- failed: You rent your home — the same fact\n" in wording.reply(result)


def test_what_the_documents_do_not_say_gets_the_nearest_passage_and_no_guess():
    made_up = [situations.candidate("A", "5 days", "open")]

    for result in (situations.not_stated(), situations.not_stated(answer=["A"], answer_text="5", candidates=made_up)):
        assert wording.headline(result) == "Unsure: not stated in the documents."
        assert wording.reply(result).splitlines()[1:] == [
            "",
            "Nearest passage, not an answer: “You get 30 days off a year.” (leave.md > Leave)",
        ]


def test_a_reply_has_a_whole_list_on_its_first_line():
    assert wording.reply(situations.listed()).splitlines()[:3] == [
        "Answer: Bring these: a passport; a bank card",
        "",
        "“Bring these: a passport; a bank card” (start.md > First day)",
    ]


def test_options_that_were_never_checked_are_only_counted():
    lines = wording.reply(situations.routed_nowhere()).splitlines()

    assert (lines[0], len(lines), lines[-1]) == ("No candidate survives.", 6, "- and 74 more, not checked")


def test_a_doubt_has_no_confidence_and_does_not_deny_a_quote_beneath_it():
    doubt = {"status": "unsure", "unsure_reason": "no_evidence", "confidence": 0.8}
    result = situations.odd_one_out().model_copy(update=doubt)

    assert (wording.status(result), wording.confidence(result)) == ("Unsure: the documents do not settle it.", "")


def test_a_denial_that_an_earlier_version_stored_is_worded_like_any_other():
    premise = Premise(text="It is false that: Swimming is forbidden", verdict="contradicted")

    assert wording.verdict(premise, situations.odd_one_out()) == "true, but must be false"
    assert wording.statement(premise) == "Swimming is forbidden"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("## Ask _your_ [manager](https://example.org) for `form_7` &amp; wait", "Ask your manager for form_7 & wait"),
        ("| Grade | Bonus |\n| --- | ---: |\n| Trainee | **£300** |", "Grade | Bonus\nTrainee | £300"),
        ("> * one\n> * two", "• one\n• two"),
        ("**Never share it.", "Never share it."),
        ("2*3*4 and 2 ** 3 and List<String>", "2*3*4 and 2 ** 3 and List<String>"),
        ("```py\ndef __init__():\n    pass\n```", "def __init__():\n    pass"),
    ],
)
def test_markdown_is_quoted_as_it_reads(written, read):
    assert readable(written, "guide.md") == read


def test_other_sources_keep_their_stars():
    assert readable("Dial *21* and _wait_", "phones.txt") == "Dial *21* and _wait_"
