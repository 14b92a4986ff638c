"""What it takes to qualify for the Boat Grant, however its rule book words it."""

import pytest

from ruleout.language.statements import requirements_from
from ruleout.retrieval.guides import subjects_in
from ruleout.retrieval.passages import cut_passages

OTHER = "## Van Grant\nYou can apply if you own a van.\n"
OWNS, KENT = ["you own a boat"], ["you live in Kent"]


def required(book):
    (grant,) = (s for s in subjects_in(cut_passages(book, "book.md", markdown=True)) if s.name == "Boat Grant")
    requirements = requirements_from(grant.marks, grant.is_a_fault)
    return sorted([f"{'not: ' * c.denied}{c.text}" for c in alternatives] for alternatives in requirements)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We'll pay £80 as long as you own a boat. You must live in Kent.", [KENT, OWNS]),
        ("3.1 A member who owns a boat and lives in Kent shall pay half.", [KENT, OWNS]),
        ("Sailors who own a boat save 10%.", [OWNS]),
        ("Applicants must own a boat. Council tenants are not eligible.", [["not: you are a council tenant"], OWNS]),
        ("No grant shall be paid for a boat over 9 metres.", [["not: it is a boat over 9 metres"]]),
        ("We do not fund boats that are let to guests.", [["not: it is let to guests"]]),
        ("We will refuse if you own a boat.", [["not: you own a boat"]]),
        ("We will survey it at no charge if you own a boat.", [OWNS]),
        ("You must own a boat. Contractors can't claim.", [["not: you are a contractor"], OWNS]),
        ("You must own a boat. No students.", [["not: you are a student"], OWNS]),
        ("You must own a boat. Students only.", [["you are a student"], OWNS]),
        ("- Adult members only\n- You must own a boat", [["you are an adult member"], OWNS]),
        ("Your combined income must be under £30,000.", [["your combined income is under £30,000"]]),
        ("You must meet one of the following.\n\n1. You must own a boat.\n2. You must live in Kent.", [[*OWNS, *KENT]]),
        ("The boat has to be insured.", [["the boat is insured"]]),
        ("Proof of address is required.", [["you have proof of address"]]),
        ("It applies to you if you own a boat.", [OWNS]),
        ("Eligibility: You own a boat.\n\nExclusions: Anyone who lives in Kent.", [["not: you live in Kent"], OWNS]),
        ("### Who can apply\n- You own a boat\n### Exclusions\n- You live in Kent", [["not: you live in Kent"], OWNS]),
        ("An applicant is eligible if the applicant:\n\n(a) owns a boat; and\n\n(b) lives in Kent.", [KENT, OWNS]),
        ("You can apply if you own a boat. You can also apply if you live in Kent.", [[*OWNS, *KENT]]),
        ("You must own a boat. If you are under 18, you must live in Kent.", [["not: you are under 18", *KENT], OWNS]),
        ("We are sorry, but we cannot help if you own a boat.", [["not: you own a boat"]]),
        ("You are exempt from the fee if you own a boat.", [OWNS]),
        ("You do not pay the fee if you own a boat.", [OWNS]),
        ("You must own a boat. It does not matter if you live in Kent. You can still apply if you work.", [OWNS]),
        ("You must own a boat. Call us if you need help. Tyres must not be burned on site.", [OWNS]),
    ],
)
def test_a_section(text, expected):
    assert required(f"# Help\n## Boat Grant\n{text}\n{OTHER}") == expected


