import json

import pytest

from ruleout import InputError
from ruleout.option_files import shared_options
from ruleout.options import Option

BILLING = Option(text="billing", description="Invoices, refunds.", examples=("Charged twice", "No invoice"))
DELIVERY = Option(text="delivery", examples=("Where is it?",))
AS_JSON = [BILLING.as_given(), DELIVERY.as_given()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "q.csv",
            "text,description,examples\n"
            'billing,"Invoices, refunds.",Charged twice | No invoice\ndelivery,,Where is it?',
        ),
        (
            "q.csv",
            "Our queues\n\nDesk;Description;Examples\n"
            'billing;Invoices, refunds.;"Charged twice\nNo invoice"\ndelivery;;Where is it?',
        ),
        (
            "q.tsv",
            "Example 1\tExample 2\tQueue name\tDescription\n"
            "Charged twice\tNo invoice\tbilling\tInvoices, refunds.\nWhere is it?\t\tdelivery",
        ),
        (
            "q.xlsx",
            {
                "Notes": [["Ask Sam"]],
                "Queues": [
                    ["Intent", "Description", "Example"],
                    ["billing", "Invoices, refunds.", "Charged twice"],
                    [None, None, "No invoice"],
                    ["delivery", None, "Where is it?"],
                ],
            },
        ),
        (
            "q.csv",
            '```csv\nname,example,desc\nbilling,Charged twice,"Invoices, refunds."\n'
            "billing,No invoice,\ndelivery,Where is it?,\n```",
        ),
        ("q.json", json.dumps(AS_JSON)),
        ("q.json", json.dumps({"options": AS_JSON})),
        ("q.jsonl", "\n".join(map(json.dumps, AS_JSON))),
    ],
)
def test_every_layout_gives_the_same_options(write, name, content):
    assert shared_options(write(name, content)) == [BILLING, DELIVERY]


def test_labelled_messages_become_examples(write):
    path = write("q.csv", "text,category\nWhere is it?,delivery\nOne; two,billing\nWhere is it?,delivery")

    assert shared_options(path) == [DELIVERY, Option(text="billing", examples=("One; two",))]


def test_what_is_guessed_or_passed_over_is_said(write, capsys):
    assert [option.text for option in shared_options(write("bare.csv", "billing\ndelivery"))] == ["billing", "delivery"]
    shared_options(write("more.csv", "text,What it covers\nbilling,Refunds\ndelivery,Parcels"))

    notes = capsys.readouterr().err
    assert "'billing', is read as an option" in notes
    assert "passed over: 'What it covers'" in notes


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("q.csv", "billing,Refunds\ndelivery,Parcels", "no header"),
        ("q.csv", "text,description\nbilling,Invoices, refunds\ndelivery,Parcels", "Row 2 .* more cells"),
        ("q.csv", "text,description\nbilling,Invoices\nbilling,Parcels", "Row 3 .* second description"),
        ("q.csv", "text,description\n,Invoices\nbilling,Parcels", "Row 2 .* names no option"),
        ("q.csv", "team,queue,description\na,b,c\nd,e,f", "Cannot tell which column"),
        ("q.csv", "", "fewer than two"),
        ("q.json", '["billing", {"text": "delivery", "notes": "Parcels"}]', "q.json: Option B has a field 'notes'"),
        ("q.json", '["billing",', "not valid JSON"),
        ("q.json", "7", "neither a list"),
        ("q.pdf", "", "save it as"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(write, name, content, complaint):
    with pytest.raises(InputError, match=complaint):
        shared_options(write(name, content))


def test_a_batch_lists_shared_options_once_and_reads_keys_by_them(cli, write):
    options = write("queues.json", json.dumps(AS_JSON))
    tickets = write("t.csv", 'message,answer\n"Late, see the attached screenshot.",Delivery\nHello,sales')

    status, out, _ = cli("batch", tickets, "--options", options, "--dry-run")

    assert status == 1
    assert out.count("billing: Invoices, refunds. (2 examples)") == 1
    assert "screenshot.\n  * B. delivery\n" in out
    assert "The answer 'sales' is neither" in out


def test_changed_examples_do_not_resume_a_batch(cli, write, openai, tmp_path):
    options, tickets = write("queues.json", json.dumps(AS_JSON)), write("t.csv", "message\nWhere is my parcel?")
    command = ["batch", tickets, "--options", options, "--out", tmp_path / "r.jsonl", "--model", "openai:any"]
    status, _, notes = cli(*command)
    assert (status, len(openai.prompts)) == (0, 1)
    assert "about 1 call" in notes

    write("queues.json", json.dumps([AS_JSON[0], "delivery"]))
    status, _, errors = cli(*command)

    assert status == 2
    assert "other questions, documents or settings" in errors
