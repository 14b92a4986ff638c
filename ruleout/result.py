"""What a run returns. These names and shapes are the public contract."""

from typing import Any, Literal, Self

from pydantic import BaseModel, JsonValue, model_validator

from ruleout.language.forms import Form as Form
from ruleout.language.forms import Kind
from ruleout.language.labels import answer_words, labels_for

Status = Literal["answered", "unsure", "none_survives", "error"]
UnsureReason = Literal["close_call", "no_evidence", "check_failed", "budget_spent", "needs_info"]
Audit = Literal["agrees", "disagrees", "several_hold", "none_holds", "not_covered", "unsure", "not_checked"]
Outcome = Literal["chosen", "open", "ruled_out"]
Reason = Literal["contradicted", "unsupported", "outscored"]
Verdict = Literal["entailed", "contradicted", "unknown"]

CONTENDER = 0.2  # A small model finds many a plausible wrong option entailed.


class Evidence(BaseModel):
    source: str
    page: int | None = None
    quote: str
    heading: str = ""
    metadata: dict[str, JsonValue] = {}
    passage: str = ""
    """The text around the quote, the quote included."""

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        """Results stored by 0.2 have the heading in `metadata` alone."""
        self.heading = self.heading or str(self.metadata.get("heading") or "")
        return self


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
    denies: str | None = None
    """Where the premise is that a statement is false, that statement."""
    origin: Evidence | None = None
    """For a condition, the quote that it was taken from. `evidence` then quotes the person's facts."""
    any_of: int | None = None
    """Conditions of one candidate with the same number are alternatives: one of them has to hold."""
    link: list[str] = []
    """In an order, the labels of the two sentences that it puts first and second."""

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        """Results stored by 0.2 spell a denial in its text."""
        if self.denies is None and self.text.startswith(denial := "It is false that: "):
            self.denies = self.text.removeprefix(denial)
        return self


class Candidate(BaseModel):
    label: str
    text: str
    outcome: Outcome
    reason: Reason | None = None
    probability: float
    premises: list[Premise] = []
    order: list[str] = []
    """For kind `order`, the sentences' labels in this candidate's order."""

    def is_quoted(self, verdict: Verdict) -> bool:
        """Whether a quote gives it this verdict. An entailed premise counts only if it is the main one."""
        premises = self.premises[:1] if verdict == "entailed" else self.premises
        return any(premise.verdict == verdict and premise.evidence for premise in premises)


class Step(BaseModel):
    node: str
    round: int
    summary: str
    candidate: str | None = None
    """The label that a branch's step belongs to."""
    probabilities: dict[str, float] | None = None
    standing: list[str] | None = None
    """After pruning, the labels that have not fallen."""


class ModelUsage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Usage(ModelUsage):
    seconds: float = 0.0
    by_model: dict[str, ModelUsage] = {}
    """With a separate judge, each model's share, by its name."""


class Result(BaseModel):
    version: Literal[1] = 1
    id: str | None = None
    question: str
    options: list[str] = []
    kind: Kind = "one"
    form: Form | None = None
    """How the question was read. None where it could not be."""
    negated: bool = False
    """It was read as asking for the odd one out."""
    strategy: str
    model: str
    status: Status
    unsure_reason: UnsureReason | None = None
    follow_up: str | None = None
    """With `needs_info`, the question to put to the person."""
    error: str | None = None
    set_aside: bool = False
    """It is of a kind that cannot be judged, such as matching. It has no answer, yet nothing went wrong."""
    warnings: list[str] = []
    answer: list[str] = []
    answer_text: str = ""
    confidence: float | None = None
    calibrated: bool = False
    fallback: bool = False
    """The strategy's own method gave no choice, so the answer is a guess made another way."""
    key: list[str] | None = None
    audit: Audit | None = None
    evidence: list[Evidence] = []
    """The deciding passages, best first. Under `no_evidence` they are only the nearest."""
    candidates: list[Candidate] = []
    steps: list[Step] = []
    usage: Usage = Usage()
    extra: dict[str, JsonValue] = {}
    line: int | None = None
    """In a batch, the question's line in its file."""
    run: str | None = None
    """In a batch, a digest of the questions, documents and settings."""

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, stored: Any) -> Any:
        """Results stored by 0.2 tell by their wording that they were set aside."""
        if isinstance(stored, dict) and "set_aside" not in stored and isinstance(stored.get("error"), str):
            return {**stored, "set_aside": stored["error"].startswith("Not checked. ")}
        return stored

    @model_validator(mode="after")
    def _migrate_orders(self) -> Self:
        """Results stored by 0.2 spell an order in its label, and a link in its text."""
        if self.kind == "order":
            named = [
                f'{label} "{text}"' for label, text in zip(labels_for(len(self.options)), self.options, strict=True)
            ]
            for candidate in (candidate for candidate in self.candidates if not candidate.order):
                candidate.order = candidate.label.split("-")
                links = {f"{a} comes before {b}": [a.split()[0], b.split()[0]] for a in named for b in named}
                for premise in candidate.premises:
                    premise.link = links.get(premise.text, [])
        return self

    @property
    def several_hold(self) -> bool:
        """Quotes back more than one serious contender, where only one option should be right."""
        holding = [
            candidate
            for candidate in self.candidates
            if candidate.probability >= CONTENDER
            and candidate.is_quoted("entailed")
            and all(premise.verdict != "contradicted" for premise in candidate.premises)
        ]
        all_accepted = all(candidate.label in (self.key or []) for candidate in holding)
        return self.kind == "one" and bool(self.options) and len(holding) > 1 and not all_accepted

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
        if self.options and self.kind == "one" and len(self.key) > 1:
            return len(self.answer) == 1 and self.answer[0] in self.key
        if self.options:
            return self.answer == self.key
        return answer_words(self.answer_text) in [answer_words(accepted) for accepted in self.key]

    def _repr_html_(self) -> str:
        """How a notebook displays it."""
        from ruleout.views.page import result_fragment

        return result_fragment(self)
