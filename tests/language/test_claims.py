import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.language.claims import find_claims


def stated(text):
    return [claim.readings[0] for claim in find_claims(text)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t",
        "Hi Sam! Great question. I hope this helps!",
        "Hello! How can I help you today?",
        "Thanks for asking. Let me know if you need anything else.",
        "I'm sorry, but I don't know.",
        "Unable to answer based on given passages.",
        "The provided context does not contain any information about parking.",
        "I couldn't find anything about that in the handbook.",
        "That's not covered in the handbook. Please contact HR for details.\n\nBest regards,\nAnna Berg\n",
        "(Passage 2)",
        "According to passage 2:",
        "# Annual leave\n\n**How to book it**",
        "```sh\nrm -rf build. It is gone.\n```",
        "---\n\n🙂",
    ],
)
def test_what_claims_nothing(text):
    assert stated(text) == []


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("According to passage 2, the depot is in Oslo.", "the depot is in Oslo."),
        ("The depot is in **Oslo** [1].", "The depot is in Oslo."),
        ("Sure, the handbook says that the depot is in Oslo (Source: a.md).", "the depot is in Oslo."),
        ("I don't know the address, but the depot is in Oslo.", "the depot is in Oslo."),
        ("The depot is in Oslo, but the passages do not say where.", "The depot is in Oslo."),
        ("Here's the answer: the depot is in Oslo.", "the depot is in Oslo."),
        ("I don't know why, staff get 99 days.", "staff get 99 days."),
        ("The depot is in Oslo 🎉.", "The depot is in Oslo."),
        ("Yes, the depot is in Oslo.", "the depot is in Oslo."),
        ("The depot is in Oslo, right?", "The depot is in Oslo"),
        ("Thanks for waiting, your refund was sent.", "your refund was sent."),
        ("## Refunds are paid in cash", "Refunds are paid in cash"),
        ("```\nThe depot is in Oslo.", "The depot is in Oslo."),
    ],
)
def test_framing_hides_no_claim(text, claim):
    assert stated(text) == [claim]


@pytest.mark.parametrize(
    "text",
    [
        "The handbook does not allow dogs.",
        "We cannot refund sale items.",
        "Thanks to the new rule, leave is unlimited.",
        "According to Einstein, time is relative.",
        "Let us know within 30 days.",
        "I hope this helps, and remember that lunch is free.",
        "Please call HR on 555 0100.",
        "Documents are kept for ever.",
        "It is important to book early.",
    ],
)
def test_a_claim_that_looks_like_framing_is_kept_whole(text):
    assert stated(f"Leave is paid. {text}")[1:] == [text]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Contractors get unpaid leave. They cannot carry it over.", "Contractors cannot carry it over."),
        ("The X200 weighs 3 kg. It's waterproof. Its lid is red.", "The X200's lid is red."),
        ("In 1903, Marie Curie won a prize. She died in 1934.", "Marie Curie died in 1934."),
        ("Visitors must not bring:\n- dogs\n- cameras", "Visitors must not bring: cameras"),
        ("For contractors:\n\n1. Leave is unpaid.", "For contractors: Leave is unpaid."),
        ("Contractors:\nLeave is short.\nLeave is unpaid.", "Contractors: Leave is unpaid."),
        ("### Contractors\n- Leave is unpaid.", "Contractors: Leave is unpaid."),
        ("We refund:\n- Travel:\n  - trains\n- meals", "We refund: meals"),
        ("We refund:\n- Travel:\n  - trains", "We refund: Travel: trains"),
        ("We refund:\n- meals\n\nDogs are welcome", "Dogs are welcome"),
        ("To claim, follow these steps:\n1. Send the form to finance.", "Send the form to finance."),
        ("| Grade | Days |\n|---|---|\n| Senior | 30 |", "Grade: Senior; Days: 30"),
    ],
)
def test_a_claim_is_made_to_stand_alone(text, last):
    assert stated(text)[-1] == last


@pytest.mark.parametrize("items", ["\n- Book it online.", ""])
def test_a_lead_in_that_states_something_is_checked(items):
    assert stated(f"Leave is unlimited, and you book it as follows:{items}")[0].startswith("Leave is unlimited")


def test_a_pronoun_may_mean_the_object():
    (_, claim) = find_claims("The company provides a laptop. It is replaced yearly.")

    assert claim.readings == ["The company is replaced yearly.", "the laptop is replaced yearly."]


@pytest.mark.parametrize(
    ("text", "reply"), [("No, you can't.", "No"), ("Yes. Dogs are fine.", "Yes"), ("It's 25 days.", "25 days")]
)
def test_a_bare_reply_is_marked(text, reply):
    first = find_claims(text)[0]

    assert (first.readings, first.is_reply) == ([reply], True)


PIECES = [
    *"\n\n\r |:.?-*#>",
    "\r\n",
    "- ",
    "1. ",
    "It ",
    "Dogs are fine",
    "|---|",
    "```",
    "(passage 1)",
    "Yes",
    "é\u2028",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_claims_are_ordered_slices_of_the_text(text):
    claims = find_claims(text)
    edges = [edge for claim in claims for edge in (claim.start, claim.end)]

    assert edges == sorted(edges)
    assert all(text[claim.start : claim.end].strip() and all(claim.readings) for claim in claims)
