"""The numbers that turn a model's raw probabilities into decisions."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from ruleout.errors import InputError, invalid
from ruleout.files.text import read_text


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Weights(_Frozen):
    """A candidate's score is a weighted sum of log-odds."""

    prior: float = 1.0
    entailed: float = 0.5
    contradicted: float = 0.5
    run_off: float = 0.5
    bias: float = 0.0
    """Among rivals it would cancel out, so it counts only for options that stand alone."""


class Routing(_Frozen):
    """For a message among options. By default nearness in meaning only narrows them, and the model decides."""

    shortlist: int = Field(default=25, gt=0)
    """How many of the nearest options the model is shown."""
    examples_shown: int = Field(default=3, ge=0)
    message_words: int = Field(default=800, gt=0)
    multilingual: bool = True
    """The model reads languages that the embedder does not, and is then shown all the options."""
    nearness: float = 0.0
    choice: float = 1.0
    """An option's score is a weighted sum of its nearness and the log of the share that the model gives it."""
    trust_in_few_names: float = 0.5
    choice_among_few_names: float = 1.0
    """Where a few options have no examples: the share of its weight that nearness keeps, and the model's weight."""
    distance: float = 0.0
    choice_of_none: float = 1.0
    """Likewise for the log-odds that none fits: how far the nearest option falls short, and the model's log-odds."""
    needed_by_name: tuple[float, float] = (0.0, 0.0)
    needed_by_examples: tuple[float, float] = (0.0, 0.0)
    """The nearness that an option should have: a constant, and a weight for the log of the number of options."""
    clear_above: float = 1.0
    """An outcome this probable by nearness alone is not put to the model."""
    none_above: float = 0.5


class ClaimWeights(_Frozen):
    """For checking a text. A claim's support is the judge's log-odds, moved a little by each of its words."""

    evidence_words: int | None = None
    """How much of the best sentences the judge is given. None leaves it all the passages, to cite from."""
    known_word: float = 0.0
    new_word: float = 0.0
    """What a word adds if the passages have it, and takes away if they do not."""
    bias: float = 0.0
    least_entailed: float = 0.5
    most_contradicted: float = 0.5
    """Beyond these odds of the judge's, no wording makes a claim entailed."""
    contradicted_above: float = 0.5
    known_to_contradict: float = 0.0
    """The share of a claim's words that the passages must have. A small judge denies what it has not read of."""


class ConditionWeights(_Frozen):
    """For testing a fault's or a scheme's conditions against a person's facts. See scoring/clues.py for the inputs."""

    entailed: tuple[float, ...] = ()
    contradicted: tuple[float, ...] = ()
    """Without these, the judge's odds stand as they are."""
    number: tuple[float, ...] = (0.3, -0.3, 3.0, -3.0, 1.3, -1.2, 0.0, 0.9, 0.6, -1.1, -1.0)
    holds_above: float = 0.7
    fails_above: float = 0.8
    fails_among_rivals_above: float = 0.8
    """Where it only decides which candidates stay, and is not itself the answer No."""
    easier_for_a_symptom: float = 0.0
    easier_for_a_requirement: float = 0.0
    harder_to_fail: float = 0.0
    """How far the thresholds move when all the candidate's other conditions hold."""


class Fit(_Frozen):
    """What `calibrate` found. It is applied after a run's last model call, so that it cannot change the run."""

    temperature: float = Field(gt=0)
    fall_below: float = Field(ge=0, le=1)
    answer_above: float = Field(ge=0, le=1)
    conditions: dict[str, JsonValue]
    """The settings that it holds under."""


class Excerpting(_Frozen):
    """For a model that reads a few reranked sentences better than whole passages. Relevance is the reranker's logit."""

    claim_words: int
    answer_words: int
    """How much it reads to judge a claim, and to find an answer."""
    least_relevance: float
    """Below this, the documents are taken to be silent."""
    surely_relevant: float
    """Above this, a model that finds no answer is asked again, without leave to decline."""
    settled_above: float
    """How likely a claim must be entailed, or contradicted."""
    answers_above: float
    """How likely a proposed answer must answer the question."""


class Calibration(_Frozen):
    """The defaults are a cautious guess, for models that nobody has fitted."""

    fitted: bool = False
    """The model's makers fitted these, for single-answer questions with options."""
    needs_agreement: bool = False
    """A candidate falls, and a result is `answered`, only when the comparison and the checks agree."""
    with_evidence: Weights = Weights()
    without_evidence: Weights = Weights(entailed=0.25, contradicted=0.25)
    of_statements: Weights = Weights()
    """For "which is true?" with evidence. Such a question gives a comparison nothing to go on."""
    alone: Weights = Weights(entailed=0.25, contradicted=0.25)
    """For options that stand or fall each on its own."""
    alone_if_backed: Weights = alone
    """The same where a quote backs some option. In sight of such a passage, a model says yes too readily."""
    routing: Routing = Routing()
    link: float = 1.0
    """The weight of one pairwise link in an order."""
    continuity: float = 0.0
    """The weight, in an order, of how well each sentence reads after its neighbour."""
    whole_text: float = 0.0
    """The weight, among the best orders, of how well each reads from start to end."""
    fall_below: float = 0.05
    fall_below_if_backed: float = 0.05
    """Where a quote backs the leader."""
    answer_above: float = 0.7
    answer_unquoted_above: float = 0.7
    """Where nothing is searched, so that an answer needs no quote."""
    answer_jointly_above: float = 0.0
    """For a choice that is answered on a quote: how sure the comparison and the check must be, taken together."""
    compare_again_below: float = 0.88
    """A leader that only lacks a quote is compared again on the second look, if it is less probable than this."""
    entailed_above: float = 0.5
    contradicted_above: float = 0.8
    excerpting: Excerpting | None = None
    holds_above: float = 0.7
    fails_above: float = 0.8
    """As `entailed_above` and `contradicted_above`, for the condition of a rule that names no fault or scheme."""
    phrase_above: float = 0.8
    """The same for a condition that only names a kind of thing, which a model is too ready to judge."""
    shared_word: float = 0.0
    """What a condition's log-odds of failing gain if the facts have one of its words. They lose if they have none."""
    conditions: ConditionWeights = ConditionWeights()
    fit: Fit | None = None
    claims: ClaimWeights = ClaimWeights()


class CalibrationFile(_Frozen):
    """What `ruleout calibrate` writes, and --calibration reads."""

    version: Literal[1] = 1
    model: str
    prompts: str
    """A digest of them."""
    examples: int
    survival: float
    """On questions like the examples, the right answer stands at least this often."""
    answered_wrong: float
    """And at most this share of them are `answered` wrongly."""
    calibration: Calibration

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path))
        except ValidationError as error:
            fault = str(invalid(error)).lstrip(": ")
            raise InputError(f"{path} is not a file that ruleout calibrate wrote. {fault}") from None
