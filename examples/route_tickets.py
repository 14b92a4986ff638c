"""Routes support tickets to the queues in routing/queues.csv, and hands the rest to a person.

RULEOUT_MODEL names the model; the default is the embedded one, which needs no key.
"""

import os
from pathlib import Path

from ruleout import create_eliminator

TICKETS = [
    "My card shows two payments for one order.",
    "It has been two weeks and the parcel still has not come.",
    "How far away is Jupiter?",
]

router = create_eliminator(model=os.getenv("RULEOUT_MODEL"), options=Path(__file__).parent / "routing/queues.csv")

for output in router.batch([{"question": ticket} for ticket in TICKETS]):
    result = output["result"]
    queue = result.answer_text if result.status == "answered" else f"a person ({result.status})"
    print(f"{result.question} -> {queue}")