NO_CAR, NOT_IN_KENT, DISABLED = "not: you own a car", "not: you live in Kent", "you are disabled"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You cannot apply if you own a car and live in Kent.", [[NO_CAR, NOT_IN_KENT]]),
        ("You cannot apply if you own a car or live in Kent.", [[NOT_IN_KENT], [NO_CAR]]),
        ("People who own a car and live in Kent do not qualify.", [[NO_CAR, NOT_IN_KENT]]),
        ("You can apply unless you own a car and live in Kent.", [[NO_CAR, NOT_IN_KENT]]),
        ("You must not own a car and must not live in Kent.", [[NOT_IN_KENT], [NO_CAR]]),
        ("You cannot apply if all of these apply:\n\n- you own a car\n- you live in Kent", [[NO_CAR, NOT_IN_KENT]]),
        ("You cannot apply if:\n\n- you own a car\n- you live in Kent", [[NOT_IN_KENT], [NO_CAR]]),
        ("You cannot apply if you own a car, unless you are disabled.", [[NO_CAR, DISABLED]]),
        ("Unless you are disabled, you cannot apply if you own a car.", [[NO_CAR, DISABLED]]),
        ("You cannot apply if you own a car. This does not apply if you are disabled.", [[NO_CAR, DISABLED]]),
        ("You must live in Kent unless you are disabled.", [[*KENT, DISABLED]]),
        ("You qualify if you live in Kent, unless you own a car.", [[NO_CAR], KENT]),
        ("Students cannot apply unless they live in Kent.", [["not: you are a student", *KENT]]),
        ("Students and interns cannot apply.", [["not: you are a student"], ["not: you are an intern"]]),
        ("Applications without proof of address will be rejected.", [["you have proof of address"]]),
        ("You cannot apply if you own a car and do not live in Kent.", [[NO_CAR, *KENT]]),
        ("Students who own a car cannot apply.", [["not: you are a student", NO_CAR]]),
        ("Applicants who own a car cannot apply.", [[NO_CAR]]),
        ("This scheme does not apply to contractors.", [["not: you are a contractor"]]),
        ("You must live in Kent, except for contractors.", [["not: you are a contractor"], KENT]),
        (
            "You must live in Kent; you cannot apply if you own a car unless you are disabled.",
            [[NO_CAR, DISABLED], KENT],
        ),
        ("You must not own a car unless you are disabled, and you must live in Kent.", [[NO_CAR, DISABLED], KENT]),
        (
            "You cannot apply if you own a car unless you are disabled, or if you live in Kent.",
            [[NOT_IN_KENT], [NO_CAR, DISABLED]],
        ),
        ("You must live in Kent and you can apply unless you own a car.", [[NO_CAR], KENT]),
        ("You can apply whether or not you own a car.", []),
        ("Not students only.", []),
    ],
)
def test_the_logic_of_a_bar_or_an_exception(text, expected):
    assert required(f"# Help\n## Boat Grant\nYou must own a boat. {text}\n{OTHER}") == [*expected, OWNS]


@pytest.mark.parametrize(
    "book",
    [
        "# Help\nAll applicants must be over 21, except for the Van Grant and the Boat Grant.\n"
        f"## Boat Grant\nYou must own a boat.\n{OTHER}## Bus Pass\nYou must be a student.",
        f"# Help\n## Boat Grant\nYou must own a boat.\n{OTHER}"
        "## Bus Pass\nYou qualify if you are a student and get no other help apart from the Van Grant.",
    ],
    ids=["named second", "another scheme's rule"],
)
def test_a_rule_that_spares_some_schemes_binds_no_more_than_it_says(book):
    assert required(book) == [OWNS]


def test_every_limit_in_a_table_is_read_on_its_own_side():
    book = (
        "| Scheme | Lower income limit | Upper income limit | Age limit | Must be a resident |\n|-|-|-|-|-|\n"
        "| Van Grant | £5,000 | £20,000 | 21 | No |\n| Boat Grant | £20,000 | £40,000 | 18 | Yes |"
    )

    assert required(book) == [
        ["you are a resident"],
        ["you meet the age limit of 18"],
        ["your income is at least £20,000"],
        ["your income is at most £40,000"],
    ]


@pytest.mark.parametrize(
    "book",
    [
        f"# Help\nAll applicants must live in Kent.\n## Boat Grant\nYou must own a boat.\n{OTHER}",
        f"# Help\n## Boat Grant\nYou must own a boat.\n{OTHER}## General\nYou must live in Kent.",
        "| Scheme | Who can apply | Restrictions |\n|-|-|-|\n| Boat Grant | Anyone who owns a boat | Must live in "
        "Kent |\n"
        "| Van Grant | Anyone who owns a van | None |",
        "| Scheme | Conditions | Processing time | Pets allowed |\n|-|-|-|-|\n"
        "| Boat Grant | You own a boat; you live in Kent | 5 days | Yes |\n| Van Grant | You own a van | 2 days | No |",
        "# Help\n## Can I get the Boat Grant?\nYes, if you own a boat and you live in Kent.\n"
        "## Can I get the Van Grant?\nYes, if you own a van.",
        "1. General. No grant shall be paid to anyone who does not live in Kent.\n2. Boat Grant. You must own a boat.\n"
        "3. Van Grant. You must own a van.\n4. Appeals. You must be quick.",
        "Dear all,\n\nThe Boat Grant is back. You can claim it if you own a boat and you live in Kent.\n\n"
        "We also run a Van Grant. You qualify if you own a van.",
    ],
    ids=["rule for all", "general section", "table", "other columns", "questions", "numbered", "letter"],
)
def test_a_book(book):
    assert required(book) == [KENT, OWNS]


