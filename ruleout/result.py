"""What a run returns. These names and shapes are the public contract."""

from typing import Literal

from pydantic import BaseModel, JsonValue

from ruleout.labels import answer_words
from ruleout.question import Kind

Status = Literal["answered", "unsure", "none_survives", "error"]
UnsureReason = Literal["close_call", "no_evidence", "check_failed", "budget_spent"]
Audit = Literal["agrees", "disagrees", "several_hold", "none_holds", "not_covered", "unsure", "not_checked"]
Outcome = Literal["chosen", "open", "ruled_out"]
Reason = Literal["contradicted", "unsupported", "outscored"]
Verdict = Literal["entailed", "contradicted", "unknown"]

SET_ASIDE = "Not checked. "
CONTENDER = 0.2  # A small model finds many a plausible wrong option entailed.


class Evidence(BaseModel):
    source: str
    page: int | None = None
    quote: str
    metadata: dict[str, JsonValue] = {}
    passage: str = ""
    """The text around the quote, the quote included."""


class SubQuestion(BaseModel):
    question: str
    answer: str
    answered_by: Literal["evidence", "model"]
    evidence: list[Evidence] = []


class Premise(BaseModel):
    text: str
    verdict: Verdict
    probability: float | None = None
    """How likely the model finds that verdict; None where the premise was not judged."""
    evidence: list[Evidence] = []
    sub_questions: list[SubQuestion] = []


class Candidate(BaseModel):
    label: str
    text: str
    outcome: Outcome
    reason: Reason | None = None
    probability: float
    premises: list[Premise] = []


class Step(BaseModel):
    node: str
    round: int
    summary: str
    candidate: str | None = None
    """The label that a branch's step belongs to."""
    probabilities: dict[str, float] | None = None
    standing: list[str] | None = None
    """After pruning, the labels that have not fallen."""


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0


class Result(BaseModel):
    version: Literal[1] = 1
    id: str | None = None
    question: str
    options: list[str] = []
    kind: Kind = "one"
    strategy: str
    model: str
    status: Status
    unsure_reason: UnsureReason | None = None
    error: str | None = None
    warnings: list[str] = []
    answer: list[str] = []
    answer_text: str = ""
    confidence: float | None = None
    calibrated: bool = False
    fallback: bool = False
    """The strategy's own method gave no choice, so the answer is a guess made another way."""
    key: list[str] | None = None
    audit: Audit | None = None
    candidates: list[Candidate] = []
    steps: list[Step] = []
    usage: Usage = Usage()
    extra: dict[str, JsonValue] = {}
    line: int | None = None
    """In a batch, the question's line in its file."""
    run: str | None = None
    """In a batch, a digest of the questions, documents and settings."""

    @property
    def several_hold(self) -> bool:
        """Quotes back more than one serious contender, where only one option should be right."""
        holding = [
            candidate
            for candidate in self.candidates
            if candidate.probability >= CONTENDER
            and any(premise.verdict == "entailed" and premise.evidence for premise in candidate.premises[:1])
            and all(premise.verdict != "contradicted" for premise in candidate.premises)
        ]
        return self.kind == "one" and bool(self.options) and len(holding) > 1

    @property
    def set_aside(self) -> bool:
        """It is of a kind that cannot be judged, such as matching. It has no answer, yet nothing went wrong."""
        return self.status == "error" and (self.error or "").startswith(SET_ASIDE)

    @property
    def failed(self) -> bool:
        """An error or a failed call spoilt it, so that asking again may give a better result."""
        return self.status == "error" or (self.unsure_reason == "check_failed" and not self.fallback)

    @property
    def correct(self) -> bool | None:
        """Whether the answer or best guess matches the key. None without a key; an error is wrong."""
        if self.key is None:
            return None
        if self.status == "error":
            return False
        if self.options:
            return self.answer == self.key
        return answer_words(self.answer_text) in [answer_words(accepted) for accepted in self.key]

    def _repr_html_(self) -> str:
        """How a notebook displays it."""
        from ruleout.views.page import result_fragment

        return result_fragment(self)
