"""What the nodes ask of a model. No node knows which kind of model it has."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from ruleout.language.quotes import Passage
from ruleout.models.prompts import Prompts
from ruleout.question import Problem
from ruleout.scoring.calibration import Calibration
from ruleout.scoring.candidates import Judgement
from ruleout.scoring.proposals import Proposal as Proposal


class Claim(NamedTuple):
    """A premise to judge, and where it came from."""

    problem: Problem
    candidate: str
    premise: str
    notes: str = ""
    """The model's own answers to sub-questions. They are never evidence."""
    earlier: Judgement | None = None
    """On a second look, the first judgement, which stands if there is nothing new to read."""
    whole: bool = False
    """The passages are short and were chosen for this claim, so the judge reads all of them."""
    brief: bool = False
    """Its candidate cannot win, so the check is only to say why, and the judge may read less."""


@runtime_checkable
class Reasoner(Protocol):
    """Each async method reports its requests to `ruleout.models.meter`, and raises CallError when one fails."""

    name: str
    prompts: Prompts
    calibration: Calibration
    evidence_words: int
    """How much retrieved text it should be given at once."""
    most_compared: int
    """How many candidates `compare` takes at once."""

    def prepare(self) -> None:
        """Loads the model, if that is still to do. Blocks."""

    def check_readable(self, problem: Problem) -> None:
        """Raises InputError for a question that the model could only misread."""

    async def propose(
        self, problem: Problem, passages: Sequence[Passage], count: int, fallen: Mapping[str, str]
    ) -> list[Proposal]:
        """Possible answers, best first. `fallen` maps earlier answers to why they fell."""

    async def compare(self, problem: Problem, candidates: Sequence[str], passages: Sequence[Passage]) -> list[float]:
        """Each candidate's probability of being the one right answer; they sum to 1."""

    async def affirm(self, problem: Problem, candidate: str, passages: Sequence[Passage]) -> float:
        """The probability that the candidate is a right answer, whatever the others are."""

    async def precedes(self, problem: Problem, first: str, second: str, passages: Sequence[Passage]) -> float:
        """The probability that, of two of the problem's sentences, `first` comes earlier."""

    async def continuity(self, first: str | None, second: str) -> float:
        """How well the text `second` reads after `first`, or as an opening: a log weight, 0 if a model cannot tell."""

    async def state_premises(self, problem: Problem, candidate: str) -> list[str]:
        """One to three positive statements that must hold if the candidate is right, the main one first."""

    async def ask_sub_questions(self, premise: str) -> list[str]:
        """Simpler questions whose answers would settle the premise."""

    async def judge(self, claim: Claim, passages: Sequence[Passage]) -> Judgement:
        """Whether the passages bear the premise out; with none, whether common sense does."""

    async def write(self, prompt: str, *, sample: bool = False) -> str:
        """A free reply. With `sample`, each call draws another."""