def test_a_rule_for_all_stays_whole_where_its_lines_were_wrapped():
    opening = (
        "# Grants\nPlease read these notes before you fill in the form. We will not pay\n"
        "any grant if you have unpaid fines.\n\n"
    )

    assert required(f"{opening}## Boat Grant\nYou must own a boat.\n{OTHER}") == [["not: you have unpaid fines"], OWNS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "If you own a boat, we will pay half, provided that (a) you live in Kent, and (b) it is wooden.",
            [["it is wooden"], KENT, OWNS],
        ),
        (
            "If your hull, mast or keel cracks within a year, we will pay.",
            [["your hull, mast or keel cracks within a year"]],
        ),
        ("You must have a health, safety and care plan.", [["you have a health, safety and care plan"]]),
        ("You qualify if you are unable to sail alone.", [["not: you can sail alone"]]),
        ("You may claim within 30 days if you own a boat.", [["you claim within 30 days"], OWNS]),
        ("You must own a boat. Where it costs more, you pay the difference.", [OWNS]),
        ("You must own a boat. It is not available on Sundays.", [["not: it is on Sundays"], OWNS]),
        ("As money is short, we will not pay anyone who owns a boat.", [["not: you own a boat"]]),
        ("You qualify once you have completed five years.", [["you have completed at least five years"]]),
        ("In every case you must own a boat.", [OWNS]),
        ("A loan, paid back over 2 years. You must own a boat.", [OWNS]),
        ("It is for people who are:\n\n- at least 16, and\n- retired", [["you are at least 16"], ["you are retired"]]),
    ],
)
def test_a_sentence_is_cut_where_its_conditions_end(text, expected):
    assert required(f"## Boat Grant\n{text}\n{OTHER}") == expected


@pytest.mark.parametrize(("spared", "expected"), [("Boat", [OWNS]), ("Van", [["not: it is racing"], OWNS])])
def test_a_rule_for_all_spares_only_the_scheme_that_it_names(spared, expected):
    notes = f"## Notes\nNone of these grants is paid for racing, apart from the {spared} Grant.\n"

    assert required(f"# Grants\n## Boat Grant\nYou must own a boat.\n{OTHER}{notes}") == expected


def test_a_scheme_in_running_text_has_the_paragraphs_up_to_the_next():
    book = (
        "# Help\n## On the water\nThe Boat Grant is open to anyone who owns a boat.\n\n"
        "We do not pay it if you live in Kent.\n\nThe Mast Grant is open to anyone who is retired.\n"
    )

    assert required(book) == [["not: you live in Kent"], OWNS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You can apply if you live in one of these towns:\n- Deal\n- Rye", [["you live in Deal", "you live in Rye"]]),
        (
            "You qualify if you use any of these at sea, unless you own a boat:\n- a net\n- a line",
            [["not: you own a boat"], ["you use a net at sea", "you use a line at sea"]],
        ),
        (
            "Applicants must not have any of the following:\n- rent arrears\n- a fine",
            [["not: you have a fine"], ["not: you have rent arrears"]],
        ),
        (
            "You are not eligible if you work for:\n- the council\n- a bank",
            [["not: you work for a bank"], ["not: you work for the council"]],
        ),
        ("You can apply if you keep:\n- sheep\n- goats", [["you keep sheep", "you keep goats"]]),
        (
            "You qualify if you have been diagnosed with:\n- asthma\n- gout",
            [["you have been diagnosed with asthma", "you have been diagnosed with gout"]],
        ),
        (
            "To qualify you must:\n- own a boat\n- play one of these sports:\n  - polo\n  - golf",
            [OWNS, ["you play polo", "you play golf"]],
        ),
        (
            "You can apply if you own a boat. You can also apply if you work at one of these ports:\n- Dover\n- Hull",
            [[*OWNS, "you work at Dover", "you work at Hull"]],
        ),
        ("You must own a boat. The grant can be spent on any of these:\n- paint\n- rope", [OWNS]),
        ("You must own a boat. Call us if you need any of these:\n- large print\n- an interpreter", [OWNS]),
    ],
)
def test_a_list_of_bare_things_completes_its_lead_in(text, expected):
    assert required(f"# Help\n## Boat Grant\n{text}\n{OTHER}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Open to members with 5 years' service.", "you have at least 5 years' service"),
        ("You must have lived in Kent for the past two years.", "you have lived in Kent for at least two years"),
        ("You must be 18.", "you are at least 18"),
        ("Minimum height 120 cm.", "the height is at least 120 cm"),
        ("You must have 500 points.", "you have at least 500 points"),
    ],
)
def test_a_bare_amount_is_a_minimum(text, expected):
    assert [expected] in required(f"# Help\n## Boat Grant\n{text}\n{OTHER}")


@pytest.mark.parametrize(
    ("text", "barred"),
    [
        ("\n\nExclusions:\n\n- Interns\n- Agency workers", ["an intern", "an agency worker"]),
        ("\n### Who can't apply\n- Directors\n- Farmers", ["a director", "a farmer"]),
        (" Tenants don't qualify. Visitors are not eligible.", ["a tenant", "a visitor"]),
        ("\n\nThe grant helps with:\n\n- Repairs\n- Moorings", []),
    ],
)
def test_a_curt_exclusion_is_kept(text, barred):
    expected = sorted([OWNS, *([f"not: you are {one}"] for one in barred)])
    assert required(f"# Help\n## Boat Grant\nYou must own a boat.{text}\n{OTHER}") == expected
