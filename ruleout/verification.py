"""What `verify` returns. These names and shapes are the public contract."""

from typing import Literal

from pydantic import BaseModel, computed_field

from ruleout.result import Evidence, Usage, Verdict


class Claim(BaseModel):
    text: str
    """As it was written, which is the checked text from `start` to `end`."""
    start: int
    end: int
    statement: str
    """As it was judged: with its pronoun resolved and its list's lead-in, and without its framing."""
    verdict: Verdict
    probability: float | None = None
    """How likely that verdict is; None where the claim was not judged."""
    evidence: list[Evidence] = []
    """The sentences that it was judged on, best first. Under `unknown` they are only the nearest."""
    note: str | None = None
    """What code found, such as a number that differs from the source's."""
    error: str | None = None
    """Why it could not be checked. Its verdict is then `unknown`."""


class Verification(BaseModel):
    version: Literal[1] = 1
    text: str
    question: str | None = None
    model: str
    claims: list[Claim] = []
    warnings: list[str] = []
    usage: Usage = Usage()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """`contradicted` if any claim is, else `unknown` if any is, else `entailed`."""
        verdicts = {claim.verdict for claim in self.claims}
        return "contradicted" if "contradicted" in verdicts else "unknown" if "unknown" in verdicts else "entailed"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def grounded(self) -> bool:
        """Every claim is entailed. True for a text that claims nothing."""
        return self.verdict == "entailed"

    @property
    def failed(self) -> bool:
        """Some claim could not be checked, so that checking again may give a better result."""
        return any(claim.error for claim in self.claims)

    def _repr_html_(self) -> str:
        """How a notebook displays it."""
        from ruleout.views.verification_page import verification_fragment

        return verification_fragment(self)
