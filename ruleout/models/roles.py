"""`--judge`: one model writes answers and premises, and another compares and checks them."""

from contextvars import ContextVar

from ruleout.models.budget import Budgeted
from ruleout.models.meter import current_model
from ruleout.models.prompts import Prompts
from ruleout.models.reasoner import Reasoner
from ruleout.models.wrapper import Method, Wrapper, with_variable
from ruleout.question import Problem

_WRITING = {"propose", "state_premises", "ask_sub_questions"}
"""The writer's methods. All others are the judge's, and `write` is either's."""

writing_as_judge = ContextVar("ruleout_writing_as_judge", default=False)
"""Set where a free reply is a verdict, as in the paper's method."""


class Roles(Wrapper):
    """It decides by the judge's calibration, since the judge gives the probabilities."""

    def __init__(self, writer: Reasoner, judge: Reasoner) -> None:
        def by_role(name: str) -> Method:
            model = writer if name in _WRITING else judge
            return with_variable(getattr(model, name), current_model, model.name)

        super().__init__(judge, by_role)
        self.models = writer, judge
        self.name = f"{writer.name}, judged by {judge.name}"
        self.evidence_words = min(writer.evidence_words, judge.evidence_words)
        self.calibration = judge.calibration.model_copy(update={"fitted": False})  # Fitted on its own premises.
        self.prompts: Prompts = writer.prompts.beside("judge", judge.prompts)

    def prepare(self) -> None:
        for model in self.models:
            model.prepare()

    def check_readable(self, problem: Problem) -> None:
        for model in self.models:
            model.check_readable(problem)

    async def write(self, prompt: str, *, sample: bool = False) -> str:
        model = self.models[writing_as_judge.get()]
        return str(await with_variable(model.write, current_model, model.name)(prompt, sample=sample))


def models_of(reasoner: Reasoner) -> tuple[Reasoner, ...]:
    """The one model behind any wrappers, or the writer and the judge."""
    if isinstance(reasoner, Budgeted):
        return models_of(reasoner.model)
    return reasoner.models if isinstance(reasoner, Roles) else (reasoner,)
