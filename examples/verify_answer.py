"""Checks a chatbot's answer against the staff handbook. RULEOUT_MODEL names the model; the default is embedded."""

import os
from pathlib import Path

from ruleout import verify

ANSWER = "Good question! Employees get 30 days of paid leave a year. Visitors must wear a yellow badge. Lunch is free."

checked = verify(ANSWER, docs=Path(__file__).parent / "handbook", model=os.getenv("RULEOUT_MODEL"))
for claim in checked.claims:
    print(f"{claim.verdict}: {claim.text}")
    if claim.verdict != "unknown":
        print(f"  {claim.evidence[0].source}: {claim.evidence[0].quote}")
print("grounded:", checked.grounded)
